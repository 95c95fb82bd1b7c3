import naive
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.isotonic import IsotonicRegression

from tsplib import MarginClassifier, ThresholdClassifier, cross_predict
from tsplib.classifiers.margin import margin_bound, most_changes


@st.composite
def repeated_values(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n = draw(st.integers(4, 20))
    y = rng.permutation(np.arange(n) < rng.integers(2, n - 1)).astype(int)
    return rng.integers(0, draw(st.integers(1, 8)), (n, draw(st.integers(1, 4)))).astype(float), y


@given(repeated_values())
@settings(max_examples=200)
def test_threshold_equals_brute_force(case):
    X, y = case
    model = ThresholdClassifier().fit(X, y)
    each = [[naive.best_threshold(x, labels) for labels in (y, 1 - y)] for x in X.T]
    errors = [min(up[0], down[0]) for up, down in each]
    assert model.gene_ == np.argmin(errors)
    up, down = each[model.gene_]
    assert (model.direction_, model.threshold_) == (
        (1, up[1]) if up[0] <= down[0] else (-1, down[1])
    )
    assert (model.predict(X) != y).sum() == min(errors)


@given(repeated_values())
def test_the_isotonic_fit_crosses_a_half_at_a_minimum_of_training_error(case):
    X, y = case
    model = ThresholdClassifier().fit(X, y)
    fitted = IsotonicRegression(increasing=model.direction_ > 0).fit_transform(X[:, model.gene_], y)
    np.testing.assert_allclose(model.predict_proba(X)[:, 1], fitted, atol=1e-9)
    assert ((fitted >= 0.5) != y).sum() == (model.predict(X) != y).sum()


@given(repeated_values(), st.sampled_from([(1, 1), (0.5, 1), (1 / 3, 3), (0.25, 3), (0.2, 5)]))
@settings(max_examples=200)
def test_margin_equals_brute_force(case, setting):
    (X, y), (margin, changes) = case, setting
    assert most_changes(margin) == changes
    model = MarginClassifier(margin).fit(X, y)
    best = min((*naive.best_signs(x, y, changes), gene) for gene, x in enumerate(X.T))
    assert ((model.predict(X) != y).sum(), len(model.cuts_), model.gene_) == best
    assert (np.abs(model.decision_function(X)) >= margin - 1e-12).all()


def test_a_small_margin_overfits_and_a_larger_one_does_not():
    rng = np.random.default_rng(0)
    x = rng.random((5100, 1))
    y = rng.random(5100) < np.where(x[:, 0] > 0.5, 0.8, 0.2)
    small, large = (MarginClassifier(m).fit(x[:100], y[:100]) for m in (0.01, 0.5))
    assert small.score(x[:100], y[:100]) == 1
    assert small.score(x[100:], y[100:]) < 0.72 < 0.77 < large.score(x[100:], y[100:])


def test_the_interval_holds_the_threshold_and_widens_with_confidence():
    rng = np.random.default_rng(0)
    x = rng.random((400, 1))
    y = rng.random(400) < x[:, 0]
    half, usual = (ThresholdClassifier(confidence).fit(x, y) for confidence in (0.5, 0.95))
    assert usual.interval_[0] < half.interval_[0] < usual.threshold_
    assert usual.threshold_ < half.interval_[1] < usual.interval_[1]


def test_neighbouring_floats_and_infinities_are_split():
    for low, high in ((1.0, np.nextafter(1, 2)), (-np.inf, 0.0), (1e308, 1.7e308)):
        X, y = np.array([[low], [low], [high], [high]]), [0, 0, 1, 1]
        for model in (ThresholdClassifier(), MarginClassifier()):
            assert model.fit(X, y).predict(X).tolist() == y


@given(repeated_values())
def test_leave_one_out_s_shortcut_equals_refitting(case):
    X, y = case
    for model in (ThresholdClassifier(), MarginClassifier(0.3)):
        refitted = [
            model.fit(np.delete(X, i, 0), np.delete(y, i)).predict(X[[i]])[0] for i in range(len(y))
        ]
        assert cross_predict(model, X, y).prediction.tolist() == refitted


def test_margin_bound_by_hand():
    # 0.1 + (2 / 0.5) * sqrt(2 * 6.9078 / 10,000) + sqrt(2.9957 / 20,000)
    assert margin_bound(0.1, 0.5, 10_000, 1000, 0.05) == pytest.approx(0.26092, abs=1e-5)
