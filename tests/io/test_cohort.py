"""Joining a matrix to its sheet, and the settings that shape a cohort."""

import numpy as np
import pytest

from tsplib.errors import InputError
from tsplib.io.describe import describe
from tsplib.io.frames import read_samples
from tsplib.io.ingest import clinical_columns, load_cohort
from tsplib.io.matrix import read_matrix

MATRIX = "gene,S3,S1,S2,S4\nb,3,1,2,4\na,7,5,6,8\n"
SHEET = "sample,label\nS1,x\nS2,y\nS3,x\nS4,y\n"
WIDE = """Sample,label,Patient,Split,age
S1,x,p1-a,train,50
S2,y,P1-b,Train,NA
S3,x,p2-a,TEST,07
S4,y,p2-b,test,
"""


@pytest.fixture
def load(save):
    def run(sheet=SHEET, matrix=MATRIX, **settings):
        files = {"expression": save(matrix, "m.csv"), "samples": save(sheet, "s.csv")}
        return load_cohort({key: x for key, x in (files | settings).items() if x is not None})

    return run


def positive_of(cohort):
    return cohort.outcome.classes[1] if len(cohort.outcome.classes) == 2 else None


def labelled(*labels):
    return "sample,label\n" + "".join(f"S{i},{label}\n" for i, label in enumerate(labels, 1))


@pytest.mark.parametrize(
    "sheet",
    [
        SHEET,
        "\ufeff" + SHEET.replace(",", ";").replace("\n", ";\r\n"),
        "My samples\n\n" + SHEET.replace("label", " LABEL "),
        "Exported:,today\n,\n" + SHEET + ",\n",
        '"label"\n"S1" "x"\n"S2" "y"\n"S3" "x"\n"S4" "y"\n',
        "#SampleID\tlabel\nS1\tx\nS2\ty\nS3\tx\nS4\ty\n",
        "#Patient\tSample\tType\n#1\t1\t1\nPATIENT_ID\tSAMPLE_ID\tLABEL\n"
        "P1\tS4\ty\nP1\tS3\tx\nP2\tS9\tz\nP2\tS2\ty\nP3\tS1\tx\n",
        'label,note,run\nx,"two\nlines, ""quoted""",S1\ny,,S2\nx,,S3\ny,,S4\n',
        "id,diagnosis\ns1, x\nS 2,y\nS3,x\nS4,y\n",
    ],
)
def test_a_resaved_sheet_gives_the_same_sorted_cohort(load, sheet):
    cohort = load(sheet)
    assert (cohort.samples.tolist(), cohort.genes) == (["S1", "S2", "S3", "S4"], ["a", "b"])
    assert (cohort.outcome.listed(), positive_of(cohort)) == (["x", "y", "x", "y"], "y")
    assert cohort.values.tolist() == [[5, 1], [6, 2], [7, 3], [8, 4]]


@pytest.mark.parametrize(
    ("in_matrix", "in_sheet"),
    [
        ("X1", "1"),
        ("T.1", "T-1"),
        ("/data/run/T1.bam", "T1"),
        ("T1_Aligned.sortedByCoord.out.bam", "T1"),
        ("t 1", "T1"),
    ],
)
def test_another_spelling_is_accepted_and_noted(load, in_matrix, in_sheet):
    cohort = load(SHEET.replace("S1", in_sheet), MATRIX.replace("S1", in_matrix))
    assert dict(zip(cohort.samples, cohort.outcome.listed(), strict=True))[in_matrix] == "x"
    assert any(f"{in_matrix} = {in_sheet}" in note for note in cohort.notes)


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (SHEET.replace("S1", "S01"), "'S01' here, 'S1' there"),
        (SHEET.replace("S1", "S_1"), "'S_1' here, 'S1' there"),
        (SHEET.replace("S1", "S1_rna"), "'S1_rna' here, 'S1' there"),
        (SHEET.replace("S1,x", "s1,x\nS 1,y"), "nearly match"),
        (SHEET + "S1,y\n", "repeats 'S1'"),
        (SHEET.replace("S", "T"), "has 'T1', .* the matrix has 'S3', "),
        (SHEET.partition("\n")[2], "no header row"),
        ("S1,x\nother,y\nS2,y\nS3,x\n", "no header row"),
        (SHEET.replace("S2,y", "S2,y,z"), "line 3"),
        (SHEET.replace("S2,y", 'S2,"y'), "quote opens on line 3"),
        ("id,mate,label\nS1,S2,x\nS2,S1,y\nS3,S4,x\nS4,S3,y\n", "set `id`"),
        ("id,label,label\nS1,x,y\nS2,y,x\n", "two different columns"),
        (WIDE.replace("label", "type"), "no column 'label'; it has 'Sample', 'type'"),
        (labelled("x", "X", "x", "NA"), "two classes are needed"),
    ],
)
def test_a_doubtful_sheet_is_an_error(load, sheet, cause):
    with pytest.raises(InputError, match=f"^s.csv: .*{cause}"):
        load(sheet)


def test_the_id_column_can_be_named(load):
    assert load("id,mate,label\nS1,S2,x\nS2,S1,y\n", id="MATE").outcome.listed() == ["y", "x"]


@pytest.mark.parametrize("last", ["S4,NA", "S4,", "S4,[Not Available]", "S5,y"])
def test_a_sample_without_a_label_is_left_out_and_listed(load, last):
    cohort = load(SHEET.replace("S4,y", last))
    assert cohort.samples.tolist() == ["S1", "S2", "S3"]
    assert "s.csv: Left out 1 sample ('S4') with no label." in cohort.notes


def test_labels_merge_by_case_and_spaces_only(load):
    cohort = load(labelled("Sévère ", "SÉVÈRE", "Se\u0301ve\u0300re", "None"))
    assert cohort.outcome.listed() == ["Sévère", "Sévère", "Sévère", "None"]
    assert load(labelled("007", "7", "-1", "+1")).outcome.listed() == ["007", "7", "-1", "+1"]
    assert "Kept 'x', 'x.' apart" in " ".join(load(labelled("x", "x.", "y", "y")).notes)


@pytest.mark.parametrize(
    ("labels", "settings", "expected", "positive"),
    [
        ("abcd", {}, list("abcd"), None),
        ("abcd", {"classes": ["A", "c"], "positive": "a"}, ["a", "c"], "a"),
        ("abcd", {"classes": {"ab": ["a", "b"], 2: "d"}}, ["ab", "ab", "2"], "ab"),
        (["+1", "-1"], {"positive": 1}, ["+1", "-1"], "+1"),
        (["Yes", "no"], {"positive": True}, ["Yes", "no"], "Yes"),
        (["0.0", "1.0"], {"classes": {"died": 0, "ok": 1}}, ["died", "ok"], "ok"),
        (["a, rep 1", "b, rep 1", "?"], {"label_pattern": r"(\w), rep"}, ["a", "b"], "b"),
    ],
)
def test_choosing_and_merging_classes(load, labels, settings, expected, positive):
    cohort = load(labelled(*(f'"{label}"' for label in labels)), **settings)
    assert (cohort.outcome.listed(), positive_of(cohort)) == (expected, positive)


def test_groups_split_and_clinical_columns(load):
    cohort = load(WIDE, group="patient", group_pattern=r"\w+", split="split", clinical=["Age"])
    assert cohort.groups.tolist() == ["P1", "P1", "p2", "p2"]
    assert cohort.is_test.tolist() == [False, False, True, True]
    assert np.array_equal(
        cohort.training().clinical["Age"], [50, np.nan, 7, np.nan], equal_nan=True
    )
    assert load(test_samples=["S2"]).is_test.tolist() == [False, True, False, False]
    assert clinical_columns(read_matrix("m.csv"), "s.csv", ["label"])["label"].tolist() == list(
        "xxyy"
    )


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"classes": ["x", "z"]}, "names 'z', but the labels are 'x', 'y'"),
        ({"classes": {"a": "x", "b": ["x", "y"]}}, "in both"),
        ({"classes": "x"}, "is a list"),
        ({"positive": "z"}, "`positive` names 'z'"),
        ({"label": "patient", "positive": "p1-a"}, "needs two classes"),
        ({"label_pattern": "("}, "not a regular expression"),
        ({"label_pattern": "z"}, "matches none"),
        ({"group": "age"}, "no group for 'S2', 'S4'"),
        ({"split": "label"}, "train or test, but has 'x' for 'S1'"),
        ({"split": "split", "test_samples": ["S1"]}, "not both"),
        ({"test_samples": ["S9"]}, "names 'S9'"),
        ({"clinical": ["stage"]}, "no column 'stage'"),
        ({"samples": None}, "give a sample sheet"),
    ],
)
def test_a_wrong_setting_is_named(load, settings, cause):
    with pytest.raises(InputError, match=rf"^[ms]\.csv: .*{cause}"):
        load(WIDE, **settings)


def test_missing_values_count_only_in_labelled_samples(load):
    sheet, matrix = labelled("x", "y", "x"), MATRIX + "c,1,NA,1,1\nd,1,1,1,NA\n"
    dropped = load(sheet, matrix).training()
    assert dropped.genes == ["a", "b", "d"]
    assert "Left out 1 gene ('c') with too many missing values." in dropped.notes
    assert load(sheet, matrix, missing="lowest").training().values[0].tolist() == [5, 1, -np.inf, 1]
    with pytest.raises(InputError, match="no values for 'S3'"):
        load(matrix=MATRIX.replace(",3", ",").replace("7", "")).training()


def test_a_numeric_label_beside_the_genes_is_not_a_gene(save):
    path = save("id,a,relapse,b,c\nS1,1,0,2,3\nS2,4,1,5,6\n")
    cohort = load_cohort({"expression": path, "label": "relapse"})
    assert (cohort.genes, cohort.outcome.listed()) == (["a", "b", "c"], ["0", "1"])


def test_a_long_table_of_samples_and_labels_has_its_samples_in_rows(save):
    path = save("sample,label,a,b\nS1,x,1,2\nS2,y,3,4\nS3,y,5,6\n")
    assert load_cohort({"expression": path}).outcome.listed() == ["x", "y", "y"]


def test_labels_can_come_from_the_sample_ids(save):
    path = save("gene,ko_1,wt_1\na,1,2\nb,3,4\n")
    assert load_cohort({"expression": path, "label_pattern": "^.."}).outcome.listed() == [
        "ko",
        "wt",
    ]


def test_read_samples_keeps_text_as_typed(save):
    frame = read_samples(save("PATIENT_ID,SAMPLE_ID,dose\nP1,007,1e5\nP2,NA,\n"))
    assert frame["dose"].fillna("gap").to_dict() == {"007": "1e5", "NA": "gap"}
    with pytest.raises(InputError, match=r"repeated .* 'S1'"):
        read_samples(save(SHEET + "S1,y\n"))


def test_describe_reports_shape_classes_and_changes(save):
    matrix = save(MATRIX + "a,1,1,1,1\nc,NA,1,1,1\n", "m.csv")
    text = describe(matrix, save(labelled("x", "X", "y", ""), "s.csv"))
    for part in (
        "comma-separated text",
        "3 genes x 4 samples",
        "1 value in 1 gene",
        "label: X (2), y (1); 1 without a label",
        "Merged 1 repeated gene id ('a')",
        "Read 'x' as 'X'",
    ):
        assert part in text
    assert "No labels" in describe(matrix)
