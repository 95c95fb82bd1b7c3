"""A pair that passed the sieve, scored exactly for every task whose cutoff it reaches."""

from typing import Any, NamedTuple

import numpy as np

from tsplib.search.blocks import Blocks
from tsplib.search.cutoffs import Cutoffs
from tsplib.search.inner_folds import write_criterion
from tsplib.search.jit import apart, inlined
from tsplib.search.marks import FACTOR0, FACTOR1, SUMMAND, Marks, contrast_of, starting_sums
from tsplib.search.query import GAP, GENE_A, GENE_B, SCORE, TASK
from tsplib.search.rows import copy_row, precedes
from tsplib.search.sieve import STRIDE
from tsplib.search.tasks import OFFSET, SIZE0, SIZE1, Tasks
from tsplib.search.vectors import (
    LANES,
    at_least,
    first_lane,
    load,
    maximum,
    popcount,
    splat,
    splat_at,
    store,
)
from tsplib.search.weights import exact_gap, exact_scores

_SUM0, _SUM1, _CONTRAST = range(3)


class Scoring(NamedTuple):
    """Working memory; the first axis is the pair's order, A < B and then B < A."""

    bits: np.ndarray  # order x word
    sums: np.ndarray  # order x (_SUM0, _SUM1, _CONTRAST) x lane of tasks
    keys: np.ndarray  # order x column of a leader's row


@inlined
def score_pair(
    blocks: Blocks,
    tasks: Tasks,
    cutoffs: Cutoffs,
    place: tuple[int, int, int, int],
    base: tuple[int, np.ndarray, np.ndarray],
    scoring: Scoring,
    hits: np.ndarray,
) -> int:
    """Add a row to `hits` for each task whose cutoffs the pair passes; count the rows.

    `base` is its contrast on the base labelling, and the bits and counts that `sift` had.
    """
    (i, a, j, b), (base_contrast, bits, counts) = place, base
    ids = blocks.ids[i, a], blocks.ids[j, b]
    slot_a, slot_b = cutoffs.slots[ids[0]], cutoffs.slots[ids[1]]
    gap = abs(blocks.shifts[i, a] - blocks.shifts[j, b])
    cutoff_a = np.int64(gap < cutoffs.base_gap[slot_a]), np.int64(slot_a)
    cutoff_b = np.int64(gap < cutoffs.base_gap[slot_b]), np.int64(slot_b)
    if base_contrast < max(cutoffs.base_contrast[cutoff_a], cutoffs.base_contrast[cutoff_b]):
        return 0
    n_less, n_more = counts[0, b], counts[1, b]
    n_samples = tasks.base_terms[SIZE0] + tasks.base_terms[SIZE1]
    minority = max(min(n_less, n_samples - n_less), min(n_more, n_samples - n_more))
    if minority < max(cutoffs.minority[cutoff_a], cutoffs.minority[cutoff_b]):
        return 0

    for w in range(scoring.bits.shape[1]):
        scoring.bits[0, w], scoring.bits[1, w] = bits[w * STRIDE + b], bits[w * STRIDE + LANES + b]
    genes = blocks.doubled[blocks.genes[i, a]], blocks.doubled[blocks.genes[j, b]]
    sum0 = blocks.sums[i, a, 0] - blocks.sums[j, b, 0]
    sum1 = blocks.sums[i, a, 1] - blocks.sums[j, b, 1]
    totals = (n_less, counts[0, LANES + b]), (n_more, counts[1, LANES + b])
    n_hits, first, best_gap = 0, np.int64(0), 0 if cutoff_a[0] else -(1 << 62)
    while True:
        first, passing = _next_passing(
            tasks.marks,
            (cutoffs.contrast[cutoff_a], cutoffs.contrast[cutoff_b]),
            totals,
            n_less + n_more == n_samples,
            first,
            scoring.bits,
            scoring.sums,
        )
        if not passing:
            return n_hits
        while passing:
            task = first + first_lane(passing)
            passing &= passing - 1
            key = scoring.keys[_better_order(tasks, task, scoring, ids, genes)]
            key[GAP] = best_gap  # spares the gap of most pairs that fail
            if precedes(key, cutoffs.keys[slot_a, task]):
                key[GAP] = -_rank_gap(tasks, task, genes, sum0, sum1)
                if precedes(key, cutoffs.keys[slot_a, task]) & precedes(
                    key, cutoffs.keys[slot_b, task]
                ):
                    copy_row(key, hits[n_hits])
                    n_hits += 1
        first += LANES


@apart
def _next_passing(
    marks: Marks,
    cutoffs: tuple[np.ndarray, np.ndarray],
    totals: tuple[tuple[int, int], tuple[int, int]],
    untied: bool,
    start: int,
    bits: np.ndarray,
    sums: np.ndarray,
) -> tuple[int, int]:
    """The next group of 32 tasks in which the pair reaches a cutoff, and a bit for each such."""
    for first in range(start, marks.terms.shape[1], LANES):
        cutoff = maximum(load(cutoffs[0], first), load(cutoffs[1], first))
        less = _score_group(marks, first, bits[0], totals[0])
        if untied and not at_least(less[_CONTRAST], cutoff):  # both orders have the same contrasts
            continue
        more = _score_group(marks, first, bits[1], totals[1])
        passing = at_least(maximum(less[_CONTRAST], more[_CONTRAST]), cutoff)
        if passing:
            for part in range(3):
                store(sums[0], part * LANES, less[part])
                store(sums[1], part * LANES, more[part])
            return first, passing
    return start, 0


@inlined
def _score_group(marks: Marks, first: int, bits: np.ndarray, base: tuple[int, int]) -> Any:
    part, terms = np.uint64(first) // np.uint64(LANES // 2), marks.terms
    sum0, sum1 = starting_sums(marks, splat(base[0]), splat(base[1]))
    sum0 = _add_marked(sum0, marks, part, bits)
    sum1 = _add_marked(sum1, marks, part + np.uint64(1), bits)
    own = load(terms[FACTOR0], first), load(terms[FACTOR1], first), load(terms[SUMMAND], first)
    return sum0, sum1, contrast_of(sum0, sum1, own)


@inlined
def _add_marked(total: Any, marks: Marks, part: Any, bits: np.ndarray) -> Any:
    for entry in range(marks.starts[part], marks.starts[part + np.uint64(1)]):
        word = splat_at(bits, marks.words[np.uint64(entry)])
        count = popcount(word & load(marks.masks, entry * LANES))
        total = total + (count * load(marks.values, entry * LANES) if len(marks.values) else count)
    return total


@inlined
def _better_order(
    tasks: Tasks,
    task: int,
    scoring: Scoring,
    ids: tuple[int, int],
    genes: tuple[np.ndarray, np.ndarray],
) -> int:
    """Write both orders' rows, but for the gap, which they share; say which comes first."""
    lane = task % LANES
    for order in range(2):
        key, sums = scoring.keys[order], scoring.sums[order]
        key[TASK], key[GAP], key[GENE_A], key[GENE_B] = task, 0, ids[order], ids[1 - order]
        key[SCORE] = -max(sums[_CONTRAST, lane], abs(tasks.terms[OFFSET, task]))
        if len(tasks.inner.masks):
            n1, n0 = tasks.terms[SIZE1, task], tasks.terms[SIZE0, task]
            a, b = -sums[_SUM1, lane], -sums[_SUM0, lane]
            write_criterion(tasks.inner, task, scoring.bits[order], (a, b, n1, n0), key)
            if tasks.inner.weighted:  # the contrast may have had `screening_weights`
                key[SCORE] = -abs(a * n0 - b * n1)
    if len(tasks.weights.exact):
        less, more = exact_scores(tasks.weights.exact[task], genes[0], genes[1])
        scoring.keys[0, SCORE], scoring.keys[1, SCORE] = -less, -more
    return int(precedes(scoring.keys[1], scoring.keys[0]))


@inlined
def _rank_gap(
    tasks: Tasks, task: int, genes: tuple[np.ndarray, np.ndarray], sum0: int, sum1: int
) -> int:
    if len(tasks.weights.exact):
        return exact_gap(tasks.weights.exact[task], genes[0], genes[1])
    gap = sum1 * tasks.terms[SIZE0, task] - sum0 * tasks.terms[SIZE1, task]
    for change in range(
        np.uint64(tasks.change_starts[task]), np.uint64(tasks.change_starts[task + 1])
    ):
        sample = np.uint64(tasks.change_samples[change])
        gap += tasks.change_weights[change] * (genes[0][sample] - genes[1][sample])
    return abs(gap)
