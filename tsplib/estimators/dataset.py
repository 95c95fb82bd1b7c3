"""X and its columns of labels as a matrix and a sheet, to be read as the workflow reads files."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tsplib.data.cells import as_text, repeated
from tsplib.data.cohort import Cohort
from tsplib.errors import InputError, listing
from tsplib.estimators.inputs import as_frame, is_positions, read_features
from tsplib.estimators.labels import per_sample, read_annotations, survival_columns
from tsplib.io.ingest import labelled_cohort
from tsplib.io.records import Matrix, Sheet


def read_dataset(
    X: Any, annotations: Any, settings: Mapping[str, Any], y: Any, **given: Any
) -> Cohort:
    """y, and each of `given`, is the name of a column or else that column's values."""
    survival = survival_columns(y).values()
    given |= dict(zip(("time", "event"), survival, strict=True)) if survival else {"label": y}
    frame, clinical = as_frame(X), settings.get("clinical", ())
    features = read_features(X, [name for name in clinical if frame is not None and name in frame])
    ids, named = features.index.to_flat_index(), not is_positions(features.columns)
    if clinical and not named:
        raise InputError("with `clinical`, X must be a data frame whose columns have ids")
    samples = [as_text(name) for name in ids]
    if twice := repeated(samples):
        raise InputError(f"sample ids are repeated: {listing(twice)}")

    columns = read_annotations(annotations, features.index)
    columns |= {str(name): cells for name, cells in features.clinical.items()}
    names = {
        key: x if isinstance(x, str) else f"<{key}>" for key, x in given.items() if x is not None
    }
    columns |= {f"<{key}>": given[key] for key in names if not isinstance(given[key], str)}
    columns = {name: per_sample(x, features.index, name, gaps=True) for name, x in columns.items()}
    texts = {name: ["" if pd.isna(c) else as_text(c) for c in x] for name, x in columns.items()}
    values, genes = features.merged()
    described: Any = features.provenance() | {"genes": list(genes), "sheet": None, "notes": []}
    matrix = Matrix(path="X", values=values, samples=samples, format="array", **described)
    cohort = labelled_cohort(matrix, Sheet("the labels", texts, None), {**settings, **names})

    # Ids and labels come back in the type that they were given in.
    typed = {as_text(cell): cell for cell in columns.get(names.get("label", ""), ())}
    classes = [typed.get(str(name)) for name in cohort.outcome.classes]
    outcome = cohort.outcome
    if None not in classes and not isinstance(classes[0], str):
        outcome = replace(outcome, names=np.array(classes))
    rows = pd.Index(samples).get_indexer(cohort.samples)
    return replace(cohort, samples=ids.to_numpy()[rows], named=named, outcome=outcome).with_twins()
