"""Any file of sample annotations as a sheet, and its columns by name."""

from dataclasses import replace
from importlib import import_module

from tsplib.data.cells import casefolded
from tsplib.errors import InputError, listing
from tsplib.files import StrPath
from tsplib.io.matrix import read_matrix
from tsplib.io.records import Matrix, Sheet
from tsplib.io.source import kind_of, reading


def read_sheet(path: StrPath) -> Sheet:
    with reading(path):
        reader = import_module(f"tsplib.io.formats.{kind_of(path)}")
        sheet = reader.read_sheet(path) if hasattr(reader, "read_sheet") else None
    if sheet is None:  # it comes only with the file's matrix
        return own_sheet(read_matrix(path))
    return replace(sheet, notes=[f"{path}: {note}" for note in sheet.notes])


def own_sheet(matrix: Matrix) -> Sheet:
    if matrix.sheet is None:
        raise InputError(f"{matrix.path}: it holds no sample annotations; give a sample sheet")
    return matrix.sheet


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
