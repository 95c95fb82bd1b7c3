"""R files, written here in R's serialization format so that the tests need no R."""

import gzip
import struct

import numpy as np
import pytest

from tsplib.errors import InputError
from tsplib.io.frames import read_samples
from tsplib.io.ingest import load_cohort
from tsplib.io.matrix import read_matrix

NA = -(2**31)


def ints(*numbers):
    return struct.pack(f">{len(numbers)}i", *numbers)


NULL = ints(254)


def chars(text):
    return ints(9 | 8 << 12, len(text.encode())) + text.encode()


def pairlist(members):
    cells = (ints(2 | 1 << 10, 1) + chars(name) + value for name, value in members.items())
    return b"".join(cells) + NULL


def node(type_code, body, attributes):
    attributes = {name.rstrip("_"): value for name, value in attributes.items()}
    flags = type_code | bool(attributes) << 9 | ("class" in attributes) << 8
    return ints(flags) + body + (pairlist(attributes) if attributes else b"")


def c(*cells, **attributes):
    if isinstance(cells[0], str):
        return node(16, ints(len(cells)) + b"".join(map(chars, cells)), attributes)
    if isinstance(cells[0], int):
        return node(13, ints(len(cells), *cells), attributes)
    return node(14, ints(len(cells)) + struct.pack(f">{len(cells)}d", *cells), attributes)


def r_list(*members, **attributes):
    return node(19, ints(len(members)) + b"".join(members), attributes)


def named(members, **attributes):
    return r_list(*members.values(), names=c(*members), **attributes)


def frame(row_names, **columns):
    return named(columns, class_=c("data.frame"), **{"row.names": row_names})


def s4(name, **slots):
    return node(25, b"", {**slots, "class": c(name)})


def environment(**members):
    return ints(4, 0, 242) + pairlist(members) + NULL + NULL


def rds(value):
    return gzip.compress(b"X\n" + ints(2, 0x40300, 0x20300) + value)


def rda(**objects):
    return gzip.compress(b"RDX2\nX\n" + ints(2, 0x40300, 0x20300) + pairlist(objects))


GENES, SAMPLES = c("a", "b", "c"), c("S1", "S2")
NAMES = r_list(GENES, SAMPLES)
BARE = c(1, 0, 3, 4, NA, 6, dim=c(3, 2))
MATRIX = c(1, 0, 3, 4, NA, 6, dim=c(3, 2), dimnames=NAMES)
OTHER = c(*[9.0] * 6, dim=c(3, 2), dimnames=NAMES)
LABELS = c(2, 1, levels=c("no", "yes"), class_=c("factor"))
ASSAYS = s4("SimpleList", listData=named({"counts": BARE, "tpm": OTHER}))


def experiment(assays):
    samples = s4("DFrame", rownames=SAMPLES, listData=named({"label": LABELS}))
    return s4("SummarizedExperiment", assays=assays, colData=samples, NAMES=GENES)


SEURAT = node(
    25, b"", {"assays": named({"RNA": MATRIX}), "class": c("Seurat", package=c("SeuratObject"))}
)
PLAIN = {
    "matrix": rds(MATRIX),
    "data frame": rds(frame(GENES, S1=c(1, 0, 3), S2=c(4.0, np.nan, 6.0))),
    "tibble": rds(frame(c(NA, -3), id=GENES, Length=c(7, 8, 9), S1=c(1, 0, 3), S2=c(4, NA, 6))),
    "sparse": rds(
        s4(
            "dgCMatrix",
            i=c(0, 2, 0, 1, 2),
            p=c(0, 2, 5),
            x=c(1.0, 3.0, 4.0, np.nan, 6.0),
            Dim=c(3, 2),
            Dimnames=NAMES,
        )
    ),
}
LABELLED = {
    "ExpressionSet": rda(
        es=s4(
            "ExpressionSet",
            assayData=environment(calls=OTHER, exprs=MATRIX),
            phenoData=s4("AnnotatedDataFrame", data=frame(SAMPLES, label=LABELS)),
        )
    ),
    "experiment in a list": rds(r_list(experiment(s4("SimpleAssays", data=ASSAYS)))),
    "old experiment": rds(experiment(s4("Shallow", **{".xData": environment(data=ASSAYS)}))),
    "sheet in another order": rda(x=MATRIX, info=frame(c("S2", "S1"), label=c("no", "yes"))),
    "list without names": rda(
        study=named({"x": BARE, "label": LABELS, "genes": frame(c(NA, -3), Name=GENES)})
    ),
}


@pytest.mark.parametrize("name", PLAIN | LABELLED)
def test_each_kind_of_object_gives_the_same_matrix(save, name):
    matrix = read_matrix(save((PLAIN | LABELLED)[name]))
    assert (matrix.samples, matrix.genes) == (["S1", "S2"], ["a", "b", "c"])
    np.testing.assert_array_equal(matrix.values, [[1, 0, 3], [4, np.nan, 6]])


@pytest.mark.parametrize("name", LABELLED)
def test_labels_come_from_inside(save, name):
    assert read_samples(save(LABELLED[name]))["label"].to_dict() == {"S1": "yes", "S2": "no"}


def test_another_assay_can_be_named(save):
    path = save(LABELLED["experiment in a list"])
    assert read_matrix(path, layer="tpm").values.sum() == 54
    with pytest.raises(InputError, match=r"no assay or element 'vst'.*counts.*tpm"):
        read_matrix(path, layer="vst")


def test_a_list_with_samples_in_rows(save):
    x = c(*map(float, range(20)), dim=c(4, 5))
    cohort = load_cohort({"expression": save(rds(named({"x": x, "y": c(0.0, 1.0, 0.0, 1.0)})))})
    assert cohort.outcome.listed() == ["0", "1", "0", "1"]
    assert cohort.values[1].tolist() == [1, 5, 9, 13, 17]


def test_a_table_of_other_samples_is_not_joined_by_position(save):
    path = save(rda(x=MATRIX, info=frame(c("T8", "T9"), label=LABELS)))
    assert read_matrix(path).sheet is None


def test_a_data_frame_serves_as_a_sheet(save):
    path = save(rds(frame(SAMPLES, label=c(NA, 1, levels=c("x"), class_=c("factor")))))
    assert read_samples(path)["label"].fillna("gap").to_dict() == {"S1": "gap", "S2": "x"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (rds(SEURAT), "this is a Seurat object; in R"),
        (rds(GENES), "holds no matrix"),
        (rds(MATRIX[:-30]), "damaged"),
        (rds(MATRIX)[:-30], "short"),
    ],
)
def test_a_useless_or_damaged_file_is_refused(save, content, cause):
    with pytest.raises(InputError, match=cause):
        read_matrix(save(content))
