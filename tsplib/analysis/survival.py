"""Measures of held-out risks. The Cox model, the log-rank test and the curves are statsmodels'."""

import warnings
from bisect import bisect, bisect_left, insort
from collections.abc import Mapping
from itertools import groupby
from math import isnan
from operator import itemgetter
from typing import Any

import numpy as np

from tsplib.classifiers.rule import NO_CALL

_Z = 1.959963984540054


def concordance(time: np.ndarray, event: np.ndarray, risk: np.ndarray, strata: np.ndarray) -> float:
    """Harrell's C, of couples within a stratum. Equal risks count half, and so does no risk."""
    lead = couples = 0
    order = np.lexsort((event, -time, strata))
    rows = zip(*(x[order].tolist() for x in (strata, time, event, risk)), strict=True)
    for _, stratum in groupby(rows, itemgetter(0)):
        n_later = 0
        later: list[float] = []  # the sorted risks of all who outlive the samples in hand
        for (_, died), tied in groupby(stratum, itemgetter(1, 2)):
            risks = [own for *_, own in tied]
            known = [own for own in risks if not isnan(own)]
            if died:
                couples += len(risks) * n_later
                lead += sum(bisect_left(later, x) + bisect(later, x) - len(later) for x in known)
            n_later += len(risks)
            for own in known:
                insort(later, own)
    return 0.5 + lead / (2 * couples) if couples else np.nan


def hazard_ratio(
    time: np.ndarray, event: np.ndarray, columns: np.ndarray, strata: np.ndarray
) -> tuple[float, float, float]:
    """Of the first column, with its 95% interval, by Efron's method; NaN where it has none."""
    from statsmodels.duration.hazard_regression import PHReg

    whole = ~np.isnan(columns).any(axis=1) & np.isin(strata, strata[event == 1])
    time, event, columns, strata = (x[whole] for x in (time, event, columns, strata))
    # A group without events has an infinite ratio.
    if len(set(columns[event == 1, 0].tolist())) < 2:
        return np.nan, np.nan, np.nan
    others = columns[:, 1:][:, columns[:, 1:].std(axis=0) > 0]
    scaled = np.column_stack([columns[:, 0], (others - others.mean(axis=0)) / others.std(axis=0)])
    try:
        with warnings.catch_warnings(action="ignore"):
            fit = PHReg(time, scaled, event, strata=strata, ties="efron").fit()
            log_ratio, error = fit.params[0], fit.bse[0]
    except np.linalg.LinAlgError:  # the columns say the same thing
        return np.nan, np.nan, np.nan
    if not error < 100:
        return np.nan, np.nan, np.nan
    return tuple(np.exp(log_ratio + np.array([0, -_Z, _Z]) * error).tolist())


def log_rank_p(time: np.ndarray, event: np.ndarray, group: np.ndarray, strata: np.ndarray) -> float:
    from scipy.special import chdtrc
    from statsmodels.duration.survfunc import survdiff

    if len(set(group.tolist())) < 2 or not event.any():
        return np.nan
    try:
        with warnings.catch_warnings(action="ignore"):
            return float(chdtrc(1, survdiff(time, event, group, strata=strata)[0]))
    except np.linalg.LinAlgError:
        return np.nan


def kaplan_meier(time: np.ndarray, event: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The times at which the curve falls, from 0, and its height from each."""
    from statsmodels.duration.survfunc import SurvfuncRight

    with warnings.catch_warnings(action="ignore"):
        curve = SurvfuncRight(time, event)
    return np.append(0, curve.surv_times), np.append(1, curve.surv_prob)


def covariates(clinical: Mapping[Any, np.ndarray], count: int) -> np.ndarray:
    """Typed columns as numbers: a category against the commonest, and NaN for a gap."""
    columns = [np.empty((count, 0))]
    for cells in clinical.values():
        if cells.dtype != object:
            columns.append(cells[:, None])
            continue
        known = np.array([cell is not None for cell in cells])
        names, sizes = np.unique(cells[known], return_counts=True)
        others = np.delete(names, sizes.argmax()) if len(names) else names
        columns.append(np.where(known[:, None], cells[:, None] == others, np.nan))
    return np.hstack(columns)


def measure_survival(
    time: np.ndarray,
    event: np.ndarray,
    risk: np.ndarray,
    group: np.ndarray,
    strata: np.ndarray,
    clinical: np.ndarray,
    independent: bool,
) -> dict[str, Any]:
    """Intervals and the log-rank test hold only for one rule's calls on independent samples."""
    called = group != NO_CALL
    row: dict[str, Any] = {
        "n": len(time),
        "events": int(event.sum()),
        "no_call": int((~called).sum()),
    }
    row["c_index"] = concordance(time, event, risk, strata)
    columns = np.column_stack([np.where(called, group, np.nan), clinical])
    for name, own in (("hazard_ratio", columns[:, :1]), ("adjusted_hazard_ratio", columns)):
        skipped = own is columns and not clinical.size
        ratio, low, high = (np.nan,) * 3 if skipped else hazard_ratio(time, event, own, strata)
        row |= {name: ratio, f"{name}_low": low if independent else np.nan}
        row[f"{name}_high"] = high if independent else np.nan
    tested = (x[called] for x in (time, event, group, strata))
    return row | {"log_rank_p_value": log_rank_p(*tested) if independent else np.nan}
