"""Cuts that keep a promised sensitivity or specificity on new samples.

A cut at the j-th lowest of n positive samples keeps a share of new ones that is Beta(n - j + 1, j),
or more under ties, whatever their distribution (Wilks 1941). That is the exact bound for n - j + 1
of n, so the cut goes where that bound still reaches the target.
"""

from typing import NamedTuple

import numpy as np

CONFIDENCE = 0.95
# A cut lies this far beside a score, so that no score is on it and either class can be positive.
BESIDE = 1e-9


class Cut(NamedTuple):
    value: float  # the samples at or above it are kept
    kept: int  # by their rank, which ties can only raise


def lower_bound(count: int, total: int, confidence: float = CONFIDENCE) -> float:
    """Clopper and Pearson's one-sided bound on a share, from `count` of `total`."""
    from scipy.special import betaincinv

    return float(betaincinv(count, total - count + 1, 1 - confidence)) if count else 0.0


def interval(count: int, total: int, surely: int | None = None) -> tuple[float, float]:
    """Their two-sided interval. If these samples set the cut, its low end counts only `surely`."""
    each_side = (1 + CONFIDENCE) / 2
    low = lower_bound(count if surely is None else min(count, surely), total, each_side)
    return low, 1 - lower_bound(total - count, total, each_side)


def samples_needed(target: float) -> int | None:
    """The fewest with which a target can be promised; none can promise 1."""
    if not 0 < target < 1:
        return None
    return int(np.ceil(np.log(1 - CONFIDENCE) / np.log(target)))


def highest_cut(scores: np.ndarray, target: float) -> Cut:
    """The highest that promises to keep that share, or else the one that keeps all.

    A sample that was refused has no score, and is lost at any cut.
    """
    falling = np.sort(scores[~np.isnan(scores)])[::-1]
    counts = range(1, len(falling) + 1)
    kept = next((n for n in counts if lower_bound(n, len(scores)) >= target), len(falling))
    return Cut(float(falling[kept - 1]) - BESIDE, kept)
