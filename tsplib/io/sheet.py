"""Any file of sample annotations as a sheet, and its columns by name."""

from dataclasses import replace
from importlib import import_module

from tsplib.data.tables import Matrix, Sheet
from tsplib.errors import InputError
from tsplib.files import StrPath
from tsplib.io.matrix import read_matrix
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
