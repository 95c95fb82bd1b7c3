"""Shuffled outcomes that keep all other structure: groups, twins, cohorts and strata."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from tsplib.classifiers.folds import group_strata
from tsplib.data.cohort import Cohort
from tsplib.data.outcome import Outcome
from tsplib.data.training import Training, codes_or_zeros


class Units(NamedTuple):
    """What shuffling needs to know of samples that are not trained on."""

    outcome: Outcome
    groups: np.ndarray | None
    cohorts: np.ndarray | None

    @classmethod
    def of(cls, cohort: Cohort) -> "Units":
        return cls(cohort.outcome, cohort.units(), cohort.origin_codes())


def shuffles(
    design: Training | Units, strata: np.ndarray | None, seed: int
) -> Iterator[np.ndarray]:
    """For each sample, the one whose outcome it takes.

    Outcomes move between whole groups that have one, and within a group that has several; always
    within a cohort and a stratum, a group's being those of its first sample.
    """
    rng, kinds, groups = np.random.default_rng(seed), design.outcome.kinds, design.groups
    strata = codes_or_zeros(strata, len(kinds))
    if design.cohorts is not None:
        strata = strata * (design.cohorts.max() + 1) + design.cohorts
    units, own_kind = group_strata(kinds, groups)
    firsts = np.unique(units, return_index=True)[1]
    pure = np.flatnonzero(own_kind >= 0)
    pure = pure[np.argsort(strata[firsts[pure]], kind="stable")]
    mixed = np.flatnonzero(own_kind[units] < 0)
    mixed = mixed[np.lexsort((strata[mixed], units[mixed]))]
    while True:
        sources, drawn = firsts.copy(), rng.permutation(firsts[pure])
        sources[pure] = drawn[np.argsort(strata[drawn], kind="stable")] if strata.any() else drawn
        order = sources[units]
        if len(mixed):
            order[mixed] = mixed[np.lexsort((rng.random(len(mixed)), strata[mixed], units[mixed]))]
        yield order


def some_shuffles(
    count: int, design: Training | Units, strata: np.ndarray | None, seed: int
) -> np.ndarray:
    """The samples as they are, and then `count` shuffles."""
    orders = islice(shuffles(design, strata, seed), count)
    return np.array([np.arange(len(design.outcome)), *orders], np.int32)
