"""Of the pairs that pass the scan's screen, those that may reach the cutoff of some task.

Permutations, and folds that leave out much, are unlike the base labelling, so most pairs come this
far. Here a gene's 32 partners are counted together, which costs far less than scoring each.
"""

from typing import Any

import numpy as np

from tsplib.search.jit import apart, inlined
from tsplib.search.marks import FACTOR0, FACTOR1, SUMMAND, Marks, contrast_of, starting_sums
from tsplib.search.tasks import CLASS1, SIZE0, SIZE1, Tasks
from tsplib.search.vectors import (
    LANES,
    at_least,
    count_bits,
    load,
    maximum,
    popcount,
    splat,
    splat_at,
    store,
)

STRIDE = 4 * LANES  # from one word of a pair's bits to the next
_FEWEST_TOGETHER = 12  # fewer pairs are sooner scored one by one


@inlined
def sift(
    tasks: Tasks, screen: tuple[np.ndarray, int], alive: int, bits: np.ndarray, counts: np.ndarray
) -> int:
    """The lanes of `alive` that are worth scoring. `screen` has the contrasts and minority needed.

    It leaves each order's counts of A < B in `counts`: in all, and LANES further on in class 1.
    Without ties both orders have the same contrasts, and each tie parts them by at most a sample's
    weight. So where ties are few, one order stands for both, with that allowance.
    """
    cutoffs, fewest = screen
    n_samples = splat(tasks.base_terms[SIZE0] + tasks.base_terms[SIZE1])
    less = _count_on_base(bits, tasks.base_words, counts[0])
    more = _count_on_base(bits[LANES:], tasks.base_words, counts[1])
    ties = n_samples - less - more
    few_ties = at_least(splat(tasks.few_ties), ties)
    by_less = alive & at_least(less, splat(fewest)) & at_least(n_samples - less, splat(fewest))
    by_more = alive & at_least(more, splat(fewest)) & at_least(n_samples - more, splat(fewest))
    by_less, by_more = by_less | by_more & few_ties, by_more & ~few_ties
    if count_bits(by_less) >= _FEWEST_TOGETHER:
        allowed = splat(0) - maximum(splat(0) - ties, splat(-tasks.few_ties))
        store(counts[0], 2 * LANES, allowed * splat(tasks.heaviest))
        by_less = _reaching(tasks.marks, tasks.total, cutoffs, by_less, bits, counts[0])
    if count_bits(by_more) >= _FEWEST_TOGETHER:
        by_more = _reaching(tasks.marks, tasks.total, cutoffs, by_more, bits[LANES:], counts[1])
    return by_less | by_more


@inlined
def _count_on_base(bits: np.ndarray, words: np.ndarray, counts: np.ndarray) -> Any:
    in_all = in_class1 = splat(0)
    for w in range(len(words)):
        word = load(bits, w * STRIDE)
        in_all = in_all + popcount(word)
        in_class1 = in_class1 + popcount(word & splat(words[w, CLASS1]))
    store(counts, 0, in_all)
    store(counts, LANES, in_class1)
    return in_all


@apart
def _reaching(
    marks: Marks,
    n_tasks: int,
    cutoffs: np.ndarray,
    lanes: int,
    bits: np.ndarray,
    counts: np.ndarray,
) -> int:
    """Four tasks at a time, which is enough independent work to fill the vector units."""
    start0, start1 = starting_sums(marks, load(counts, 0), load(counts, LANES))
    needed, excess = splat(0) - load(counts, 2 * LANES), splat(-(1 << 30))
    for first in range(0, n_tasks, LANES):
        part = np.uint64(first // (LANES // 2))
        for lane in range(0, min(LANES, n_tasks - first), 4):
            sums0 = _add_marked(start0, marks, part, lane, bits)
            sums1 = _add_marked(start1, marks, part + np.uint64(1), lane, bits)
            for k in range(4):
                task = first + lane + k
                terms = (
                    splat_at(marks.terms[FACTOR0], task),
                    splat_at(marks.terms[FACTOR1], task),
                    splat_at(marks.terms[SUMMAND], task),
                )
                lead = contrast_of(sums0[k], sums1[k], terms) - splat_at(cutoffs, task)
                excess = maximum(excess, lead)
        if at_least(excess, needed) & lanes == lanes:
            break
    return at_least(excess, needed) & lanes


@inlined
def _add_marked(start: Any, marks: Marks, part: Any, lane: int, bits: np.ndarray) -> Any:
    a = b = c = d = start
    entries = range(marks.starts[part], marks.starts[part + np.uint64(1)])
    if len(marks.values):
        for entry in entries:
            x, at = _marked(marks, entry, lane, bits), entry * LANES + lane
            a, b = a + x[0] * splat_at(marks.values, at), b + x[1] * splat_at(marks.values, at + 1)
            c = c + x[2] * splat_at(marks.values, at + 2)
            d = d + x[3] * splat_at(marks.values, at + 3)
    else:
        for entry in entries:
            x = _marked(marks, entry, lane, bits)
            a, b, c, d = a + x[0], b + x[1], c + x[2], d + x[3]
    return a, b, c, d


@inlined
def _marked(marks: Marks, entry: int, lane: int, bits: np.ndarray) -> tuple[Any, ...]:
    word, at = load(bits, marks.words[np.uint64(entry)] * STRIDE), entry * LANES + lane
    return (
        popcount(word & splat_at(marks.masks, at)),
        popcount(word & splat_at(marks.masks, at + 1)),
        popcount(word & splat_at(marks.masks, at + 2)),
        popcount(word & splat_at(marks.masks, at + 3)),
    )
