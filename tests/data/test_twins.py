"""Twins: many copies are found, and replicates and strangers are left alone."""

import numpy as np
import pandas as pd
import pytest
import verdict_cases
from scipy.stats import kstest
from verdict_cases import SETTINGS, coin, patients

import tsplib
from benchmarks.cohorts import public, task
from tsplib.data.twins import twin_sets


def sets_of(X, y, cohorts=None):
    codes = (None if x is None else pd.factorize(np.asarray(x))[0] for x in (y, cohorts))
    return pd.factorize(twin_sets(np.asarray(X), np.arange(X.shape[1]), *codes))[0]


@pytest.mark.parametrize("gaps", [0, 0.05])
@pytest.mark.parametrize(("each", "blur"), [(2, 0.3), (5, 0.3), (12, 0.3), (25, 0.3), (40, 0.1)])
def test_each_patient_s_copies_are_one_set(each, blur, gaps):
    rng = np.random.default_rng(each)
    values = patients(rng, 12).repeat(each, axis=0) + rng.normal(0, blur, (12 * each, 300))
    values[rng.random(values.shape) < gaps] = np.nan
    for y in (coin(rng, 12).repeat(each), None):
        assert sets_of(values, y).tolist() == np.arange(12).repeat(each).tolist()


def test_replicates_of_uneven_quality_are_left_alone():
    studies = (verdict_cases.uneven_replicates(np.random.default_rng(seed)) for seed in range(100))
    assert sum(sets_of(**study).max() < 11 for study in studies) <= 2


def test_two_subtypes_or_platforms_are_not_two_patients():
    rng = np.random.default_rng(0)
    values = patients(rng, 40) + np.outer(coin(rng, 40), rng.normal(0, 5, 300))
    assert sets_of(values, None).max() == 39


def test_a_copy_is_found_among_thousands_and_under_another_label():
    rng = np.random.default_rng(0)
    values, y = patients(rng, 3000), coin(rng, 3000)
    values[-1], y[-1] = np.exp(values[0] + rng.normal(0, 0.2, 300)), 1 - y[0]
    assert sets_of(values, y).tolist() == [*range(2999), 0]


def test_p_is_uniform_although_twins_are_found_with_the_labels():
    found = []
    for seed in range(200):
        study = verdict_cases.copies(np.random.default_rng(seed), each=3)
        test = tsplib.permutation_test(
            tsplib.KTSPClassifier(), **study, n_permutations=49, random_state=seed
        )
        found.append(test.p_value)
    assert kstest(found, "uniform", alternative="greater").pvalue > 0.01


def test_twins_share_a_fold_and_reach_the_first_screen_only_if_they_matter():
    analysis = tsplib.analyse(**verdict_cases.copies(np.random.default_rng(0), 2, 20), **SETTINGS)
    calls = analysis.predictions
    assert calls.groupby([calls["sample"] // 2, "repeat"]).fold.nunique().max() == 1
    assert "40 samples in 20 sets stay together" in " ".join(analysis.summary["cautions"])

    X, y = tsplib.simulate_cohort(genes=200)
    X.iloc[0], y.iloc[0] = X.iloc[1], y.iloc[1]
    analysis = tsplib.analyse(X, y, **SETTINGS)
    assert analysis.summary["cautions"] == []
    assert "'SIM01', 'SIM02', rank correlation 1.000" in " ".join(analysis.notes)


def test_training_samples_with_a_shift_for_each_gene_are_left_out_of_a_test_set():
    rng = np.random.default_rng(0)
    X, y = verdict_cases.study(patients(rng, 70), coin(rng, 70)).values()
    test_on = {"b": (X[20:] + rng.normal(size=300), y[20:])}
    analysis = tsplib.analyse(X[:50], y[:50], test_on=test_on, **SETTINGS)
    tested = analysis.predictions.query("evaluation == 'external'")
    assert tested["sample"].tolist() == list(range(50, 70))
    assert "Left out 30 of 50 samples that are also" in " ".join(analysis.summary["cautions"])


def test_cns_with_a_shift_for_each_gene_cannot_test_cns(shared):
    X, y = public("cns", 0, 0)
    shifted = (X + np.random.default_rng(0).normal(0, X.std())).rename(index="other_{}".format)
    with pytest.raises(tsplib.InputError, match="60 of 60 samples that are also training samples"):
        tsplib.analyse(X, y, test_on={"again": (shifted, y.to_numpy())})


def test_of_four_breast_cohorts_only_near_copies_are_twins(shared):
    X, sheet = task("breast_er")
    for cohorts in (sheet.cohort, None):
        found = X.groupby(sets_of(X, sheet.label, cohorts)).filter(lambda own: len(own) > 1)
        assert (found.T.corr("spearman") > 0.98).all(axis=None)


def test_a_tiny_test_set_of_rounded_training_samples_is_recognised():
    X, y = tsplib.simulate_cohort(samples=40, genes=200)
    again = y.groupby(y).head(2).index
    with pytest.raises(tsplib.InputError, match="4 of 4 samples that are also training samples"):
        tsplib.analyse(X, y, test_on={"b": (X.loc[again].round(), y)})
