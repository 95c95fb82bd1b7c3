"""Plans the scans for a set of labellings, runs them on threads, and merges shards."""

from collections.abc import Sequence

import numpy as np

from tsplib.parallel import parallel_map, thread_count
from tsplib.progress import progress
from tsplib.search import leaders as lead
from tsplib.search.query import TASK, Query
from tsplib.search.race import run_scan
from tsplib.search.ranks import Ranks
from tsplib.search.tasks import base_labels, by_class, changes
from tsplib.search.vectors import LANES
from tsplib.search.wilcoxon import most_differential
from tsplib.shards import WHOLE, Shard

_NEAR = 0.12  # a fold that leaves out more of the classes than this spoils the screen of a scan
_MANY_FAR = 16  # so many of those still gain more by sharing comparisons than they lose


def find_leaders(ranks: Ranks, query: Query, shard: Shard = WHOLE) -> np.ndarray:
    """Rows of `leaders`: each task's greedy disjoint pairs or, for a shard, all that may be."""
    if query.top_genes is None:
        plan = [(chosen, query.genes) for chosen in _share_scans(query)]
    else:  # each task has genes of its own, so shards take whole tasks
        mine = np.arange(shard.number, len(query.labels), shard.total)
        weights = None if query.weights is None else query.weights[mine]
        kept = most_differential(ranks, query.labels[mine], weights, query.genes, query.top_genes)
        plan, shard = list(zip(mine[:, None], kept, strict=True)), WHOLE

    def scan(step: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        return run_scan(ranks, query, *step, shard)

    with progress("searching gene pairs", len(plan), share=1):
        # Many scans, or short ones, share the threads out best whole. Memory limits that.
        enough = thread_count() * (1 if _comparisons(query) < 1e11 else 4)
        if len(plan) >= enough and ranks.doubled.size * thread_count() < 1 << 29:
            rows = lead.concatenate(parallel_map(scan, plan))
        else:
            rows = lead.concatenate([scan(step) for step in plan])
    return rows[np.argsort(rows[:, TASK], kind="stable")]


def merge_shards(shards: Sequence[np.ndarray], depth: int) -> np.ndarray:
    """What `find_leaders` would have given without shards."""
    rows = lead.concatenate(shards)
    return lead.chosen(lead.merge(lead.no_leaders(rows.shape[1]), rows, depth), depth)


def _share_scans(query: Query) -> list[np.ndarray]:
    """Which tasks share a scan. Near folds share its screen, permutations its comparisons.

    Shards must agree on this, so it must not depend on the number of threads.
    """
    labels = query.labels
    if len(labels) == 1:
        return [np.arange(1)]
    if query.weights is None:
        base = base_labels(labels)
        task, changed = changes(labels, base)
        left_out = labels[task, changed] < 0
        if left_out.any() and not left_out.all():
            return list(np.arange(len(labels))[:, None])
        lost = by_class(task[left_out], base[changed[left_out]], len(labels))
        moved = (lost / np.bincount(base + 1, minlength=3)[1:, None]).sum(axis=0)
        near, folds = (moved <= _NEAR) | (lost.sum(axis=0) <= 2), bool(left_out.any())
    else:
        moved = np.abs(query.weights - query.weights.mean(axis=0)).sum(axis=1) / 2
        near, folds = (moved <= _NEAR) | query.shuffled, not query.shuffled
    # The leaders of a task can reach 8 * depth**2 rows; hold a scan's to some hundred megabytes.
    batch = min(2_500_000 // (8 * query.depth**2), 20_000_000 // labels.shape[1], 2048)
    if query.inner_folds is not None:  # and as much for the masks of the inner folds
        batch = min(batch, 400_000_000 // (labels.shape[1] * (int(query.inner_folds.max()) + 1)))
    if query.depth > 1 and folds:
        # Keeping a panel's leaders can cost more than the scan, and one thread does it.
        repaying = max(
            LANES, labels.shape[1] // 32, _comparisons(query) // (500_000 * query.depth**2)
        )
        batch = min(batch, repaying)
    batch = max(1, batch if query.weights is None else min(batch, 2_000_000 // labels.shape[1]))
    # The farthest fold sets a scan's screen, so a hold-out split keeps out of the k-fold's scan.
    alike = ~near & (moved <= 1.3 * np.median(moved[~near] if not near.all() else 0))
    alike &= alike.sum() >= _MANY_FAR and query.inner_folds is None
    return [*_split(near, batch), *_split(alike, batch), *_split(~near & ~alike, 1)]


def _split(chosen: np.ndarray, most: int) -> list[np.ndarray]:
    tasks = np.flatnonzero(chosen)
    return np.array_split(tasks, -(-len(tasks) // most)) if len(tasks) else []


def _comparisons(query: Query) -> int:
    """The work of one scan, packing counted as 1,500 comparisons per value."""
    genes = min(len(query.genes), query.top_genes or len(query.genes))
    return genes * (genes + 1500) * query.labels.shape[1]
