"""The Wilcoxon filter, for many labellings at once."""

import numpy as np

from tsplib.parallel import parallel_map, spans
from tsplib.search.jit import kernel
from tsplib.search.ranks import Ranks
from tsplib.search.vectors import LANES, aligned, load, splat, store

_SAMPLE_BITS = 20


def most_differential(
    ranks: Ranks, labels: np.ndarray, genes: np.ndarray, count: int
) -> list[np.ndarray]:
    """For each task, the `count` genes whose rank-sum statistic is furthest from its mean.

    The statistic is taken on within-sample ranks, so that normalisation changes nothing.
    Ties go to the first ids.
    """
    if count >= len(genes):
        return [genes] * len(labels)
    n_samples = labels.shape[1]
    keys = np.empty((len(genes), n_samples), np.int64)

    def sort(span: range) -> None:
        part = keys[span.start : span.stop]
        part[:] = ranks.doubled[ranks.id_order[genes[span.start : span.stop]]]
        part <<= _SAMPLE_BITS
        part |= np.arange(n_samples)
        part.sort()

    def choose(first: int) -> list[np.ndarray]:
        group = labels[first : first + LANES].T
        members, statistics = aligned(n_samples, 2, LANES), aligned(len(genes), LANES)
        members[..., : group.shape[1]] = group[:, None] == np.arange(2)[:, None]
        _rank_sums(keys, members, statistics)
        order = statistics.T[: group.shape[1]] * np.int64(-len(genes)) + np.arange(len(genes))
        return list(genes[np.sort(np.partition(order, count - 1)[:, :count] % len(genes))])

    parallel_map(sort, spans(len(genes), 8 * n_samples))
    return [kept for part in parallel_map(choose, range(0, len(labels), LANES)) for kept in part]


@kernel
def _rank_sums(keys: np.ndarray, members: np.ndarray, statistics: np.ndarray) -> None:
    """|couples with the class 1 sample above - couples with it below|, a task in each lane."""
    for gene in range(len(keys)):
        total = seen0 = seen1 = below0 = below1 = splat(0)
        last = -1
        for key in keys[gene]:
            if key >> _SAMPLE_BITS != last:
                last, below0, below1 = key >> _SAMPLE_BITS, seen0, seen1
            sample = key & ((1 << _SAMPLE_BITS) - 1)
            in0, in1 = load(members[sample], 0), load(members[sample], LANES)
            total = total + in1 * below0 - in0 * below1
            seen0, seen1 = seen0 + in0, seen1 + in1
        store(statistics, gene * LANES, abs(total))
