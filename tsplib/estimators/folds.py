"""`cv`, in any of the ways in which users give it, as folds."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tsplib.analysis import splits
from tsplib.analysis.splits import Folds
from tsplib.data.training import Training
from tsplib.errors import InputError
from tsplib.estimators.base import Given
from tsplib.estimators.labels import per_sample


def make_folds(cv: Any, given: Given, data: Training, repeats: int, seed: int) -> Folds:
    cohort, index, rows = given.cohort, given.features.index, given.rows
    if isinstance(cv, str):
        return splits.named_folds(cv, cohort, data, seed, repeats=repeats)
    if not hasattr(cv, "split") and not np.iterable(cv):
        return splits.named_folds("kfold", cohort, data, seed, cv, repeats)
    if hasattr(cv, "split"):
        # A splitter sees the samples in X's order, as it would in scikit-learn's own loop.
        order, units = np.argsort(rows), cohort.units()
        by_group = {} if cohort.groups is None or units is None else {"groups": units[order]}
        parts = cv.split(order[:, None], data.outcome.strata[order], **by_group)
        cv = [(rows[order[train]], rows[order[test]]) for train, test in parts]
    listed = cv if isinstance(cv, pd.Series) else list(cv)
    if len(listed) and np.isscalar(next(iter(listed))):
        names, codes = np.unique(per_sample(listed, index, "cv")[rows], return_inverse=True)
        folds = Folds.holding_out(names.tolist(), codes == np.arange(len(names))[:, None])
    else:
        folds = _listed_folds(listed, len(index))
        folds = replace(folds, train=folds.train.take(rows, 1), test=folds.test.take(rows, 1))
    return splits.given_folds(cohort, data, folds, "the given folds")


def _listed_folds(positions: Any, n_samples: int) -> Folds:
    """A new repeat starts whenever a sample is held out again."""
    if not len(positions):
        raise InputError("cv gives no folds")
    train, test = np.zeros((2, len(positions), n_samples), bool)
    repeats, seen = np.ones(len(positions), int), np.zeros(n_samples, bool)
    for fold, (trained, tested) in enumerate(positions):
        try:
            train[fold, np.asarray(trained)] = test[fold, np.asarray(tested)] = True
        except IndexError as error:
            raise InputError(f"fold {fold + 1} of cv must hold positions in X: {error}") from None
        if (seen & test[fold]).any():
            repeats[fold:] += 1
            seen[:] = False
        seen |= test[fold]
    return Folds([str(fold + 1) for fold in range(len(positions))], repeats, train, test)
