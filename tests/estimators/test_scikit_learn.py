import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

import tsplib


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
    ]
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
