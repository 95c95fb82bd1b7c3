"""The rows of the performance table: measures of each repeat or cohort, and their summary."""

from typing import Any

import numpy as np

from tsplib.analysis import survival
from tsplib.analysis.held_out import HeldOut
from tsplib.analysis.measures import association_p, measure_repeats
from tsplib.data import clinical
from tsplib.data.cohort import Cohort
from tsplib.data.survival import Survival
from tsplib.data.training import codes_or_zeros
from tsplib.models.clinical_cuts import interval

Row = dict[str, Any]
_COUNTS = ("n", "events", "correct", "no_call")


def main_measure(tested: Cohort) -> str:
    return "balanced_accuracy" if tested.outcome.has_classes else "c_index"


def measure(calls: HeldOut, tested: Cohort, independent: bool) -> Row:
    """Of one pass. `independent` calls are one rule's, on samples that share no group."""
    outcome = calls.outcome
    if isinstance(outcome, Survival):
        typed = {name: clinical.typed(name, tested.column(name)) for name in tested.clinical}
        columns = survival.covariates(typed, len(tested.samples))[calls.sample]
        risks = calls.scores[:, 1], calls.prediction
        strata = codes_or_zeros(tested.origin_codes(), len(tested.samples))[calls.sample]
        return survival.measure_survival(
            outcome.time, outcome.event, *risks, strata, columns, independent
        )
    names = {f"recall_{code}": f"recall_{label}" for code, label in enumerate(outcome.call_names)}
    return {names.get(key, key): value for key, value in measure_repeats(calls)[0].items()}


def combine(each: list[Row], passes: list[HeldOut], tested: Cohort, independent: bool) -> Row:
    """Over the repeats or cohorts: totals of counts, means of rates, geometric means of ratios.

    `each` has the measures of `passes`. The baseline is a mean, as the accuracy beside it is.
    """
    calls = passes[-1]
    row = {key: _combined(key, np.array([own[key] for own in each], float)) for key in each[0]}
    main = main_measure(tested)
    values = [own[main] for own in each if own[main] == own[main]]
    spread = {"repeats": int(calls.repeat.max())} | {
        f"{main}_{end.__name__}": end(values) if len(values) > 1 else np.nan for end in (min, max)
    }
    if not tested.outcome.has_classes:
        return row | spread | {"test_set_p_value": None}
    n_classes = len(tested.outcome.call_names)
    low, high = interval(row["correct"], row["n"]) if independent else (None, None)
    exact = independent and n_classes == 2
    return row | {
        "baseline_accuracy": float(np.mean([_commonest_share(own) for own in passes])),
        "baseline_balanced_accuracy": 1 / n_classes,
        "accuracy_low": low,
        "accuracy_high": high,
        **spread,
        "test_set_p_value": association_p(calls.truth, calls.prediction) if exact else None,
    }


def _commonest_share(calls: HeldOut) -> float:
    return np.bincount(calls.truth).max() / len(calls.truth)


def _combined(key: str, values: np.ndarray) -> Any:
    if key in _COUNTS:
        return int(values.sum())
    if len(values) > 1 and key.endswith(("_low", "_high", "_p_value")):
        return np.nan
    if not len(known := values[~np.isnan(values)]):
        return np.nan
    return float(np.exp(np.log(known).mean()) if key.endswith("ratio") else known.mean())
