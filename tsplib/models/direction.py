"""Which way new values run. That is checked or stated, and never just assumed."""

from typing import NamedTuple

import numpy as np

from tsplib.models.thresholds import Thresholds


class ReadAs(NamedTuple):
    """What the user, or a heading, has said about new values. Those that are Ct come negated."""

    scale: str | None = None  # "ct" or "plain"
    measure: str | None = None


def looks_like_ct(values: np.ndarray, thresholds: Thresholds) -> bool:
    """Whether all the values together could be cycle numbers."""
    finite = values[np.isfinite(values)]
    if not (finite % 1).any():
        return False
    (least, most), (lowest, highest) = thresholds.ct_median, thresholds.ct_range
    inside = np.mean((lowest <= finite) & (finite <= highest))
    return bool(inside >= thresholds.ct_share and least <= np.median(finite) <= most)
