"""A published rule that gives each pair a weight for each class, as logistic and Bayes ones do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from tsplib.classifiers.rule import Calls, Naming, Pair, Rule, Tally, calls_by_highest, require
from tsplib.classifiers.votes import compare
from tsplib.data.outcome import Label
from tsplib.data.training import Samples


def softmax(totals: np.ndarray) -> np.ndarray:
    odds = np.exp(totals - totals.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class WeightedPairs(Rule):
    """A class's total is its intercept and its weights where A < B; half where a value lacks."""

    gives_probabilities: ClassVar[bool] = True

    pairs: Sequence[Pair]  # `if_less` is the class that gains most, and `otherwise` least
    weights: Sequence[Sequence[float]]  # pairs x classes
    intercepts: Sequence[float]
    kind: Literal["weights"] = "weights"

    def sentences(self, name: Naming, classes: Sequence[Label]) -> tuple[str, str]:
        return "", f"Call the class to which {len(self.pairs)} gene pairs add the most weight."

    def listed_pairs(self) -> Sequence[Pair]:
        return self.pairs

    def check(self, classes: Sequence[Label]) -> None:
        super().check(classes)
        rows = [*self.weights, self.intercepts]
        require(len(self.pairs) == len(self.weights) > 0, "no pair, or one without weights")
        require(all(len(row) == len(classes) for row in rows), "no weight for some class")
        require(np.isfinite(rows).all(), "a weight that is no number")

    def tally(self, classes: Sequence[Label]) -> Tally:
        weights = np.array(self.weights)
        return Tally(weights, 0 * weights, np.array(self.intercepts))

    def call(self, samples: Samples, classes: Sequence[Label]) -> Calls:
        less, voting = compare(samples, self.pairs)
        shares = softmax(np.where(voting, less, 0.5) @ np.array(self.weights) + self.intercepts)
        return calls_by_highest(shares, voting.sum(axis=1) > 0)
