"""Delimited text tables, also as one section of an instrument's report."""

from collections.abc import Iterator
from itertools import chain, takewhile

from tsplib.data.tables import Sheet
from tsplib.files import StrPath
from tsplib.io import tools
from tsplib.io.delimited import SEPARATORS, Row, find_separator, read_rows, until
from tsplib.io.records import Grid, Hints
from tsplib.io.sheet_rows import sheet_from_rows
from tsplib.io.tables import grid_from_rows


def read_grid(path: StrPath, hints: Hints) -> Grid:
    separator = find_separator(path)
    rows = _section(read_rows(path, separator)) or read_rows(path, separator)
    return grid_from_rows(rows, path, f"{SEPARATORS[separator]}-separated text", hints)


def read_sheet(path: StrPath) -> Sheet:
    return sheet_from_rows(path, read_rows(path, multiline=True))


def _section(rows: Iterator[Row]) -> Iterator[Row] | None:
    first = next(rows, Row(0, ""))
    for start, (begin, end) in tools.SECTIONS.items():
        if first.text.startswith(start) and any(r.cells() == [begin] for r in chain([first], rows)):
            return until(rows, end) if end else takewhile(lambda row: row.text[0] != "[", rows)
    return None
