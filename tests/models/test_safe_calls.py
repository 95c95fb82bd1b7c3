"""A sample that cannot be trusted gets no call, and the reason."""

import numpy as np
import pandas as pd
import pytest

import tsplib
from benchmarks.cohorts import simulated, task
from benchmarks.travel import left_out, refusals
from tsplib.cli import main

MODELS = [
    tsplib.KTSPClassifier(),
    tsplib.TSPClassifier(),
    tsplib.PairTreeClassifier(),
    tsplib.PairForestClassifier(n_trees=20),
]


@pytest.fixture(scope="module")
def cohort():
    X, y = simulated("microarray", 600, 140)
    return X[:60], y[:60], X[60:]


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_reversed_and_shuffled_samples_get_no_call(model, cohort):
    X, y, new = cohort
    model.fit(X, y)
    assert model.calls(new).prediction.notna().all()
    assert model.calls(40 - new).reason.str.contains("reversed").all()
    shuffled = np.random.default_rng(0).permuted(new.to_numpy(), axis=1)
    assert model.calls(pd.DataFrame(shuffled, new.index, new.columns)).prediction.isna().all()


def test_too_few_pairs_and_ties_get_no_call(cohort):
    X, y, new = cohort
    model = tsplib.KTSPClassifier(9).fit(X, y)
    panel = np.ravel(model.pairs_[["gene_a", "gene_b"]])
    assert model.calls(new[panel]).prediction.equals(model.calls(new).prediction)
    few = model.calls(new.drop(columns=panel[4:]))
    assert few.prediction.isna().all()
    assert set(few.pairs_voting) == {2}
    assert set(model.calls(new.assign(**dict.fromkeys(panel, 0))).reason) == {"ties carry the vote"}


def test_a_call_does_not_depend_on_the_other_samples(cohort):
    X, y, new = cohort
    model = tsplib.KTSPClassifier().fit(X, y)
    holed = new[6:9].mask(np.random.default_rng(0).random((3, 600)) < 0.5)
    mixed = pd.concat([new[:3], -new[3:6], holed, 0 * new[9:11]])
    alone = pd.concat(
        [model.calls(mixed[[name == own for name in mixed.index]]) for own in mixed.index]
    )
    assert alone.astype(str).equals(model.calls(mixed).astype(str))


def test_real_samples_of_another_laboratory_are_called_and_broken_ones_are_not(shared):
    rng, found = np.random.default_rng(0), []
    for name in pd.read_csv(shared / "reference/peer_cohort_error.tsv", sep="\t").task:
        X, sheet = task(name)
        found += [refusals(X, m, rng) for X, _, m in left_out(X, sheet.label, sheet.cohort)]
    rates = np.mean(found, axis=0)
    assert (rates[:2] <= 0.03).all()
    assert (rates[2:] >= 0.95).all()


@pytest.fixture
def predict(shared, capsys):
    def predict(model, matrix, *flags):
        folder = shared / "reported/small"
        main(["predict", str(folder / model), str(folder / matrix), *flags])
        return [line.split("\t")[1] for line in capsys.readouterr().out.splitlines()[1:]]

    return predict


@pytest.mark.parametrize(
    "arguments",
    [
        "model.json ct_values.tsv --scale ct",
        "model_ensembl.json two_versions.tsv",
        "model.json symbols_second.tsv",
        "model.json symbols_in_var.h5ad",
        "model_ensembl.json bar_ids.tsv",
    ],
)
def test_released_models_call_reported_files(predict, arguments):
    assert predict(*arguments.split()) == ["case"] * 6 + ["control"] * 6


def test_zeros_and_ct_values_are_not_called(predict, shared, tmp_path):
    assert predict("model.json", "zero_ties.tsv") == ["", "control"]
    X = tsplib.read_expression(shared / "reported/small/matrix.tsv")
    tsplib.save_model(tsplib.KTSPClassifier().fit(X, ["a"] * 6 + ["b"] * 6), tmp_path / "m.json")
    assert predict(tmp_path / "m.json", "ct_values.tsv") == [""] * 12


def test_a_model_of_ct_values_remembers_its_scale(predict, shared, tmp_path):
    X = tsplib.read_expression(shared / "reported/small/ct_values.tsv", scale="ct")
    labels, path = ["a"] * 6 + ["b"] * 6, tmp_path / "m.json"
    tsplib.save_model(tsplib.KTSPClassifier().fit(X, labels), path)
    assert (
        predict(path, "ct_values.tsv") == predict(path, "matrix.tsv", "--scale", "plain") == labels
    )
    assert predict(path, "matrix.tsv") == [""] * 12


@pytest.mark.parametrize("undetected", [-np.inf, 0])
def test_an_assay_that_failed_in_every_sample_is_named_and_abstains(undetected, cohort, caplog):
    X, y, new = cohort
    model = tsplib.KTSPClassifier(5).fit(X, y)
    failed = model.pairs_.gene_a[:2].tolist()
    broken = new.assign(**dict.fromkeys(failed, undetected))
    assert model.calls(broken).score.equals(model.calls(new.drop(columns=failed)).score)
    assert f"{failed[0]!r}, {failed[1]!r} undetected in every sample" in caplog.text
    assert set(model.calls(broken[:9]).pairs_voting) == {5}

    together = pd.concat([X, broken]), [*y, *y, *y[:20]]
    held_out = tsplib.cross_predict(model, *together, [(range(60), range(60, 140))])
    assert held_out.score.equals(model.calls(broken).score)


def test_a_marker_that_is_off_in_one_class_still_votes_in_a_batch_of_that_class(cohort):
    X, y, _ = cohort
    X = X.assign(MARKER=np.where(y == "class0", -np.inf, 30))
    model = tsplib.KTSPClassifier(1, genes=["MARKER", X.columns[0]]).fit(X, y)
    assert set(model.predict(X[y == "class0"])) == {"class0"}


def test_no_class_is_called_where_none_gets_a_vote(tmp_path):
    rows = "".join(f"A{name},B{name},{name},not {name}\n" for name in "xyz")
    (tmp_path / "t.csv").write_text("gene_a,gene_b,if_less,otherwise\n" + rows)
    X = pd.DataFrame({"Ax": 2, "Ay": [2, 0, np.nan], "Az": 2, "Bx": 1, "By": 1, "Bz": 1})
    calls = tsplib.import_model(tmp_path / "t.csv").calls(X)
    assert calls.prediction.tolist() == [None, "y", None]
    assert calls.reason[0] == calls.reason[2] == "no class gets a vote"
