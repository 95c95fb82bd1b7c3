"""One grid from many files, which mostly hold a sample each."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import count

import numpy as np
import pyarrow as pa
from pyarrow import csv

from tsplib import limits
from tsplib.data import sample_ids
from tsplib.data.cells import counted
from tsplib.data.genes import id_order
from tsplib.errors import InputError, listing
from tsplib.io import numbers, paths, source
from tsplib.io.delimited import find_separator
from tsplib.io.headings import key
from tsplib.io.records import Grid, Hints
from tsplib.progress import progress


def stack(files: list[str], read: Callable[[str, Hints], Grid], hints: Hints) -> Grid:
    """The samples of all files side by side. `read` gives a file's grid, with genes in rows."""
    with source.reading(files[0]):
        limits.check_samples(len(files))
        first = read(files[0], hints)
        limits.check_shape(len(first.row_ids), len(files))
        twin = _twin_reader(files[0], first)
    ways = paths.possible_names(files)
    names = max(ways, key=lambda way: len(set(sample_ids.match_samples(way, hints.samples)) - {-1}))
    rows: dict[tuple[str, int], int] = {}
    usual_rows, usual, blocks, samples = _place(first.row_ids, rows), len(rows), [], []
    with progress(f"Reading {len(files):,} files", len(files)) as advance:
        for path, name in zip(files, names, strict=True):
            with source.reading(path):
                grid = first if path == files[0] else twin(path) or read(path, hints)
                ids, measures = grid.row_ids, {key(g.layout.measure or "") for g in (first, grid)}
                at = usual_rows if ids is first.row_ids else _place(ids, rows)
                if len(measures) > 1 or (at < usual).sum() < min(len(at), usual) / 2:
                    raise InputError(
                        f"its genes ({listing(ids, 3)}) or its measure are not those of "
                        f"{files[0]}; choose files of one kind with a glob"
                    )
                blocks.append((at, grid.values))
                samples += grid.column_ids if grid.column_ids[1:] else [name]
                limits.check_shape(len(rows), len(samples))
            advance(1)
    if short := [path for path, (at, _) in zip(files, blocks, strict=True) if len(at) < len(rows)]:
        first.notes.append(f"Genes that others have are missing from {counted(short, 'file', 5)}.")
    values, done = np.full((len(samples), len(rows)), np.nan), 0
    for at, block in blocks:
        values[done : done + block.shape[1], at] = block.T
        done += block.shape[1]
    for cells in first.row_fields.values():
        cells += [""] * (len(rows) - usual)
    genes = [gene for gene, _ in rows]
    return replace(first, values=values.T, row_ids=genes, column_ids=samples, column_fields={})


def _place(ids: list[str], rows: dict[tuple[str, int], int]) -> np.ndarray:
    """Each id's row; `rows` grows by the new ones. A repeat gets a row, to be merged later."""
    repeats: dict[str, count[int]] = defaultdict(count)
    return np.array([rows.setdefault((g, next(repeats[g])), len(rows)) for g in ids], np.int32)


def _twin_reader(path: str, first: Grid) -> Callable[[str], Grid | None]:
    """A fast reader of files with the first one's header and genes; it gives None for others."""
    table, line = first.layout, first.layout.first_line
    if not line or len(first.column_ids) > 1 or (mark := find_separator(path)) not in "\t,":
        return lambda path: None
    types = {f"{table.header.index(first.id_heading)}": "string", f"{min(table.values)}": "double"}
    options = (
        csv.ReadOptions(column_names=[*map(str, range(len(table.header)))], use_threads=False),
        csv.ParseOptions(delimiter=mark),
        csv.ConvertOptions(column_types=types, include_columns=[*types], null_values=numbers.NULLS),
    )
    ids, ranks = pa.chunked_array([first.row_ids]), np.argsort(id_order(first.row_ids))

    def header_and_body(path: str) -> tuple[bytes, bytes]:
        with source.open_bytes(path) as stream:
            header = [b"", *(stream.readline(1 << 20) for _ in range(line - 1))][-1]
            body = stream.read(min(limits.MAX_LINE_LENGTH, 1000 * len(ids)))
            # Without a measure, the last heading is the sample's own.
            header = header if table.measure else header.rpartition(mark.encode())[0]
            return header, b"" if stream.read(1) else body

    def read(path: str) -> Grid | None:
        header, body = header_and_body(path)
        try:
            own = csv.read_csv(pa.BufferReader(body), *options)
        except pa.ArrowInvalid:
            return None
        if len(own) == len(ids) and own[0] != ids:  # StringTie orders each file anew
            own = own.sort_by(own.column_names[0]).take(ranks)
        is_twin = header == usual_header and own[0] == ids
        return replace(first, values=np.array(own[1].to_numpy())[:, None]) if is_twin else None

    usual_header = header_and_body(path)[0]
    return read
