"""The search against its naive twin, through the planner, the bounds, threads and shards."""

import signal
import subprocess
import sys
import time
from itertools import permutations

import naive
import numpy as np
import pytest
from cases import KINDS, cases, make_case
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import rankdata

from tsplib import use_threads
from tsplib.search import engine
from tsplib.search.inner_folds import pack_inner_folds
from tsplib.search.query import GENE_A, TASK, Query
from tsplib.search.ranks import rank_samples
from tsplib.search.risk_bound import largest_loss
from tsplib.shards import Shard


def search(X, labels, shards=1, **options):
    genes = np.arange(X.shape[1])
    query = Query(np.array(labels, np.int8), options.pop("genes", genes), **options)
    ranks = rank_samples(X, genes)
    parts = [engine.find_leaders(ranks, query, Shard(i, shards)) for i in range(shards)]
    rows = engine.merge_shards(parts, query.depth) if shards > 1 else parts[0]
    return [rows[rows[:, TASK] == task, GENE_A:].tolist() for task in range(len(labels))]


def twin(X, labels, weighted=True, depth=1, folds=None, candidates=None):
    kept = labels >= 0
    folds = None if folds is None else folds[kept]
    ranked = naive.ranked_pairs(X[kept], labels[kept], weighted, folds, candidates=candidates)
    return [[a, b] for a, b, _ in naive.disjoint(ranked, depth)]


def leave_one_out(y):
    return np.where(np.eye(len(y)), -1, y)


@given(cases(samples=(4, 70), genes=(2, 70)), st.booleans(), st.sampled_from([1, 1, 2, 5, 40]))
@settings(max_examples=150)
def test_one_training_set(case, weighted, depth):
    X, y = case
    assert search(X, [y], weighted=weighted, depth=depth) == [twin(X, y, weighted, depth)]


@given(cases(), st.booleans(), st.sampled_from([1, 3]))
@settings(max_examples=60)
def test_leave_one_out_in_one_scan(case, weighted, depth):
    X, y = case
    labels = leave_one_out(y)
    expected = [twin(X, task, weighted, depth) for task in labels]
    assert search(X, labels, weighted=weighted, depth=depth) == expected


@given(cases(samples=(4, 40), genes=(2, 16)), st.booleans(), st.integers(0, 99))
@settings(max_examples=120)
def test_any_inner_folds_even_lacking_a_class(case, weighted, seed):
    X, y = case
    rng = np.random.default_rng(seed)
    folds = np.unique(rng.integers(0, rng.integers(2, len(y) + 1), len(y)), return_inverse=True)[1]
    found = search(X, [y], weighted=weighted, inner_folds=folds[None])
    assert found == [twin(X, y, weighted, folds=folds)]


def test_criterion_beyond_64_bits():
    sizes = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61]
    rng = np.random.default_rng(0)
    y, folds = np.repeat(np.arange(18) % 2, sizes), np.repeat(np.arange(18) // 2, sizes)
    X = rng.normal(size=(len(y), 12))
    assert search(X, [y], inner_folds=folds[None]) == [twin(X, y, folds=folds)]


def all_scores(X, y, weighted):
    """Every pair at once, for inputs too large for the twin: (score, rank gap) matrices."""
    a, b = (sum(np.less.outer(x, x).astype(int) for x in X[y == c]) for c in (1, 0))
    n1, n0 = (y == 1).sum(), (y == 0).sum()
    ranks = 2 * rankdata(X, axis=1)
    d = ranks[y == 1].sum(axis=0) * n0 - ranks[y == 0].sum(axis=0) * n1
    score = abs(a * n0 - b * n1) if weighted else np.maximum(a, b) + np.maximum(n1 - a, n0 - b)
    return score, abs(np.subtract.outer(d, d))


def greedy(X, y, weighted, depth):
    score, gap = all_scores(X, y, weighted)
    key = score * (gap.max() + 1) + gap
    np.fill_diagonal(key, -1)
    chosen = []
    for _ in range(depth):
        pair = list(divmod(int(key.argmax()), len(key)))
        key[pair], key[:, pair] = -1, -1
        chosen.append(pair)
    return chosen


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("weighted", "depth"), [(True, 1), (False, 1), (True, 9)])
def test_pruning_threads_and_shards_on_many_tiles(kind, weighted, depth):
    X, y = make_case(depth, 41, 620, kind, smallest_class=9)
    rng = np.random.default_rng(0)
    folds = np.vstack([leave_one_out(y), np.where(np.arange(41) % 4, y, -1), y])
    shuffles = np.array([y, *(rng.permutation(y) for _ in range(34))])
    far = np.array([np.where(rng.permutation(41) % 5, y, -1) for _ in range(20)])
    for labels in (folds, shuffles, far):
        found = search(X, labels, weighted=weighted, depth=depth)
        for task in (0, 17, -2, -1):
            assert found[task] == greedy(X, labels[task], weighted, depth)
        with use_threads(3):
            assert search(X, labels, shards=3, weighted=weighted, depth=depth) == found


@pytest.mark.parametrize("levels", [5, 60, 10**6])
@pytest.mark.parametrize(("weighted", "depth"), [(True, 1), (False, 1), (True, 4)])
def test_the_sieve_loses_no_winner_with_many_few_or_no_ties(levels, weighted, depth):
    rng = np.random.default_rng(levels)
    X, y = rng.integers(0, levels, (170, 130)).astype(float), (np.arange(170) % 5 < 2) * 1
    shuffles = np.array([rng.permutation(y) for _ in range(70)])
    far = np.array([np.where(rng.permutation(170) % 5, y, -1) for _ in range(38)])
    for labels in (shuffles, far):
        expected = [greedy(X, task, weighted, depth) for task in labels]
        assert search(X, labels, weighted=weighted, depth=depth) == expected


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("weighted", "n_folds"), [(True, 2), (True, 5), (True, 13), (True, 27), (False, 5)]
)
def test_the_bound_on_cross_validated_risk_loses_no_winner(kind, weighted, n_folds, monkeypatch):
    X, y = make_case(n_folds, 31, 450, kind, smallest_class=5)
    labels = leave_one_out(y)[:6]
    folds = np.full(labels.shape, -1)
    for task, row in zip(labels, folds, strict=True):
        row[task >= 0] = naive.unshuffled_folds(task[task >= 0], n_folds)
    bounded = search(X, labels, shards=2, weighted=weighted, inner_folds=folds)
    monkeypatch.setattr("tsplib.search.cutoffs.largest_loss", lambda _, c, w: np.full(len(c), 1e9))
    assert bounded == search(X, labels, weighted=weighted, inner_folds=folds)


@given(st.integers(0, 10**6), st.booleans())
@settings(max_examples=300)
def test_no_pattern_beats_the_bound_on_its_training_loss(seed, weighted):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(n := rng.integers(4, 30)) < rng.integers(1, n)).astype(int)
    folds = naive.unshuffled_folds(y, rng.integers(2, n + 1) if seed % 3 else min(n, 4))
    if seed % 2:
        folds = rng.permutation(folds)
    inner = pack_inner_folds(y[None], folds[None], weighted)
    for _ in range(12):
        # Near-perfect within each fold, but either way round: the bound's hardest case.
        turned = (rng.random(n) < rng.random())[folds]
        z = (y == 1) ^ turned ^ (rng.random(n) < rng.random(2)[y] ** 3)
        total = naive.cross_validated_risk(z, y, folds, weighted) * (folds.max() + 1)
        weights = rng.integers(1, 30, 2) if weighted else np.ones(2)
        (bound,) = largest_loss(inner, float(total) / inner.digit_values, weights[None])
        rules = (z, ~z) if weighted else (z, ~z, 0 * y, 0 * y + 1)
        assert min(weights[y][calls != y].sum() for calls in rules) <= bound + 1e-9


@pytest.mark.parametrize("n_samples", [363, 800])
def test_hundreds_of_samples(n_samples):
    X, y = make_case(1, n_samples, 37, "levels", smallest_class=n_samples // 2)
    assert search(X, [y], depth=5) == [twin(X, y, depth=5)]


def test_more_than_65536_distinct_values():
    rng = np.random.default_rng(0)
    y = np.arange(12) % 2
    X = np.arange(70_000) + rng.random((12, 70_000))
    X[:, 69_001] += 4 * (y - 0.5)  # crosses its neighbours only, all ranked above 65,536
    near = list(permutations(range(68_995, 69_008), 2))
    assert search(X, [y]) == [twin(X, y, candidates=near)]


@given(cases(samples=(4, 30), genes=(4, 90)), st.integers(0, 99))
def test_allowed_pairs(case, seed):
    X, y = case
    rng = np.random.default_rng(seed)
    allowed = np.array([rng.choice(X.shape[1], 2, replace=False) for _ in range(40)])
    candidates = {(a, b) for pair in allowed.tolist() for a, b in permutations(pair)}
    found = search(X, [y], genes=np.unique(allowed), allowed=allowed, depth=4)
    assert found == [twin(X, y, depth=4, candidates=candidates)]


@given(cases(genes=(5, 30)), st.integers(2, 6))
@settings(max_examples=30)
def test_the_filter_is_redone_in_each_fold(case, count):
    X, y = case
    labels = leave_one_out(y)
    for task, found in zip(labels, search(X, labels, shards=2, top_genes=count), strict=True):
        genes = naive.wilcoxon_genes(X[task >= 0], task[task >= 0], count)
        assert found == twin(X, task, candidates=permutations(genes, 2))


floats = st.floats(allow_nan=False) | st.sampled_from([0.0, -0.0, 1.0, 1 + 2e-16, 1 + 5e-16])


@given(st.lists(floats, min_size=1, max_size=80), st.integers(1, 40))
def test_ranks_keep_every_tie_and_every_difference(values, n_samples):
    X = np.random.default_rng(0).choice(values, (n_samples, len(values)))
    ranks = rank_samples(X, np.arange(len(values)))
    assert (2 * rankdata(X, axis=1) - 2 == ranks.doubled.T).all()
    assert (ranks.lowest == ranks.doubled.min(axis=0)).all()


def test_long_work_shows_progress(monkeypatch, capsys):
    monkeypatch.setattr("tsplib.progress.QUIET_SECONDS", 0)
    X, y = make_case(0, 20, 1500, "noise")
    search(X, [y])
    assert "searching gene pairs: 100%" in capsys.readouterr().err


def test_ctrl_c_stops_a_search():
    endless = (
        "import numpy as np, tsplib, tsplib.progress; tsplib.progress.QUIET_SECONDS = 0\n"
        "X = np.random.default_rng(0).random((100, 200_000))\n"
        "tsplib.permutation_test(tsplib.TSPClassifier(), X, np.arange(100) % 2, 2000)"
    )
    with subprocess.Popen([sys.executable, "-c", endless], stderr=subprocess.PIPE) as process:
        try:
            assert b"%" in process.stderr.readline()
            time.sleep(0.2)
            process.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in process.communicate(timeout=60)[1]
        finally:
            process.kill()
