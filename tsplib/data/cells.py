"""Single cells as text: tidying, gaps, and what looks like a number."""

import datetime
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np

from tsplib.errors import listing

GAPS = frozenset(
    {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "--", "[not available]", "[not applicable]"}
    | {"[not evaluated]", "[unknown]", "[discrepancy]"}
)
# Wider than what parses, so that a column of "1,234.5" is refused instead of taken for text.
_NUMBER_LIKE = re.compile(r"(?i)[-+\u2212(<>]?([.,]?\d[\d.,'\s]*(e[-+]?\d+)?[-%)]?|inf(inity)?)")


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def casefolded(text: str) -> str:
    """The form in which texts that differ only in case or outer spaces are equal."""
    return tidy(text).casefold()


def is_gap(cell: str) -> bool:
    return cell.strip().casefold() in GAPS


def is_number_like(cell: str) -> bool:
    return _NUMBER_LIKE.fullmatch(cell.strip()) is not None


def as_text(value: object) -> str:
    """A typed cell of a workbook or data frame, as a person would have typed it."""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else " ".join(tidy(str(value)).replace("\t", " ").splitlines())


def spelling(value: object) -> str:
    """The form in which labels that mean the same are equal, whatever their type or case."""
    return casefolded(as_text(value))


def matching(pattern: str, ids: Iterable[str]) -> set[str]:
    """The ids that match as a whole. One search of them all is far faster than one of each."""
    return {found[1] for found in re.finditer(rf"\n({pattern})(?=\n)", "\n".join(["", *ids, ""]))}


def repeated(ids: Iterable[str]) -> list[str]:
    return sorted(name for name, count in Counter(ids).items() if count > 1)


def counted(names: Iterable[str], noun: str, most: int = 20) -> str:
    """Such as "2 genes ('A', 'B')"; sorted, so that a note never depends on the file's order."""
    names = sorted(names)
    return f"{plural(len(names), noun)} ({listing(names, most)})"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
