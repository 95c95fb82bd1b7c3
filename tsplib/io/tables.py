"""A grid from a table: of rows of text, or of typed columns as Parquet and R hold them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, islice, repeat, zip_longest
from operator import itemgetter
from sys import intern

import numpy as np

from tsplib import limits
from tsplib.data.cells import as_text, tidy
from tsplib.errors import InputError
from tsplib.files import StrPath
from tsplib.io import layout
from tsplib.io.delimited import Row, first_rows, full_rows
from tsplib.io.header import corner_of, read_header
from tsplib.io.numbers import NumberReader
from tsplib.io.records import Grid, Hints, Layout, named_columns
from tsplib.io.source import text_lines

_BATCH_CELLS = 100_000
_FEW_ROWS, _FEW_VALUES = 100_000, 5_000_000


def grid_from_rows(rows: Iterator[Row], path: StrPath | None, format: str, hints: Hints) -> Grid:
    """Find the table in `rows`. They are the lines of `path`, unless they are in memory."""
    start = first_rows(rows)
    limits.check_shape(1, max((row.text.count("\t") - 100 for row in start), default=0))
    names, first, described, notes, side, footer = read_header(start, hints)
    if first == len(start):
        raise InputError("the table has a header but no data rows")
    table = layout.find_layout(names, [row.cells() for row in start[first:]], hints)
    body: Iterable[Row] = chain(start[first:], rows)
    body = (row for row in body if corner_of(row) not in footer) if footer else body
    grid = layout.assemble(*_read_body(body, path, table, format, hints), hints)
    grid.notes += notes
    if not table.long:
        fields = ((cells[0], [cells[column] for column in table.values]) for cells in described)
        grid.column_fields, grid.samples_in = named_columns(fields), side or grid.samples_in
        table.first_line = start[first].number if format.endswith("text") else None
    return grid


def plain_grid(
    rows: Iterable[Row], path: StrPath, header: list[str], leading: int, format: str, hints: Hints
) -> Grid:
    """A table whose format fixes its layout: the ids, other `leading` columns, then samples."""
    table = Layout(header, list(range(leading)), dict(enumerate(header[leading:], leading)))
    grid, texts = _read_body(rows, path, table, format, hints)
    grid.row_ids, grid.column_ids, grid.samples_in = texts.pop(0), header[leading:], "columns"
    grid.row_fields = named_columns((header[column], cells) for column, cells in texts.items())
    return grid


def _read_body(
    rows: Iterable[Row], path: StrPath | None, table: Layout, format: str, hints: Hints
) -> tuple[Grid, dict[int, list[str]]]:
    """The numbers in the columns of values, and the text columns by position."""
    numbers = NumberReader(
        semicolons=format.startswith("semicolon"), is_ct=hints.is_ct(table.measure)
    )
    texts: dict[int, list[str]] = {column: [] for column in table.texts}
    header, value_columns, width = table.header, list(table.values), len(table.values)
    values, rows = np.empty((0, width)), full_rows(rows, len(header))
    is_value = [column in table.values for column in range(len(header))]
    cut = len(header) - is_value[::-1].index(False)  # from here on, the values need not be split

    def place(index: int) -> str:
        row, column = batch[index // width], value_columns[index % width]
        name = row.cells(len(header))[table.texts[0]]
        return f"line {row.number} ({name!r}), column {header[column]!r}"

    while batch := list(islice(rows, 1 + min(2000, _BATCH_CELLS // len(header)))):
        done = len(values)
        if path and done <= min(_FEW_ROWS, _FEW_VALUES // width) < done + len(batch):
            # Only a large table is worth counting before it is read.
            lines = (line for number, line in text_lines(path) if number >= batch[0].number)
            filled = chain(repeat(1, done), (1 for line in lines if line.lstrip(",;| \t")))
            limits.check_shape(sum(islice(filled, limits.most_rows(width) + 1)), width)
        limits.check_shape(done + len(batch), width)
        values.resize((done + len(batch), width), refcheck=False)
        cells = [row.text.split("\t", cut) for row in batch]
        for column, collected in texts.items():
            own = map(tidy, map(itemgetter(column), cells))
            collected += map(intern, own) if table.long else own  # a long table repeats its texts
        parts = map(compress, cells, repeat(is_value))
        numeric = "\n".join(chain.from_iterable(parts)).replace("\t", "\n")
        values[done:] = numbers.parse(numeric, place).reshape(-1, width)
    return Grid(values, [], [], format, notes=numbers.finish(), layout=table), texts


def grid_from_columns(
    header: list[str], columns: Sequence[np.ndarray], format: str, hints: Hints
) -> Grid:
    if not columns or not (length := len(columns[0])):
        raise InputError("the table has no data rows")
    # One cell speaks for a column that is numeric by type.
    start = ([*map(as_text, own[: 1 if own.dtype.kind in "fiu" else 50])] for own in columns)
    table = layout.find_layout(header, list(zip_longest(*start, fillvalue="")), hints)
    texts = {position: [as_text(cell) for cell in columns[position]] for position in table.texts}
    limits.check_shape(length, len(table.values))
    values, numbers = (
        np.empty((len(table.values), length)),
        NumberReader(is_ct=hints.is_ct(table.measure)),
    )

    def place(row: int) -> str:
        return f"row {row + 1} ({next(iter(texts.values()))[row]!r}), column {header[position]!r}"

    for target, position in zip(values, table.values, strict=True):
        is_numeric = (own := columns[position]).dtype.kind in "fiu"
        target[:] = own if is_numeric else numbers.parse("\n".join(map(as_text, own)), place)
    grid = Grid(values.T, [], [], format, notes=numbers.finish(), layout=table)
    return layout.assemble(grid, texts, hints)
