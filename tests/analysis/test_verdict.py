"""The verdict believes a real signal, and nothing else."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import tsplib
from benchmarks import verdicts
from benchmarks.cohorts import simulated
from tsplib.analysis.words import percent

QUICK = {"classifiers": ["ktsp"], "evaluations": ["kfold"], "permutations": 99}
BELIEVED = ("strong", "moderate")


def levels(case, runs):
    return [
        tsplib.analyse(**case(np.random.default_rng(seed)), **QUICK).verdict
        for seed in range(100, 100 + runs)
    ]


@pytest.mark.parametrize(
    "case",
    [
        verdicts.plain_noise,
        verdicts.replicated_noise,
        verdicts.depth_alone,
        verdicts.batch_alone,
        verdicts.cohort_with_random_labels,
    ],
)
def test_no_signal_is_seldom_believed(case, shared):
    believed = sum(level in BELIEVED for level in levels(case, 8))
    assert binomtest(believed, 8, 0.05, alternative="greater").pvalue > 0.01


def test_a_small_study_has_power(shared):
    assert sum(level in BELIEVED for level in levels(verdicts.golub_7_against_7, 10)) >= 8


def test_one_true_pair_is_found():
    X, y = tsplib.simulate_cohort(samples=40, genes=500, pairs=1, effect=4)
    assert tsplib.analyse(X, y, **QUICK).verdict in BELIEVED


def test_twins_share_a_fold_and_are_named_on_the_first_screen():
    analysis = tsplib.analyse(**verdicts.replicated_noise(np.random.default_rng(0)), **QUICK)
    calls = analysis.predictions
    assert calls.groupby([calls["sample"].astype(int) % 20, "repeat"]).fold.nunique().max() == 1
    assert "40 samples are repeated" in " ".join(analysis.summary["cautions"])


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
