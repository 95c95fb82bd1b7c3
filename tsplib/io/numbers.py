"""Text to correctly rounded numbers, with one decimal mark for the whole file."""

import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa
from pyarrow import csv

from tsplib.data.cells import GAPS, is_gap, is_number_like
from tsplib.errors import InputError

Place = Callable[[int], str]  # a cell's position in the batch -> its row and column, in words

_NUMBER = re.compile(r"(?ai)[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?)")
# Shows that a mark does not group thousands: 1,5 or 0,125, or four digits in a row.
_NOT_THOUSANDS = re.compile(r"(?m)[.,](?!\d{3} *$)|^ *[-+]?0?[.,]|\d{4}")
_PARSE = csv.ParseOptions(delimiter="\t", quote_char=False, ignore_empty_lines=False)
NULLS = [*GAPS, *map(str.upper, GAPS), "Filtered"]  # the last is Spectronaut's
_CONVERT = csv.ConvertOptions(column_types={"value": pa.float64()}, null_values=NULLS)
NO_CT = r"^ *(undetermined|undet\.?|no c[tq]) *$"
_UNDETERMINED = re.compile(NO_CT, re.IGNORECASE | re.MULTILINE)


def is_value(cell: str) -> bool:
    """Whether a cell that is not empty belongs in a column of numbers."""
    return is_number_like(cell) or cell == "Filtered" or bool(_UNDETERMINED.match(cell))


class NumberReader:
    """Parses a file's cells in batches; `finish` then judges the decimal marks that it saw."""

    def __init__(self, *, semicolons: bool = False, is_ct: bool = False) -> None:
        self._is_ct = is_ct
        # Semicolons come from locales that write 1.234,5, so there the point is the suspect.
        # Elsewhere it is one only beside whole hundreds, as in 987 and 1.142.
        self._suspects = "." if semicolons else ",."
        self._whole = re.compile(rf"(?m)^ *-?\d{'+' if semicolons else '{3}'} *$")
        self._examples: dict[str, str] = {}
        self._is_decimal = self._has_whole = False

    def parse(self, cells: str, place: Place) -> np.ndarray:
        """The values of `cells`, which holds one cell a line; NaN for a gap."""
        if self._is_ct:
            cells = _UNDETERMINED.sub("inf", cells)
        try:
            values = _parse_lines(cells)
        except pa.ArrowInvalid:
            repaired = (_repair(cell, i, place) for i, cell in enumerate(cells.split("\n")))
            values = _parse_lines("\n".join(repaired))
        for mark in ".,":
            if mark not in self._examples and mark in cells:
                index = cells.count("\n", 0, cells.index(mark))
                cell = cells.split("\n", index + 1)[index]
                self._examples[mark] = f"{cell.strip()!r} ({place(index)})"
        if not self._is_decimal and (self._examples or self._suspects == "."):
            self._is_decimal = bool(_NOT_THOUSANDS.search(cells))
            self._has_whole |= not self._is_decimal and bool(self._whole.search(cells))
        return values

    def finish(self) -> list[str]:
        """Notes on the numbers read; an error if they can be read in two ways."""
        fix = "save the numbers with decimal points and no thousands separators"
        if len(self._examples) == 2:
            point, comma = self._examples["."], self._examples[","]
            raise InputError(f"numbers are written both like {point} and like {comma}; {fix}")
        mark, suspect = next(iter(self._examples.items()), ("-", ""))
        if mark in self._suspects and (mark == "," or self._has_whole) and not self._is_decimal:
            doubt = f"the mark in {suspect} may be decimal or may group thousands"
            raise InputError(f"{doubt}; {fix}, between tabs")
        return ["Read commas in numbers as decimal commas."] if "," in self._examples else []


def _parse_lines(cells: str) -> np.ndarray:
    # As one long column, the cost of a cell does not depend on the table's width.
    data = (cells.replace(",", ".") + "\n").encode()
    options = csv.ReadOptions(column_names=["value"], use_threads=False, block_size=len(data) + 1)
    column = csv.read_csv(pa.BufferReader(data), options, _PARSE, _CONVERT)[0].combine_chunks()
    # Arrow's `to_numpy` imports pandas, which takes longer than calling a sample does.
    known, numbers = column.buffers()
    values = np.frombuffer(numbers, np.float64, len(column)).copy()
    if column.null_count:
        flags = np.unpackbits(np.frombuffer(known, np.uint8), count=len(column), bitorder="little")
        values[flags == 0] = np.nan
    return values


def _repair(cell: str, index: int, place: Place) -> str:
    """A cell in the spelling that the fast parser takes."""
    if is_gap(cell) or cell.strip() == "Filtered":
        return ""
    number = cell.strip().replace("\u2212", "-")
    if _NUMBER.fullmatch(number.replace(",", ".")):
        return number
    fix = "; write it with plain digits and no thousands separators" if is_number_like(cell) else ""
    fix += "; for Ct values, set `scale: ct`" * bool(_UNDETERMINED.match(cell))
    raise InputError(f"{place(index)} holds {cell.strip()[:60]!r}, which is not a number{fix}")
