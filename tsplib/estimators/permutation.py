"""The permutation test, for the estimators."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from tsplib.analysis.confounders import find_confounders
from tsplib.analysis.permutation import FEWEST_PERMUTATIONS, SearchTest
from tsplib.analysis.shuffled_evaluation import evaluation_test
from tsplib.analysis.tables import final_pairs
from tsplib.analysis.verdict import MODERATE
from tsplib.classifiers.method import check_count
from tsplib.estimators.base import ModelEstimator, own_estimator
from tsplib.estimators.docstrings import documented
from tsplib.estimators.folds import make_folds
from tsplib.estimators.labels import read_annotations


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
    method = own_estimator(estimator)._method()
    given = estimator._read(X, y, groups=groups, cohorts=cohorts)
    features, cohort, data, rows = given
    cohort = replace(cohort, sheet=read_annotations(annotations, features.index[rows]))
    method.check(data, data.everyone())
    search, pairs = method.pair_search(), None
    strata: dict[Any, Any] = {None: None, **find_confounders(cohort, random_state)}
    if search is None or cv is not None:
        usual = "kfold" if data.cohorts is None else "cohort"
        cv = usual if cv is None else list(cv) if isinstance(cv, Iterator) else cv
        split = partial(make_folds, cv, given, repeats=1, seed=random_state)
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
