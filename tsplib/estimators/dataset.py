"""X and the columns beside it as a matrix and a sheet, for the builder that files go through."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tsplib.data.building import build_cohort
from tsplib.data.cells import as_text
from tsplib.data.cohort import Cohort
from tsplib.data.outcome import Classes
from tsplib.data.tables import Matrix, Sheet
from tsplib.estimators.inputs import Features
from tsplib.estimators.labels import per_sample, read_annotations, survival_columns


def read_dataset(
    features: Features,
    y: Any,
    annotations: Any,
    settings: Mapping[str, Any],
    with_twins: bool = True,
    weights: np.ndarray | None = None,
    **given: Any,
) -> Cohort:
    """y, and each of `given`, is the name of a column or else that column's values.

    Ids, labels, groups and cohorts come back in the type that they were given in. A sample whose
    weight is zero is as good as absent.
    """
    columns = read_annotations(annotations, features.index)
    columns |= {str(name): cells for name, cells in features.clinical.items()}
    settings = dict(settings)
    for key, heading, column in _described(y, given):
        settings[key] = column if isinstance(column, str) else heading
        if not isinstance(column, str):
            columns[heading] = per_sample(column, features.index, key, gaps=True)
    rows = np.arange(len(features.index)) if weights is None else np.flatnonzero(weights)
    if len(rows) < len(features.index):
        features, columns = features.take(rows), {name: x[rows] for name, x in columns.items()}
    ids = features.index.to_flat_index().to_numpy()
    values, genes = features.merged()
    matrix = Matrix(
        "X",
        values,
        _texts(ids),
        genes,
        sheet=None,
        format="array",
        notes=[],
        **features.provenance(),
    )
    sheet = Sheet("the labels", {name: _texts(cells) for name, cells in columns.items()}, None)
    cohort = build_cohort(matrix, sheet, settings, with_twins=with_twins)

    def as_given(key: str, texts: Any) -> Any:
        return _as_given(texts, columns.get(settings.get(key, ""), np.empty(0)))

    outcome = cohort.outcome
    if isinstance(outcome, Classes):
        outcome = replace(outcome, names=as_given("label", outcome.names))
        if "positive" not in settings:  # numbers sort otherwise than their texts do
            outcome = Classes.of(outcome.names[outcome.labels])
    return cohort.changed(
        samples=ids[cohort.positions],
        positions=rows[cohort.positions],
        weights=None if weights is None else weights[rows[cohort.positions]],
        outcome=outcome,
        groups=as_given("group", cohort.groups),
        origins=as_given("cohort", cohort.origins),
        sheet={**cohort.sheet, **{n: x[cohort.positions] for n, x in features.clinical.items()}},
    )


def _described(y: Any, given: Mapping[str, Any]) -> list[tuple[str, str, Any]]:
    """Each column's setting, its heading in the sheet, and its name or values."""
    described = [(key, f"<{key}>", column) for key, column in given.items() if column is not None]
    if not (survival := survival_columns(y)):
        return [*described, ("label", "<label>", y)]
    # The event's own heading may show that it could be read either way.
    (_, times), (heading, events) = survival.items()
    return [*described, ("time", "<time>", times), ("event", f"<{heading}>", events)]


def _texts(cells: np.ndarray) -> list[str]:
    if cells.dtype.kind in "iu":
        return [*map(str, cells.tolist())]
    codes, distinct = pd.factorize(cells)
    return np.array([*map(as_text, distinct), ""], object)[codes].tolist()


def _as_given(texts: np.ndarray | None, column: np.ndarray) -> np.ndarray | None:
    """The column's own values for these texts, unless a setting has renamed some of them."""
    if texts is None:
        return None
    distinct = pd.unique(column[~pd.isna(column)])
    spelt = _texts(distinct)
    places = {text: place for place, text in enumerate(spelt)}
    if not places.keys() >= set(texts):
        return texts
    values = distinct[[places[text] for text in texts]]
    if values.dtype != object:
        return values
    # Text has been tidied, and a column with gaps holds its numbers as objects.
    if any(isinstance(value, str | tuple) for value in values):
        return texts
    return np.array(values.tolist())
