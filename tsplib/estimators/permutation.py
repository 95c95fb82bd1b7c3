"""The permutation test, for the estimators."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from tsplib.analysis.chance import chance_of_evaluation, chance_of_search, search_tests
from tsplib.analysis.confounders import find_confounders
from tsplib.analysis.permutation import FEWEST_PERMUTATIONS, SearchTest
from tsplib.analysis.tables import final_pairs
from tsplib.classifiers.method import check_count
from tsplib.estimators.base import ModelEstimator, own_estimator
from tsplib.estimators.docstrings import documented
from tsplib.estimators.folds import make_folds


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
        How often shuffled labels do as well. Where that is seldom and a technical covariate goes
        with the labels, it is the larger of that p and the one with the covariate held fixed.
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
        The sample sheet, whose columns such as `batch` are checked as confounders, and whose TCGA
        barcodes give the patients.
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
    given = estimator._read(X, y, groups, cohorts, annotations)
    data, confounders = given.data, find_confounders(given.cohort, random_state)
    method.check(data, data.everyone())
    search, pairs = method.pair_search(), None
    if search is None or cv is not None:
        cv = "kfold" if cv is None else list(cv) if isinstance(cv, Iterator) else cv
        split = partial(make_folds, cv, given, repeats=1, seed=random_state)
        count = n_permutations or FEWEST_PERMUTATIONS
        chance = chance_of_evaluation(method, data, split, confounders, count, random_state)
    else:
        count = n_permutations or SearchTest(search).permutations(data)
        tests = search_tests(search, confounders, count, random_state)
        chance = chance_of_search(search, {key: test.run(data) for key, test in tests.items()})
        (rule,) = method.fit(data, data.everyone())
        pair_null = chance.nulls["pair"] if method.scores_as_tested(data) else None
        pairs = pd.DataFrame(final_pairs(rule, pair_null, chance, {})).drop(
            columns="rank", errors="ignore"
        )
    null, significance = chance.null, chance.significance()
    assert null
    assert significance
    p_value, confounder = significance
    return PermutationResult(null.statistic, null.observed, null.scores, p_value, pairs, confounder)
