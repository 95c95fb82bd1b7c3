"""The verdict believes a real signal, and nothing else."""

import json

import numpy as np
import pandas as pd
import pytest
import verdict_cases

import tsplib
from benchmarks import verdicts
from benchmarks.cohorts import simulated
from tsplib.analysis.words import percent

QUICK = {"classifiers": ["ktsp"], "evaluations": ["kfold"], "permutations": 99}
BELIEVED = ("strong", "moderate")


def levels(case, runs=100):
    studies = (case(np.random.default_rng(seed)) for seed in range(runs))
    return [tsplib.analyse(**study, **verdict_cases.SETTINGS).verdict for study in studies]


@pytest.mark.parametrize("name", verdict_cases.NO_SIGNAL)
def test_no_signal_is_seldom_believed(name):
    assert sum(level in BELIEVED for level in levels(verdict_cases.NO_SIGNAL[name])) <= 8


@pytest.mark.parametrize("name", verdict_cases.CLEAR)
def test_a_clear_signal_is_strong(name):
    assert levels(verdict_cases.CLEAR[name]).count("strong") >= 90


def test_a_small_study_has_power(shared):
    assert sum(level in BELIEVED for level in levels(verdicts.golub_7_against_7, 10)) >= 8


def test_one_true_pair_is_found():
    X, y = tsplib.simulate_cohort(samples=40, genes=500, pairs=1, effect=4)
    assert tsplib.analyse(X, y, **QUICK).verdict in BELIEVED


def test_permutation_test_and_analyse_name_the_same_confounder():
    study = verdict_cases.batch_alone(np.random.default_rng(0))
    analysis = tsplib.analyse(**study, **QUICK, seed=3)
    summary, final = analysis.summary, analysis.pairs.query("evaluation == 'final'")
    test = tsplib.permutation_test(
        tsplib.KTSPClassifier(), **study, n_permutations=99, random_state=3
    )
    assert (test.confounder, test.p_value) == (summary["confounder"], summary["p_value"])
    assert test.confounder == "the column 'batch'"
    assert analysis.performance.p_value[0] == test.p_value == final.adjusted_p.min()
    assert final.adjusted_p.tolist() == test.pairs.adjusted_p.tolist()


def test_left_out_cohorts_are_set_against_a_baseline_of_the_same_kind():
    X, y = tsplib.simulate_cohort(samples=120, genes=60, effect=1.2)
    turn = y.groupby(y).cumcount()
    cohorts = pd.Series(np.where(turn < np.where(y == "relapse", 20, 6), "small", "large"), y.index)
    analysis = tsplib.analyse(X, y, cohorts=cohorts, classifiers=["ktsp"], permutations=0)
    calls = analysis.predictions.query("evaluation == 'cohort'")
    right = calls.prediction == calls.truth
    commonest = calls.groupby("fold").truth.agg(lambda own: own.value_counts(normalize=True).max())
    assert analysis.summary["performance"][:2] == [
        f"{right.groupby(calls.fold).mean().mean():.0%} right, against {commonest.mean():.0%} for "
        "always guessing each cohort's commonest class, on average over 2 cohorts.",
        f"Of all 120 samples together, {right.mean():.0%} were right.",
    ]


def test_test_samples_that_share_a_group_s_name_are_counted_on_the_first_screen():
    X, y = tsplib.simulate_cohort(samples=100, genes=60)
    sheet = pd.DataFrame({"patient": np.r_[1:41, 1:61]}, X.index)
    test_on = {"b": (X[40:], y, sheet)}
    summary = tsplib.analyse(X[:40], y, "patient", None, sheet, test_on=test_on, **QUICK).summary
    assert summary["n"] == 20
    (caution,) = summary["cautions"]
    assert "Left out 40 of 60 samples that share a group" in caution
    assert "a prefix to keep them" in caution


def test_a_batch_is_named_but_biology_is_no_confounder():
    X, y = tsplib.simulate_cohort(genes=200)
    for column, level in (("Batch", "confounded"), ("grade", "strong")):
        analysis = tsplib.analyse(X, y, annotations=y.str.len().to_frame(column), **QUICK)
        assert analysis.verdict == level
        assert (column in analysis.summary["headline"]) == (level == "confounded")


def test_the_worst_test_set_counts_and_all_fronts_say_the_same(tmp_path):
    X, y = tsplib.simulate_cohort(samples=160, genes=200)
    rare = np.where(np.arange(50) % 5, "relapse", "no relapse")
    tests = {"good": (X[60:110], y[60:110]), "noise": (X[110:], rare)}
    tsplib.analyse(X[:60], y[:60], test_on=tests, **QUICK).save(tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (summary["verdict"], summary["evaluation"]) == ("mixed", "test on noise")
    assert (summary["baseline_accuracy"], summary["baseline_class"]) == (0.8, "relapse")
    assert (tmp_path / "report.html").read_text().count(summary["performance"][0]) == 2


def test_a_test_set_shares_its_genes_or_stops_the_run():
    X, y = tsplib.simulate_cohort(samples=100, genes=200)
    fewer = X[60:].iloc[:, 4:]
    analysis = tsplib.analyse(X[:60], y[:60], test_on={"b": (fewer, y[60:])}, **QUICK)
    assert set(np.ravel(analysis.models["ktsp"].pairs_[["gene_a", "gene_b"]])) <= set(fewer)
    with pytest.raises(tsplib.InputError, match=r"test set 'b'.*other_"):
        tsplib.analyse(X[:60], y[:60], test_on={"b": (X[60:].add_prefix("other_"), y[60:])})


def test_a_measurement_is_no_label():
    X, _ = tsplib.simulate_cohort(samples=120, genes=20)
    with pytest.raises(tsplib.InputError, match="110"):
        tsplib.analyse(X, pd.Series(np.arange(120) % 110, X.index))


def test_too_few_permutations_tell_nothing():
    X, y = tsplib.simulate_cohort(genes=50)
    assert tsplib.analyse(X, y, **QUICK | {"permutations": 10}).verdict == "untested"


@pytest.mark.parametrize("name", ["golub", "singh", "khan", "cns"])
def test_public_sets_keep_their_verdicts(name, shared):
    analysis = tsplib.analyse(*verdicts.public(name, 0, 0), **QUICK | {"permutations": 199})
    assert analysis.verdict == ("weak" if name == "cns" else "strong")


def test_only_a_perfect_result_reads_as_one():
    assert [percent(value) for value in (1, 0.999, 0.767, None)] == ["100%", ">99%", "77%", ""]


def test_the_first_screen_says_why_a_test_set_got_no_calls():
    X, y = simulated("microarray", 300, 80)
    analysis = tsplib.analyse(X[:50], y[:50], test_on={"pcr": (40 - X[50:], y[50:])}, **QUICK)
    said = " ".join(analysis.summary["cautions"])
    assert "In pcr, 30 of 30 got no call: the order of its genes is reversed" in said
