"""The bound that lets `ctsp` screen pairs by their training errors."""

from collections import Counter
from functools import lru_cache
from itertools import product

import numpy as np

from tsplib.parallel import pieces
from tsplib.search.inner_folds import InnerFolds

_MOST_ENUMERATED = 30_000_000


def screening_weights(inner: InnerFolds) -> tuple[int, int] | None:
    """What an error in each class costs the criterion, where that is unlike its cost to Delta.

    A fold that lacks a class adds nothing for it, so with many folds a rare class counts for less.
    """
    if not inner.weighted or inner.sizes[0].all():
        return None
    most0, most1 = inner.sizes[0].max(axis=0).tolist()
    too_large = 2 * most0 * most1 * inner.sizes.shape[1] > 1 << 29
    return None if too_large else (2 * most1, 2 * most0)


def largest_loss(inner: InnerFolds, criteria: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each task, the most that a pair can lose in training and match the given criterion.

    Each error loses its class's weight (task x class), and a pair loses what its better rule does.
    Let f be a pair's rule on the whole training set. The loss of f is the sum, over folds (R1) or
    over each fold's two classes (R2), of its error rate there times that cell's weight. So for a
    given sum of rates it is largest with the rates spent on the heaviest cells. It remains to
    bound the sum of f's rates by the criterion.

    R1: the rule learnt without fold v errs no more than f outside v and no less overall, so it
    errs no less on v.

    R2: that rule is f or its opposite, and the opposite may do better on v. With s1 and s0 the
    shares of the classes that v holds, it is learnt only if Delta <= |s1 - s0|. So what the
    opposite can gain is allowed for, unless even with it such a Delta is out of reach.
    """
    sizes, costs = inner.sizes, inner.sizes * weights[:, None]
    budget = (criteria * inner.digit_values).sum(axis=-1) * (1 + 1e-9)
    if not inner.weighted:
        return _spend(costs.sum(axis=2), budget)
    shares = sizes / sizes.sum(axis=1, keepdims=True)
    cells, gain = shares.reshape(len(sizes), -1), _most_gain(sizes, shares)
    gain[cells.max(axis=1) == 1] = np.inf  # a fold holds all of a class: nothing is claimed
    never_opposite = _spend(cells, budget + gain) < 1 - np.ptp(shares, axis=2).max(axis=1) - 1e-9
    loss = _spend(costs.reshape(cells.shape), budget + np.where(never_opposite, 0, gain))
    for task in np.flatnonzero(~never_opposite & (budget < 2 * sizes.shape[1])):
        if enumerated := _least_criteria(tuple(sorted(map(tuple, sizes[task].tolist())))):
            errors, least = enumerated
            rising = weights[task] @ errors[:, least <= budget[task] + 1e-9]
            better = np.minimum(rising, costs[task].sum() - rising)
            loss[task] = min(loss[task], better.max(initial=0))
    return loss


def _most_gain(sizes: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """What the opposite rule can gain over f, summed over the folds.

    If the opposite is learnt and does better, a/n1 - b/n0 opposes f both inside v and outside it.
    Expanding the overall difference then gives max(s1, s0) * |difference in v| <= |s1 - s0|, and
    the gain is twice that difference. If v lacks a class, it can turn the rule only by holding a
    sample that f calls rightly, so the gain is at most 1 - 2 / size.
    """
    one_class = np.maximum(0, 1 - 2 / np.maximum(1, sizes.sum(axis=2)))
    both_classes = 2 * np.ptp(shares, axis=2) / np.maximum(shares.max(axis=2), 1e-300)
    return np.where(sizes.min(axis=2) == 0, one_class, both_classes).sum(axis=1)


@lru_cache(maxsize=64)
def _least_criteria(folds: tuple[tuple[int, int], ...]) -> tuple[np.ndarray, np.ndarray] | None:
    """For every count (a, b) of A < B: the errors b and n1 - a, and the least sum of fold risks.

    The argument above is too loose for tiny or uneven folds, but those can be enumerated. Given
    (a, b), a fold's risk depends on its own counts alone. Let each fold choose them freely, at
    any price per unit that is paid back on the totals: the true counts are one such choice.
    """
    sizes = np.array(folds)
    n0, n1 = sizes.sum(axis=0)
    kinds = Counter(folds)
    if (n0 + 1) * (n1 + 1) * sum((m0 + 1) * (m1 + 1) for m0, m1 in kinds) > _MOST_ENUMERATED:
        return None
    steps = (1 / np.array([own.max(), own[own > 0].min()]) for own in sizes.T)
    prices = np.array(list(product(*({0, *step, *-step} for step in steps))))
    totals = np.indices((n0 + 1, n1 + 1)).reshape(2, -1)
    least = prices @ totals
    for (m0, m1), count in kinds.items():
        held = np.indices((m0 + 1, m1 + 1)).reshape(2, -1)
        rates = held / np.maximum([[m0], [m1]], 1)
        if_rising = (rates[0] + 1 - rates[1]) if m1 else rates[0]
        for part in pieces(totals.shape[1], held.shape[1]):
            b, a = totals[:, None, part] - held[..., None]
            rising = a * max(n0 - m0, 1) > b * max(n1 - m1, 1)
            risk = np.where(rising, if_rising[:, None], (m0 > 0) + (m1 > 0) - if_rising[:, None])
            risk[(a < 0) | (b < 0) | (a > n1 - m1) | (b > n0 - m0)] = np.inf
            for bound, paid in zip(least, prices @ held, strict=True):
                bound[part] += count * (risk - paid[:, None]).min(axis=0)
    return np.array([totals[0], n1 - totals[1]]), least.max(axis=0)


def _spend(shares: np.ndarray, rates: np.ndarray) -> np.ndarray:
    spent = np.clip(rates[:, None] - np.arange(shares.shape[1]), 0, 1)
    return (np.sort(shares, axis=1)[:, ::-1] * spent).sum(axis=1)
