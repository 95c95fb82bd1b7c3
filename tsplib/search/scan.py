"""The scan: every pair of a tile (one block of genes against another), in both orders.

Ranks are compared digit by digit, one bit per sample, so an instruction handles up to 512
comparisons and leaves the bits from which any labelling's counts are an AND and a popcount.
"""

from typing import Any, NamedTuple

import numpy as np

from tsplib.search.blocks import FEWEST, LEVELS, MOST, Blocks
from tsplib.search.cutoffs import Cutoffs
from tsplib.search.jit import apart, inlined, kernel
from tsplib.search.scoring import Scoring, score_pair
from tsplib.search.sieve import STRIDE, sift
from tsplib.search.tasks import CENTRE, CLASS1, OFFSET, REACH, SIZE0, SIZE1, WEIGHT0, WEIGHT1, Tasks
from tsplib.search.vectors import (
    LANES,
    WIDE,
    aligned,
    at_least,
    borrow,
    count_bits,
    first_lane,
    largest,
    load,
    maximum,
    popcount,
    splat,
    splat_at,
    store,
)

ROW, COLUMN, PAIR, N_HITS = range(4)


class Scratch(NamedTuple):
    """One thread's working memory."""

    cursor: np.ndarray  # ROW, COLUMN and PAIR to go on from, and N_HITS
    lanes: np.ndarray  # for each gene of the row block, a bit per partner to try
    bits: np.ndarray  # word x (A < B, B < A, and the same for the next A) x lane of B
    contrasts: np.ndarray  # (A, the next A) x lane of B
    counts: np.ndarray  # for `sift`
    scoring: Scoring


def new_scratch(n_words: int, width: int) -> Scratch:
    scoring = Scoring(aligned(2, n_words), aligned(2, 3, LANES), np.empty((2, width), np.int64))
    cursor, lanes, bits = (
        np.zeros(4, np.int64),
        np.zeros(LANES, np.int64),
        aligned(n_words * STRIDE),
    )
    return Scratch(cursor, lanes, bits, aligned(2 * LANES), aligned(2, 3 * LANES), scoring)


@kernel
def scan_rows(
    blocks: Blocks,
    tasks: Tasks,
    cutoffs: Cutoffs,
    rows: np.ndarray,
    scratch: Scratch,
    hits: np.ndarray,
    budget: int,
) -> bool:
    """Scan each block in `rows` against itself and all earlier ones, adding to `hits`.

    Returns False when `hits` is full, or `budget` pairs have passed the screen; the cursor then
    holds the place to go on from.
    """
    cursor, lanes = scratch.cursor, scratch.lanes
    n_hits = cursor[N_HITS]
    for row in range(cursor[ROW], len(rows)):
        i = rows[row]
        for j in range(cursor[COLUMN], i + 1):
            first_pair, cursor[PAIR] = cursor[PAIR], 0
            gap = max(
                blocks.shift_ranges[i, MOST] - blocks.shift_ranges[j, FEWEST],
                blocks.shift_ranges[j, MOST] - blocks.shift_ranges[i, FEWEST],
            )
            loses_ties = np.int64(gap < cutoffs.base_gap[0])
            cutoff = cutoffs.base_contrast[loses_ties, 0]
            screen = cutoffs.contrast[loses_ties, 0], cutoffs.minority[loses_ties, 0]
            if not _may_reach(blocks, tasks, i, j, cutoff, screen[1]):
                continue
            _open_lanes(blocks, i, j, lanes)
            if first_pair:
                for a in range(first_pair // LANES):
                    lanes[a] = 0
                lanes[first_pair // LANES] &= -1 << first_pair % LANES
            two = np.int64(0)
            while two < LANES:
                two, alive = _next_alive(
                    blocks.planes[i],
                    blocks.planes[j],
                    tasks.base_words,
                    (tasks.weights.base_entries, tasks.weights.base_starts),
                    (tasks.base_terms[WEIGHT0], tasks.base_terms[WEIGHT1]),
                    (cutoff, cutoffs.first_check),
                    lanes,
                    two,
                    scratch.bits,
                    scratch.contrasts,
                )
                for half in range(2):
                    partners = np.int64(alive >> half * LANES & (1 << LANES) - 1)
                    if not partners:
                        continue
                    a, bits, counts = two + half, scratch.bits[2 * half * LANES :], scratch.counts
                    spent, budget = budget < 0, budget - count_bits(partners)
                    if not spent:
                        partners = sift(tasks, screen, partners, bits, counts)
                    while partners:
                        b = first_lane(partners)
                        partners &= partners - 1
                        if spent or n_hits + tasks.total > len(hits):
                            cursor[ROW], cursor[COLUMN], cursor[PAIR] = row, j, a * LANES + b
                            cursor[N_HITS] = n_hits
                            return False
                        base = scratch.contrasts[half * LANES + b], bits, counts
                        n_hits += score_pair(
                            blocks,
                            tasks,
                            cutoffs,
                            (i, a, j, b),
                            base,
                            scratch.scoring,
                            hits[n_hits:],
                        )
                two += 2
        cursor[COLUMN] = 0
    cursor[ROW], cursor[N_HITS] = 0, n_hits
    return True


@inlined
def _may_reach(blocks: Blocks, tasks: Tasks, i: int, j: int, contrast: int, minority: int) -> bool:
    """False only if no pair of the tile, in either order, has that contrast and minority.

    Levels rise with rank within a sample. So if A is at or below a level in x samples of a class
    and B in y, then A < B in at least x - y of them; and A < B in none where B is at level 0.
    That gives a range for each class's count, and the contrast is largest at a corner.
    """
    terms, sums = tasks.base_terms, tasks.base_sums
    n0, n1 = terms[SIZE0], terms[SIZE1]
    ranges0 = _count_ranges(blocks.envelopes[i, 0], blocks.envelopes[j, 0], n0)
    ranges1 = _count_ranges(blocks.envelopes[i, 1], blocks.envelopes[j, 1], n1)
    for order in range(2):
        (fewest0, most0), (fewest1, most1) = ranges0[order], ranges1[order]
        high = sums[1, MOST, most1] - sums[0, FEWEST, fewest0] + terms[OFFSET]
        low = sums[1, FEWEST, fewest1] - sums[0, MOST, most0] + terms[OFFSET]
        rarer_side = min(most0 + most1, n0 + n1 - fewest0 - fewest1)
        if max(high, -low) >= contrast and rarer_side >= minority:
            return True
    return False


@inlined
def _count_ranges(first: np.ndarray, second: np.ndarray, size: int) -> Any:
    """From two blocks' envelopes in one class, the range of the count in each order."""
    below = above = splat(0)
    for level in range(0, LEVELS, LANES):
        fewest, most = FEWEST * LEVELS + level, MOST * LEVELS + level
        below = maximum(below, load(first, fewest) - load(second, most))
        above = maximum(above, load(second, fewest) - load(first, most))
    less, more = largest(below), largest(above)
    return (less, size - max(more, second[FEWEST, 0])), (more, size - max(less, first[FEWEST, 0]))


@inlined
def _open_lanes(blocks: Blocks, i: int, j: int, lanes: np.ndarray) -> None:
    codes = blocks.allowed
    for a in range(LANES):
        partners = a if i == j else blocks.sizes[j]
        lanes[a] = (1 << partners) - 1 if a < blocks.sizes[i] and len(codes) == 0 else 0
    if len(codes):
        first_code = (i * len(blocks.sizes) + j) * LANES * LANES
        at, stop = 0, len(codes) - 1
        while at < stop:
            middle = (at + stop) // 2
            at, stop = (middle + 1, stop) if codes[middle] < first_code else (at, middle)
        while codes[at] < first_code + LANES * LANES:
            lanes[codes[at] // LANES % LANES] |= 1 << (codes[at] % LANES)
            at += 1


@apart
def _next_alive(
    own: np.ndarray,
    partners: np.ndarray,
    words: np.ndarray,
    weighted: tuple[np.ndarray, np.ndarray],
    weights: tuple[int, int],
    screen: tuple[int, int],
    lanes: np.ndarray,
    start: int,
    bits: np.ndarray,
    contrasts: np.ndarray,
) -> tuple[int, int]:
    """The next two genes of the row block that have partners at the cutoff, and a bit per partner.

    Two genes against 32 is enough independent work to fill the vector units. They are dropped as
    soon as the samples still to come could not lift any of their pairs to the cutoff.
    """
    (cutoff, first_check), (entries, starts) = screen, weighted
    n_words = own.shape[0]
    for two in range(start, LANES, 2):
        alive = lanes[two] | lanes[two + 1] << LANES
        set0 = set1 = set2 = set3 = ones0 = ones1 = ones2 = ones3 = splat(0)
        for w in range(n_words if alive else 0):
            less, more, next_less, next_more = _compare(own, partners, w, two)
            if not WIDE:  # too few registers for two genes; the compiler drops what is not used
                next_less, next_more = _compare(own, partners, w, two + 1)[:2]
            store(bits, 4 * w * LANES, less)
            store(bits, (4 * w + 1) * LANES, more)
            store(bits, (4 * w + 2) * LANES, next_less)
            store(bits, (4 * w + 3) * LANES, next_more)
            if len(starts):  # the sums go where the counts would, and `weights` passes them on
                for entry in range(starts[w], starts[w + 1]):
                    mask, value = splat_at(entries, 2 * entry), splat_at(entries, 2 * entry + 1)
                    set0, set1 = (
                        set0 + popcount(less & mask) * value,
                        set1 + popcount(more & mask) * value,
                    )
                    set2 = set2 + popcount(next_less & mask) * value
                    set3 = set3 + popcount(next_more & mask) * value
            else:
                class1 = splat(words[w, CLASS1])
                set0, ones0 = set0 + popcount(less), ones0 + popcount(less & class1)
                set1, ones1 = set1 + popcount(more), ones1 + popcount(more & class1)
                set2, ones2 = set2 + popcount(next_less), ones2 + popcount(next_less & class1)
                set3, ones3 = set3 + popcount(next_more), ones3 + popcount(next_more & class1)
            if w >= first_check:
                terms = splat(weights[0]), splat(weights[0] + weights[1]), splat(words[w, CENTRE])
                best = maximum(_contrast(set0, ones0, terms), _contrast(set1, ones1, terms))
                next_best = maximum(_contrast(set2, ones2, terms), _contrast(set3, ones3, terms))
                needed = splat(cutoff - words[w, REACH])
                alive &= at_least(best, needed) | at_least(next_best, needed) << LANES
                if not alive:
                    break
                store(contrasts, 0, best)
                store(contrasts, LANES, next_best)
        if alive:
            return two, alive
    return LANES, 0


@inlined
def _compare(own: np.ndarray, partners: np.ndarray, w: int, gene: int) -> tuple[Any, ...]:
    """One word of A < B and of B < A, for that gene and for the next."""
    less = unequal = next_less = next_unequal = splat(0)
    for at in range(w * own.shape[1], (w + 1) * own.shape[1]):
        others = load(partners, at * LANES)
        rank, next_rank = splat_at(own, at * LANES + gene), splat_at(own, at * LANES + gene + 1)
        less, unequal = borrow(less, rank, others), unequal | rank ^ others
        next_less = borrow(next_less, next_rank, others)
        next_unequal = next_unequal | next_rank ^ others
    return less, unequal ^ less, next_less, next_unequal ^ next_less


@inlined
def _contrast(in_all: Any, in_class1: Any, terms: tuple[Any, Any, Any]) -> Any:
    weight0, both_weights, offset = terms
    return abs(in_class1 * both_weights - in_all * weight0 + offset)
