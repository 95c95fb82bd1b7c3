"""Tables that look like something they are not."""

import pytest

from tsplib import InputError, read_expression, read_samples
from tsplib.data.barcodes import patients_of
from tsplib.io.aligning import align
from tsplib.io.matrix import read_matrix
from tsplib.io.sheet import read_sheet

LATE_NUMBERS = "".join(f"g{i},1,{'ND' if i < 250 else i}\n" for i in range(600))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gene,ctl,ctl,trt,trt\ng1,11,12,13,\ng3,4,5,6,7\ng7,5,4,7,6", "repeated"),
        ("s1,s2,s3\n10,20,3\n11,5,6\n10,1,1", "no column of ids"),
        (
            "Name,Length,EffectiveLength,TPM,NumReads\ng1,9,8,1.5,3\ng2,7,6,2.5,2",
            "'TPM', 'NumReads'",
        ),
        ("N_unmapped,5,5,5\nN_noFeature,1,2,3\ng1,4,2,2\ng2,6,3,3", "one of 'unstranded'"),
        ("gene,s1,s2\n" + LATE_NUMBERS, "'g0', column 's2': 'ND' is not a number"),
        ("gene,s1,s2\ng1,1,#VALUE!\ng2,2,#VALUE!", "'g1', column 's2'"),
    ],
    ids=range(6),
)
def test_refused_with_the_cause(save, text, cause):
    with pytest.raises(InputError, match=cause):
        read_expression(save(text, "m.csv"))


@pytest.mark.parametrize(
    ("text", "sample", "genes"),
    [
        ("g1\t\ng3\t4\ng7\t5", "m", ["g1", "g3", "g7"]),
        (",Patient\ng1,1\ng2,2", "Patient", ["g1", "g2"]),
        ("ID_REF,VALUE,DETECTION P-VALUE\ng1,7,0.1\ng2,8,0.2", "m", ["g1", "g2"]),
    ],
)
def test_one_sample(save, text, sample, genes):
    frame = read_expression(save(text, "m.txt"))
    assert (frame.index.tolist(), frame.columns.tolist()) == ([sample], genes)


def test_a_sheet_s_gaps_and_spellings_make_no_classes(save):
    labels = read_samples(save("id,label\na,x\nb,X \nc,NA\nd,\ne,x\n")).label
    assert labels.fillna("gap").tolist() == ["x", "x", "gap", "gap", "x"]


def join(save, samples, sheet):
    matrix = read_matrix(save(f"gene,{','.join(samples)}\nA{',1' * len(samples)}\n"))
    return align(read_sheet(save(sheet, "s.csv")), matrix)


def test_tcga_barcodes_join_their_sample_s_row_or_else_their_patient_s(save):
    samples = ["TCGA-AA-0001-01A-11R", "TCGA.AA.0001.11A.11R", "TCGA-AA-0002-01A-11R"]
    patients = join(save, samples, "id,label\nTCGA-AA-0002,y\nTCGA-AA-0001,x\n")
    assert patients.columns["label"] == ["x", "x", "y"]
    assert "1 sample ('TCGA.AA.0001.11A.11R') of normal tissue" in " ".join(patients.notes)
    assert patients_of(samples, patients.columns)[0] == [
        "TCGA-AA-0001",
        "TCGA-AA-0001",
        "TCGA-AA-0002",
    ]
    both = "patient,sample,label\nTCGA-AA-0001,TCGA-AA-0001-01,x\nTCGA-AA-0002,TCGA-AA-0002-01,y\n"
    assert join(save, samples, both).columns["label"] == ["x", "", "y"]


def test_numbered_samples_are_not_joined_by_any_column_of_numbers(save):
    assert join(save, "12", "order,sample,label\n1,2,y\n2,1,x\n").columns["label"] == ["x", "y"]
    with pytest.raises(InputError, match=r"only the numbers under 'order' .* set `id`"):
        join(save, "12", "sample,order,label\nP1,2,x\nP2,1,y\n")


@pytest.mark.parametrize("cell", ["about 17", "#DIV/0!", "<LOD"])
@pytest.mark.parametrize("row", [0, 1, 5])
def test_a_bad_cell_of_a_long_table_is_refused_in_any_row(save, cell, row):
    lines = [f"S{n // 3},G{n % 3},{cell if n == row else 20 + n}" for n in range(9)]
    path = save("\n".join(["Sample Name,Target Name,Ct", *lines]))
    with pytest.raises(InputError, match=f"line {row + 2} .*{cell}.*not a number"):
        read_expression(path, measure="Ct", scale="ct")


def test_an_undetermined_first_well_is_the_lowest_value(save):
    lines = [f"S{n // 3},G{n % 3},{20 + n if n else 'Undetermined'}" for n in range(9)]
    X = read_expression(save("\n".join(["Sample Name,Target Name,Ct", *lines])), scale="ct")
    assert X.loc["S0", "G0"] < -28
