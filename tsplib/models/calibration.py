"""What a laboratory's own samples have set: the cuts, and a probability for the rule's scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tsplib.classifiers.rule import NO_CALL, ROUNDING, Calls, Rule, require
from tsplib.classifiers.weighted_pairs import softmax


@dataclass(frozen=True)
class Calibration:
    """The probabilities, where there are any, are the softmax of slope * score + intercept."""

    slope: float | None = None
    intercepts: Sequence[float] | None = None
    offsets: Sequence[float] | None = None  # taken off each class's score before the call
    # No call is made where the positive class's score is at least the first and under the second.
    indeterminate: tuple[float, float] | None = None

    def check(self, n_classes: int) -> None:
        lists = [own for own in (self.intercepts, self.offsets) if own is not None]
        fits = all(len(own) == n_classes for own in lists) and np.isfinite(lists).all()
        require(fits and (self.slope is None) == (self.intercepts is None), "a bad calibration")
        require(self.slope is None or 0 <= self.slope < np.inf, "a bad calibration")
        if self.indeterminate:
            low, high = self.indeterminate
            inside = self.offsets and any(low <= cut <= high for cut in self.offsets)
            require(n_classes == 2 and inside, "cuts out of order")

    def probabilities(self, scores: np.ndarray) -> np.ndarray | None:
        return None if self.slope is None else softmax(self.slope * scores + self.intercepts)

    def is_indeterminate(self, scores: np.ndarray) -> np.ndarray:
        """For the scores of the positive class."""
        if self.indeterminate is None:
            return np.zeros(len(scores), bool)
        low, high = ((scores - cut).round(ROUNDING) for cut in self.indeterminate)
        return (low >= 0) & (high < 0)

    def apply(self, rule: Rule, calls: Calls, positive: int) -> Calls:
        if self.offsets is not None:
            calls = rule.recut(calls, np.array(self.offsets))
        between = self.is_indeterminate(calls.scores[:, positive])
        return replace(calls, prediction=np.where(between, NO_CALL, calls.prediction))


def fit_slope(leads: np.ndarray, truth: np.ndarray) -> float:
    """Platt's scaling through the cuts, so that the likeliest class is the one that is called.

    `leads` are the scores less their cuts. The classes count equally, since their shares among
    the local samples are the user's choice. Softened labels keep a few samples modest.
    """
    from scipy.optimize import brentq

    n_classes = leads.shape[1]
    sizes = np.bincount(truth)[truth, None]
    doubt = 1 / (sizes + 2)
    targets = np.where(np.eye(n_classes, dtype=bool)[truth], 1 - doubt, doubt / (n_classes - 1))

    def gradient(slope: float) -> float:
        return float(((softmax(slope * leads) - targets) * leads / sizes).sum())

    steepest = 1e6
    if gradient(0) >= 0 or gradient(steepest) <= 0:  # the scores say nothing, or the opposite
        return 0.0
    return round(brentq(gradient, 0, steepest), 4)  # so that the file is the same on any processor
