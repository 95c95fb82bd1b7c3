"""Files that were once misread or refused: imitations of tools' output, and public ones."""

import csv
import json

import numpy as np
import pytest

from tsplib import InputError, read_samples
from tsplib.data.genes import control_genes, gather, match_genes
from tsplib.io.aligning import align, possible_ids
from tsplib.io.matrix import read_matrix
from tsplib.io.sheet import read_sheet

GENES = [f"GEN{i}" for i in range(1, 25)]
LABELS = ["case"] * 6 + ["control"] * 6


@pytest.fixture(autouse=True)
def reported(shared, monkeypatch):
    monkeypatch.chdir(shared / "reported")


def joined(matrix, sheet):
    sheet = read_sheet(f"small/{sheet}")
    matrix = read_matrix(f"small/{matrix}", known_samples=possible_ids(sheet))
    return matrix, align(sheet, matrix)


def test_every_file_is_read_rightly_and_without_its_options_rightly_or_not_at_all():
    with open("expected.tsv", newline="") as stream:
        expected = list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert expected
    for row in expected:
        options = json.loads(row["options"] or "{}")
        values = read_matrix(row["file"], **options).values
        assert values.shape == (int(row["samples"]), int(row["genes"])), row["file"]
        assert values[np.isfinite(values)].sum() == pytest.approx(float(row["sum"])), row["file"]
        if options:
            try:
                outcome = np.array_equal(read_matrix(row["file"]).values, values, equal_nan=True)
            except InputError as error:
                outcome = any(f"`{name}" in str(error) for name in options)
            assert outcome, row["file"]


@pytest.mark.parametrize("name", ["raw_numbered.h5ad", "gtex_tissue.gct", "olink_wide.csv"])
def test_the_genes_keep_their_ids(name):
    assert read_matrix(f"small/{name}").genes == GENES


@pytest.mark.parametrize(
    "name", ["cuffdiff.count_tracking", "spectronaut.csv", "genomestudio.txt", "nsolver.csv"]
)
def test_a_sample_s_id_is_its_heading_without_the_measure(name):
    assert read_matrix(f"small/{name}").samples == ["S01", "S02", "S03", "S04"]


@pytest.mark.parametrize(
    ("model", "name"),
    [
        ("model_ensembl.json", "two_versions.tsv"),
        ("model_ensembl.json", "bar_ids.tsv"),
        ("model.json", "bar_ids.tsv"),
        ("model.json", "symbols_second.tsv"),
        ("model.json", "symbols_in_var.h5ad"),
    ],
)
def test_a_model_finds_its_genes(model, name):
    with open(f"small/{model}") as stream:
        pairs = json.load(stream)["rule"]["pairs"]
    wanted = [pair[side] for pair in pairs for side in ("gene_a", "gene_b")]
    matrix = read_matrix(f"small/{name}", known_genes=wanted)
    found = gather(matrix.values, match_genes(wanted, matrix.genes, None, matrix.aliases))
    np.testing.assert_array_equal(found, read_matrix("small/matrix.tsv").values[:, :6])


def test_ct_values_order_the_genes_as_counts_do():
    counts, ct = read_matrix("small/matrix.tsv"), read_matrix("small/ct_values.tsv", scale="ct")
    np.testing.assert_array_equal(counts.values.argsort(), ct.values.argsort())
    assert read_matrix("small/ct_undetermined.tsv", scale="ct").values[1, 9] == -np.inf


@pytest.mark.parametrize(
    ("matrix", "sheet", "labels"),
    [
        ("barcodes.tsv", "barcodes_sheet.tsv", LABELS),
        ("run_paths.tsv", "sheet.tsv", LABELS),
        ("mas5.txt", "sheet.tsv", LABELS[:4]),
        ("gene_named_IDS.csv", "sheet.tsv", LABELS),
        ("m12.tsv", "sheet_pd3.parquet", list("aaaaaabbbbbb")),
    ],
)
def test_joins(matrix, sheet, labels):
    read, aligned = joined(matrix, sheet)
    assert aligned.columns["label"] == labels
    assert len(read.genes) == (30 if matrix == "m12.tsv" else 24)


def test_labels_inside_files():
    assert "".join(read_samples("small/numeric_ids.RData")["label"]) == "aaaaaabbbbbb"
    assert read_samples("small/geo_stray_cr.txt")["status"].tolist() == LABELS
    assert read_samples("small/geo_quote.txt")["s"].tolist() == ['"a"', '"a"', "b", "b"]
    assert read_samples("small/se_rle.rds")["rle"].tolist() == ["tumour"] * 6 + ["normal"] * 6
    with pytest.raises(InputError, match="ambiguous"):
        read_samples("small/firstone.cls")


def test_ids():
    assert read_matrix("small/deferred_int2.rds").genes[0] == "100000"
    assert read_matrix("small/liver.1.counts.txt").samples == ["liver.1"]
    assert control_genes(read_matrix("small/control_rows.tsv").genes) == [20, 21, 22, 23]
    assert read_matrix("small/dup.rds").values[:, 0].tolist() == [5, 7, 2]


@pytest.mark.parametrize(
    ("name", "options", "shape"),
    [
        ("small/samples_in_rows.csv", {}, (12, 24)),
        ("small/xena_wide.tsv", {}, (12, 8)),
        # Only 8 of its 2,525 rows hold anything but tabs.
        ("public/maxquant_proteinGroups.txt", {"measure": "LFQ intensity"}, (55, 8)),
        (
            "public/ct_long.txt",
            {"long": ["Sample", "Target"], "measure": "Ct", "scale": "ct"},
            (64, 20),
        ),
        ("public/nanostring_01.RCC", {}, (1, 41)),
        ("public/allsorts_test_counts.csv", {}, (20, 19514)),
    ],
)
def test_shapes(name, options, shape):
    assert read_matrix(name, **options).values.shape == shape


def test_two_platforms_meet_by_entrez_ids_and_ratios_are_pointed_out():
    vdx, nki = read_matrix("public/vdxs.rda"), read_matrix("public/nkis.rda")
    found = match_genes(vdx.genes, nki.genes, vdx.aliases, nki.aliases)
    assert [nki.genes[column] for column in found[vdx.genes.index("205225_at")]] == ["NM_000125"]
    entrez = {alias for own in nki.aliases.values() for alias in own if alias.isdecimal()}
    shared = [not entrez.isdisjoint(vdx.aliases.get(probe, ())) for probe in vdx.genes]
    assert [bool(own) for own in found] == shared
    assert ["two-colour" in " ".join(matrix.notes) for matrix in (vdx, nki)] == [False, True]


def test_probes_become_symbols_and_previous_symbols_match_current_ones():
    probes = read_matrix("public/GDS507.soft.gz")
    genes = read_matrix("public/GDS507.soft.gz", gene_map="public/GPL97.annot.gz")
    assert not [gene for gene in genes.genes if gene.endswith("_at")]
    own = [probes.genes.index(probe) for probe in ("200008_s_at", "200009_at")]
    assert (genes.values[:, genes.genes.index("GDI2")] == probes.values[:, own].max(axis=1)).all()
    assert {"2665", "200009_at"} <= set(genes.aliases["GDI2"])
    assert "ambiguous ids" in " ".join(genes.notes)
    assert genes.sheet.columns["disease state"].count("RCC") == 9
    hgnc = "public/hgnc_complete_set_2018.txt.gz"
    current = read_matrix("public/allsorts_test_counts.csv", gene_map=hgnc)
    old, new, entrez = match_genes(["BAI2", "ADGRB2", "576"], current.genes, None, current.aliases)
    assert old == new == entrez == [current.genes.index("ADGRB2")]
