"""Measures of pooled held-out calls. A sample without a call counts as wrong."""

from math import lgamma

import numpy as np

from tsplib.analysis.held_out import HeldOut
from tsplib.classifiers.rule import NO_CALL


def recalls(truth: np.ndarray, prediction: np.ndarray, n_classes: int) -> np.ndarray:
    """NaN for a class with no sample."""
    sizes = np.bincount(truth, minlength=n_classes)
    return np.bincount(truth, truth == prediction, n_classes) / np.where(sizes, sizes, np.nan)


def balanced_accuracy(truth: np.ndarray, prediction: np.ndarray, n_classes: int) -> float:
    return float(np.mean(recalls(truth, prediction, n_classes)))


def roc_curve(members: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """False and true positive rates as the cut comes down. A missing score counts as 1/2."""
    level = np.unique(-np.nan_to_num(scores, nan=0.5), return_inverse=True)[1]
    false, true = (np.cumsum(np.bincount(level + 1, side)) for side in (~members, members))
    return false / false[-1], true / true[-1]


def auc(truth: np.ndarray, scores: np.ndarray) -> float:
    """With more than two classes, the mean over each class against the rest."""
    present = np.unique(truth)
    if len(present) < 2:
        return np.nan
    curves = (roc_curve(truth == label, scores[:, label]) for label in present)
    return float(np.mean([np.trapezoid(true, false) for false, true in curves]))


def association_p(truth: np.ndarray, prediction: np.ndarray) -> float:
    """Fisher's one-sided exact test that one rule's calls on two classes go with the truth."""
    truth, prediction = truth[prediction != NO_CALL], prediction[prediction != NO_CALL]
    n, n1 = len(truth), int(truth.sum())
    called, both = int(prediction.sum()), int(truth @ prediction)

    def log_ways(k: int) -> float:
        return -sum(lgamma(cell + 1) for cell in (k, n1 - k, called - k, n - n1 - called + k))

    counts = np.arange(max(0, called + n1 - n), min(n1, called) + 1)
    logs = np.array([log_ways(k) for k in counts.tolist()])
    ways = np.exp(logs - logs.max())
    return float(ways[counts >= both].sum() / ways.sum())


def measure_repeats(calls: HeldOut) -> list[dict[str, float]]:
    """Each repeat's measures; `recall_<code>` is each class's recall."""
    n_classes = calls.scores.shape[1]
    rows = []
    for repeat in np.unique(calls.repeat):
        chosen = calls.repeat == repeat
        truth, prediction = calls.truth[chosen], calls.prediction[chosen]
        recall = recalls(truth, prediction, n_classes)
        specificity, sensitivity = recall if n_classes == 2 else (np.nan, np.nan)
        correct = int((truth == prediction).sum())
        rows.append(
            {
                "n": len(truth),
                "correct": correct,
                "no_call": int((prediction == NO_CALL).sum()),
                "accuracy": correct / len(truth),
                "balanced_accuracy": balanced_accuracy(truth, prediction, n_classes),
                "sensitivity": sensitivity,
                "specificity": specificity,
                "r1": 1 - correct / len(truth),
                "r2": float((1 - recall).sum()),
                "auc": auc(truth, calls.scores[chosen]),
            }
            | {f"recall_{code}": value for code, value in enumerate(recall)}
        )
    return rows
