"""What a test against chance found."""

from dataclasses import dataclass

import numpy as np

from tsplib.classifiers.rule import Pair

WITHIN_STRATA = 99  # permutations within each confounder's strata


@dataclass(frozen=True)
class Null:
    """A statistic on the true labels and on each permutation."""

    statistic: str
    observed: float
    scores: np.ndarray
    as_high: int  # the permutations that did as well
    rank_gaps: np.ndarray | None = None  # of each permutation's best pair

    @property
    def p_value(self) -> float:
        return (1 + self.as_high) / (1 + len(self.scores))

    def adjusted_p(self, pair: Pair) -> float:
        """A listed pair's family-wise p. Equal fractions round to equal floats."""
        tied = (self.scores == pair.score) & (np.asarray(self.rank_gaps) >= pair.rank_gap)
        return (1 + np.count_nonzero(tied | (self.scores > pair.score))) / (1 + len(self.scores))
