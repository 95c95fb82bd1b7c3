"""Random tables survive each text format, any order, and any damage."""

import csv
import gzip
import io
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tsplib.errors import InputError
from tsplib.io.describe import describe
from tsplib.io.ingest import load_cohort
from tsplib.io.matrix import read_matrix
from tsplib.io.sheet import read_sheet

TEXT = st.text("abé漢019_-.,;\"'#/| ", max_size=6)


def ids(prefix, most):
    names = TEXT.map(lambda text: f"{prefix}{text}".strip())
    return st.lists(names, min_size=1, max_size=most, unique=True)


@st.composite
def tables(draw):
    genes, samples = draw(ids("g", 6)), draw(ids("s", 5))
    values = draw(arrays(np.float64, (len(genes), len(samples)), elements=st.floats()))
    return genes, samples, values


def write_rows(rows, separator="\t", quoting=csv.QUOTE_MINIMAL):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, quoting=quoting).writerows(rows)
    return out.getvalue()


def body(genes, values, *extra):
    return [[gene, *extra, *row] for gene, row in zip(genes, values.tolist(), strict=True)]


def as_geo(genes, samples, values):
    start = [["!Sample_title", *samples], ["!series_matrix_table_begin"], ["ID_REF", *samples]]
    return write_rows([*start, *body(genes, values), ["!series_matrix_table_end"]])


def as_gct(genes, samples, values):
    start = [["#1.2"], values.shape, ["Name", "Description", *samples]]
    return write_rows(start + body(genes, values, "na"))


def as_table(separator, quoting=csv.QUOTE_MINIMAL):
    return lambda g, s, v: write_rows([["gene", *s], *body(g, v)], separator, quoting)


WRITERS = {
    "tsv": as_table("\t"),
    "csv": as_table(",", csv.QUOTE_NONNUMERIC),
    "quoted": as_table(",", csv.QUOTE_ALL),
    "write.table": lambda g, s, v: write_rows([s, *body(g, v)], " ", csv.QUOTE_NONNUMERIC),
    "write.csv2": lambda g, s, v: write_rows(
        [["", *s], *([r[0], *(str(x).replace(".", ",") for x in r[1:])] for r in body(g, v))], ";"
    ),
    "featureCounts": lambda g, s, v: write_rows(
        [["# Program"], ["Geneid", "Chr", "Length", *s], *body(g, v, "1;1", 300)]
    ),
    "geo": as_geo,
    "gct": as_gct,
}


@pytest.mark.parametrize("kind", WRITERS)
@given(table=tables())
def test_a_table_reads_back_exactly(save, kind, table):
    genes, samples, values = table
    matrix = read_matrix(save(WRITERS[kind](*table)), samples_in="columns")
    assert (matrix.genes, matrix.samples) == (genes, samples)
    np.testing.assert_array_equal(matrix.values, values.T)


@given(st.floats(-1e300, 1e300))
def test_reading_neither_makes_nor_breaks_a_tie(save, x):
    neighbour = float(np.nextafter(x, np.inf))
    path = save(f"gene\tS1\na\t{x!r}\nb\t{x:.25e}\nc\t{neighbour!r}\n")
    assert read_matrix(path).values.tolist() == [[x, x, neighbour]]


@given(ids("s", 6), st.sampled_from("\t,;"), st.data())
def test_a_sheet_reads_back_as_typed(save, samples, separator, data):
    rows = [[name, data.draw(TEXT).strip(), data.draw(TEXT).strip()] for name in samples]
    sheet = read_sheet(save(write_rows([["sample", "label", "note"], *rows], separator)))
    assert np.transpose(list(sheet.columns.values())).tolist() == rows


@given(st.permutations(range(6)), st.permutations(range(6)), st.permutations(range(7)))
@settings(max_examples=30)
def test_the_cohort_does_not_depend_on_file_order(save, by_gene, by_sample, by_row):
    genes = np.array([["b", "B1"], ["a", "A"], ["b", "B2"], ["c", ""], ["__x", ""], ["1-Mar", ""]])
    samples = np.array(["s1", "s2", "X3", "s4", "s5", "s6"])
    values = np.arange(36.0).reshape(6, 6) % 7
    values[3, 1] = np.nan
    sheet = np.array([["s1", "T"], ["S2", "t"], ["3", "n"], ["s4", "N"], ["s5", ""]])
    sheet = np.vstack([sheet, [["s8", "t"], ["s9", "n"]]])

    def load(g, s, r):
        rows = np.hstack([genes[g], values[np.ix_(g, s)].astype(str)])
        matrix = save(write_rows([["gene", "symbol", *samples[s]], *rows]))
        labels = save(write_rows([["id", "label"], *sheet[r]]), "s.txt")
        cohort = load_cohort({"expression": matrix, "samples": labels})
        return repr(sorted(asdict(cohort.changed(positions=None)).items())), cohort.values.tobytes()

    assert load(by_gene, by_sample, by_row) == load(range(6), range(6), range(7))


SMALL = (["a", "b", "c"], ["S1", "S2"], np.array([[1.5, 2], [3, 4], [5, 6.25]]))


@pytest.mark.parametrize("kind", WRITERS)
def test_a_truncated_archive_is_always_refused(save, kind):
    packed = gzip.compress(WRITERS[kind](*SMALL).encode())
    for length in range(len(packed)):
        with pytest.raises(InputError):
            read_matrix(save(packed[:length]))


@given(st.sampled_from(list(WRITERS)), st.booleans(), st.data())
@settings(max_examples=500)
def test_damage_gives_a_result_or_one_line_naming_the_file(save, kind, in_sheet, data):
    files = [WRITERS[kind](*SMALL).encode(), b"sample,label\nS1,x\nS2,y\n"]
    start = data.draw(st.integers(0, len(files[in_sheet])))
    stop = start + data.draw(st.sampled_from([0, 1, 2, 5, 1000]))
    junk = data.draw(st.lists(st.sampled_from(b'\t\n\r,;" #!x1.-\0\xff'), max_size=3))
    files[in_sheet] = files[in_sheet][:start] + bytes(junk) + files[in_sheet][stop:]
    try:
        outcome = describe(save(files[0]), save(files[1], "s.txt")).splitlines()[0]
    except InputError as error:
        outcome = str(error)
    assert outcome.startswith(("Matrix: m.txt", "m.txt: ", "s.txt: "))
    assert "\n" not in outcome
