import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

import tsplib


def known_failures(estimator):
    """The check that sets weights against repeated rows also reorders those, and replaces `cv`."""
    if isinstance(estimator, tsplib.KTSPClassifier | tsplib.PairTreeClassifier):
        return {}
    cause = "`cv` is a number here; forests and the stable orders depend on the order of the rows"
    return {
        f"check_sample_weight_equivalence_on_{kind}_data": cause for kind in ("dense", "sparse")
    }


@parametrize_with_checks(
    [
        tsplib.TSPClassifier(),
        tsplib.TSPClassifier(risk="misclassification", cv=2),
        tsplib.KTSPClassifier(),
        tsplib.PairTreeClassifier(),
        tsplib.PairForestClassifier(n_trees=5),
        tsplib.PairFeatures(),
        tsplib.StepwiseClassifier(),
        tsplib.ThresholdClassifier(),
        tsplib.MarginClassifier(),
    ],
    expected_failed_checks=known_failures,
)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_pipeline_and_grid_search():
    X, y = tsplib.simulate_cohort(genes=200, effect=1.5)
    pipeline = make_pipeline(FunctionTransformer(np.log1p), tsplib.KTSPClassifier())
    search = GridSearchCV(pipeline, {"ktspclassifier__k": [1, 5]}, scoring="roc_auc").fit(X, y)
    assert search.best_params_ == {"ktspclassifier__k": 5}
    assert search.best_estimator_[-1].pairs_.gene_a.str.startswith("PLANTED").all()


def test_pair_features_feed_any_model():
    X, y = tsplib.simulate_cohort(genes=200)
    features = tsplib.PairFeatures(k=3).set_output(transform="pandas")
    assert make_pipeline(features, LogisticRegression()).fit(X, y).score(X, y) > 0.95
    expected = {
        f"{a} < {b}": (X[a] < X[b]).astype(float)
        for a, b in features.pairs_[["gene_a", "gene_b"]].to_numpy()
    }
    pd.testing.assert_frame_equal(
        features.transform(X), pd.DataFrame(expected), check_column_type=False
    )


def test_pair_features_have_no_gap_for_a_tie_or_a_missing_value():
    X, y = tsplib.simulate_cohort(genes=50)
    pipeline = make_pipeline(tsplib.PairFeatures(k=5), LogisticRegression()).fit(X, y)
    first, second = pipeline[0].pairs_[:2].itertuples()
    X.loc["SIM01", [first.gene_a, second.gene_a]] = X.loc["SIM01", first.gene_b], np.nan
    assert pipeline[0].transform(X)[0, :2].tolist() == [0.5, 0.5]
    assert pipeline.fit(X, y).score(X, y) > 0.95


def two_signals():
    """Most samples follow the planted pairs, but the weights are on those that follow others."""
    X, y = tsplib.simulate_cohort(samples=90, genes=30, pairs=1, effect=6)
    heavy = np.arange(90) % 3 == 0
    X.loc[heavy, ["PLANTED1A", "PLANTED1B", "NOISE01", "NOISE02"]] = X.loc[
        heavy, ["NOISE01", "NOISE02", "PLANTED1A", "PLANTED1B"]
    ].to_numpy()
    return X, y, np.where(heavy, 20, 1)


@pytest.mark.parametrize(
    "model",
    [
        tsplib.TSPClassifier(),
        tsplib.TSPClassifier("misclassification"),
        tsplib.ThresholdClassifier(),
        tsplib.MarginClassifier(),
    ],
    ids=repr,
)
def test_a_whole_weight_counts_as_that_many_samples(model):
    X, y, weights = two_signals()
    repeated = clone(model).fit(X.loc[X.index.repeat(weights)], y.to_numpy().repeat(weights))
    weighted = clone(model).fit(X, y, sample_weight=weights)
    assert weighted.model_.rule.genes() == repeated.model_.rule.genes()
    assert weighted.model_.rule.genes() != clone(model).fit(X, y).model_.rule.genes()
    np.testing.assert_allclose(weighted.predict_proba(X), repeated.predict_proba(X))


def test_scikit_learn_passes_sample_weight_on():
    X, y, weights = two_signals()
    calibrated = CalibratedClassifierCV(tsplib.KTSPClassifier(1), cv=2)
    calibrated.fit(X, y, sample_weight=weights / 2)
    assert {own.estimator.pairs_.gene_a[0][:5] for own in calibrated.calibrated_classifiers_} == {
        "NOISE"
    }
    with config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(tsplib.KTSPClassifier(1).set_fit_request(sample_weight=True))
        assert pipeline.fit(X, y, sample_weight=weights)[0].pairs_.gene_a[0].startswith("NOISE")
    with pytest.raises(tsplib.InputError, match="whole numbers"):
        tsplib.ThresholdClassifier().fit(X, y, sample_weight=weights / 2)
