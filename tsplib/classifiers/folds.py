"""Dealing samples into stratified folds, for inner and outer cross-validation alike."""

import numpy as np

from tsplib.errors import InputError


def group_strata(labels: np.ndarray, groups: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """Each sample's unit (its group, or itself), and each unit's class, or -1 if it has several."""
    if groups is None:
        return np.arange(len(labels)), labels
    _, first, units = np.unique(groups, return_index=True, return_inverse=True)
    strata = labels[first].astype(np.intp)
    strata[units[labels != labels[first][units]]] = -1
    return units, strata


def deal_folds(
    labels: np.ndarray, groups: np.ndarray | None, n_folds: int, rng: np.random.Generator | None
) -> np.ndarray:
    """Each sample's fold: list the units class by class, shuffled within each, and deal them."""
    units, strata = group_strata(labels, groups)
    if n_folds > len(strata):
        what = "samples" if groups is None else "groups"
        raise InputError(f"too many folds: {n_folds} folds cannot be made of {len(strata)} {what}")
    order = np.arange(len(strata)) if rng is None else rng.permutation(len(strata))
    folds = np.empty(len(strata), np.intp)
    folds[order[np.argsort(strata[order], kind="stable")]] = np.arange(len(strata)) % n_folds
    return folds[units]


def deal_within(
    labels: np.ndarray, groups: np.ndarray | None, mask: np.ndarray, n_folds: int, seed: int | None
) -> np.ndarray:
    """The inner folds of one training mask, -1 outside it; unshuffled if there is no seed."""
    folds = np.full(len(mask), -1, np.min_scalar_type(-n_folds))
    rng = None if seed is None else np.random.default_rng(seed)
    folds[mask] = deal_folds(labels[mask], None if groups is None else groups[mask], n_folds, rng)
    return folds
