"""The search with a weight for each sample, against its naive twin."""

import naive
import numpy as np
import pytest
from cases import KINDS, cases, make_case
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.stats import rankdata

from tsplib import use_threads
from tsplib.search import engine
from tsplib.search.query import GENE_A, TASK, Query
from tsplib.search.ranks import rank_samples
from tsplib.search.weights import SCREEN_UNIT, pack_weights
from tsplib.shards import Shard


def search(X, weights, depth, shards=1, shuffled=False):
    weights, genes = np.array(weights), np.arange(X.shape[1])
    labels = np.where(weights == 0, -1, weights > 0).astype(np.int8)
    query = Query(labels, genes, depth=depth, weights=weights, shuffled=shuffled)
    parts = [
        engine.find_leaders(rank_samples(X, genes), query, Shard(i, shards)) for i in range(shards)
    ]
    rows = engine.merge_shards(parts, depth) if shards > 1 else parts[0]
    return [rows[rows[:, TASK] == task, GENE_A:].tolist() for task in range(len(weights))]


def weights_of(kind, y, cohorts, kept):
    weights = np.zeros(len(y))
    if kind == "cohorts":
        weights[kept] = naive.cohort_weights(y[kept], cohorts[kept])
    else:  # tied times, in the order of the labels and of the samples
        time = (np.arange(len(y)) * 7 % 11 + 4 * y)[kept]
        weights[kept] = naive.martingale_residuals(time, time % 3 > 0, cohorts[kept]).round(15)
    return weights / max(weights.clip(0).sum(), 1e-9)


@given(
    cases(samples=(6, 70), genes=(2, 40)),
    st.sampled_from(["cohorts", "survival"]),
    st.integers(1, 5),
    st.sampled_from([1, 3, 30]),
)
@settings(max_examples=150)
def test_one_set_of_weights_equals_the_twin(case, kind, n_cohorts, depth):
    X, y = case
    weights = weights_of(kind, y, np.arange(len(y)) % 7 % n_cohorts, slice(None))
    assume(weights.any())
    expected = [[a, b] for a, b, _ in naive.disjoint(naive.weighted_pairs(X, weights), depth)]
    assert search(X, [weights], depth) == [expected]


def greedy(X, weights, depth):
    score = np.abs(sum(w * np.less.outer(x, x) for w, x in zip(weights, X, strict=True))).round(9)
    d = weights @ rankdata(X, axis=1)
    gap, chosen = np.abs(np.subtract.outer(d, d)).round(7), []
    np.fill_diagonal(score, -1)
    for _ in range(depth):
        pair = list(divmod(int(np.where(score == score.max(), gap, -1).argmax()), len(score)))
        score[pair], score[:, pair] = -1, -1
        chosen.append(pair)
    return chosen


@pytest.mark.parametrize("data", KINDS)
@pytest.mark.parametrize(("kind", "depth"), [("cohorts", 1), ("cohorts", 9), ("survival", 9)])
def test_pruning_folds_shuffles_and_shards_on_many_tiles(data, kind, depth):
    X, y = make_case(depth, 90, 560, data, smallest_class=25)
    rng = np.random.default_rng(0)
    cohorts = np.where(
        (y == 1) & (np.arange(90) < 12), 3, rng.integers(0, 3, 90)
    )  # 3 lacks a class
    masks = [np.arange(90) != left for left in range(40)] + [cohorts != 0, np.arange(90) % 4 > 0]
    folds = [weights_of(kind, y, cohorts, mask) for mask in masks]
    shuffles = np.tile(folds[0], (35, 1))
    for cohort in range(4):
        shuffles[1:, cohorts == cohort] = rng.permuted(shuffles[1:, cohorts == cohort], axis=1)
    for weights, shuffled in ((folds, False), (shuffles, True)):
        found = search(X, weights, depth, shuffled=shuffled)
        for task in (0, 17, -2, -1):
            assert found[task] == greedy(X, weights[task], depth)
        with use_threads(3):
            assert search(X, weights, depth, 3, shuffled) == found


@pytest.mark.parametrize("levels", [5, 60, 10**6])
@pytest.mark.parametrize("kind", ["cohorts", "survival"])
def test_the_sieve_loses_no_winner_with_many_few_or_no_ties(levels, kind):
    rng = np.random.default_rng(levels)
    X, y = rng.integers(0, levels, (170, 130)).astype(float), (np.arange(170) % 5 < 2) * 1
    weights = weights_of(kind, y, np.arange(170) % 3, slice(None))
    shuffles = [rng.permutation(weights) for _ in range(70)]
    assert search(X, shuffles, 2, shuffled=True) == [greedy(X, own, 2) for own in shuffles]


@pytest.mark.parametrize("n_samples", [60, 600, 6000])
def test_rounding_blurs_the_sieve_no_more_with_many_samples(n_samples):
    rng = np.random.default_rng(0)
    residuals = 1 - rng.exponential(size=n_samples)
    weights = (residuals - residuals.mean()) / (residuals - residuals.mean()).clip(0).sum()
    shuffles = np.array([rng.permutation(weights) for _ in range(40)])
    slack = pack_weights(shuffles, shuffles[0], np.arange(n_samples))[0].slack[0] / SCREEN_UNIT
    by_chance = (rng.integers(0, 2, (500, n_samples)) @ weights).std()
    assert slack.max() < 0.6 * by_chance
