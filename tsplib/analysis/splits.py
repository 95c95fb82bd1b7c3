"""Which samples train and which are held out. No group is ever on both sides."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tsplib.classifiers.contrasts import contrasts, full_contrasts
from tsplib.classifiers.folds import deal_folds, group_strata
from tsplib.classifiers.method import check_count
from tsplib.data.cohort import Cohort
from tsplib.data.training import Training, encode
from tsplib.errors import InputError
from tsplib.parallel import pieces

DEFAULT_FOLDS = 5
MOST_FOR_DEFAULT_LOO = 2000  # samples; past this it costs much and adds nothing to k-fold
MOST_CELLS = 25_000**2  # folds x samples; each takes a few bytes


@dataclass(frozen=True)
class Folds:
    """One evaluation: a row per fold."""

    names: Sequence[str]
    repeats: np.ndarray  # from 1
    train: np.ndarray  # folds x samples
    test: np.ndarray
    one_by_one: bool = False  # each leaves out one sample or group

    @classmethod
    def holding_out(cls, names: Sequence[str], test: np.ndarray, per_repeat: int = 0) -> "Folds":
        repeats = 1 + np.arange(len(test)) // (per_repeat or len(test))
        return cls(names, repeats, ~test, test, one_by_one=bool(test.sum(axis=1).max() == 1))


def named_folds(
    name: str, cohort: Cohort, data: Training, seed: int, folds: Any = "auto", repeats: int = 1
) -> Folds:
    if name == "loo":
        units = cohort.samples if cohort.groups is None else cohort.groups
        return _leave_one_out(data, units.tolist())
    if name == "kfold":
        return _k_fold(data, folds, repeats, seed)
    if name == "holdout":
        if cohort.is_test is None:
            return _holdout(data, repeats, seed)
        if not cohort.is_test.any():
            raise InputError("the hold-out split has no test sample")
        given = Folds.holding_out(["holdout"], cohort.is_test[None])
        return given_folds(cohort, data, given, "the hold-out split")
    if name == "cohort":
        return _leave_cohorts_out(cohort, data)
    raise InputError(
        f"cv is 'loo', 'holdout', 'kfold', 'cohort', a number or the folds, not {name!r}"
    )


def folds_of_evaluations(
    cohort: Cohort,
    data: Training,
    evaluations: Sequence[str],
    loo_optional: bool,
    kfold: Any,
    seed: int,
) -> Mapping[str, Folds]:
    """`loo_optional` says that the evaluations are the default ones, which may be skipped."""
    found = {}
    for target in data.targets():
        full_contrasts(data, target, data.everyone())
    for name in evaluations:
        if loo_optional and name == "loo" and len(cohort.samples) > MOST_FOR_DEFAULT_LOO:
            continue
        options = kfold if name == "kfold" else {}
        try:
            found[name] = named_folds(name, cohort, data, seed, **options)
        except NoCohortToLeaveError:
            if not loo_optional:
                raise
    return found


class NoCohortToLeaveError(InputError):
    pass


def _leave_cohorts_out(cohort: Cohort, data: Training) -> Folds:
    """Each cohort that the others can do without. A patient in it leaves the others too."""
    if data.cohorts is None or cohort.origins is None:
        raise NoCohortToLeaveError("leaving out a cohort needs two or more; name them in `cohorts`")
    test = data.cohorts == np.arange(data.cohorts.max() + 1)[:, None]
    train = (
        ~test
        if data.groups is None
        else np.array([~np.isin(data.groups, data.groups[x]) for x in test])
    )
    able = np.all([contrasts(data, target, train).possible() for target in data.targets()], axis=0)
    if not able.any():
        raise NoCohortToLeaveError(
            "no cohort can be left out: less its groups and twins, no other holds every class"
        )
    return Folds(
        cohort.origins[test.argmax(axis=1)][able].tolist(),
        np.ones(able.sum(), int),
        train[able],
        test[able],
    )


def _leave_one_out(data: Training, unit_names: Sequence[str]) -> Folds:
    """One fold per sample or, with groups, per group; `unit_names` has each sample's."""
    units = group_strata(data.outcome.strata, data.groups)[0]
    first = np.unique(units, return_index=True)[1]
    _check_size(len(first), data)
    test = units == np.arange(len(first))[:, None]
    folds = Folds.holding_out([unit_names[i] for i in first], test)
    return checked(data, replace(folds, one_by_one=True), "leave-one-out")


def _k_fold(data: Training, n_folds: Any, repeats: int, seed: int) -> Folds:
    """Stratified folds: by default 5, or as many as the smallest class and the groups allow."""
    size, smallest = min((int(x.sum()), name) for name, x in data.outcome.needed().items())
    if n_folds == "auto":
        n_units = len(group_strata(data.outcome.strata, data.groups)[1])
        n_folds = max(2, min(DEFAULT_FOLDS, size, n_units))
    check_count("the number of folds", n_folds, 2)
    if n_folds > size:
        raise InputError(f"too many folds: {smallest} has {size} sample(s), too few for {n_folds}")
    _check_size(n_folds * repeats, data)
    rng = np.random.default_rng(seed)
    dealt = [_deal(data, n_folds, rng) for _ in range(repeats)]
    test = np.concatenate([folds == np.arange(n_folds)[:, None] for folds in dealt])
    names = [f"r{r + 1}f{f + 1}" for r in range(repeats) for f in range(n_folds)]
    return checked(data, Folds.holding_out(names, test, n_folds), "k-fold cross-validation")


def _holdout(data: Training, repeats: int, seed: int) -> Folds:
    """A stratified third, drawn afresh for each repeat."""
    n_parts = min(3, len(group_strata(data.outcome.strata, data.groups)[1]))
    rng = np.random.default_rng(seed)
    test = np.array([_deal(data, n_parts, rng) == 0 for _ in range(repeats)])
    return checked(data, Folds.holding_out(["holdout"] * repeats, test, 1), "the hold-out split")


def given_folds(cohort: Cohort, data: Training, folds: Folds, what: str) -> Folds:
    """A user's own. To part a group is an error; a test sample's twins leave its training."""
    if any((folds.train[part] & folds.test[part]).any() for part in pieces(*folds.train.shape)):
        raise InputError(f"{what} puts a sample on both sides, which would leak its label")
    groups = None if cohort.groups is None else encode(cohort.groups.tolist())
    for train, test in zip(folds.train, folds.test, strict=True) if data.groups is not None else ():
        if groups is not None and np.isin(groups[test], groups[train]).any():
            raise InputError(f"{what} puts a group on both sides, which would leak its label")
        units = np.asarray(data.groups)
        twins = train & np.isin(units, units[test])
        if (twins == train).all():
            raise InputError(f"{what}: every training sample is also a test sample, or its twin")
        train &= ~twins
    one_by_one = bool(folds.train.sum(axis=1).min() == len(data) - 1)
    return checked(data, replace(folds, one_by_one=one_by_one), what)


def _check_size(n_folds: int, data: Training) -> None:
    if n_folds * len(data) > MOST_CELLS:
        raise InputError(
            f"too many folds: {n_folds:,} folds of {len(data):,} samples are past the limit "
            f"of {MOST_CELLS:,} for their product; k-fold needs far fewer than leave-one-out"
        )


def _deal(data: Training, n_folds: int, rng: np.random.Generator) -> np.ndarray:
    # Classes go by first appearance, so that renaming one moves no sample.
    kinds = encode(data.outcome.strata.tolist())
    if data.cohorts is not None:
        kinds = kinds * (data.cohorts.max() + 1) + data.cohorts
    return deal_folds(kinds, data.groups, n_folds, rng)


def checked(data: Training, folds: Folds, what: str) -> Folds:
    parts = pieces(*folds.train.shape)
    for name, members in data.outcome.needed().items():
        if not all((folds.train[part] & members).any(axis=1).all() for part in parts):
            where = (
                ""
                if data.groups is None
                else f" in {len(set(data.groups[members]))} group(s) or set(s) of twins"
            )
            raise InputError(
                f"{name} is too small for {what}: it has {members.sum()} "
                f"sample(s){where}, and a training set would have none"
            )
    return folds
