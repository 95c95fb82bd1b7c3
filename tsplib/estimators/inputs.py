"""Users' X as values, genes and clinical columns.

scikit-learn's own handling of a DataFrame looks at every column in Python, which takes longer
than the search. So the frame is taken apart here, and only its array is passed on.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import narwhals
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import check_array

from tsplib import limits
from tsplib.data.genes import Gene, gather, match_genes
from tsplib.errors import InputError, listing
from tsplib.models.model import Layout


@dataclass(frozen=True)
class Features:
    """X, less its clinical columns. An id may have several columns."""

    values: np.ndarray  # samples x columns
    genes: Sequence[Gene]
    clinical: dict[Gene, np.ndarray]
    columns: pd.Index  # all of X's, genes and clinical
    index: pd.Index
    attrs: Mapping[Any, Any] = field(default_factory=dict)  # what `read_expression` knew

    @property
    def aliases(self) -> Mapping[str, Sequence[str]]:
        return self.attrs.get("aliases", {})

    @property
    def scale(self) -> str | None:
        scale = self.attrs.get("scale")
        if scale not in (None, "ct", "plain"):
            raise InputError(f"X.attrs['scale'] is 'ct' or 'plain', not {scale!r}")
        return scale

    def provenance(self) -> dict[str, Any]:
        known: dict[str, Any] = {
            "aliases": self.aliases,
            "gene_names": self.attrs.get("symbols", {}),
        }
        known["named"] = not is_positions(self.columns)
        return known | {"measure": self.attrs.get("measure"), "scale": self.scale}

    def merged(self) -> tuple[np.ndarray, Sequence[Gene]]:
        """The values and the genes, with one column for each."""
        if self.columns.is_unique:
            return self.values, self.genes
        genes = list(dict.fromkeys(self.genes))
        return gather(self.values, match_genes(genes, self.genes)), genes

    def take(self, rows: np.ndarray) -> "Features":
        clinical = {name: cells[rows] for name, cells in self.clinical.items()}
        return replace(self, values=self.values[rows], clinical=clinical, index=self.index[rows])

    def layout(self, inputs: Sequence[Gene]) -> Layout:
        columns, named = self.columns, not is_positions(self.columns)
        found = (np.atleast_1d(np.arange(len(columns))[columns.get_loc(x)]) for x in inputs)
        return Layout(named, len(columns), [x.tolist() if x[1:].size else int(x[0]) for x in found])


def is_positions(labels: pd.Index) -> bool:
    """0, 1, 2, ... are positions, not ids."""
    return labels.dtype.kind == "i" and labels.equals(pd.RangeIndex(len(labels)))


def as_frame(X: Any) -> pd.DataFrame | None:
    """Any library's data frame as pandas's; None for an array."""
    if isinstance(X, pd.DataFrame | np.ndarray):
        return X if isinstance(X, pd.DataFrame) else None
    frame = narwhals.from_native(X, pass_through=True)
    if isinstance(frame, narwhals.LazyFrame):
        frame = frame.collect()
    return frame.to_pandas() if isinstance(frame, narwhals.DataFrame) else None


def read_features(X: Any, clinical: Sequence[Gene] = ()) -> Features:
    if sparse.issparse(X):
        limits.check_shape(*X.shape)
        X = X.toarray()
    if (frame := as_frame(X)) is None and not len(clinical):
        values = _numbers(X)
        columns = pd.RangeIndex(values.shape[1])
        return Features(values, range(len(columns)), {}, columns, pd.RangeIndex(len(values)))
    if frame is None:
        frame = pd.DataFrame(check_array(X, dtype=None, ensure_all_finite=False))
    if frame.columns.inferred_type not in ("string", "integer", "empty"):
        frame = frame.set_axis([str(name) for name in frame.columns], axis=1)
    columns = frame.columns
    if lacking := [name for name in clinical if name not in columns]:
        raise InputError(f"X lacks the clinical column(s) {listing(lacking)}")
    cells = {name: frame[name].to_numpy(object, na_value=None) for name in clinical}
    if cells:
        frame = frame.drop(columns=list(cells))
    values = np.empty((len(frame), 0)) if cells and frame.columns.empty else _numbers(frame)
    return Features(values, frame.columns.tolist(), cells, columns, frame.index, frame.attrs)


def _numbers(X: Any) -> np.ndarray:
    if isinstance(X, pd.DataFrame):
        array = X.to_numpy()
        if array.dtype == object:
            array = _mixed_numbers(X)
        X = array
    if type(X) is np.ndarray and X.dtype.kind in "fiu" and X.ndim == 2 and X.size:
        return X
    return check_array(X, dtype="numeric", ensure_all_finite=False)


def _mixed_numbers(frame: pd.DataFrame) -> np.ndarray:
    try:
        return frame.astype(object).where(frame.notna(), np.nan).to_numpy(float)
    except (TypeError, ValueError) as error:
        text = frame.select_dtypes(exclude=["number", "bool"]).columns
        raise InputError(
            f"X must hold numbers, but see column(s) {listing(text)}: {error}"
        ) from None
