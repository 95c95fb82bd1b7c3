"""A sample sheet from rows of text: delimited files, cBioPortal files and workbooks."""

from collections.abc import Iterable
from itertools import islice, zip_longest
from statistics import multimode

from tsplib import limits
from tsplib.data.tables import Columns, Sheet
from tsplib.errors import InputError
from tsplib.files import StrPath
from tsplib.io import headings
from tsplib.io.delimited import Row, read_rows, wrong_width
from tsplib.io.header import note_skipped
from tsplib.io.records import named_columns
from tsplib.io.source import kind_of


def all_rows(rows: Iterable[Row]) -> list[Row]:
    """The rows of a small table, refused as soon as it turns out not to be small."""
    kept, cells = [], 0
    for row in rows:
        cells += row.text.count("\t") + 1 + len(row.text) // 50
        limits.check_sheet_size(cells)
        kept.append(row)
    if all(row.is_comment() for row in kept):
        raise InputError("the file is empty, or holds only comments")
    return kept


def small_table(path: StrPath) -> list[Row]:
    """The rows of a list or map of ids."""
    if (kind := kind_of(path)) == "workbook":
        from tsplib.io.formats.workbook import worksheet

        return all_rows(worksheet(path, None, "list")[0])
    if kind != "text":
        raise InputError("a list or map of genes is a text file or a workbook")
    return all_rows(read_rows(path, multiline=True))


def sheet_from_rows(path: StrPath, source: Iterable[Row], notes: Iterable[str] = ()) -> Sheet:
    rows = all_rows(source)
    at = _find_header(rows)
    header = Row(at, rows[at].text.lstrip("# ")).cells()
    body = [row for row in rows[at + 1 :] if not (row.is_comment() and len(row.cells()) < 2)]
    if not body:
        raise InputError("the sheet has a header but no rows")
    table, width = [row.cells() for row in body], rows[at].text.count("\t") + 1
    if max(map(len, table)) > len(header) and all(row.text.count("\t") >= width for row in body):
        header, width = ["", *header], width + 1  # R writes no name above the row names
    elif "0" in (shape := headings.shape(header[0])) and shape == headings.shape(table[0][0]):
        raise no_header(header[0])
    for row, cells in zip(body, table, strict=True):
        if len(cells) > width:
            raise wrong_width(row, len(header))
    limits.check_sheet_size(max(map(len, [header, *table])) * len(table))
    columns = zip_longest(header, *table, fillvalue="")
    named = named_columns((name, cells) for name, *cells in columns if name or any(cells))
    return sheet_from_columns(path, named, [*note_skipped(rows[:at]), *notes])


def sheet_from_columns(path: StrPath, columns: Columns, notes: list[str]) -> Sheet:
    if not columns:
        raise InputError("the sheet has no columns")
    named_ids = [name for name in columns if headings.key(name) in headings.SAMPLE_IDS]
    distinct = [name for name, cells in columns.items() if len(set(cells)) == len(cells)]
    return Sheet(str(path), columns, [*named_ids, *distinct, *columns][0], notes)


def no_header(first_id: str) -> InputError:
    return InputError(f"no header row: the first row holds the sample id {first_id!r}; add one")


def _find_header(rows: list[Row]) -> int:
    start = dict(islice(((i, r.cells()) for i, r in enumerate(rows) if not r.is_comment()), 1000))
    width = max(multimode(map(len, start.values())))
    wide = [i for i, cells in start.items() if sum(map(bool, cells)) >= width - 1][:20]
    first = wide[0] if wide else min(start)
    if headings.SAMPLE_IDS & {*map(headings.key, start[first])} and start[first][1:]:
        return first
    for i in wide:
        corner, *others = start[i]
        is_repeated = any(start[j][0] == corner for j in start if j > i)
        if others and headings.is_corner(corner) and not is_repeated and (corner or i == first):
            return i
    commented = rows[first - 1].cells() if first and rows[first - 1].is_comment() else []
    if len(commented) >= width > 1 and headings.key(commented[0]) in headings.IDS:
        return first - 1  # such as "#SampleID"
    # A narrow row that an empty line follows is a title, not R's short header.
    titles = [i for i in wide[:-1] if rows[i + 1].number > rows[i].number + 1]
    return next((i for i in wide[:-1] if len(start[i]) >= width or i not in titles), first)
