"""y, and the other columns beside X, joined to its samples."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from sklearn.utils import assert_all_finite, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from tsplib.data.cohort import Cohort
from tsplib.data.compatibility import fit_to_combine
from tsplib.data.outcome import Outcome
from tsplib.data.survival import read_survival, require_events
from tsplib.errors import InputError, listing
from tsplib.estimators.inputs import Features, as_frame, is_positions
from tsplib.estimators.scikit_learn import is_permuting


def read_cohort(features: Features, y: Any, **per_row: Any) -> tuple[Cohort, np.ndarray]:
    """Also the positions of its samples in X. `per_row` has the groups, cohorts and weights."""
    (values, genes), index = features.merged(), features.index
    if not len(genes):
        raise InputError("X has no genes, only clinical columns")
    if y is None:
        raise InputError("the classifier requires y to be passed, but the target y is None")
    given = {key: per_sample(x, index, key) for key, x in per_row.items() if x is not None}
    ids, rows, notes = index.to_flat_index().to_numpy(), np.arange(len(index)), list[str]()
    if columns := survival_columns(y):
        times, events = (per_sample(x, index, "y", gaps=True) for x in columns.values())
        outcome, rows, notes = read_survival(times, events, ids, (*columns,))  # type: ignore[arg-type]
        require_events(outcome)
    else:
        outcome = _classes(per_sample(y, index, "y"))  # type: ignore[assignment]
    cohort = Cohort(
        values=values,
        samples=ids,
        genes=genes,
        outcome=outcome.take(np.searchsorted(rows, np.arange(len(ids))).clip(max=len(rows) - 1)),
        named=not is_positions(features.columns),
        groups=given.get("groups"),
        origins=given.get("cohorts"),
        weights=_weights(given.get("sample_weight")),
        sheet=features.clinical,
        clinical=list(features.clinical),
        notes=notes,
        **features.provenance(),
    )
    if cohort.weights is not None:
        rows = rows[cohort.weights[rows] > 0]
    if len(rows) < len(ids):
        cohort = cohort.take(rows)
        if outcome.has_classes:
            cohort = replace(cohort, outcome=Outcome.of(outcome.names[cohort.outcome.labels]))
    cohort, kept = fit_to_combine(cohort)
    return cohort, rows[kept]


def _classes(y: np.ndarray) -> Outcome:
    if infer_dtype(y) not in ("string", "integer", "boolean"):
        assert_all_finite(y, input_name="y")
        check_classification_targets(y)
    return Outcome.of(y)


def _weights(given: np.ndarray | None) -> np.ndarray | None:
    if given is None:
        return None
    weights = given.astype(np.float64)
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise InputError("sample_weight must be finite and not negative, and not all weights zero")
    return weights


def survival_columns(y: Any) -> dict[str, Any]:
    """Time and then event, by heading, from a frame or scikit-survival's array; else nothing."""
    if fields := getattr(getattr(y, "dtype", None), "names", None):
        named = {name.casefold(): name for name in fields}
        time, event = named.get("time", fields[-1]), named.get("event", fields[0])
        if len(fields) != 2 or time == event:
            raise InputError("a structured y has two fields: the event, and then the time")
        return {time: y[time], "event" if y[event].dtype == bool else event: y[event]}
    if (frame := as_frame(y)) is None or frame.shape[1] < 2:
        return {}
    columns = {str(name).strip().casefold(): cells for name, cells in frame.items()}
    if not {"time", "event"} <= set(columns):
        raise InputError(f"y has the columns {listing(frame)}; survival needs 'time' and 'event'")
    return {name: columns[name] for name in ("time", "event")}


def per_sample(column: Any, index: pd.Index, name: str, gaps: bool = False) -> np.ndarray:
    """Joined by id where both sides have ids; by position where either is numbered from 0."""
    if isinstance(column, pd.DataFrame) and column.shape[1] == 1:
        column = column.iloc[:, 0]
    ids = column.index if isinstance(column, pd.Series) else index
    if not (ids.equals(index) or is_positions(ids) or is_positions(index) or is_permuting()):
        if not ids.is_unique:
            raise InputError(f"{name} cannot be joined to X: its sample ids are repeated")
        known = index.isin(ids)
        if not (known.any() if gaps else known.all()):
            raise InputError(
                f"{name} has no entry for sample(s) {listing(index[~known])}; its ids are like "
                f"{listing(ids, 3)}. To join by position, pass {name}.to_numpy()"
            )
        column = (column if known.all() else column.astype(object)).reindex(index)
    array = np.asarray(column)
    if array.ndim != 1 and name == "sample_weight":
        raise InputError("sample_weight must hold one number for each sample")
    if array.ndim != 1:
        try:
            array = column_or_1d(array, warn=True)
        except ValueError as error:
            hint = " Survival takes a data frame with `time` and `event`." * (name == "y")
            raise InputError(f"{name}: {error}{hint}") from None
    if len(array) != len(index):
        raise InputError(f"X has {len(index)} samples (rows), but {name} has {len(array)}")
    if not gaps and (lacking := pd.isna(array)).any():
        raise InputError(f"{name} is missing (NaN) for sample(s) {listing(index[lacking])}")
    return array


def read_annotations(annotations: Any, index: pd.Index) -> dict[Any, np.ndarray]:
    if annotations is None:
        return {}
    if (sheet := as_frame(annotations)) is None:
        raise InputError("annotations must be a data frame with a row for each sample")
    return {str(name): per_sample(x, index, "annotations", gaps=True) for name, x in sheet.items()}
