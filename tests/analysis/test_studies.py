import numpy as np
import pandas as pd
import pytest

from tsplib.analysis.held_out import HeldOut
from tsplib.analysis.studies.learning_curve import learning_curve
from tsplib.analysis.studies.rates import r1_bound, rate_study
from tsplib.analysis.studies.simulation import simulation_study
from tsplib.analysis.studies.thresholds import threshold_study
from tsplib.classifiers.curves import coverage_curve, stepwise_curve
from tsplib.classifiers.rule import Calls
from tsplib.data.outcome import Classes
from tsplib.data.simulated import simulate


def cohort(**settings):
    return simulate(
        **{"samples": 60, "genes": 40, "pairs": 5, "effect": 2.5, "seed": 0} | settings
    ).training()


def test_tsp1_gives_up_a_rare_class_and_tsp2_does_not():
    rows = simulation_study(
        cohort(pairs=0), 0, genes=30, sizes=[100], rare_share=0.2, noise=2, repeats=30
    )
    accuracy = pd.DataFrame(rows).set_index(["classifier", "samples"])["mean"]
    assert accuracy["tsp1", "rare"] < 0.25 < 0.85 < accuracy["tsp1", "frequent"]
    assert accuracy["tsp2", "rare"] > 0.35


def test_excess_risk_falls_with_n_and_stays_under_the_bound():
    rows = rate_study(
        cohort(pairs=0), 0, genes=40, sizes=[20, 160, 1280], shares=[0.5, 0.2], folds=3, repeats=20
    )
    curves = pd.DataFrame(rows).groupby(["classifier", "rare_share"])
    assert len(curves) == 8
    for (name, share), curve in curves:
        assert min(abs(share - 0.5), abs(share - 0.2)) < 0.02
        assert (np.diff(curve.excess_risk) < 0).all()
        assert (curve.excess_risk >= -1e-12).all()
        assert (curve.excess_risk < curve.bound).all() == ("tsp1" in name)


def test_the_bound_says_nothing_at_the_size_of_cns():
    assert r1_bound(60, 7128 * 7127) == pytest.approx(0.975, abs=0.001)


def test_the_learning_curve_climbs_on_signal_and_not_on_shuffled_labels():
    def curve(data):
        return pd.DataFrame(learning_curve(data, 0, ["ktsp"], repeats=4)).balanced_accuracy

    data, rng = cohort(genes=400, effect=1.2), np.random.default_rng(0)
    real = curve(data)
    assert real.iloc[0] + 0.1 < real.iloc[-3:].mean()
    shuffled = np.mean([curve(data.shuffled(rng.permutation(60))) for _ in range(12)], 0)
    assert shuffled == pytest.approx(0.5, abs=0.08)


def test_the_threshold_s_rate_limit_law_interval_and_overfitting():
    tables = {k: pd.DataFrame(v) for k, v in threshold_study(0, [100, 800, 6400], 300).items()}
    rate, law, margin = tables.values()
    assert rate.slope[0] == pytest.approx(-1 / 3, abs=0.04)
    assert rate.scaled_sd.tolist() == pytest.approx([0.513] * 3, abs=0.06)
    assert (rate.coverage > 0.93).all()
    assert rate.median_width.is_monotonic_decreasing
    variance = (law.scaled_error**2 * law.chernoff_density).sum() * 0.2
    assert variance**0.5 == pytest.approx(0.513, abs=0.02)
    assert margin.training_error.is_monotonic_decreasing
    assert margin.true_error.iloc[0] < 0.27 < 0.32 < margin.true_error.iloc[-1]


def held_out(score, truth, **details):
    score = np.array(score)
    calls = Calls((score > 0.5).astype(int), np.column_stack([1 - score, score]), details)
    return calls, HeldOut.of_one_rule(calls, Classes(np.arange(2), np.array(truth)))


def test_error_against_coverage_by_hand():
    calls, pooled = held_out([1, 0.8, 0.6, 0.2], [1, 1, 0, 1])
    curve = pd.DataFrame(coverage_curve(pooled, pooled.truth, calls, pooled.truth, 10)).set_index(
        "margin"
    )
    assert curve.coverage[[0, 0.6, 1]].tolist() == [1, 0.75, 0.25]
    assert curve.error[[0, 0.6, 1]].tolist() == pytest.approx([0.5, 1 / 3, 0])
    assert curve.bound[1] == pytest.approx(
        0.75 + 2 * (np.log(180) / 2) ** 0.5 + (np.log(20) / 8) ** 0.5
    )


def test_accuracy_against_the_share_sent_by_hand():
    details = {"share_ahead": [0, 0.3, 0.6, 1], "stage1": [0, 0, 1, 1], "stage2": [1, 1, 0, 0]}
    _, pooled = held_out(
        [0] * 4, [1] * 4, **{f"_{name}": np.array(x) for name, x in details.items()}
    )
    curve = (
        pd.DataFrame(stepwise_curve(pooled, pooled.truth)).set_index("share").loc[[0, 0.3, 0.5, 1]]
    )
    assert curve.to_numpy().tolist() == [[0, 0.5], [0.25, 0.75], [0.5, 1], [1, 0.5]]
