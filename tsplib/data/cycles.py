"""What Ct values look like. That may refuse or ask, but it never decides which way values run."""

from dataclasses import dataclass

import numpy as np

_MOST_READ = 100_000  # values


@dataclass(frozen=True)
class CtLook:
    """Their median is a cycle that a run reaches, nearly all are near it, and they are not counts.

    The logs of arrays and of counts have lower medians.
    """

    median: tuple[float, float] = (14.0, 45.0)
    range: tuple[float, float] = (3.0, 50.0)
    share: float = 0.98
    no_cycle: tuple[float, ...] = (0.0, 999.0)  # what instruments write for a well with no Ct

    def fits(self, values: np.ndarray) -> bool:
        """Whether all the values together could be cycle numbers."""
        cycles = values[np.isfinite(values) & ~np.isin(np.abs(values), self.no_cycle)]
        if not (cycles % 1).any():
            return False
        inside = np.mean((self.range[0] <= cycles) & (cycles <= self.range[1]))
        return bool(inside >= self.share and self.median[0] <= np.median(cycles) <= self.median[1])

    def negated(self, values: np.ndarray) -> np.ndarray:
        """Ct values as -Ct. Among cycle numbers, a code for no Ct is below every measured value."""
        coded = np.isin(values, self.no_cycle)
        return np.where(coded, -np.inf, 0.0 - values) if self.fits(values) else 0.0 - values


CT = CtLook()


def some_genes(values: np.ndarray, id_order: np.ndarray) -> np.ndarray:
    """Enough of a large matrix to show what it looks like."""
    return values[:, id_order[:: 1 + values.size // _MOST_READ]]
