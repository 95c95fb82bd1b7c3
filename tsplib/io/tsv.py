"""Result tables as TSV that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TextIO

Row = Mapping[str, Any]
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def cell(value: Any) -> str:
    """Text that would start a formula gets a leading apostrophe. A gap is an empty cell."""
    if isinstance(value, str):
        formula = value.lstrip()[:1] in ("=", "+", "-", "@") and not _NUMBER.fullmatch(value)
        return f"'{value}" if formula else value
    if value is None or value != value:
        return ""
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def print_table(
    header: Iterable[str], rows: Iterable[Iterable[Any]], stream: TextIO, mark: str = "\t"
) -> None:
    writer = csv.writer(stream, delimiter=mark, lineterminator="\n")
    writer.writerow(map(cell, header))
    writer.writerows(map(cell, row) for row in rows)


def table_text(rows: Sequence[Row], header: Sequence[str] = (), mark: str = "\t") -> str:
    """The columns are `header`, then any others in order of appearance."""
    names = list(dict.fromkeys([*header, *(name for row in rows for name in row)]))
    print_table(names, (map(row.get, names) for row in rows), stream := io.StringIO(), mark)
    return stream.getvalue()
