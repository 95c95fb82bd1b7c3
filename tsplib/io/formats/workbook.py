"""Excel and OpenDocument workbooks."""

import re
import zipfile

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from tsplib import limits
from tsplib.data.cells import as_text, casefolded, is_number_like
from tsplib.data.tables import Sheet
from tsplib.errors import InputError, listing
from tsplib.files import StrPath
from tsplib.io.delimited import Row
from tsplib.io.records import Grid, Hints
from tsplib.io.sheet_rows import sheet_from_rows
from tsplib.io.source import library_reading
from tsplib.io.tables import grid_from_rows

_SAMPLE_TAB = re.compile(r"(?i)sample|meta|clinical|pheno|label")
_BYTES_PER_CELL = 50  # of the XML inside the file


def read_grid(path: StrPath, hints: Hints) -> Grid:
    rows, notes = worksheet(path, hints.layer, "matrix")
    try:
        grid = grid_from_rows(iter(rows), None, "workbook", hints)
    except InputError as error:
        for note in notes:
            error.args = (f"{error} (in {note[len('Read ') : -1]}; `layer` names another)",)
        raise
    grid.notes += notes
    return grid


def read_sheet(path: StrPath) -> Sheet:
    return sheet_from_rows(path, *worksheet(path, None, "sheet"))


def worksheet(path: StrPath, wanted: str | None, purpose: str) -> tuple[list[Row], list[str]]:
    """The rows of one worksheet, and a note on which."""
    with library_reading("a workbook"), open(path, "rb") as stream:
        _check_size(path)
        book = CalamineWorkbook.from_filelike(stream)
        names = book.sheet_names
        named = [name for name in names if casefolded(name) == casefolded(wanted or name)]
        if not named:
            raise InputError(f"no worksheet {wanted!r}; it has {listing(names, 20)}")
        shown = [t.name for t in book.sheets_metadata if t.visible == SheetVisibleEnum.Visible]
        name = _best([name for name in named if name in shown] or named, book, purpose)
        cells = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
        rows = (Row(i, "\t".join(map(as_text, row))) for i, row in enumerate(cells, 1))
        notes = [f"Read worksheet {name!r} of {listing(names, 20)}."] if names[1:] else []
        return [row for row in rows if row.text.strip()], notes


def _best(names: list[str], book: CalamineWorkbook, purpose: str) -> str:
    """The first worksheet that suits a "matrix", a "sheet" or a "list", and is no cover page."""

    def merit(name: str) -> tuple[float, ...]:
        tab, is_of_samples = book.get_sheet_by_name(name), bool(_SAMPLE_TAB.search(name))
        if purpose != "matrix":
            return (tab.width >= 2, is_of_samples) if purpose == "sheet" else (tab.width > 0,)
        cells = [as_text(cell) for row in tab.to_python(nrows=100) for cell in row if cell != ""]
        numbers = sum(map(is_number_like, cells))
        return min(numbers / (len(cells) or 1), 0.3), not is_of_samples, min(numbers, 50)

    return max(names, key=merit) if names[1:] else names[0]


def _check_size(path: StrPath) -> None:
    """The parser holds every cell up to the last used one, so look at the declared sizes first."""
    if not zipfile.is_zipfile(path):
        return
    most = min(limits.MAX_WORKBOOK_CELLS, limits.most_values() // 4)
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            cells = member.file_size // _BYTES_PER_CELL
            with archive.open(member) as part:
                corner = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', part.read(4096))
            if corner:
                width = sum(26**i * (letter - 64) for i, letter in enumerate(corner[1][::-1]))
                cells = max(cells, width * int(corner[2]))
            if cells > most:
                raise InputError(f"a worksheet is past the limit of {most:,} cells; save it as CSV")
