"""GEO, GCT, CLS, workbook, Parquet and AnnData files."""

import datetime
import sys

import anndata
import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import sparse

from tsplib.errors import InputError
from tsplib.io.frames import read_samples
from tsplib.io.ingest import load_cohort
from tsplib.io.matrix import read_matrix

GEO = """!Series_title\t"A study"
!Sample_title\t"first"\t"second"
!Sample_characteristics_ch1\t"age: 50"\t"Tissue: liver: left"
!Sample_characteristics_ch1\t"tissue: lung"\t""
!series_matrix_table_begin
"ID_REF"\t"GSM1"\t"GSM2"
007\t1\tnull
"b"\t3\t4
!series_matrix_table_end
"""
GCT = '#1.2\n2\t2\nName\tDescription\tS1\tS2\n#a\t"5\' end # x\t1\t2\nb\tsay "b"\t3\t4\n'


def test_geo_characteristics_go_by_key_cell_by_cell(save):
    matrix = read_matrix(save(GEO))
    assert matrix.genes == ["007", "b"]
    np.testing.assert_array_equal(matrix.values, [[1, 3], [np.nan, 4]])
    assert read_samples("m.txt").fillna("gap").to_dict("index") == {
        "GSM1": {"age": "50", "Tissue": "lung", "title": "first"},
        "GSM2": {"age": "gap", "Tissue": "liver: left", "title": "second"},
    }


def test_geo_without_data_labels_another_matrix_by_title(save):
    empty = save(GEO.replace('007\t1\tnull\n"b"\t3\t4\n', ""), "series.txt")
    with pytest.raises(InputError, match="no data rows"):
        read_matrix(empty)
    counts = save("gene,second,first\na,1,2\nb,3,4\n")
    cohort = load_cohort({"expression": counts, "samples": empty, "label": "tissue"})
    assert cohort.outcome.listed() == ["lung", "liver: left"]


def test_gct_rows_may_hold_quotes_and_hashes(save):
    matrix = read_matrix(save(GCT))
    assert (matrix.genes, matrix.values.tolist()) == (["#a", "b"], [[1, 3], [2, 4]])


def test_gct_metadata_is_not_data_even_if_numeric(save):
    text = "#1.3\n2\t2\t2\t1\nid\tn\tsymbol\tS1\tS2\ndose\tna\tna\t10\t20\n"
    matrix = read_matrix(save(text + "a\t7\tTP53\t1\t2\nb\t8\t\t3\t4\n"))
    assert matrix.values.tolist() == [[1, 3], [2, 4]]
    assert matrix.gene_names == {"a": "TP53"}
    assert read_samples("m.txt")["dose"].to_dict() == {"S1": "10", "S2": "20"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (GEO.replace("!series_matrix_table_end\n", ""), "cut short"),
        (GEO[:60], "cut short"),
        (GCT.replace("2\t2", "3\t2"), "declares 3 data rows but there are 2"),
        (GCT.replace("2\t2", "1\t2"), "more than the 1 data rows"),
        (GCT.replace("2\t2", "2\t3"), "declares 3 samples"),
        ("2 2 1\n# a b\n0 1\n", "holds labels"),
        (b"PK\x03\x04 and no more", "not readable as a workbook"),
        (b"PAR1\x15 and no more", "not readable as Parquet"),
        (b"\x89HDF and no more", "not readable as an .h5ad file"),
    ],
)
def test_a_faulty_file_is_refused(save, content, cause):
    with pytest.raises(InputError, match=cause):
        read_matrix(save(content))


@pytest.mark.parametrize(
    ("labels", "expected"), [("0 1", ["a", "b"]), ("b\ta", ["b", "a"]), ("1 2", ["a", "b"])]
)
def test_cls_labels_go_by_position(save, labels, expected):
    cls = save(f"2 2 1\n# a b\n{labels}\n", "s.cls")
    assert load_cohort({"expression": save(GCT), "samples": cls}).outcome.listed() == expected


@pytest.mark.parametrize("labels", ["1 0", "2 1"])
def test_cls_numbers_out_of_order_are_ambiguous(save, labels):
    with pytest.raises(InputError, match="ambiguous, since GSEA"):
        read_samples(save(f"2 2 1\n# a b\n{labels}\n"))


@pytest.mark.parametrize("count", [2, 3])
def test_a_cls_of_the_wrong_length_is_an_error(save, count):
    cls = save(f"{count} 2 1\n# a b\n0 1 1\n", "s.cls")
    with pytest.raises(InputError, match=r"s\.cls: .*3 labels"):
        load_cohort({"expression": save(GCT), "samples": cls})


def test_a_workbook_with_a_cover_a_matrix_and_a_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About these data"])
    tabs = {
        "counts": [
            ["Table 1"],
            [],
            ["gene", 101, 102],
            [7892501, 0.1, "2"],
            [datetime.datetime(2024, 3, 1), 3, 1 / 3],
        ],
        "Samples": [["id", "label"], [102, True], [101, False]],
    }
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        for row in rows:
            tab.append(row)
    book.save(path := tmp_path / "book.xlsx")
    cohort = load_cohort({"expression": path, "samples": path})
    assert (cohort.genes, cohort.outcome.listed()) == (["2024-03-01", "7892501"], ["FALSE", "TRUE"])
    assert cohort.values.tolist() == [[3, 0.1], [1 / 3, 2]]
    assert any("turned into dates" in note for note in cohort.notes)
    with pytest.raises(InputError, match="in worksheet 'Samples'"):
        read_matrix(path, layer="samples")
    with pytest.raises(InputError, match="no worksheet 'tpm'"):
        read_matrix(path, layer="tpm")


@pytest.mark.parametrize("index", [True, False])
def test_parquet_with_ids_in_the_index_or_a_column(tmp_path, index):
    frame = pd.DataFrame({"gene": ["007", "NA"], "Length": [5, 6], "S1": [0.1, None], "S2": [3, 4]})
    frame = frame.set_index("gene").rename_axis(None) if index else frame
    frame.to_parquet(path := tmp_path / "m.parquet")
    matrix = read_matrix(path)
    assert matrix.genes == ["007", "NA"]
    np.testing.assert_array_equal(matrix.values, [[0.1, np.nan], [3, 4]])


def test_parquet_as_a_sheet_and_with_text_among_numbers(tmp_path):
    frame = pd.DataFrame({"id": ["a", "b", "c"], "S1": pd.Categorical(["1", "low", None])})
    frame.to_parquet(path := tmp_path / "m.parquet")
    assert read_samples(path)["S1"].fillna("gap").to_dict() == {
        "a": "1",
        "b": "low",
        "c": "gap",
    }
    with pytest.raises(InputError, match=r"row 2 \('b'\), column 'S1' holds 'low'"):
        read_matrix(path)


@pytest.mark.parametrize("store", [np.array, sparse.csr_matrix, sparse.csc_matrix])
def test_h5ad_takes_raw_unless_a_layer_is_named(tmp_path, store):
    counts = np.array([[0, 1, 2], [3, 0, 5]], dtype=np.float32)
    # Object dtype: anndata 0.12 cannot write the strings of pandas 3.
    cells, genes, classes = (pd.Index(x, dtype=object) for x in (["c1", "c2"], list("abc"), ["x"]))
    obs = pd.DataFrame({"label": pd.Categorical.from_codes([0, -1], classes)}, index=cells)
    data = anndata.AnnData(store(-counts[:, :2]), obs, pd.DataFrame(index=genes[:2]))
    data.raw = anndata.AnnData(store(counts), obs, pd.DataFrame(index=genes))
    data.layers["twice"] = store(2 * counts[:, :2])
    data.write_h5ad(path := tmp_path / "m.h5ad", convert_strings_to_categoricals=False)
    assert read_matrix(path).values.tolist() == counts.tolist()
    assert read_matrix(path, layer="X").values.tolist() == [[0, -1], [-3, 0]]
    assert read_matrix(path, layer="twice").values.tolist() == [[0, 2], [6, 0]]
    assert read_samples(path)["label"].fillna("gap").to_dict() == {"c1": "x", "c2": "gap"}
    with pytest.raises(InputError, match="it has 'raw', 'X', 'twice'"):
        read_matrix(path, layer="counts")


def test_h5ad_without_anndata_names_the_install_command(save, monkeypatch):
    monkeypatch.setitem(sys.modules, "anndata", None)
    with pytest.raises(InputError, match=r'pip install "\.\[h5ad\]"'):
        read_matrix(save(b"\x89HDF"))
