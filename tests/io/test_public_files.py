"""Public files, as their owners saved them."""

import csv
from collections import Counter

import numpy as np
import pytest

from tsplib.errors import InputError
from tsplib.io.describe import describe
from tsplib.io.frames import read_samples
from tsplib.io.ingest import load_cohort
from tsplib.io.matrix import read_matrix

GSE14520 = "geo_series_matrix/GSE14520-GPL571_series_matrix.txt.gz"
PBMC = "h5ad/10x_pbmc68k_reduced.modern.h5ad"


@pytest.fixture
def formats(shared, monkeypatch):
    monkeypatch.chdir(shared / "formats")


def test_every_file_has_its_expected_shape_and_sum(formats):
    with open("expected.tsv", newline="") as stream:
        expected = [row for row in csv.DictReader(stream, delimiter="\t") if row["genes"] != "0"]
    assert expected
    for row in expected:
        matrix = read_matrix(row["file"])
        assert matrix.values.shape == (int(row["samples"]), int(row["genes"])), row["file"]
        assert np.nansum(matrix.values) == pytest.approx(float(row["sum"]), rel=1e-10), row["file"]
        assert np.isnan(matrix.values).sum() == int(row["missing"]), row["file"]


def test_a_series_matrix_without_data_is_only_a_sheet(formats):
    path = "geo_series_matrix/GSE99709_series_matrix.txt.gz"
    with pytest.raises(InputError, match="no data rows"):
        read_matrix(path)
    assert read_samples(path)["treated with"].value_counts().tolist() == [6, 6]


@pytest.mark.parametrize(
    ("expression", "settings", "classes"),
    [
        ("gct/all_aml_test.gct.gz", {"samples": "gct/all_aml_test.cls"}, {"ALL": 21, "AML": 14}),
        (
            "nfcore_salmon/pine.salmon.merged.gene_counts.tsv.gz",
            {"samples": "nfcore_salmon/pine.Metadata.csv", "label": "DNB_AUDPS_BV_group"},
            {"Average": 50, "Susceptible": 26, "Resistant": 20},
        ),
        ("rdata/pasilla.rda", {"label": "condition"}, {"untreated": 4, "treated": 3}),
        ("rdata/se.rda", {"label": "dex"}, {"untrt": 4, "trt": 4}),
        (
            PBMC,
            {"label": "bulk_labels", "classes": ["Dendritic", "CD14+ Monocyte"]},
            {"Dendritic": 240, "CD14+ Monocyte": 129},
        ),
        (
            "cbioportal/es0.data_expression_median.txt",
            {"samples": "cbioportal/es0.data_clinical_samples.txt", "label": "subtype"},
            {"Luminal A": 232, "Luminal B": 129, "basal-like": 80, "Her2 enriched": 58}
            | {"Claudin low": 2},
        ),
        (
            "plain/NKCellFreud2022_Counts.txt.gz",
            {"samples": "plain/NKCellFreud2022_Metadata.csv", "label": "Tissue"},
            {"Tonsil": 12, "Blood": 9},
        ),
        (
            "r_write_table/exprsData.txt",
            {"samples": "r_write_table/pData.txt", "label": "type"},
            {"Case": 15, "Control": 11},
        ),
        (
            "geo_series_matrix/GSE42872_series_matrix.txt.gz",
            {"label": "title", "label_pattern": "Control|Vemurafenib"},
            {"Control": 3, "Vemurafenib": 3},
        ),
        (
            "featurecounts/featureCounts_chr22.txt.gz",
            {"label_pattern": "HBR|UHR"},
            {"HBR": 3, "UHR": 3},
        ),
    ],
)
def test_untouched_files_give_their_classes(formats, expression, settings, classes):
    assert Counter(load_cohort({"expression": expression, **settings}).outcome.listed()) == classes


def test_paired_liver_samples_share_a_group(formats):
    classes = {"tumour": "Liver Tumor Tissue", "non-tumour": "Liver Non-Tumor Tissue"}
    cohort = load_cohort(
        {"expression": GSE14520, "label": "Tissue", "classes": classes}
        | {"group": "title", "group_pattern": r"LCS-\d+"}
    )
    assert Counter(cohort.outcome.listed()) == {"tumour": 22, "non-tumour": 19}
    assert Counter(Counter(cohort.groups).values()) == {2: 19, 1: 3}


def test_only_the_scaled_layer_gets_the_warning(formats):
    assert "scaled per gene, which changes" in describe(PBMC, layer="X")
    assert "scaled per gene, which changes" not in describe(PBMC)


def test_the_papers_r_list_matches_its_tables(shared):
    folder = shared / "data" / "cns"
    clinical = ["ChangStage", "Sex", "AgeMo", "Cx", "VP"]
    from_r = load_cohort(
        {"expression": folder / "CNS.rda", "label": "class", "clinical": clinical}
        | {"classes": {"died": 0, "survived": 1}, "test_samples": [f"S{i}" for i in range(41, 61)]}
    )
    from_text = load_cohort(
        {"expression": folder / "expression.tsv.gz", "samples": folder / "samples.tsv"}
        | {"split": "split", "clinical": clinical}
    )
    for field in ("samples", "genes", "is_test", "clinical"):
        assert list(getattr(from_r, field)) == list(getattr(from_text, field)), field
    assert from_r.outcome.listed() == from_text.outcome.listed()
    assert all((from_r.column(name) == from_text.column(name)).all() for name in clinical)
    orders = [np.argsort(cohort.values, kind="stable") for cohort in (from_r, from_text)]
    np.testing.assert_array_equal(*orders)
    assert not any("scaled" in note for note in from_r.notes)
