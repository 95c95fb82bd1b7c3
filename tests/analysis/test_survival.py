"""Prognostic signatures, against R's survival 3.5.3 and against chance."""

import numpy as np
import pandas as pd
import pytest
from project import QUICK
from scipy.stats import kstest

import tsplib
from benchmarks.cohorts import task
from benchmarks.travel import left_out
from tsplib.analysis.survival import concordance, kaplan_meier, measure_survival

FIGURES = ["c_index"] + [
    f"{kind}hazard_ratio{end}" for kind in ("", "adjusted_") for end in ("", "_low", "_high")
]
FROM_R = {
    1: [0.5610119, 1.6074555, 0.8544632, 3.0240191, 1.6196582, 0.8574987, 3.059238, 0.1402986],
    3: [0.5733634, 1.6360549, 0.7722287, 3.4661697, 1.6464722, 0.76904, 3.5250061, 0.1953615],
}


@pytest.mark.parametrize("seed", range(20))
def test_concordance_counts_every_couple_under_ties_and_gaps(seed):
    rng = np.random.default_rng(seed)
    time, event, strata = (rng.integers(0, most, 40) for most in (3 + 4 * seed, 2, 1 + seed % 3))
    risk = rng.choice([np.nan, *rng.random(2 + seed)], 40)
    marks = [
        1 if risk[i] > risk[j] else 0 if risk[i] < risk[j] else 0.5
        for i, j in np.ndindex(40, 40)
        if event[i] and strata[i] == strata[j] and (time[i], 0) < (time[j], 1 - event[j])
    ]
    assert concordance(time, event, risk, strata) == pytest.approx(np.mean(marks))


@pytest.mark.parametrize("strata", FROM_R)
def test_the_measures_are_r_s(strata):
    i = np.arange(60)
    time, event = i * 37 % 23 + 1.0, (i * 7 % 10 < 7) * 1
    risk, age = (i * 11 % 9 + 3 * (time < 10)) / 12, i * 13 % 31 + 40.0
    row = measure_survival(time, event, risk, (risk > 0.5) * 1, i % strata, age[:, None], True)
    assert [row[name] for name in (*FIGURES, "log_rank_p_value")] == pytest.approx(FROM_R[strata])
    times, alive = kaplan_meier(time, event)
    assert alive[np.searchsorted(times, [5, 15], "right") - 1] == pytest.approx(
        [0.7978395, 0.4917343]
    )


def patients(samples=120, genes=60, seed=0):
    X, y = tsplib.simulate_cohort(samples=samples, genes=genes, seed=seed)
    rng = np.random.default_rng(seed)
    death, end = rng.exponential(np.where(y == "relapse", 8, 40)), rng.uniform(20, 90, samples)
    outcome = {"time": np.minimum(death, end).round() + 1, "event": (death < end) * 1}
    return X, pd.DataFrame(outcome, X.index)


def test_shuffled_outcomes_average_a_half_and_p_is_uniform():
    X, y = patients(60, 30)
    model, concordances, p_values = tsplib.SurvivalPairs(), [], []
    for seed in range(50):
        shuffled = y.sample(frac=1, random_state=seed).set_axis(X.index)
        risks = tsplib.cross_predict(model, X, shuffled, 3).risk.to_numpy()
        row = measure_survival(
            *shuffled.T.to_numpy(), risks, *np.zeros((2, 60), int), np.empty((60, 0)), False
        )
        concordances.append(row["c_index"])
        p_values.append(tsplib.permutation_test(model, X, shuffled, 39, seed).p_value)
    assert np.mean(concordances) == pytest.approx(0.5, abs=0.03)
    assert kstest(p_values, "uniform").pvalue > 0.01


@pytest.mark.parametrize(
    "words", [(False, True), ("FALSE", "TRUE"), ("Alive", "dead"), ("0:LIVING", "1:DECEASED")]
)
def test_events_as_people_write_them(words):
    X, y = patients()
    written = y.assign(event=y.event.map(dict(enumerate(words))))
    expected = tsplib.SurvivalPairs().fit(X, y).pairs_
    pd.testing.assert_frame_equal(tsplib.SurvivalPairs().fit(X, written).pairs_, expected)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda y: y.assign(event=y.event + 1), "either way"),
        (lambda y: y.assign(time=y.time - 5), "negative"),
        (lambda y: y.assign(event=(np.arange(120) < 2) * 1), "too few events"),
    ],
)
def test_bad_outcomes_are_named(change, cause):
    X, y = patients()
    with pytest.raises(tsplib.InputError, match=cause):
        tsplib.analyse(X, change(y))


def test_the_workflow_reports_and_its_model_predicts(project):
    X, y = patients(200)
    sheet = y.assign(
        age=np.arange(200) % 37, stage=list("ABC" * 67)[:200], patient=np.arange(200) // 2
    )
    sheet.loc["SIM001", "time"] = np.nan
    outcome = {"time": "time", "event": "event", "clinical": ["age", "stage"]}
    datasets = {
        "a": project.add_data("a", X[:120], sheet[:120])
        | outcome
        | {"test_on": ["b"], "group": "patient"},
        "b": project.add_data("b", X[120:], sheet[120:]) | outcome,
    }
    project.run(datasets=datasets, **QUICK)
    rows = project.table("a/performance.tsv").set_index("evaluation")
    assert (rows.c_index > 0.6).all()
    assert rows.loc["external", FIGURES].notna().all()
    assert rows.loc["kfold", ["hazard_ratio_low", "log_rank_p_value"]].isna().all()
    page = project.path("a/report.html").read_text()
    assert all(words in page for words in ("Adjusted for age, stage", "SIM001", "no follow-up"))
    assert "number at risk" in project.path("a/figures/survival.svg").read_text()
    model = tsplib.load_model(project.path("a/models/survival.json"))
    assert model.score(X[120:], y[120:]) == pytest.approx(rows.c_index["external"])
    called = project.command("tsplib", "predict", "results/a/models/survival.json", "b.tsv").stdout
    assert {"risk", "group", "reason"} <= set(called.splitlines()[0].split("\t"))


def test_left_out_glioma_cohorts(shared):
    X, sheet = task("glioma_survival")
    trials = left_out(X, sheet[["time", "event"]], sheet.cohort, model=tsplib.SurvivalPairs())
    assert np.mean([model.score(X, y) for X, y, model in trials]) >= 0.585
