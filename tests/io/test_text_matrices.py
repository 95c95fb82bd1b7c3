"""Delimited matrices, as people and programs save them."""

import bz2
import gzip
import logging
import lzma

import numpy as np
import pytest

from tsplib.errors import InputError
from tsplib.io.frames import read_expression
from tsplib.io.matrix import read_matrix

CLEAN = "gene\tS1\tS2\nA\t1.5\t2\nB\t-3\t4.25\nC\t5\t6000\n"
SAME_TABLE = {
    "commas": CLEAN.replace("\t", ","),
    "semicolons": CLEAN.replace("\t", ";"),
    "aligned with spaces": CLEAN.replace("\t", "   "),
    "decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "decimal commas between tabs": CLEAN.replace(".", ","),
    "quoted decimal commas": 'gene,S1,S2\nA,"1,5",2\nB,-3,"4,25"\nC,5,6000\n',
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "title": "Counts, run 2\n\n" + CLEAN,
    "padded title": "Counts\t\t\nExported\t2024\t\n\t\t\n" + CLEAN,
    "row of group names": "\tcases\tcases\n" + CLEAN,
    "comments": "# made by\ta\tprogram\n" + CLEAN + "# the end\n",
    "commented header": "#" + CLEAN,
    "empty rows": CLEAN.replace("B", "\n\t\t\n  \nB") + "\t\t\n",
    "trailing separators": CLEAN.replace("\n", "\t\t\n"),
    "empty first column": "".join(f"\t{line}\n" for line in CLEAN.splitlines()),
    "stray spaces": CLEAN.replace("\t", " \t "),
    "spaces after quotes": CLEAN.replace("S1", '"S1" ').replace("S2", '"S2" '),
    "typographic minus": CLEAN.replace("-", "\u2212"),
    "write.table": '"S1" "S2"\n"A" 1.5 2\n"B" -3 4.25\n"C" 5 6000\n',
    "row numbers": ",Gene,S1,S2\n1,A,1.5,2\n2,B,-3,4.25\n3,C,5,6e3\n",
    "filtered row numbers": "gene\tS1\tS2\n4\tA\t1.5\t2\n9\tB\t-3\t4.25\n7\tC\t5\t6000\n",
    "ids last": "S1,S2,gene\n1.5,2,A\n-3,4.25,B\n5,6000,C\n",
    "numeric annotations": (
        "Geneid,Chr,Start,LENGTH,S1,note,S2,Entrez_Gene_Id\n"
        "A,1,10,7,1.5,x,2,1\nB,X,20,8,-3,,4.25,2\nC,2;2,30;40,9,5,y,6000,3\n"
    ),
    "summary rows": CLEAN.replace("B", "__no_feature\t9\t9\nB") + "N_unmapped\t1\t1\nTotal\t9\t9\n",
    "samples in rows": "sample,A,B,C\nS1,1.5,-3,5\nS2,2,4.25,6000\n",
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_a_resaved_table_reads_like_the_clean_one(save, name):
    matrix = read_matrix(save(SAME_TABLE[name]))
    assert (matrix.samples, matrix.genes) == (["S1", "S2"], ["A", "B", "C"])
    assert matrix.values.tolist() == [[1.5, -3, 5], [2, 4.25, 6000]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("just some\n", "no data rows"),
        ("gene\tS1\tS2\n", "no data rows"),
        (CLEAN.replace("4.25", "high"), r"line 3 \('B'\), column 'S2' holds 'high'"),
        (CLEAN.replace("6000", "6,000.5"), "no thousands separators"),
        ("gene\tS1\tS2\nA\t1,234\t2\nB\t3\t12,500\n", "'1,234' .* may group thousands"),
        ("gene;S1;S2\nA;1.234;2\nB;3;12.500\n", "'1.234' .* may group thousands"),
        ("gene\tS1\tS2\nA\t1.234\t987\nB\t3\t12.500\n", "'1.234' .* may group thousands"),
        (CLEAN.replace("4.25", "4,25"), "both like '1.5' .* and like '4,25'"),
        (CLEAN.partition("\n")[2], "no header row"),
        ("A\tNA\t2\nB\t3\t4\n", "no header row"),
        ("A\tsome gene\t1\t2\nB\tanother\t3\t4\n", "no header row"),
        (CLEAN.replace("\t6000", ""), "line 4 .* has 2 cells"),
        (CLEAN.replace("6000", "6000\t7"), "line 4 .* has 4 cells"),
        (CLEAN.replace("\tS2", ""), "2 names for 3 columns"),
        (CLEAN.replace("S1", ""), "column 2 holds numbers but has no name"),
        (CLEAN.replace("S2", "S1"), "repeated .* 'S1'"),
        ("S1\tS2\n1.5\t2\n3\t4\n", "no column of ids"),
        (CLEAN.replace("A", "é").encode("latin-1"), "not UTF-8"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (gzip.compress(CLEAN.encode())[:-9], "cut short"),
        (gzip.compress(b"\x89HDF"), "unpack it first"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(save, content, cause):
    with pytest.raises(InputError, match=f"^m.txt: .*{cause}"):
        read_matrix(save(content))


def test_a_wrong_path_or_option_is_named(save):
    with pytest.raises(InputError, match=r"absent\.tsv: No such file"):
        read_matrix("absent.tsv")
    with pytest.raises(InputError, match="no layer 'counts'"):
        read_matrix(save(CLEAN), layer="counts")
    with pytest.raises(InputError, match="not 'row'"):
        read_matrix(save(CLEAN), samples_in="row")


def test_ids_stay_as_typed(save):
    ids = ["007", "1e5", "NA", "7892501", "TRUE", "#3", 'a"b', "é"]
    matrix = read_matrix(save("gene\t01\t1.0\n" + "".join(f"{i}\t1\t2\n" for i in ids)))
    assert (matrix.genes, matrix.samples) == (ids, ["01", "1.0"])


def test_a_numeric_header_needs_a_known_corner_or_known_samples(save):
    path = save("thing\t101\t102\nA\t1\t2\nB\t3\t4\n")
    assert read_matrix(path, known_samples=["101", "102"]).genes == ["A", "B"]
    with pytest.raises(InputError, match="no header row"):
        read_matrix(path)


def test_entrez_row_names_are_not_row_numbers(save):
    matrix = read_matrix(save(",Symbol,S1\n7157,TP53,1\n4609,MYC,2\n"))
    assert matrix.gene_names == {"7157": "TP53", "4609": "MYC"}


def test_a_sheets_numbers_do_not_make_an_annotation_the_ids(save):
    path = save("Geneid,Chr,S1,S2\nA,1,5,6\nB,2,7,8\n")
    assert read_matrix(path, known_samples=["S1", "S2", "1", "2"]).genes == ["A", "B"]


def test_a_known_sample_may_bear_an_annotations_name(save):
    path = save("gene,Start,End\nA,1,2\nB,3,4\n")
    assert read_matrix(path, known_samples=["Start", "End"]).samples == ["Start", "End"]


@pytest.mark.parametrize(
    "content", ["gene,S1\nA,1\nB,2\n", "S1\nA\t1\nB\t2\n", "id,A,B\nS1,1,2\n", "A\t1\nB\t2\n"]
)
def test_one_sample_with_two_genes(save, content):
    matrix = read_matrix(save(content, "S1.txt"), known_genes=["A", "B"])
    assert (matrix.samples, matrix.genes, matrix.values.tolist()) == (["S1"], ["A", "B"], [[1, 2]])


def test_orientation_follows_the_known_ids(save):
    path = save("id,a,b\nx,1,2\ny,3,4\n")
    assert read_matrix(path).samples == ["a", "b"]
    assert read_matrix(path, known_samples=["X", "Y"]).samples == ["x", "y"]
    assert read_matrix(path, known_genes=["a"]).samples == ["x", "y"]
    assert read_matrix(path, samples_in="rows").values.tolist() == [[1, 2], [3, 4]]
    with pytest.raises(InputError, match="set samples_in"):
        read_matrix(path, known_samples=list("abxy"))


def test_repeated_genes_merge_by_the_maximum_and_are_listed(save):
    matrix = read_matrix(save("gene,S1,S2\nB,1,NA\n1-Mar,0,\nB,-2,7\n,9,9\n"))
    assert matrix.genes == ["B", "1-Mar"]
    np.testing.assert_array_equal(matrix.values, [[1, 0], [7, np.nan]])
    notes = " ".join(matrix.notes)
    assert "1 repeated gene id ('B')" in notes
    assert "('1-Mar') that a spreadsheet may have turned into dates" in notes
    assert "1 gene with no id" in notes


def test_a_fault_far_down_is_placed_exactly(save):
    rows = [f"g{i}\t1\t{'x' if i == 70_000 else 2}\n" for i in range(70_005)]
    with pytest.raises(InputError, match=r"line 70002 \('g70000'\), column 'S2'"):
        read_matrix(save("gene\tS1\tS2\n" + "".join(rows)))


@pytest.mark.parametrize(
    ("scale", "warned"),
    [
        (lambda x: x, False),
        (lambda x: np.floor(x / 5), False),
        (lambda x: (x - x.mean(axis=0)) / x.std(axis=0), False),
        (lambda x: (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True), True),
        (lambda x: x - np.median(x, axis=1, keepdims=True), True),
        (lambda x: (x - x.min(axis=1, keepdims=True)) / np.ptp(x, axis=1, keepdims=True), True),
    ],
)
def test_scaling_per_gene_is_pointed_out(save, scale, warned):
    rng = np.random.default_rng(0)
    values = scale(rng.lognormal(rng.normal(size=(40, 1)), 0.5, size=(40, 12)))
    rows = [["gene", *"abcdefghijkl"], *([f"g{i}", *row] for i, row in enumerate(values))]
    matrix = read_matrix(save("\n".join(",".join(map(str, row)) for row in rows)))
    assert any("scaled per gene" in note for note in matrix.notes) == warned


def test_read_expression_keeps_the_files_order_and_logs_its_notes(save, caplog):
    with caplog.at_level(logging.INFO, "tsplib"):
        frame = read_expression(save("gene,Length,Z,A\ny,9,1,2\nx,9,3,4\n"))
    assert frame.to_dict("split") == {
        "index": ["Z", "A"],
        "columns": ["y", "x"],
        "data": [[1, 3], [2, 4]],
    }
    assert "'Length'" in caplog.text
