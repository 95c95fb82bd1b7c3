"""Held-out accuracy against the size of the training set, for pilot data."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tsplib.analysis.held_out import cross_validate
from tsplib.analysis.measures import measure_repeats
from tsplib.analysis.splits import Folds
from tsplib.classifiers.folds import deal_folds, group_strata
from tsplib.classifiers.registry import build_method
from tsplib.data.training import Training, encode

_PARTS = 10


def learning_curve(
    data: Training, seed: int, classifiers: Sequence[str], repeats: int
) -> list[dict[str, Any]]:
    """Deal the samples into tenths; train on the first few and test on all the others."""
    n_parts = min(_PARTS, len(group_strata(data.labels, data.groups)[1]))
    rng, labels = np.random.default_rng(seed), encode(data.labels.tolist())
    dealt = np.array([deal_folds(labels, data.groups, n_parts, rng) for _ in range(repeats)])
    rows = []
    for name in (name for name in classifiers if build_method(name).suits(data)):
        for parts in range(2, n_parts):
            tests = dealt >= parts
            if any(len(set(labels[side])) < len(data.classes) for side in [*tests, *~tests]):
                continue
            folds = Folds.holding_out([""] * repeats, tests, per_repeat=1)
            measured = measure_repeats(cross_validate(build_method(name, seed), data, folds))
            accuracy = np.array([repeat["balanced_accuracy"] for repeat in measured])
            rows.append(
                {"classifier": name, "n_train": folds.train.sum(axis=1).mean()}
                | {"balanced_accuracy": accuracy.mean(), "sd": accuracy.std(ddof=1)}
            )
    return rows
