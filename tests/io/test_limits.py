"""Oversized input is refused before it is expanded or allocated."""

import gzip
import tracemalloc

import h5py
import openpyxl
import pytest

from tsplib import limits
from tsplib.errors import InputError
from tsplib.io.frames import read_samples
from tsplib.io.matrix import read_matrix

# Reading as far as this would raise another error than the one expected.
DAMAGED_END = gzip.compress(b"x")[:-4]


def header(columns):
    return "gene" + "".join(f"\ts{i}" for i in range(columns)) + "\n"


def assert_refused_cheaply(path, cause, read=read_matrix):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=cause):
            read(path)
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


def test_too_many_rows_in_a_compressed_file(save):
    rows = gzip.compress(b"g\t1\t2\n" * 100_000) * 11
    with pytest.raises(InputError, match="1,000,001 or more rows is past the limits"):
        read_matrix(save(gzip.compress(header(2).encode()) + rows + DAMAGED_END))


def test_more_values_than_memory_allows(save, monkeypatch):
    monkeypatch.setattr(limits, "usable_memory", lambda: 24_000_000)
    rows = gzip.compress((b"g" + b"\t0" * 1000 + b"\n") * 1000) * 100
    path = save(gzip.compress(header(1000).encode()) + rows + DAMAGED_END)
    assert_refused_cheaply(path, "with this much memory, 1,000,000 values")


def test_an_endless_line(save):
    assert_refused_cheaply(save(gzip.compress(b"x" * 10**6) * 1000), "line 1 is past the limit")


def test_too_many_samples_unless_they_are_genes(save):
    path = save(header(50_001) + "g" + "\t1" * 50_001)
    with pytest.raises(InputError, match=r"50,001 samples are past the limit .* set samples_in"):
        read_matrix(path)
    assert read_matrix(path, samples_in="rows").values.shape == (1, 50_001)


def test_sizes_that_files_declare(save):
    assert_refused_cheaply(save("#1.2\n900000 40000\nName\tDescription\tS1\n"), "past the limits")
    with h5py.File("m.h5ad", "w") as file:
        file.create_group("obs")
        file.create_group("var")
        file.create_group("X").attrs["shape"] = (40_000, 900_000)
    with pytest.raises(InputError, match="past the limits"):
        read_matrix("m.h5ad")
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save("m.xlsx")
    assert_refused_cheaply("m.xlsx", "worksheet is past the limit")


def test_an_r_file_that_expands_too_far(save, monkeypatch):
    monkeypatch.setattr(limits, "usable_memory", lambda: 24_000_000)
    path = save(gzip.compress(b"RDX3\nX\n") + gzip.compress(bytes(10**6)) * 1000 + DAMAGED_END)
    assert_refused_cheaply(path, "expanded, it is past the limit")


def test_an_oversized_sheet(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SHEET_CELLS", 1000)
    path = save(gzip.compress(b"a,b\n" * 100_000) + DAMAGED_END)
    assert_refused_cheaply(path, "limited to 1,000 cells", read_samples)
