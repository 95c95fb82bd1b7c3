"""Gene orders that hold in nearly all training samples, and how many of them a new one keeps."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tsplib.classifiers.rule import ROUNDING, require
from tsplib.data.genes import Gene
from tsplib.data.training import Samples, Training
from tsplib.models.thresholds import THRESHOLDS, Thresholds
from tsplib.parallel import pieces

_SIDE = 24  # genes that are surely low, and as many that are surely high
_SPREAD = 400  # genes, spread over the ids, from which they are chosen
_LADDER = np.array([0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95])


@dataclass(frozen=True)
class Orders:
    low: Sequence[Gene]
    high: Sequence[Gene]
    stable: Sequence[str]  # for each low gene, a 1 for each high one that it stays below
    least: float  # a sample that keeps no more than this share gets no call

    @cached_property
    def _stable(self) -> np.ndarray:
        marks = np.frombuffer("".join(self.stable).encode(), np.uint8)
        return marks.reshape(len(self.low), len(self.high)) == ord("1")

    @property
    def are_many(self) -> bool:
        return int(self._stable.sum()) >= THRESHOLDS.many_orders

    def listed(self) -> list[tuple[Gene, Gene]]:
        return [
            (self.low[low], self.high[high]) for low, high in np.argwhere(self._stable).tolist()
        ]

    def check(self) -> None:
        even = all(len(row) == len(self.high) and row.isascii() for row in self.stable)
        require(even and len(self.stable) == len(self.low), "uneven stable orders")

    def kept(self, samples: Samples, thresholds: Thresholds) -> tuple[np.ndarray, np.ndarray]:
        """The share kept, and the number that could be compared. A tie is half kept."""
        low, high = samples.expression(self.low), samples.expression(self.high)
        compared = ((~np.isnan(low) @ self._stable.astype(float)) * ~np.isnan(high)).sum(axis=1)
        kept, broken = np.zeros((2, len(low)))
        lows, highs = self._stable.nonzero()
        for part in pieces(len(low), self._stable.size):
            a, b = low[part].T[lows], high[part].T[highs]
            kept[part], broken[part] = (x.sum(axis=0, dtype=np.int16) for x in (a < b, a > b))
        weight = kept + broken + thresholds.tie_weight * (compared - kept - broken)
        weight[compared < thresholds.fewest_orders] = np.nan
        return (0.5 + (kept - broken) / (2 * weight)).round(ROUNDING), compared


class Resemblance(NamedTuple):
    share: np.ndarray  # of the stable orders, that each sample keeps; NaN if it has too few
    least: np.ndarray  # the share that it has to pass
    is_sure: np.ndarray  # it was checked by many orders that hold across the whole profile


def resemblance(
    samples: Samples, overall: Orders | None, panel: Orders | None, thresholds: Thresholds
) -> Resemblance:
    """The orders among a panel's own genes travel less well, so they come second."""
    if overall is None:
        unknown = np.full(len(samples), np.nan)
        return Resemblance(unknown, unknown, np.zeros(len(samples), bool))
    share, compared = overall.kept(samples, thresholds)
    is_sure = compared >= thresholds.many_orders
    if panel and not is_sure.all():
        own, more = panel.kept(samples, thresholds)
        better = ~is_sure & (more > compared)
        share, compared = np.where(better, own, share), np.where(better, more, compared)
    lenient = np.where(
        compared >= thresholds.some_orders, thresholds.unrelated, thresholds.reversed
    )
    return Resemblance(share, np.where(is_sure, overall.least, lenient), is_sure)


def overall_orders(data: Training, rows: np.ndarray) -> Orders | None:
    return stable_orders(data, rows, spread_of_genes(data))


def spread_of_genes(data: Training) -> np.ndarray:
    return data.id_order[:: 1 + len(data.genes) // _SPREAD]


def stable_orders(data: Training, rows: np.ndarray, columns: np.ndarray) -> Orders | None:
    """Among the genes in `columns`. It looks at no label."""
    side, rows = min(_SIDE, len(columns) // 2), rows[:: 1 + len(rows) // 200]
    if side < 2 or len(rows) < 4:
        return None
    # Some samples choose the genes and others bear them out, since noise has extremes too.
    choosing = np.arange(len(rows)) % max(2, len(rows) // 20) == 0
    values = data.values[rows[choosing]][:, columns]
    steps = np.sort(values, axis=1)[:, (_LADDER * len(columns)).astype(int)]
    levels = (values > steps.T[..., None]).sum(axis=(0, 1), dtype=np.int32)
    by_level = columns[np.argsort(levels, kind="stable")]
    low, high = by_level[:side], by_level[-side:]
    a, b = data.values[rows[:, None], low, None], data.values[rows[:, None], high][:, None]
    kept, broken = a < b, a > b
    lead = kept[~choosing].mean() - broken[~choosing].mean()
    if lead < max(0.3, 3.3 / np.sqrt(side * np.count_nonzero(~choosing))):
        return None
    n_kept, n_broken = (x.sum(axis=0, dtype=np.int32) for x in (kept, broken))
    exceptions = len(rows) - n_kept
    # Strict where it can be, so that a rare class is no exception.
    stable = exceptions <= len(rows) // 50
    nearly = n_broken + (exceptions - n_broken) / 5 <= len(rows) / 10  # ties count for little
    if (
        2 * stable.sum() < stable.size
        and nearly.sum() >= THRESHOLDS.many_orders
        and len(data.genes) >= 20
    ):
        stable = nearly
    if stable.sum() < THRESHOLDS.fewest_orders:
        return None
    marks = (stable + np.uint8(ord("0"))).tobytes().decode()
    return Orders(
        low=[data.genes[column] for column in low.tolist()],
        high=[data.genes[column] for column in high.tolist()],
        stable=[marks[start : start + side] for start in range(0, len(marks), side)],
        least=0.75 if stable.mean() >= 0.9 else 0.7,
    )
