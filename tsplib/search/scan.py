"""The scan: every pair of a tile (one block of genes against another), in both orders.

Ranks are compared digit by digit, one bit per sample, so an instruction handles up to 512
comparisons and leaves the bits from which any labelling's counts are an AND and a popcount.
"""

from typing import Any, NamedTuple

import numpy as np

from tsplib.search.bars import Bars
from tsplib.search.blocks import FEWEST, LEVELS, MOST, Blocks
from tsplib.search.jit import inlined, kernel
from tsplib.search.offer import Offer, offer_pair
from tsplib.search.tasks import OFFSET, SIZE0, SIZE1, WEIGHT0, WEIGHT1, Tasks
from tsplib.search.vectors import (
    LANES,
    aligned,
    at_least,
    borrow,
    first_lane,
    largest,
    load,
    maximum,
    popcount,
    splat,
    store,
)

ROW, COLUMN, PAIR, N_HITS = range(4)


class Scratch(NamedTuple):
    """One thread's working memory."""

    cursor: np.ndarray  # ROW, COLUMN and PAIR to go on from, and N_HITS
    lanes: np.ndarray  # for each gene of the row block, a bit per partner to try
    bits: np.ndarray  # (A < B, B < A, and the same for the next A) x word x lane of B
    margins: np.ndarray
    offer: Offer


def new_scratch(n_words: int, width: int) -> Scratch:
    offer = Offer(aligned(2, n_words), aligned(2, 3, LANES), np.empty((2, width), np.int64))
    lanes, bits = np.zeros(LANES, np.int64), aligned(4, n_words, LANES)
    return Scratch(np.zeros(4, np.int64), lanes, bits, aligned(LANES), offer)


@kernel
def scan_rows(
    blocks: Blocks, tasks: Tasks, bars: Bars, rows: np.ndarray, scratch: Scratch, hits: np.ndarray
) -> bool:
    """Scan each block in `rows` against itself and all earlier ones, adding to `hits`.

    Returns False when `hits` is full; the cursor then holds the place to go on from.
    """
    cursor, lanes, bits = scratch.cursor, scratch.lanes, scratch.bits
    n_hits = cursor[N_HITS]
    for row in range(cursor[ROW], len(rows)):
        i = rows[row]
        for j in range(cursor[COLUMN], i + 1):
            first_pair, cursor[PAIR] = cursor[PAIR], 0
            gap = max(
                blocks.shifts[i, MOST] - blocks.shifts[j, FEWEST],
                blocks.shifts[j, MOST] - blocks.shifts[i, FEWEST],
            )
            loses_ties = np.int64(gap < bars.base_gap[0])
            bar = bars.base_margin[loses_ties, 0]
            if not _may_reach(blocks, tasks, i, j, bar, bars.minority[loses_ties, 0]):
                continue
            _open_lanes(blocks, i, j, lanes)
            for two in range(0, LANES, 2):
                if not lanes[two] | lanes[two + 1]:
                    continue
                _compare(blocks.planes, i, two, j, bits)
                for half in range(2):
                    a = two + half
                    margins = _base_margins(bits, 2 * half, tasks)
                    alive = at_least(margins, splat(bar)) & lanes[a]
                    if alive:
                        store(scratch.margins, (0,), margins)
                    while alive:
                        b = first_lane(alive)
                        alive &= alive - 1
                        if a * LANES + b < first_pair:
                            continue
                        if n_hits + tasks.total > len(hits):
                            cursor[ROW], cursor[COLUMN], cursor[PAIR] = row, j, a * LANES + b
                            cursor[N_HITS] = n_hits
                            return False
                        n_hits += offer_pair(
                            blocks,
                            tasks,
                            bars,
                            (i, a, j, b),
                            scratch.margins[b],
                            bits[2 * half : 2 * half + 2],
                            scratch.offer,
                            hits[n_hits:],
                        )
        cursor[COLUMN] = 0
    cursor[ROW], cursor[N_HITS] = 0, n_hits
    return True


@inlined
def _may_reach(blocks: Blocks, tasks: Tasks, i: int, j: int, margin: int, minority: int) -> bool:
    """False only if no pair of the tile, in either order, has that margin and minority.

    Levels rise with rank within a sample. So if A is at or below a level in x samples of a class
    and B in y, then A < B in at least x - y of them; and A < B in none where B is at level 0.
    That gives a range for each class's count, and the margin is largest at a corner.
    """
    terms, envelopes = tasks.base_terms, blocks.envelopes
    n0, n1 = terms[SIZE0], terms[SIZE1]
    for first, second in ((i, j), (j, i)):
        fewest0, most0 = _count_range(envelopes, first, second, np.int64(0), n0)
        fewest1, most1 = _count_range(envelopes, first, second, np.int64(1), n1)
        high = most1 * terms[WEIGHT1] - fewest0 * terms[WEIGHT0] + terms[OFFSET]
        low = fewest1 * terms[WEIGHT1] - most0 * terms[WEIGHT0] + terms[OFFSET]
        rarer_side = min(most0 + most1, n0 + n1 - fewest0 - fewest1)
        if max(high, -low) >= margin and rarer_side >= minority:
            return True
    return False


@inlined
def _count_range(envelopes: np.ndarray, i: int, j: int, label: int, size: int) -> tuple[int, int]:
    less, not_less = splat(0), splat(envelopes[j, label, FEWEST, 0])
    for level in range(0, LEVELS, LANES):
        fewest_i, most_i = (i, label, FEWEST, level), (i, label, MOST, level)
        fewest_j, most_j = (j, label, FEWEST, level), (j, label, MOST, level)
        less = maximum(less, load(envelopes, fewest_i) - load(envelopes, most_j))
        not_less = maximum(not_less, load(envelopes, fewest_j) - load(envelopes, most_i))
    return np.int64(largest(less)), size - largest(not_less)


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


@inlined
def _compare(planes: np.ndarray, i: int, a: int, j: int, bits: np.ndarray) -> None:
    """Two genes against 32: enough independent work to fill the vector units."""
    for w in range(planes.shape[1]):
        less = more = next_less = next_more = splat(0)
        for digit in range(planes.shape[2]):
            partners = load(planes, (j, w, digit, 0))
            gene = splat(planes[np.uint64(i), w, digit, np.uint64(a)])
            next_gene = splat(planes[np.uint64(i), w, digit, np.uint64(a + 1)])
            less, more = borrow(less, gene, partners), borrow(more, partners, gene)
            next_less = borrow(next_less, next_gene, partners)
            next_more = borrow(next_more, partners, next_gene)
        store(bits, (0, w, 0), less)
        store(bits, (1, w, 0), more)
        store(bits, (2, w, 0), next_less)
        store(bits, (3, w, 0), next_more)


@inlined
def _base_margins(bits: np.ndarray, first: int, tasks: Tasks) -> Any:
    """The larger of the two orders' margins on the base labelling."""
    less0 = less1 = more0 = more1 = splat(0)
    for w in range(bits.shape[1]):
        class0, class1 = splat(tasks.base_masks[0, w]), splat(tasks.base_masks[1, w])
        less, more = load(bits, (first, w, 0)), load(bits, (first + 1, w, 0))
        less0, less1 = less0 + popcount(less & class0), less1 + popcount(less & class1)
        more0, more1 = more0 + popcount(more & class0), more1 + popcount(more & class1)
    terms = tasks.base_terms
    weight0, weight1, offset = splat(terms[WEIGHT0]), splat(terms[WEIGHT1]), splat(terms[OFFSET])
    return maximum(
        abs(less1 * weight1 - less0 * weight0 + offset),
        abs(more1 * weight1 - more0 * weight0 + offset),
    )
