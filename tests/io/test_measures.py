"""Several measures, long tables, Ct values, and numbers that are no expression."""

import numpy as np
import pandas as pd
import pytest
import yaml

from tsplib import InputError, read_expression
from tsplib.io.describe import describe
from tsplib.io.matrix import read_matrix

SALMON = "Name\tLength\tEffectiveLength\tTPM\tNumReads\nA\t9\t8\t1\t30\nB\t7\t6\t2\t20\n"
WIDE = [[1, 2], [3, 4]]
QPCR = """* Block Type = 96-Well
* Passive Reference = ROX

[Sample Setup]
Well\tSample Name\tTarget Name\tTask\tReporter\tQuencher\tQuantity
1\tS1\tA\tUNKNOWN\tFAM\tNFQ\t5
[Results]
Well\tSample Name\tTarget Name\tTask\tCT\tCt Mean\tCt SD
1\tS1\tA\tUNKNOWN\t20\t21\t1
2\tS1\tA\tUNKNOWN\t22\t21\t1
3\tS1\tB\tUNKNOWN\tUndetermined\t30\t
4\tS1\tB\tUNKNOWN\t30\t30\t
5\tS2\tA\tUNKNOWN\t25\t25\t0
6\tS2\tB\tUNKNOWN\tUndetermined\t\t
7\t\tB\tNTC\tUndetermined\t\t
"""
TABLES = {
    "MaxQuant": (
        "Protein IDs,Score,Peptides S1,Peptides S2,Intensity,Intensity S1,Intensity S2,iBAQ,"
        "iBAQ S1,iBAQ S2\nA,9,9,9,4,1,3,9,9,9\nB,8,8,8,6,2,4,8,8,8\n",
        {"measure": "intensity"},
    ),
    "FragPipe": (
        "Protein,Combined Spectral Count,S1 Spectral Count,S1 Unique Spectral Count,"
        "S2 Spectral Count,S2 Unique Spectral Count\nA,4,1,9,3,9\nB,6,2,8,4,8\n",
        {"measure": "Spectral Count"},
    ),
    "Firehose": (
        "Hybridization REF,S1,S1,S2,S2\n"
        "gene_id,raw_count,scaled_estimate,raw_count,scaled_estimate\n"
        "A,1,9,3,9\nB,2,8,4,8\n",
        {"measure": "raw_count"},
    ),
    "a row of units": ("REF,S1,S2\ngene_id,normalized,normalized\nA,1,3\nB,2,4\n", {}),
    "an unknown measure": ("gene,S1 u,S1 v,S2 u,S2 v\nA,1,9,3,9\nB,2,8,4,8\n", {"measure": "u"}),
    "an unnamed measure": (
        "gene,S1,S2,S1_TPM,S2_TPM\nA,1,3,9,9\nB,2,4,8,8\n",
        {"measure": "plain"},
    ),
    "flags and means": ("gene,flag,S1,S2,Group1/UK\nA,Filtered,1,3,2\nB,OK,2,4,3\n", {}),
    "by-products": ("gene,S1,S1.sd,S2,S2.sd\nA,1,9,3,9\nB,2,8,4,8\n", {}),
    "a count beside known samples": (
        "gene,S1,S2,count\nA,1,3,9\nB,2,4,8\n",
        {"known_samples": ["S1", "S2"]},
    ),
    "Olink, wide": (
        "Study,NPX Manager\nNPX data\nPanel,P,P,P,P\nAssay,A,B,Plate ID,QC Deviation from median\n"
        "Uniprot ID,Q1,Q2,,\nOlinkID,OID1,OID2,,Inc Ctrl\n\nS1,1,2,p,0.1\nS2,3,4,p,0.2\n\n"
        "LOD,0.5,0.5,,\nMissing Data freq.,3%,0%,,\nNormalization,Intensity,Intensity,,\n",
        {},
    ),
    "DIA-NN, long": (
        "Run,Protein.Group,Precursor.Id,PG.MaxLFQ,RT\n"
        "S1,A,x,1,9\nS1,A,y,1,8\nS1,B,z,2,7\nS2,B,z,4,6\nS2,A,x,3,5\n",
        {"measure": "PG.MaxLFQ"},
    ),
    "long, under any headings": (
        "y,what,who\n1,A,S1\n2,B,S1\n3,A,S2\n4,B,S2\n",
        {"long": ["WHO", "what"]},
    ),
    "outcomes beside the genes": (
        "sample_id,OS_MONTHS,A,B,tumour_size\nS1,9,1,2,9\nS2,8,3,4,8\n",
        {},
    ),
    "a total below the samples": (",A,B\nS1,1,2\nS2,3,4\nTotal,4,6\n", {"samples_in": "rows"}),
    "the ids in the middle": (
        "count,Name,Sample\n1,A,S1\n2,B,S1\n3,A,S2\n4,B,S2\n",
        {"long": ["Sample", "Name"]},
    ),
    "an outcome below the genes": ("gene,S1,S2\nA,1,3\nB,2,4\nos_months,9,8\n", {}),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_tool_s_table_gives_the_plain_matrix(save, name):
    text, options = TABLES[name]
    matrix = read_matrix(save(text), **options)
    assert (matrix.samples, matrix.genes, matrix.values.tolist()) == (
        ["S1", "S2"],
        ["A", "B"],
        WIDE,
    )


@pytest.mark.parametrize(
    "name", ["MaxQuant", "FragPipe", "Firehose", "an unnamed measure", "DIA-NN, long"]
)
def test_without_its_measure_or_with_another_it_is_refused(save, name):
    text, options = TABLES[name]
    for wrong in (None, "FPKM"):
        with pytest.raises(InputError, match=f"(?i)set `measure` to .*'{options['measure']}'"):
            read_matrix(save(text), measure=wrong)


def test_a_model_s_measure_is_used_only_where_there_is_a_choice(save):
    assert read_matrix(save(SALMON), usual_measure="tpm").measure == "TPM"
    assert read_matrix("m.txt", usual_measure="TPM", measure="NumReads").values.sum() == 50
    with pytest.raises(InputError, match="several measures"):
        read_matrix("m.txt", usual_measure="FPKM")
    assert read_matrix(save("gene,FPKM\nA,1\n"), usual_measure="TPM").measure == "FPKM"
    assert read_matrix(save("gene,S1\nA,1\n"), measure="TPM").measure is None


@pytest.mark.parametrize(
    "header", ["CT_1,CT_2,KO_1", "count_1,count_2,count_3", "P1_SD,P2_SD,P3_PD"]
)
def test_samples_may_be_named_like_measures(save, header):
    assert read_matrix(save(f"gene,{header}\nA,1,2,3\nB,4,5,6\n")).samples == header.split(",")


def test_genes_may_be_named_like_measures_or_words(save):
    for genes in (
        ["CPM", "CP", "EFS", "IDS", "HALLMARK_INFLAMMATORY_RESPONSE"],
        ["Actb", "Cd4", "Il2", "Cd8a", "Gapdh"],
    ):
        path = save(f",{','.join(genes)}\nS1,1,2,3,4,5\n")
        assert read_matrix(path, samples_in="rows").genes == genes


def test_a_measure_in_the_first_column_holds_no_ids(save):
    assert read_matrix(save("NumReads,TPM,Name\n3,1,A\n4,2,B\n"), measure="TPM").genes == ["A", "B"]


def test_a_coded_outcome_is_no_gene_and_shows_the_side_of_the_samples(save):
    rows = "".join(f"p{i},{i % 2},{i + 2},{i + 3},{i + 4},{i}\n" for i in range(10))
    matrix = read_matrix(save("sample,ER,A,B,C,os_months\n" + rows))
    assert (matrix.genes, matrix.sheet.columns["ER"]) == (["A", "B", "C"], ["0", "1"] * 5)


def test_a_long_table_of_numbered_samples_is_not_taken_for_a_wide_one(save):
    with pytest.raises(InputError, match=r"'gene', 'mouse' .* set `long"):
        read_matrix(save("gene,mouse,level\nA,1,1.5\nB,1,2\nA,2,3\nB,2,4\n"))


def test_an_intensity_of_zero_is_missing(save):
    values = read_matrix(save("id,LFQ intensity a,LFQ intensity b\nA,0,2\nB,1,3\n")).values
    np.testing.assert_array_equal(values, [[np.nan, 1], [2, 3]])


def test_a_qpcr_export_averages_the_wells_that_gave_a_ct(save):
    matrix = read_matrix(save(QPCR), measure="Ct", scale="ct")
    assert (matrix.values.tolist(), matrix.scale) == ([[-21, -30], [-25, -np.inf]], "ct")
    by_heading = read_matrix("m.txt", measure="Ct")
    assert (by_heading.values.tolist(), by_heading.scale) == (matrix.values.tolist(), "ct")
    with pytest.raises(InputError, match=r"'Undetermined'.* set `scale: ct`"):
        read_matrix("m.txt", measure="Ct", scale="plain")


def test_a_long_table_describes_its_samples_and_genes(save):
    rows = "".join(
        f"{s},{g},{g.lower()},{c},{i}\n" for i, (s, c, g) in enumerate(["1xA", "1xB", "2yA"])
    )
    matrix = read_matrix(save("Sample,Assay,UniProt,label,NPX\n" + rows))
    np.testing.assert_array_equal(matrix.values, [[0, 1], [2, np.nan]])
    assert (matrix.sheet.columns["label"], matrix.aliases) == (["x", "y"], {"A": ["a"], "B": ["b"]})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "set `long"),
        ({"long": "who"}, r"`long` is \[sample column, gene column\]"),
        ({"long": ["who", "gene"]}, "`long` names 'gene'; the columns are 'who', 'what'"),
        ({"long": ["who", "what"]}, "set `measure` to one of 'y', 'z'"),
        ({"scale": "log"}, "not 'log'"),
    ],
)
def test_a_missing_or_wrong_setting_is_named(save, options, cause):
    with pytest.raises(InputError, match=cause):
        read_matrix(save("who,what,y,z\na,A,1,1\na,B,2,2\nb,A,3,3\nb,B,4,4\n"), **options)


@pytest.mark.parametrize(
    "text", ["sample,a,b\nx,1,2\ny,3,4\nz,5,6\n", ",a,b,c\nx,1,2,3\ny,4,5,6\n"]
)
def test_an_orientation_in_doubt_is_refused(save, text):
    with pytest.raises(InputError, match="set samples_in"):
        read_matrix(save(text))


def test_inspect_shows_the_measures_and_ends_with_a_config_that_works(save):
    for name in ("a", "b"):
        save(SALMON, f"{name}.sf")
    text = describe("*.sf", save("id,kind\na,x\nb,y\n", "s.csv"))
    assert "`measure` can be 'TPM', 'NumReads'" in text
    (settings,) = yaml.safe_load(text[text.index("datasets:") :])["datasets"].values()
    assert settings == {"expression": "*.sf", "samples": "s.csv", "measure": "TPM", "label": "kind"}
    assert read_matrix(settings["expression"], measure=settings["measure"]).samples == ["a", "b"]


EXTRAS = ["Length", "gc_fraction", "tx_len", "adj.P.Val", "log2FC_a_b", "t", "rank", "mean_all"]
OUTCOMES = ["os_months", "AGE", "relapse", "tumour_size", "y", "Smoker", "PFS.time", "ki67_score"]
MEASURES = ["{} FPKM", "count_{}", "{}.Detection Pval", "{}_sd", "Intensity {}"]


@pytest.mark.parametrize("seed", range(150))
def test_additions_to_a_clean_matrix_give_the_clean_result_or_a_refusal(save, seed):
    rng = np.random.default_rng(seed)
    genes, samples = [f"ZNF{i}" for i in range(60)], [f"T{i}" for i in range(rng.integers(3, 9))]
    levels = rng.lognormal(5, 2, (60, 1)) * rng.lognormal(0, 0.3, (60, len(samples)))
    table = (clean := pd.DataFrame(levels, pd.Index(genes, name="gene"), samples)).copy()
    form, options = rng.choice(["wide", "measures", "turned", "long"]), {}
    if form == "measures":
        own, other = rng.choice(["{}", "{}_TPM"]), rng.choice(MEASURES)
        table = table.rename(columns=own.format).join((table * 2).rename(columns=other.format))
        options = {"measure": "plain" if own == "{}" else "TPM"}
    elif form == "turned":
        table, options = table.T, {"samples_in": "rows"}
    elif form == "long":
        names = [["SampleID", "Assay", "NPX"], ["mouse", "what", "level"]][rng.integers(2)]
        table = table.T.stack().rename_axis(names[:2]).to_frame(names[2])
        options = {"long": names[:2], "measure": names[2]}
    for name in rng.choice(
        OUTCOMES if form == "turned" else EXTRAS, rng.integers(4), replace=False
    ):
        values = rng.random(len(table)) * rng.choice([1, 1000])
        table.insert(rng.integers(table.shape[1] + 1), str(name), values)
    path = save(table.to_csv())
    pd.testing.assert_frame_equal(read_expression(path, **options), clean.T, check_names=False)
    try:
        unaided = read_expression(path)
    except InputError as error:
        unaided = error
    if isinstance(unaided, InputError):
        assert any(name in str(unaided) for name in options)
    else:
        pd.testing.assert_frame_equal(unaided, clean.T, check_names=False)
