"""Cross-validation and the permutation test, for the estimators."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from tsplib.analysis import splits
from tsplib.analysis.confounders import find_confounders
from tsplib.analysis.held_out import call_held_out
from tsplib.analysis.permutation import FEWEST_PERMUTATIONS, SearchTest
from tsplib.analysis.shuffled_evaluation import evaluation_test
from tsplib.analysis.splits import Folds
from tsplib.analysis.tables import final_pairs
from tsplib.analysis.verdict import MODERATE
from tsplib.classifiers.method import check_count
from tsplib.data.training import Training
from tsplib.errors import InputError, log
from tsplib.estimators.base import Given, ModelEstimator
from tsplib.estimators.docstrings import documented
from tsplib.estimators.inputs import per_sample, read_annotations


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
    method = _checked(estimator)._method()
    given = estimator._read(X, y, groups=groups, cohorts=cohorts)
    features, cohort, data, rows = given
    folds = _make_folds(cv, given, data, repeats, random_state)
    if repeats not in (1, folds.repeats.max()):
        raise InputError(f"repeats={repeats} needs random folds: 'holdout', 'kfold' or a number")
    rules = method.fit(data, folds.train)
    for note in method.notes(data, rules[0]):
        log.warning(note)
    calls = call_held_out(data, folds, rules)
    table = dict.fromkeys(["sample", "repeat"]) | calls.table(
        cohort.samples, folds.names, data.outcome
    )
    if calls.prediction.min() >= 0:
        table["prediction"] = data.outcome.names[calls.prediction]
    table |= {
        name: np.array(x, object)[calls.fold] for name, x in method.fold_columns(rules).items()
    }
    index = features.index[rows[calls.sample]]
    return pd.DataFrame(table, index=index.set_names([None] * index.nlevels))


@documented
@dataclass(frozen=True)
class PermutationResult:
    """What `permutation_test` returns.

    Attributes
    ----------
    statistic : str
        What was tested, in words.
    score : float
        Its value on the true labels.
    null_scores : numpy.ndarray
        Its value on each permutation.
    p_value : float
        How often shuffled labels do as well; within the strata of `confounder`, if there is one.
    pairs : pandas.DataFrame or None
        The classifier's pairs, with their family-wise `adjusted_p`. A tree's deeper pairs have
        none, since they were scored on part of the samples.
    confounder : str or None
        A technical covariate that explains the signal, such as sequencing depth.
    n_permutations : int
        The number of null scores.

    Examples
    --------
    {data}
    >>> tsplib.permutation_test(tsplib.TSPClassifier(), X, y, 99).statistic
    'best Delta of any pair'
    """

    statistic: str
    score: float
    null_scores: np.ndarray
    p_value: float
    pairs: pd.DataFrame | None
    confounder: str | None

    @property
    def n_permutations(self) -> int:
        return len(self.null_scores)


@documented
def permutation_test(
    estimator: ModelEstimator,
    X: Any,
    y: Any,
    n_permutations: int | None = None,
    random_state: int = 0,
    *,
    groups: Any = None,
    cohorts: Any = None,
    annotations: Any = None,
    cv: Any = None,
) -> PermutationResult:
    """How often shuffled labels do as well as the true ones, the whole search being redone.

    Parameters
    ----------
    estimator : a tsplib classifier
        It is left unchanged.
    {X}
    {y}
    n_permutations : int, optional
        By default 1,000, and down to 199 on large data; 199 for a whole evaluation.
    random_state : int, default 0
        The seed of the permutations and folds.
    {groups}
    {cohorts}
    annotations : data frame, optional
        The sample sheet, whose columns such as `batch` are checked as confounders.
    cv : optional
        As for `cross_predict`. With it, or for a classifier without one search of pairs, the
        statistic is held-out balanced accuracy.

    Returns
    -------
    PermutationResult

    Examples
    --------
    {data}
    >>> tsplib.permutation_test(tsplib.KTSPClassifier(), X, y, 99).p_value
    0.01
    """
    if n_permutations is not None:
        check_count("n_permutations", n_permutations, 1)
    method = _checked(estimator)._method()
    given = estimator._read(X, y, groups=groups, cohorts=cohorts)
    features, cohort, data, rows = given
    cohort = replace(cohort, sheet=read_annotations(annotations, features.index[rows]))
    method.check(data, data.everyone())
    search, pairs = method.pair_search(), None
    strata: dict[Any, Any] = {None: None, **find_confounders(cohort, random_state)}
    if search is None or cv is not None:
        usual = "kfold" if data.cohorts is None else "cohort"
        cv = usual if cv is None else list(cv) if isinstance(cv, Iterator) else cv
        split = partial(_make_folds, cv, given, repeats=1, seed=random_state)
        count = n_permutations or FEWEST_PERMUTATIONS
        nulls = {
            c: evaluation_test(method, data, split, count, random_state, x)
            for c, x in strata.items()
        }
    else:
        count = n_permutations or SearchTest(search).permutations(data)
        plain = SearchTest(search, count, random_state)
        tests = {name: plain if own is None else plain.within(own) for name, own in strata.items()}
        found = {name: test.run(data) for name, test in tests.items()}
        nulls = {name: own[search.tested] for name, own in found.items()}
        (rule,) = method.fit(data, data.everyone())
        pairs = pd.DataFrame(
            final_pairs(rule, found[None]["pair"] if method.scores_as_tested(data) else None, {})
        ).drop(columns="rank", errors="ignore")
    # A confounder speaks only where the signal does not survive it.
    null, worst = nulls[None], max(nulls, key=lambda name: nulls[name].p_value)
    confounder = worst if null.p_value <= MODERATE < nulls[worst].p_value else None
    p_value = nulls[confounder].p_value
    if confounder and pairs is not None:
        pairs["adjusted_p"] = pairs.adjusted_p.astype(float).clip(lower=p_value)
    return PermutationResult(null.statistic, null.observed, null.scores, p_value, pairs, confounder)


def _checked(estimator: Any) -> ModelEstimator:
    if not isinstance(estimator, ModelEstimator):
        raise InputError(
            f"{type(estimator).__name__} is not a tsplib classifier; for other estimators use "
            "scikit-learn's cross_val_predict or permutation_test_score"
        )
    return estimator


def _make_folds(cv: Any, given: Given, data: Training, repeats: int, seed: int) -> Folds:
    cohort, index, rows = given.cohort, given.features.index, given.rows
    if isinstance(cv, str):
        return splits.named_folds(cv, cohort, data, seed, repeats=repeats)
    if not hasattr(cv, "split") and not np.iterable(cv):
        return splits.named_folds("kfold", cohort, data, seed, cv, repeats)
    if hasattr(cv, "split"):
        by_group = {} if cohort.groups is None else {"groups": data.groups}
        cv = [(rows[a], rows[b]) for a, b in cv.split(data.values, data.labels, **by_group)]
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
