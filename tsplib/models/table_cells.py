"""The cells of a table of pairs, read so that a mistake names its row and column."""

import math
from collections.abc import Mapping

from tsplib.errors import InputError

Row = Mapping[str, str]


def fault(number: int, column: str, what: str) -> InputError:
    return InputError(f"row {number}, column {column!r}: {what}")


def filled(number: int, row: Row, column: str) -> str:
    if not row[column]:
        raise fault(number, column, "the cell is empty")
    return row[column]


def number_in(number: int, row: Row, column: str, default: float | None = None) -> float:
    """One that has a default runs from 0 to 1."""
    if default is not None and not row.get(column):
        return default
    try:
        value = float(filled(number, row, column).replace("\u2212", "-").replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value) or (default is not None and not 0 <= value <= 1):
        span = "" if default is None else " from 0 to 1"
        raise fault(number, column, f"{row[column]!r} is not a number{span}")
    return value
