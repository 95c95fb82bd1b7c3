"""A probability for a rule's scores, and a cut for the laboratory that will use it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tsplib.classifiers.method import check_share
from tsplib.classifiers.rule import NO_CALL, Calls, Rule, require
from tsplib.classifiers.weighted_pairs import softmax
from tsplib.data.outcome import Label
from tsplib.errors import InputError, listing


@dataclass(frozen=True)
class Calibration:
    """The probabilities are the softmax of slope * score + intercept."""

    slope: float
    intercepts: Sequence[float]
    offsets: Sequence[float] | None = None  # taken off each class's score before the call

    def check(self, n_classes: int) -> None:
        lists = [self.intercepts, self.intercepts if self.offsets is None else self.offsets]
        fits = all(len(own) == n_classes for own in lists) and np.isfinite(lists).all()
        require(fits and 0 <= self.slope < np.inf, "a bad calibration")

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return softmax(self.slope * scores + self.intercepts)

    def apply(self, rule: Rule, calls: Calls) -> Calls:
        """`probability` is the positive class's or, with more classes, the called one's."""
        if self.offsets is not None:
            calls = rule.recut(calls, np.array(self.offsets))
        shares = self.probabilities(calls.scores)
        called = np.where(calls.prediction == NO_CALL, shares.argmax(axis=1), calls.prediction)
        shown = shares[:, 1] if shares.shape[1] == 2 else shares[np.arange(len(shares)), called]
        return replace(calls, details={**calls.details, "probability": shown})


def fit_probability(scores: np.ndarray, truth: np.ndarray, repeats: int = 1) -> Calibration | None:
    """Platt's scaling, for any number of classes. Its softened labels keep few samples modest."""
    scored = ~np.isnan(scores[:, 0])
    scores, truth, n_classes = scores[scored], truth[scored], scores.shape[1]
    sizes = np.bincount(truth, minlength=n_classes) / repeats
    if not sizes.all():
        return None
    doubt = (1 / (sizes + 2))[truth, None]
    targets = np.where(np.eye(n_classes, dtype=bool)[truth], 1 - doubt, doubt / (n_classes - 1))

    def loss(terms: np.ndarray) -> float:
        shares = softmax(terms[0] * scores + terms[1:])
        return float(-(targets * np.log(shares + 1e-300)).sum() + 5e-7 * terms @ terms)

    terms = np.zeros(1 + n_classes)
    for _ in range(50):  # Newton's method, with its step halved until it helps
        shares = softmax(terms[0] * scores + terms[1:])
        centred = shares * (scores - (shares * scores).sum(axis=1, keepdims=True))
        gradient = np.append(((shares - targets) * scores).sum(), (shares - targets).sum(axis=0))
        curvature = np.zeros((len(terms),) * 2)
        curvature[0] = curvature[:, 0] = np.append((centred * scores).sum(), centred.sum(axis=0))
        curvature[1:, 1:] = np.diag(shares.sum(axis=0)) - shares.T @ shares
        step = np.linalg.solve(curvature + 1e-6 * np.eye(len(terms)), gradient + 1e-6 * terms)
        while loss(terms - step) > loss(terms) and np.abs(step).max() > 1e-9:
            step /= 2
        terms -= step
        if np.abs(step).max() < 1e-7:
            break
    if terms[0] <= 0:  # the scores say nothing, or the opposite
        terms = np.append(0, np.log(sizes))
    # Rounded, so that the file is the same on every processor.
    return Calibration(round(float(terms[0]), 4), (terms[1:] - terms[1]).round(4).tolist())


def calibrate_locally(
    scores: np.ndarray, truth: np.ndarray, classes: Sequence[Label], sensitivity: float | None
) -> tuple[Calibration, list[str]]:
    """Each cut lies midway between the mean scores of a class and of the rest."""
    scored = ~np.isnan(scores[:, 0])
    left_out = np.count_nonzero(~scored)
    notes = [f"{left_out} sample(s) got no call, and were left out"] if left_out else []
    scores, truth = scores[scored], truth[scored]
    members = truth == np.arange(len(classes))[:, None]
    if lacking := [name for name, own in zip(classes, members, strict=True) if own.sum() < 2]:
        raise InputError(
            f"calibration needs two called samples of each class, also of {listing(lacking)}"
        )
    cuts = np.array(
        [(x[own].mean() + x[~own].mean()) / 2 for x, own in zip(scores.T, members, strict=True)]
    )
    if sensitivity is not None:
        check_share("sensitivity", sensitivity)
        if len(classes) > 2:
            raise InputError("a sensitivity needs two classes")
        cut, note = _cut_for(np.sort(scores[members[1], 1]), sensitivity)
        cuts, notes = np.array([1 - cut, cut]), [*notes, note]
    fitted = fit_probability(scores, truth)
    assert fitted
    if fitted.slope == 0:
        notes.append("the rule does not tell these samples' classes apart, so no cut will help")
    if len(classes) == 2:
        notes.append(f"{classes[1]} is now called from a score of {cuts[1]:.3g}")
    return replace(fitted, offsets=cuts.tolist()), notes


def _cut_for(positives: np.ndarray, sensitivity: float) -> tuple[float, str]:
    """A cut at the j-th lowest of n positives misses j / (n + 1) of new ones, on average."""
    from scipy.special import betaincinv

    count = len(positives)
    place = min(count, int((count + 1) * (1 - sensitivity) + 1e-9))
    surely = float(betaincinv(count - max(1, place) + 1, max(1, place), 0.05))
    note = f"with 95% confidence the sensitivity is at least {surely:.2f}"
    if surely < sensitivity:
        note = f"{count} positive samples are too few to promise {sensitivity:g}; {note}"
    return float(positives[max(1, place) - 1]), note
