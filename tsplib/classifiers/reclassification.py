"""The stepwise classifier's score: how much a sample stands to gain from expression profiling."""

import numpy as np


def proximity(leaves: np.ndarray, training_leaves: np.ndarray) -> np.ndarray:
    """The share of trees in which each sample reaches the same leaf as each training sample."""
    shared = np.zeros((len(leaves), len(training_leaves)), np.int32)
    for tree in range(leaves.shape[1]):
        shared += leaves[:, tree, None] == training_leaves[:, tree]
    return shared / leaves.shape[1]


def neighbour_count(right1: np.ndarray, right2: np.ndarray) -> int:
    """K, or 0 where a stage is always right or always wrong, which leaves nothing to weigh."""
    smallest = int(min(right1.sum(), (~right1).sum(), right2.sum(), (~right2).sum()))
    return max(1, smallest - 1) if smallest else 0


def _weighted_nearest(
    proximities: np.ndarray, right: np.ndarray, values: np.ndarray, k: int
) -> np.ndarray:
    """Per row: the sum of w_k(right) * value over the k nearest, less the same for the wrong.

    A NaN proximity takes that training sample out of the row.
    """
    order = np.argsort(-proximities, axis=1, kind="stable")
    present = ~np.isnan(np.take_along_axis(proximities, order, axis=1))
    terms = np.arange(1, order.shape[1] + 1) * values[order]
    total = np.zeros(len(order))
    for sign, members in ((1, right[order] & present), (-1, ~right[order] & present)):
        nth = np.cumsum(members, axis=1)
        total += sign * np.where(members & (nth <= k), terms / np.maximum(nth, 1), 0).sum(axis=1)
    return total


def expression_gains(proximities: np.ndarray, right2: np.ndarray, k: int) -> np.ndarray:
    """g(s): high where the neighbours by expression are called rightly by stage 2."""
    return -_weighted_nearest(proximities, right2, np.ones(len(right2)), k)


def reclassification_scores(
    proximities: np.ndarray, right1: np.ndarray, gains: np.ndarray, k: int
) -> np.ndarray:
    """From the clinical proximities of new samples (rows) to the training samples."""
    return _weighted_nearest(proximities, right1, gains, k)
