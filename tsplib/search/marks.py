"""How each task's contrast follows from a pair's bits: masks, and what their counts weigh."""

from typing import Any, NamedTuple

import numpy as np

from tsplib.search.bits import WORD
from tsplib.search.jit import inlined
from tsplib.search.vectors import LANES, aligned, splat

FACTOR0, FACTOR1, SUMMAND = range(3)
_SOONER_SCORED = 2  # tasks with weights; exact scores of so few cost less than a vector of 32


class Marks(NamedTuple):
    """A task has two sums, each over its own entries, and the contrast that `contrast_of` gives.

    A fold marks the samples that it leaves out of class 0, and of class 1. A permutation marks its
    class 1, for the second sum. An entry holds one word's masks for a group of 32 tasks, and only
    words that need one have one, so leaving one out costs O(1) per task.
    """

    permuted: bool
    masks: np.ndarray  # entry x lane of tasks
    values: np.ndarray  # beside the masks: what a marked sample weighs; empty if each counts as 1
    words: np.ndarray  # entry
    starts: np.ndarray  # where the entries of each group's first sum, and second sum, start
    terms: np.ndarray  # (FACTOR0, FACTOR1, SUMMAND) x task, padded to whole groups


@inlined
def starting_sums(marks: Marks, in_all: Any, in_class1: Any) -> tuple[Any, Any]:
    """From the counts of A < B on the base. A fold's sums end as its own counts, negated."""
    if marks.permuted:
        return in_all, splat(0)
    return in_class1 - in_all, splat(0) - in_class1


@inlined
def contrast_of(sum0: Any, sum1: Any, terms: tuple[Any, Any, Any]) -> Any:
    return abs(sum0 * terms[FACTOR0] + sum1 * terms[FACTOR1] + terms[SUMMAND])


def mark_labels(
    labels: np.ndarray,
    base: np.ndarray,
    samples: np.ndarray,
    changed: tuple[np.ndarray, ...],
    terms: np.ndarray,
) -> Marks:
    """`terms` are each task's weights of class 0 and class 1, and its offset."""
    permuted = bool((labels[changed] >= 0).any())
    task, marked = np.nonzero(labels == 1) if permuted else changed
    place = np.empty(len(base), np.intp)
    place[samples] = np.arange(len(samples))
    word, bit = np.divmod(place[marked], WORD)
    part = task // LANES * 2 + (1 if permuted else base[marked])
    entries, entry = np.unique(part * len(base) + word, return_inverse=True)
    masks, own = aligned(len(entries), LANES), aligned(*terms.shape)
    np.add.at(masks.view(np.uint32), (entry, task % LANES), np.uint32(1) << bit.astype(np.uint32))
    starts = np.searchsorted(entries // len(base), np.arange(2 * terms.shape[1] // LANES + 1))
    weight0, weight1, offset = terms
    own[:] = (-weight0, weight0 + weight1, offset) if permuted else (weight0, -weight1, offset)
    return Marks(permuted, masks, aligned(0, LANES), entries % len(base), starts, own)


def mark_weights(
    shared: np.ndarray, masks: np.ndarray, values: np.ndarray, words: np.ndarray
) -> Marks:
    """A sample weighs what its task's samples share, plus the values of the entries that mark it.

    Masks and values are by task and entry, and `words` has each entry's word.
    """
    n_groups = -(-len(masks) // LANES)

    def in_lanes(entries: np.ndarray) -> np.ndarray:
        lanes = aligned(n_groups, len(words), LANES)
        padded = np.pad(entries, ((0, -len(entries) % LANES), (0, 0)))
        lanes[:] = padded.reshape(n_groups, LANES, -1).transpose(0, 2, 1)
        return lanes.reshape(-1, LANES)

    starts, terms = np.arange(2 * n_groups + 1) // 2 * len(words), aligned(3, n_groups * LANES)
    if len(masks) > _SOONER_SCORED:
        terms[FACTOR0, : len(masks)], terms[FACTOR1] = shared, 1
    else:
        terms[SUMMAND, : len(masks)], starts = 1 << 30, 0 * starts  # every pair passes
    return Marks(True, in_lanes(masks), in_lanes(values), np.tile(words, n_groups), starts, terms)
