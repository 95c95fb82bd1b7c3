"""One scan of all pairs for a set of tasks, on threads that share its leaders and cutoffs."""

import threading

import numpy as np

from tsplib.parallel import parallel_map, stop_if_asked, thread_count
from tsplib.progress import progress
from tsplib.search import leaders as lead
from tsplib.search.bits import WORD
from tsplib.search.blocks import Blocks, only_pairs, pack_blocks
from tsplib.search.cutoffs import set_cutoffs
from tsplib.search.inner_folds import no_inner_folds, pack_inner_folds
from tsplib.search.query import GENE_A, TASK, Query
from tsplib.search.ranks import Ranks
from tsplib.search.scan import N_HITS, new_scratch, scan_rows
from tsplib.search.tasks import Tasks, base_labels, pack_tasks, pack_weighted_tasks, packing_order
from tsplib.search.weights import base_weights
from tsplib.shards import WHOLE, Shard

_OPENING_ROWS = 12  # the strongest blocks, which every shard scans so as to start with high cutoffs


def run_scan(
    ranks: Ranks, query: Query, chosen: np.ndarray, genes: np.ndarray, shard: Shard
) -> np.ndarray:
    """The leaders of the `chosen` tasks, among `genes`."""
    tasks, base_alone, blocks = _pack(ranks, query, chosen, genes)
    race = _Race(blocks, tasks, query.depth)
    rows = np.arange(len(blocks.sizes))
    if base_alone is not None:
        race.start_from(
            _Race(blocks, base_alone, query.depth), rows[: _OPENING_ROWS + query.depth // 2]
        )
    opening, rest = rows[:_OPENING_ROWS], rows[_OPENING_ROWS + shard.number :: shard.total]
    with progress("searching gene pairs", rest.sum(), share=1) as advance:
        race.run(opening)

        def run(batch: np.ndarray) -> None:
            race.run(batch.copy())  # contiguous, so that the kernel has one signature
            advance(batch.sum())

        parallel_map(run, _batches(rest, blocks, tasks))
    leaders = race.finish()
    found = lead.chosen(leaders, query.depth) if shard == WHOLE else leaders.rows
    found[:, TASK] = chosen[found[:, TASK]]
    return found


def _pack(
    ranks: Ranks, query: Query, chosen: np.ndarray, genes: np.ndarray
) -> tuple[Tasks, Tasks | None, Blocks]:
    """The second is the base labelling as one task, where its leaders would give a head start."""
    labels, signed = query.labels[chosen], None
    panels_of_folds = (
        query.depth > 1 and len(chosen) > 2 and labels.min() < 0 and not query.shuffled
    )
    if query.weights is None:
        base = base_labels(labels)
        # A word of one class needs one mask for each fold, not two.
        many_left_out = len(labels) > 1 and (labels[0] != base).sum() > 8 and labels.min() < 0
        samples, inner = packing_order(base, run=WORD if many_left_out else 1), no_inner_folds()
        alone = panels_of_folds and pack_tasks(base[None], base, samples, query.weighted, inner)
        if query.inner_folds is not None:
            folds = query.inner_folds[chosen][:, samples]
            inner = pack_inner_folds(labels[:, samples], folds, query.weighted)
        tasks = pack_tasks(labels, base, samples, query.weighted, inner)
    else:
        weights = query.weights[chosen]
        signed = base_weights(weights, query.shuffled)
        base = np.where(weights.any(axis=0), signed > 0, -1).astype(np.int8)
        if query.shuffled:  # samples that trade weights go side by side
            samples = np.argsort(-weights.max(axis=0), kind="stable")
            samples = samples[base[samples] >= 0]
        else:
            samples = packing_order(base, np.abs(signed))
        alone = panels_of_folds and pack_weighted_tasks(signed[None], signed, samples)
        tasks = pack_weighted_tasks(weights, signed, samples)
    blocks = pack_blocks(ranks, base, samples, genes, query.allowed, 2 * query.depth, signed)
    return tasks, alone or None, blocks


def _batches(rows: np.ndarray, blocks: Blocks, tasks: Tasks) -> list[np.ndarray]:
    """Runs of rows with about equal numbers of tiles: many per thread, and none long."""
    if not len(rows):
        return []
    tile_nanoseconds = 300 * blocks.planes.shape[1] * (1 + tasks.total / 20)
    total = rows.sum() * tile_nanoseconds
    each = min(max(total / (8 * thread_count()), 3e5), 1e8)
    number = (np.cumsum(rows) * tile_nanoseconds // each).astype(np.int64)
    return np.split(rows, np.flatnonzero(np.diff(number)) + 1)


class _Race:
    """One scan's leaders and cutoffs, shared by its threads.

    Cutoffs only ever let too much through, so a thread may go on with old ones.
    """

    def __init__(self, blocks: Blocks, tasks: Tasks, depth: int) -> None:
        self.blocks, self.tasks, self.depth = blocks, tasks, depth
        self.width = lead.PLAIN_WIDTH + tasks.inner.prices.shape[3]
        self.leaders = lead.no_leaders(self.width)
        self.waiting: list[np.ndarray] = []
        self.lock = threading.Lock()
        self.budget = 256
        self.cutoffs = set_cutoffs(self.leaders, tasks, len(blocks.doubled), depth)

    def start_from(self, scout: "_Race", rows: np.ndarray) -> None:
        """Score another race's leaders in those rows first.

        Until a task has enough disjoint pairs, every pair joins its leaders. One task can afford
        that, and its leaders then give all the others cutoffs near their last.
        """
        scout.run(rows)
        blocks, self.blocks = self.blocks, only_pairs(self.blocks, scout.finish().rows[:, GENE_A:])
        self.run(rows)
        self.blocks = blocks
        self._refresh()

    def run(self, rows: np.ndarray) -> None:
        scratch = new_scratch(self.blocks.planes.shape[1], self.width)
        finished = False
        while not finished:
            room = max(self.tasks.total * (16 * self.depth + 1), 512, len(self.leaders.rows) // 2)
            hits = np.empty((room, self.width), np.int64)
            # Cutoffs that are still low let much through, so fresh ones are fetched often at first.
            budget = self.budget = min(2 * self.budget, 1 + 20_000_000 // (self.tasks.total + 32))
            finished = scan_rows(self.blocks, self.tasks, self.cutoffs, rows, scratch, hits, budget)
            stop_if_asked()
            if n_hits := scratch.cursor[N_HITS]:
                scratch.cursor[N_HITS] = 0
                self._add(hits[:n_hits].copy())

    def _add(self, hits: np.ndarray) -> None:
        with self.lock:
            self.waiting.append(hits)
            # A merge costs in line with the leaders, so it waits for a like number of hits.
            if 2 * sum(map(len, self.waiting)) >= len(self.leaders.rows):
                self._refresh()

    def _refresh(self) -> None:
        self.cutoffs = set_cutoffs(self.finish(), self.tasks, len(self.blocks.doubled), self.depth)

    def finish(self) -> lead.Leaders:
        if self.waiting:
            self.leaders = lead.merge(self.leaders, np.concatenate(self.waiting), self.depth)
            self.waiting = []
        return self.leaders
