"""What the search is to tell apart: one class from the rest, in each of many tasks."""

from typing import NamedTuple

import numpy as np

from tsplib.data.training import Training, codes_or_zeros
from tsplib.errors import InputError


class Contrasts(NamedTuple):
    labels: np.ndarray  # int8, tasks x samples: 1 for the class, 0 for the rest, -1 if left out
    weights: np.ndarray | None = None  # those of the class add up to 1, and the others to -1
    shuffled: bool = False

    def possible(self) -> np.ndarray:
        """The tasks that have both sides."""
        return (self.labels == 1).any(axis=1) & (self.labels == 0).any(axis=1)

    def of_tasks(self, tasks: np.ndarray) -> "Contrasts":
        weights = None if self.weights is None else self.weights[tasks]
        return Contrasts(self.labels[tasks], weights, self.shuffled)


def contrasts(
    data: Training,
    target: int,
    masks: np.ndarray,
    orders: np.ndarray | None = None,
    pooled: bool = False,
) -> Contrasts:
    """A task for each mask or, with one mask, for each shuffle in `orders`."""
    shuffled = orders is not None
    orders = np.arange(len(data))[None] if orders is None else orders
    if pooled or not data.is_weighted:
        labels = masks.view(np.int8) * ((data.labels == target)[orders] + np.int8(1))
        labels -= 1
        return Contrasts(labels)
    counts = masks * (1.0 if data.weights is None else data.weights)
    cohorts = codes_or_zeros(data.cohorts, len(data))
    weights = data.outcome.weights(target, orders, counts, cohorts)
    weights /= np.maximum(weights.clip(0).sum(axis=1, keepdims=True), 1e-300)
    return Contrasts(np.where(weights == 0, -1, weights > 0).astype(np.int8), weights, shuffled)


def full_contrasts(
    data: Training, target: int, masks: np.ndarray, pooled: bool = False
) -> Contrasts:
    """As `contrasts`, where every task must be possible."""
    found = contrasts(data, target, masks, pooled=pooled)
    if found.weights is None or found.possible().all():
        return found
    if not data.outcome.has_classes:
        raise InputError("too few events: a training set has none with others still at risk")
    if data.cohorts is None:
        raise InputError(f"class {data.classes[target]!r} or all the others have a weight of zero")
    where = "" if len(masks) == 1 else " in one of the training sets"
    raise InputError(
        f"the labels are confounded with the cohorts: no cohort holds both "
        f"{data.classes[target]!r} and another class{where}, so a difference between the classes "
        "cannot be told from one between laboratories"
    )


def balancing(data: Training, masks: np.ndarray) -> np.ndarray:
    """Tasks x samples: weights that give each class 1 in all, spread as the search spreads it."""
    weights = np.zeros(masks.shape)
    for label in range(len(data.classes)):
        own = full_contrasts(data, label, masks)
        if own.weights is None:
            weights += (own.labels == 1) / (own.labels == 1).sum(axis=1, keepdims=True)
        else:
            weights += own.weights.clip(0)
    return weights
