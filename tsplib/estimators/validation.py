"""Cross-validation, for the estimators."""

from typing import Any

import numpy as np
import pandas as pd

from tsplib.analysis.held_out import call_held_out
from tsplib.classifiers.method import check_count
from tsplib.data.outcome import Classes
from tsplib.errors import InputError, log
from tsplib.estimators.base import ModelEstimator, own_estimator
from tsplib.estimators.docstrings import documented
from tsplib.estimators.folds import make_folds


@documented
def cross_predict(
    estimator: ModelEstimator,
    X: Any,
    y: Any,
    cv: Any = "loo",
    *,
    groups: Any = None,
    cohorts: Any = None,
    repeats: int = 1,
    random_state: int = 0,
) -> pd.DataFrame:
    """Call held-out samples, with all learning redone inside each fold.

    Parameters
    ----------
    estimator : a tsplib classifier
        It is left unchanged.
    {X}
    {y}
    cv : default "loo"
        "loo", "holdout", "kfold", "cohort", a number of folds, each sample's fold, a
        scikit-learn splitter, or a list of (train, test) positions.
    {groups}
    {cohorts}
    repeats : int, default 1
        How often to draw the folds of "holdout", "kfold" or a number afresh.
    random_state : int, default 0
        The seed of those draws.

    Returns
    -------
    pandas.DataFrame
        A row per call, by repeat and then in X's order, with the columns of `predictions.tsv`.

    Examples
    --------
    {data}
    >>> calls = tsplib.cross_predict(tsplib.KTSPClassifier(), X, y, "kfold", repeats=2)
    >>> len(calls), bool((calls.prediction == calls.truth).mean() > 0.95)
    (160, True)
    """
    check_count("the number of repeats", repeats, 1)
    method = own_estimator(estimator)._method()
    given = estimator._read(X, y, groups, cohorts)
    features, cohort, data = given
    folds = make_folds(cv, given, data, repeats, random_state)
    if repeats not in (1, folds.repeats.max()):
        raise InputError(f"repeats={repeats} needs random folds: 'holdout', 'kfold' or a number")
    rules = method.fit(data, folds.train)
    for note in method.notes(data, rules[0]):
        log.warning(note)
    calls = call_held_out(data, folds, rules)
    calls = calls.part(np.lexsort((given.rows[calls.sample], calls.repeat)))
    table = dict.fromkeys(["sample", "repeat"]) | calls.table(cohort.samples, folds.names)
    if isinstance(data.outcome, Classes) and calls.prediction.min() >= 0:
        table["prediction"] = data.outcome.names[calls.prediction]
    table |= {
        name: np.array(x, object)[calls.fold] for name, x in method.fold_columns(rules).items()
    }
    index = features.index[given.rows[calls.sample]]
    return pd.DataFrame(table, index=index.set_names([None] * index.nlevels))
