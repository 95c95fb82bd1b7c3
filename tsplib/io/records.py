"""What the readers hand to each other."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tsplib.data.tables import Columns, Sheet
from tsplib.io import scales


@dataclass(frozen=True)
class Hints:
    """What the caller knows that helps to read a matrix."""

    layer: str | None = None
    samples_in: str | None = None
    measure: str | None = None
    usual_measure: str | None = None
    long: Sequence[str] = ()
    scale: str | None = None  # "ct" or "plain", where the user states it
    usual_scale: str | None = None
    sample: str = ""  # the id of the file's one sample, if the file does not give it
    samples: Sequence[str] = ()
    genes: Sequence[str] = ()
    annotations: frozenset[str] = frozenset()  # folded names of columns that hold no expression

    def is_ct(self, measure: str | None) -> bool:
        return scales.is_ct(self.scale, measure, self.usual_scale)

    @cached_property
    def known_ids(self) -> frozenset[str]:
        return frozenset((*self.samples, *self.genes))


@dataclass
class Layout:
    """What a table's columns hold, by position."""

    header: list[str]
    texts: list[int]
    values: dict[int, str]  # -> the column's id; empty for the measure of a file's one sample
    measure: str | None = None
    measures: Sequence[str] = ()  # all that there are to choose from
    long: Sequence[int] = ()  # the columns of samples and of genes
    first_line: int | None = None  # of the values, in a plain text file


@dataclass
class Grid:
    """A block of numbers as it lies in the file, before samples and genes are told apart."""

    values: np.ndarray  # float64, rows x columns
    row_ids: list[str]
    column_ids: list[str]
    format: str
    row_fields: Columns = field(default_factory=dict)
    column_fields: Columns = field(default_factory=dict)
    id_heading: str = ""  # the header cell above the row ids
    samples_in: str | None = None  # set where the format fixes it
    likely_samples_in: str | None = None  # used where no known id settles it
    notes: list[str] = field(default_factory=list)
    layout: Layout = field(default_factory=lambda: Layout([], [], {}))

    def sides(self) -> list[tuple[list[str], Columns]]:
        return [(self.row_ids, self.row_fields), (self.column_ids, self.column_fields)]


def with_ids(path: str, ids: list[str], fields: Columns) -> Sheet:
    """The sheet that a matrix file's own sample annotations make."""
    name = "sample"
    while name in map(str.casefold, fields):
        name += "_id"
    return Sheet(path, {name: ids, **fields}, name)


def take_rows(columns: Columns, rows: Sequence[int]) -> Columns:
    """The cells of these rows; -1 gives an empty one."""
    return {name: [own[row] if row >= 0 else "" for row in rows] for name, own in columns.items()}


def named_columns(columns: Iterable[tuple[str, list[str]]]) -> Columns:
    """Columns by name. A repeated name gets a number, as in "age (2)"."""
    seen: Counter[str] = Counter()
    named = {}
    for name, cells in columns:
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} ({seen[name]})"] = cells
    return named
