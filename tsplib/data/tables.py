"""A matrix and a sheet as they were given, before anything is decided about their samples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tsplib.data.cells import casefolded
from tsplib.errors import InputError, listing

Columns = dict[str, list[str]]  # name -> cells as text, "" for a gap


@dataclass(frozen=True)
class Sheet:
    """A table of text with a row per sample."""

    path: str
    columns: Columns
    id_column: str | None  # the likeliest one; None for a CLS, which goes by position
    notes: list[str] = field(default_factory=list)
    unused: Mapping[int, str] = field(default_factory=dict)  # row -> id, of rows with no sample


@dataclass(frozen=True)
class Matrix:
    """Expression values in the order in which they were given, with repeated gene ids merged."""

    path: str
    values: np.ndarray  # samples x genes, NaN where missing
    samples: list[str]
    genes: Sequence[Any]
    gene_names: Mapping[str, str]  # id -> symbol, where the file has one
    sheet: Sheet | None  # the labels inside the file, a row per sample
    format: str
    notes: list[str]
    measure: str | None = None  # the one read
    measures: Sequence[str] = ()  # all that the file offers
    scale: str | None = None  # "ct" or "plain", where the user or a heading states it
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)  # id -> its other ids
    named: bool = True  # otherwise the genes are the positions of an array's columns


def find_column(sheet: Sheet, name: object) -> str | None:
    """The sheet's spelling of a column name, regardless of case and outer spaces."""
    name, columns = str(name), sheet.columns
    alike = sorted(own for own in columns if casefolded(own) == casefolded(name))
    if alike[1:] and name not in alike:
        raise InputError(f"{sheet.path}: {name!r} could be any of the columns {listing(alike)}")
    found = name if name in alike else next(iter(alike), None)
    if found is not None and columns.get(f"{found} (2)", columns[found]) != columns[found]:
        raise InputError(f"{sheet.path}: two different columns are named {found!r}; rename one")
    return found


def require_column(sheet: Sheet, name: object) -> str:
    if (found := find_column(sheet, name)) is not None:
        return found
    raise InputError(f"{sheet.path}: no column {str(name)!r}; it has {listing(sheet.columns, 30)}")
