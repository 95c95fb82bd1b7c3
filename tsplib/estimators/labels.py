"""y, and the other columns beside X, joined to its samples."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from sklearn.utils import assert_all_finite, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from tsplib.errors import InputError, listing, log
from tsplib.estimators.inputs import as_frame, is_positions


def complete_outcome(y: Any, index: pd.Index) -> Any:
    """y as a fit takes it: every sample needs a label, though not a survival time."""
    if y is None:
        raise InputError("the classifier requires y to be passed, but the target y is None")
    _note_another_order(y, index)
    if columns := survival_columns(y):
        for cells in columns.values():
            # A sheet may lack some samples. One of X's length that lacks some is out of step.
            in_step = not _is_joined_by_id(cells, index) or index.isin(cells.index).all()
            if not in_step and len(cells) == len(index):
                raise _unknown_ids(cells, index, "y")
        return y
    labels = per_sample(y, index, "y")
    if infer_dtype(labels) not in ("string", "integer", "boolean"):
        assert_all_finite(labels, input_name="y")
        check_classification_targets(labels)
    return labels


def _note_another_order(y: Any, index: pd.Index) -> None:
    """A shuffle within groups can keep each fold's ids, and so looks like any other order."""
    if not isinstance(y, pd.Series | pd.DataFrame) or len(y) != len(index):
        return
    if _is_joined_by_id(y.index.to_series(), index) and index.isin(y.index).all():
        log.warning(
            "y is in another order than X, and was joined to it by id. That undoes a shuffle by "
            "`permutation_test_score`, which needs y.to_numpy()."
        )


def read_weights(given: Any, index: pd.Index) -> np.ndarray:
    weights = per_sample(given, index, "sample_weight").astype(np.float64)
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
    if _is_joined_by_id(column, index):
        if not column.index.is_unique:
            raise InputError(f"{name} cannot be joined to X: its sample ids are repeated")
        known = index.isin(column.index)
        if not (known.any() if gaps else known.all()):
            raise _unknown_ids(column, index, name)
        column = (column if known.all() else column.astype(object)).reindex(index)
    array = np.asarray(column)
    if array.ndim != 1 and name == "sample_weight":
        raise InputError("sample_weight must hold one number for each sample")
    if array.ndim != 1:
        try:
            array = column_or_1d(array, warn=True)
        except ValueError as error:
            hint = " Survival takes a data frame with `time` and `event`." if name == "y" else ""
            raise InputError(f"{name}: {error}{hint}") from None
    if len(array) != len(index):
        raise InputError(f"X has {len(index)} samples (rows), but {name} has {len(array)}")
    if not gaps and (lacking := pd.isna(array)).any():
        raise InputError(f"{name} is missing (NaN) for sample(s) {listing(index[lacking])}")
    return array


def _is_joined_by_id(column: Any, index: pd.Index) -> bool:
    if not isinstance(column, pd.Series) or column.index.equals(index):
        return False
    return not (is_positions(column.index) or is_positions(index))


def _unknown_ids(column: pd.Series, index: pd.Index, name: str) -> InputError:
    cause = f"its ids are like {listing(column.index, 3)}"
    if len(column) == len(index):
        cause += (
            f". scikit-learn takes rows by position, so in its loops this happens if {name} is in "
            "another order than X, or was shuffled under its ids by `permutation_test_score`"
        )
    return InputError(
        f"{name} has no entry for sample(s) {listing(index[~index.isin(column.index)])}; {cause}. "
        f"To join by position, pass {name}.to_numpy()"
    )


def read_annotations(annotations: Any, index: pd.Index) -> dict[Any, np.ndarray]:
    if annotations is None:
        return {}
    if (sheet := as_frame(annotations)) is None:
        raise InputError("annotations must be a data frame with a row for each sample")
    return {str(name): per_sample(x, index, "annotations", gaps=True) for name, x in sheet.items()}
