"""A pair that passed the scan's screen, scored exactly for every task."""

from typing import NamedTuple

import numpy as np

from tsplib.search.bars import Bars
from tsplib.search.blocks import Blocks
from tsplib.search.inner_folds import write_criterion
from tsplib.search.jit import inlined
from tsplib.search.leaders import GAP, GENE_A, GENE_B, SCORE, TASK, copy_row, precedes
from tsplib.search.tasks import OFFSET, SIZE0, SIZE1, WEIGHT0, WEIGHT1, Tasks
from tsplib.search.vectors import (
    LANES,
    at_least,
    count_bits,
    first_lane,
    load,
    maximum,
    popcount,
    splat,
    store,
)

_COUNT0, _COUNT1, _MARGIN = range(3)


class Offer(NamedTuple):
    """Working memory; the first axis is the pair's order, A < B and then B < A."""

    bits: np.ndarray  # order x word
    counts: np.ndarray  # order x (_COUNT0, _COUNT1, _MARGIN) x lane of tasks
    keys: np.ndarray  # order x column of a leader's row


@inlined
def offer_pair(
    blocks: Blocks,
    tasks: Tasks,
    bars: Bars,
    place: tuple[int, int, int, int],
    base_margin: int,
    tile_bits: np.ndarray,
    offer: Offer,
    hits: np.ndarray,
) -> int:
    """Write a row to `hits` for each task whose bars the pair's better order passes; count them."""
    i, a, j, b = place
    ids = blocks.ids[i, a], blocks.ids[j, b]
    slot_a, slot_b = bars.slots[ids[0]], bars.slots[ids[1]]
    sum0 = blocks.sums[i, a, 0] - blocks.sums[j, b, 0]
    sum1 = blocks.sums[i, a, 1] - blocks.sums[j, b, 1]
    n0, n1 = tasks.base_terms[SIZE0], tasks.base_terms[SIZE1]
    gap = abs(sum1 * n0 - sum0 * n1)
    bar_a = np.int64(gap < bars.base_gap[slot_a]), np.int64(slot_a)
    bar_b = np.int64(gap < bars.base_gap[slot_b]), np.int64(slot_b)
    if base_margin < max(bars.base_margin[bar_a], bars.base_margin[bar_b]):
        return 0

    n_less = n_more = 0
    for w in range(offer.bits.shape[1]):
        offer.bits[0, w], offer.bits[1, w] = tile_bits[0, w, b], tile_bits[1, w, b]
        n_less += count_bits(offer.bits[0, w])
        n_more += count_bits(offer.bits[1, w])
    minority = max(min(n_less, n0 + n1 - n_less), min(n_more, n0 + n1 - n_more))
    if minority < max(bars.minority[bar_a], bars.minority[bar_b]):
        return 0

    n_hits = 0
    untied = n_less + n_more == n0 + n1  # then both orders have the same margins
    for first in range(0, tasks.total, LANES):
        bar = maximum(load(bars.margin, (*bar_a, first)), load(bars.margin, (*bar_b, first)))
        passing = _score_tasks(tasks, first, offer, np.int64(0), n_less, bar)
        if passing or not untied:
            passing |= _score_tasks(tasks, first, offer, np.int64(1), n_more, bar)
        while passing:
            task = first + first_lane(passing)
            passing &= passing - 1
            key = offer.keys[_better_order(tasks, task, offer, ids)]
            key[GAP] = -(1 << 62)  # the best case: spares the gap of most pairs that fail
            if precedes(key, bars.keys[slot_a, task]):
                genes = blocks.doubled[blocks.genes[i, a]], blocks.doubled[blocks.genes[j, b]]
                key[GAP] = -_rank_gap(tasks, task, genes, sum0, sum1)
                if precedes(key, bars.keys[slot_a, task]) & precedes(key, bars.keys[slot_b, task]):
                    copy_row(key, hits[n_hits])
                    n_hits += 1
    return n_hits


@inlined
def _score_tasks(tasks: Tasks, first: int, offer: Offer, order: int, n_set: int, bar: int) -> int:
    """Counts and margins for the 32 tasks from `first`; a bit for each that reaches its bar."""
    bits, group = offer.bits[order], first // LANES
    count1 = splat(0)
    for w in range(len(bits)):
        count1 = count1 + popcount(splat(bits[w]) & load(tasks.masks, (group, w, 1, 0)))
    if tasks.complete:
        count0 = splat(n_set) - count1
    else:
        count0 = splat(0)
        for w in range(len(bits)):
            count0 = count0 + popcount(splat(bits[w]) & load(tasks.masks, (group, w, 0, 0)))
    margin = abs(
        count1 * load(tasks.terms, (WEIGHT1, first))
        - count0 * load(tasks.terms, (WEIGHT0, first))
        + load(tasks.terms, (OFFSET, first))
    )
    store(offer.counts, (order, _COUNT0, 0), count0)
    store(offer.counts, (order, _COUNT1, 0), count1)
    store(offer.counts, (order, _MARGIN, 0), margin)
    return at_least(margin, bar)


@inlined
def _better_order(tasks: Tasks, task: int, offer: Offer, ids: tuple[int, int]) -> int:
    """Write both orders' rows, but for the gap, which they share; say which comes first."""
    lane = task % LANES
    for order in range(2):
        key, counts = offer.keys[order], offer.counts[order]
        key[TASK], key[GAP], key[GENE_A], key[GENE_B] = task, 0, ids[order], ids[1 - order]
        key[SCORE] = -max(counts[_MARGIN, lane], abs(tasks.terms[OFFSET, task]))
        if len(tasks.inner.masks):
            sizes = tasks.terms[SIZE1, task], tasks.terms[SIZE0, task]
            totals = (counts[_COUNT1, lane], counts[_COUNT0, lane], *sizes)
            write_criterion(tasks.inner, task, offer.bits[order], totals, key)
    return np.int64(precedes(offer.keys[1], offer.keys[0]))


@inlined
def _rank_gap(
    tasks: Tasks, task: int, genes: tuple[np.ndarray, np.ndarray], sum0: int, sum1: int
) -> int:
    gap = sum1 * tasks.terms[SIZE0, task] - sum0 * tasks.terms[SIZE1, task]
    for change in range(tasks.change_starts[task], tasks.change_starts[task + 1]):
        sample = tasks.change_samples[change]
        gap += tasks.change_weights[change] * (genes[0][sample] - genes[1][sample])
    return abs(gap)
