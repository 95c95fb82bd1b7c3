"""Tasks that give each sample a weight: a pair scores |sum of the weights where A < B|.

A task's positive weights add up to 1 and its negative ones to -1. The scan counts bits, so it
screens on rounded weights: a word of samples becomes a few entries, each a mask and one value.
Every cutoff is lowered by the most that the rounding can have moved a sum. What passes is scored
with 60 bits, and rounded to 32, so that pairs which tie in real numbers tie here too.
"""

from typing import NamedTuple

import numpy as np

from tsplib.search.bits import WORD, pack_bits
from tsplib.search.jit import inlined
from tsplib.search.query import GAP_UNIT, SCORE_UNIT
from tsplib.search.vectors import LANES

SCREEN_UNIT = 1 << 28
_EXACT_BITS, _SHIFT_BITS, _LOW_BITS = 60, 36, 24
_SPARE_BITS = _EXACT_BITS - (SCORE_UNIT.bit_length() - 1)


class Weights(NamedTuple):
    exact: np.ndarray  # task x sample; no task if they are plain labellings
    base_entries: np.ndarray  # entry x (mask, value), for the base
    base_starts: np.ndarray  # where each word's entries start
    slack: np.ndarray  # (the task's own entries, the base's) x task: how far their sums can be off
    largest: np.ndarray  # task: the greatest size of a weight
    gap_slack: np.ndarray  # task, per unit of rank: how far its rank gap can be from the base's


def no_weights() -> Weights:
    entries, starts = np.empty((0, 2), np.int32), np.empty(0, np.int64)
    return Weights(
        np.empty((0, 0), np.int64),
        entries,
        starts,
        np.empty((2, 0)),
        np.empty(0),
        np.empty(0),
    )


def base_weights(weights: np.ndarray, shuffled: bool) -> np.ndarray:
    return weights[0] if shuffled else weights.mean(axis=0)


def gene_weights(base: np.ndarray) -> tuple[np.ndarray, int]:
    """Whole numbers by which to sum a gene's ranks, and the shift that gives a rank gap."""
    whole = np.rint(base * 2.0**_SHIFT_BITS).astype(np.int64)
    return whole, _SHIFT_BITS - (GAP_UNIT.bit_length() - 1)


def pack_weights(
    weights: np.ndarray, base: np.ndarray, samples: np.ndarray
) -> tuple[Weights, np.ndarray, tuple[np.ndarray, ...]]:
    """Also the base's rounded weights, and the tasks' own in the form of `mark_weights`."""
    n_words = -(-len(samples) // WORD)
    own = weights[:, samples] * SCREEN_UNIT
    rounded_base = _to_levels(base[samples] * SCREEN_UNIT, min(64, max(12, 3 * n_words)))
    base_masks, base_values, base_words = _by_value(rounded_base[None])
    rounded, entries = _as_entries(own, n_words)
    packed = Weights(
        exact=np.rint(weights * 2.0**_EXACT_BITS).astype(np.int64),
        base_entries=np.column_stack([base_masks[0], base_values[0]]).astype(np.int32),
        base_starts=np.searchsorted(base_words, np.arange(n_words + 1)),
        slack=np.array([_most_moved(own - rounded), _most_moved(own - rounded_base)]),
        largest=np.abs(weights).max(axis=1),
        gap_slack=(np.abs(weights - base).sum(axis=1) + len(base) / 2**_SHIFT_BITS) * GAP_UNIT,
    )
    return packed, rounded_base, entries


def _as_entries(weights: np.ndarray, n_words: int) -> tuple[np.ndarray, tuple[np.ndarray, ...]]:
    """The weights as rounded, and their entries: by value or by digit, whichever takes fewer."""
    whole, n_digits = np.rint(weights).astype(np.int64), _digits_needed(weights[0])
    if len(_by_value(whole[:LANES])[2]) <= n_digits * n_words:
        return whole, (np.zeros(len(whole), np.int64), *_by_value(whole))
    lowest = np.floor(weights.min(axis=1)).astype(np.int64)
    above, *entries = _by_digit(weights - lowest[:, None], n_digits)
    return lowest[:, None] + above, (lowest, *entries)


def _most_moved(errors: np.ndarray) -> np.ndarray:
    return np.maximum(errors.clip(0).sum(axis=1), -errors.clip(max=0).sum(axis=1)) + 2


def _to_levels(weights: np.ndarray, count: int) -> np.ndarray:
    """Whole numbers of the same signs, of which few differ."""
    distinct, level = np.unique(weights, return_inverse=True)
    if len(distinct) > count:
        level = np.unique(np.ceil(weights * count / np.ptp(weights)), return_inverse=True)[1]
    return np.rint(np.bincount(level, weights) / np.bincount(level)).astype(np.int64)[level]


def _by_value(rounded: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """An entry for each distinct weight in a word: masks and values by task, and their words."""
    words = np.pad(rounded, ((0, 0), (0, -rounded.shape[1] % WORD)), "edge")
    words = words.reshape(len(rounded), -1, WORD)
    order = np.argsort(words, axis=2)
    ordered = np.take_along_axis(words, order, axis=2)
    level = np.cumsum(np.diff(ordered, axis=2, prepend=ordered[..., :1]) > 0, axis=2)
    counts = level[..., -1].max(axis=0) + 1
    entry = np.arange(len(rounded))[:, None, None], level + (np.cumsum(counts) - counts)[:, None]
    masks, values = np.zeros((2, len(rounded), counts.sum()), np.int64)
    np.add.at(masks, entry, 1 << order)
    values[entry] = ordered
    return masks.astype(np.uint32).view(np.int32), values, np.repeat(range(len(counts)), counts)


def _digits_needed(weights: np.ndarray) -> int:
    """For speed only: so many that the slack is about a third of the sums' spread by chance.

    Each digit costs a count per word, and each one fewer lets many times more pairs be scored.
    """
    slack_of_one_step, spread = len(weights) * np.ptp(weights) / 8, np.linalg.norm(weights) / 2
    return max(3, round(np.log2(1 + 3 * slack_of_one_step / spread)))


def _by_digit(weights: np.ndarray, n_digits: int) -> tuple[np.ndarray, ...]:
    """Weights from 0 up, rounded to equal steps; then as `_by_value`, with an entry per digit."""
    step = np.ceil(weights.max(axis=1, keepdims=True) / (2**n_digits - 1)).astype(np.int64)
    steps = np.rint(weights / step).astype(np.int64)
    masks = np.stack([pack_bits(steps >> digit & 1 > 0) for digit in range(n_digits)], axis=2)
    values = np.tile(step << np.arange(n_digits), masks.shape[1])
    words = np.repeat(range(masks.shape[1]), n_digits)
    return steps * step, masks.reshape(len(steps), -1), values, words


@inlined
def exact_scores(weights: np.ndarray, first: np.ndarray, second: np.ndarray) -> tuple[int, int]:
    """Of A < B and of B < A, from the two genes' ranks."""
    less = more = 0
    for sample in range(len(weights)):
        less += weights[sample] & -np.int64(first[sample] < second[sample])
        more += weights[sample] & -np.int64(first[sample] > second[sample])
    half = 1 << (_SPARE_BITS - 1)
    return (abs(less) + half) >> _SPARE_BITS, (abs(more) + half) >> _SPARE_BITS


@inlined
def exact_gap(weights: np.ndarray, first: np.ndarray, second: np.ndarray) -> int:
    """In two parts, since a weight times a rank can pass 64 bits."""
    high = low = 0
    for sample in range(len(weights)):
        difference = np.int64(first[sample] - second[sample])
        high += (weights[sample] >> _LOW_BITS) * difference
        low += (weights[sample] & (1 << _LOW_BITS) - 1) * difference
    gap = float(high + (low >> _LOW_BITS)) * (GAP_UNIT / 2.0 ** (_EXACT_BITS - _LOW_BITS))
    return int(abs(gap) + 0.5)
