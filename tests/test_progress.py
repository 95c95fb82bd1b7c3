import re

import pytest

import tsplib

X, Y = tsplib.simulate_cohort()
MODELS = [
    tsplib.TSPClassifier(),
    tsplib.KTSPClassifier(),
    tsplib.PairTreeClassifier(),
    tsplib.PairForestClassifier(),
    tsplib.StepwiseClassifier(list(X.columns[:3])),
]


@pytest.fixture
def percentages(monkeypatch, capsys):
    monkeypatch.setattr("tsplib.progress.QUIET_SECONDS", 0)
    return lambda: [int(shown) for shown in re.findall(r"(\d+)% after", capsys.readouterr().err)]


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_fit_shows_progress_up_to_100_percent(model, percentages):
    model.fit(X, Y)
    assert max(percentages()) == 100


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_folds_show_one_count_that_only_rises(model, percentages):
    tsplib.cross_predict(model, X, Y, 3)
    shown = percentages()
    assert shown == sorted(shown)
    assert shown[-1] == 100
