import naive
import numpy as np
import pandas as pd
import pytest
from cases import cases
from hypothesis import given, settings
from hypothesis import strategies as st

from tsplib import InputError, TSPClassifier, cross_predict

risks = st.sampled_from(["misclassification", "weighted"])


def named(X, seed=0):
    """Ids whose order by code point is neither the columns' nor a dictionary's."""
    ids = [f"{'aZé_'[i % 4]}{i}" for i in np.random.default_rng(seed).permutation(X.shape[1])]
    return pd.DataFrame(X, columns=ids), ids


@given(cases(), risks, st.sampled_from([None, 2, 3, 4]))
@settings(max_examples=150)
def test_fit_equals_the_twin(case, risk, cv):
    (X, y), (frame, ids) = case, named(case[0])
    a, b, score, *calls = naive.fit_tsp(X, y, risk == "weighted", cv, ids)
    model = TSPClassifier(risk, cv, shuffle=False).fit(frame, y)
    assert model.pairs_.to_numpy().tolist() == [[ids[a], ids[b], float(score), *calls]]
    assert (model.predict(frame) == np.where(X[:, a] < X[:, b], *calls)).all()


@given(cases(samples=(6, 16), genes=(2, 7)), risks, st.sampled_from([None, 2, 5]))
@settings(max_examples=50)
def test_nested_leave_one_out_equals_the_twin(case, risk, cv):
    X, y = case
    found = cross_predict(TSPClassifier(risk, cv, shuffle=False), X, y)
    for held, row in enumerate(found.itertuples()):
        kept = np.arange(len(y)) != held
        a, b, _, if_less, otherwise = naive.fit_tsp(X[kept], y[kept], risk == "weighted", cv)
        call = if_less if X[held, a] < X[held, b] else otherwise
        assert (row.gene_a, row.gene_b, row.prediction) == (a, b, call)


@given(cases(genes=(2, 40)), risks, st.sampled_from([None, 3]), st.integers(0, 99))
def test_gene_order_and_increasing_transforms_change_nothing(case, risk, cv, seed):
    (frame, _), y = named(case[0]), case[1]
    rng = np.random.default_rng(seed)
    other = frame.iloc[:, rng.permutation(frame.shape[1])]
    other = np.arcsinh(other * rng.uniform(1, 9, (len(y), 1))) + rng.integers(9, size=(len(y), 1))
    model = TSPClassifier(risk, cv)
    pd.testing.assert_frame_equal(model.fit(frame, y).pairs_, model.fit(other, y).pairs_)


@given(cases(), risks)
def test_scores_are_the_complements_of_the_risks(case, risk):
    """gamma = 1/2 - R1, and Delta = 1 - R2."""
    X, y = case
    model = TSPClassifier(risk).fit(X, y)
    wrong = model.predict(X) != y
    left = (
        0.5 - wrong.mean()
        if risk != "weighted"
        else 1 - wrong[y == 0].mean() - wrong[y == 1].mean()
    )
    assert model.pairs_.score[0] == pytest.approx(left, abs=1e-12)


@given(cases(genes=(2, 6)), risks)
def test_no_rule_on_any_pair_has_a_lower_training_risk(case, risk):
    X, y = case
    weighted = risk == "weighted"
    ours = naive.risk(TSPClassifier(risk).fit(X, y).predict(X) == 1, y, (1, 0), weighted)
    rules = [(1, 0), (0, 1), (0, 0), (1, 1)]
    pairs = [(a, b) for a in range(X.shape[1]) for b in range(X.shape[1]) if a != b]
    assert ours == min(
        naive.risk(X[:, a] < X[:, b], y, r, weighted) for a, b in pairs for r in rules
    )


def test_a_constant_rule_is_shown_as_such():
    X, y = np.tile([[1, 2], [2, 1]], (5, 1)), ["rare", "rare", *["usual"] * 8]
    (pair,) = TSPClassifier("misclassification").fit(X, y).pairs_.itertuples()
    assert (pair.if_less, pair.otherwise) == ("usual", "usual")


@pytest.mark.parametrize(
    ("options", "y", "cause"),
    [
        ({}, "aaaaaa", "only one class"),
        ({}, "aabbcc", "3 classes"),
        ({}, "aabb", "X has 6 samples"),
        ({"cv": 7}, "aaabbb", "too many folds"),
        ({"cv": 1}, "aaabbb", "at least 2"),
        ({"risk": "balanced"}, "aaabbb", "risk must be"),
        ({"genes": [0, 99]}, "aaabbb", "two of the listed genes"),
        ({"allowed_pairs": [(0, 99)]}, "aaabbb", "one of the allowed pairs"),
    ],
)
def test_mistakes_are_named(options, y, cause):
    with pytest.raises(InputError, match=cause):
        TSPClassifier(**options).fit(np.arange(18).reshape(6, 3) % 5, list(y))
