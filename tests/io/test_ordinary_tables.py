"""Frames that pandas writes, either way round, and numbers in them that are no expression."""

import numpy as np
import pandas as pd
import pytest

from tsplib import InputError
from tsplib.data.genes import match_genes
from tsplib.io.matrix import read_matrix


def numbered(pattern, count):
    return [pattern.format(number) for number in range(1, count + 1)]


HUMAN = ["TP53", "MYC", "EGFR", "KRAS", "BRCA1", "ESR1"]
GENES = {
    "human": HUMAN,
    "mouse": ["Trp53", "Myc", "Egfr", "Kras", "Cd4", "Foxp3"],
    "lower case": ["tp53", "myc", "egfr", "brca1", "esr1", "cdk4", "il6", "cd8a"],
    "species": ["Dorea sp", "Prevotella copri", "Parvimonas micra", "uncultured bacterium"],
    "named like measures": [*HUMAN, "CP", "CPM"],
    "Ensembl": numbered("ENSG{:011}", 12),
    "probes": [*numbered("20000{}_at", 12), "AFFX-BioB-M_at", "hum_alu_at"],
}
SAMPLES = {
    "patients": numbered("P{}", 300),
    "tissues": numbered("tumour_{}", 10) + numbered("normal_{}", 10),
    "positions": numbered("{}", 50),
}


def frame(samples, genes):
    rng = np.random.default_rng(0)
    values = np.geomspace(5, 900, len(genes)) * rng.lognormal(0, 0.3, (len(samples), len(genes)))
    return pd.DataFrame(values, samples, genes)


def assert_reads_as(matrix, clean):
    assert (matrix.samples, matrix.genes) == (clean.index.tolist(), clean.columns.tolist())
    np.testing.assert_array_equal(matrix.values, clean)


@pytest.mark.parametrize("samples", SAMPLES)
@pytest.mark.parametrize("genes", GENES)
def test_a_panel_needs_no_setting_and_is_never_transposed(save, genes, samples):
    clean = frame(SAMPLES[samples], GENES[genes])
    for corner in ("gene", ""):
        assert_reads_as(read_matrix(save(clean.T.to_csv(index_label=corner))), clean)
    assert_reads_as(read_matrix(save(clean.to_csv()), known_samples=clean.index), clean)
    if genes == "species":
        with pytest.raises(InputError, match="set samples_in"):
            read_matrix("m.txt")
    else:
        assert_reads_as(read_matrix("m.txt"), clean)


@pytest.mark.parametrize(
    "samples",
    [
        numbered("S{}_count", 3),
        numbered("P{}_pre", 3) + numbered("P{}_post", 3),
        ["CT", "KO"],
        ["WT", "WT_FLAG", "KO"],
        ["young", "old", "time zero"],
        ["MCF7", "HELA", "A549", "K562"],
    ],
    ids=lambda samples: samples[-1],
)
def test_samples_keep_their_names(save, samples):
    clean = frame(samples, numbered("Solyc{}", 40))
    assert_reads_as(read_matrix(save(clean.T.to_csv())), clean)


def test_a_lone_measure_leaves_the_heading_where_it_is_named_or_the_sheet_lacks_it(save):
    path = save("gene,S1_count,S2_count\nA,1,2\nB,3,4\n")
    for options in ({"measure": "count"}, {"known_samples": ["S1", "S2"]}):
        assert read_matrix(path, **options).samples == ["S1", "S2"]


def test_numbered_samples_are_not_taken_for_their_total(save):
    path = save("id,Intensity,Intensity 1,Intensity 2\nA,3,1,2\nB,7,3,4\n")
    assert read_matrix(path, measure="Intensity").values.tolist() == [[1, 3], [2, 4]]


def test_genes_keep_clinical_words_and_the_names_of_a_sheet_s_columns(save):
    clean = frame(["S1", "S2"], ["Death receptor 5", "Response regulator", "MYCN"])
    path = save(clean.T.to_csv())
    assert_reads_as(read_matrix(path, known_samples=clean.index, annotations=["MYCN"]), clean)


@pytest.mark.parametrize(
    ("genes", "name", "is_whole"),
    [
        ("human", "TUMOR_SIZE", False),
        ("human", "WBC", True),
        ("human", "OverallSurvival", False),
        ("Ensembl", "PSA", False),
        ("mouse", "glucose", False),
        ("species", "Pack", True),
    ],
)
def test_a_covariate_under_an_unknown_name_is_no_gene(save, genes, name, is_whole):
    clean = frame(numbered("S{}", 30), GENES[genes])
    text = clean.assign(**{name: np.arange(30) + (not is_whole) / 3}).to_csv()
    assert_reads_as(matrix := read_matrix(save(text), samples_in="rows"), clean)
    assert name in matrix.sheet.columns


@pytest.mark.parametrize("heading", ["{}_{}", "{1}.{0}"])
@pytest.mark.parametrize("other", [lambda x: x / x.to_numpy().sum(), np.round])
def test_two_unknown_measures_on_different_scales_are_refused(save, heading, other):
    clean = frame(numbered("S{}", 3), numbered("ZNF{}", 20))
    parts = {"x": clean, "y": other(clean)}
    both = pd.concat(own.rename(lambda s, m=m: heading.format(s, m)) for m, own in parts.items())
    with pytest.raises(InputError, match="set `measure` to one of 'x', 'y'"):
        read_matrix(save(both.T.to_csv()))
    assert_reads_as(read_matrix("m.txt", measure="x"), clean)


@pytest.mark.parametrize(
    "text",
    [
        "t_id,gene_id,FPKM\n1,A,1\n2,B,2\n",
        "S.No,Gene,m\n1,A,1\n2,B,2\n",
        "Well,Target,Ct\nA1,A,-1\nA2,B,-2\n",
        ",baseMean,lfcSE,stat,m\nA,9,9,9,1\nB,8,8,8,2\n",
        "ID,t,B,adj.P.Val,m\nA,9,9,0.1,1\nB,8,8,0.1,2\n",
        "#clade\tNCBI_tax_id\trelative_abundance\tadditional_species\nA\t9\t1\t\nB\t8\t2\t\n",
    ],
)
def test_positions_and_statistics_are_neither_ids_nor_samples(save, text):
    matrix = read_matrix(save(text))
    assert (matrix.samples, matrix.genes, matrix.values.tolist()) == (["m"], ["A", "B"], [[1, 2]])


def test_genes_with_many_probes_each_are_merged(save):
    ids = [f"ZNF{gene}" for gene in range(30) for _ in range(1 + gene % 12)]
    text = frame(numbered("S{}", 8), ids).T.to_csv(index_label="gene")
    assert read_matrix(save(text)).genes == list(dict.fromkeys(ids))


def test_olink_s_wide_table_keeps_its_other_ids(save):
    text = "Assay,A,B\nUniprot ID,Q1,Q2\nOlinkID,OID1,OID2\nS1,1,2\nLOD,0,0\n"
    assert read_matrix(save(text)).aliases == {"A": ["OID1", "Q1"], "B": ["OID2", "Q2"]}


def test_a_species_does_not_stand_in_for_another_of_its_genus(save):
    one, other = (
        read_matrix(save(f"clade\tS1\nk__Bacteria|g__Dorea|s__{species}\t1\n")) for species in "ab"
    )
    assert match_genes(one.genes, other.genes, one.aliases, other.aliases) == [[]]


def test_a_measure_that_no_heading_names_is_pointed_out(save):
    notes = read_matrix(save("gene,a,b\nA,1,2\nB,3,4\n"), measure="TMP").notes
    assert "No heading names the measure 'TMP'" in " ".join(notes)
