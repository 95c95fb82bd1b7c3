"""Where a table's header is, and what it says."""

from collections.abc import Container, Sequence
from itertools import takewhile, zip_longest
from statistics import multimode
from typing import NamedTuple

from tsplib.data.cells import counted, is_gap, is_number_like, repeated
from tsplib.errors import InputError
from tsplib.io import headings, tools
from tsplib.io.delimited import Row
from tsplib.io.numbers import is_value
from tsplib.io.records import Hints


class Header(NamedTuple):
    names: list[str]
    first: int  # the position of the first data row
    described: Sequence[list[str]] = ()  # rows of text about the columns
    notes: Sequence[str] = ()
    samples_in: str | None = None
    footer: Container[str] = ()  # the first cells of rows that are no data


def corner_of(row: Row) -> str:
    return headings.key(row.text[:40].partition("\t")[0])


def read_header(start: list[Row], hints: Hints) -> Header:
    for at, row in enumerate(start):
        corners, side, footer = tools.TALL_HEADERS.get(corner_of(row), ((), None, ()))
        if offered := [r.cells() for name in corners for r in start[:at] if corner_of(r) == name]:
            own = next((own for own in offered if not repeated(filter(None, own))), offered[-1])
            names = [a or b for a, b in zip_longest(["", *own[1:]], row.cells(), fillvalue="")]
            ids = (row for row in start[: at + 1] if corner_of(row) in headings.OTHER_IDS)
            return Header(names, at + 1, [row.cells(len(names)) for row in ids], (), side, footer)
    header, first = _find_header(start, hints)
    notes = note_skipped(start[: first - (header is not None)])
    if header is None:
        return Header(_missing_header(start[first], hints), first, (), notes)
    texts = _rows_of_text(start[first:], len(header))
    if texts and repeated(header):  # a sample's id above each of its measures
        header[1:] = map(" ".join, zip(header[1:], texts[0][1:], strict=True))
    notes += [f"Took the row {cells[0]!r} as text that describes the columns." for cells in texts]
    return Header(header, first + len(texts), texts, notes)


def _rows_of_text(below: list[Row], width: int) -> list[list[str]]:
    """The first rows that hold no value. One whose ids recur is a long table's, with a bad cell."""
    rows = (row.cells() for row in below[:-1])
    texts = [*takewhile(lambda c: len(c) == width > 2 and not any(map(_is_value, c)), rows)]
    if not texts:
        return []
    body = (placed for row in below[len(texts) :] for placed in enumerate(row.cells()[:50]))
    ids = {(column, cell) for column, cell in body if any(map(str.isalnum, cell))}
    return [*takewhile(lambda cells: ids.isdisjoint(enumerate(cells)), texts)]


def _missing_header(row: Row, hints: Hints) -> list[str]:
    """STAR's columns, or those of htseq-count: an id, any attributes, and one sample's count."""
    gene, *attributes, _ = cells = row.text.split("\t") if len(row.cells()) < 2 else row.cells()
    if len(known := tools.HEADERLESS.get(gene, [])) == len(cells):
        return known
    if any(map(_is_value, attributes)):
        raise InputError(
            f"no header row: line {row.number} holds numbers where the ids should "
            "be; add a header, or if these are ids, write 'gene' in that line's first cell"
        )
    return ["gene", *["symbol", *["description"] * len(cells)][: len(attributes)], hints.sample]


def note_skipped(rows: list[Row]) -> list[str]:
    titles = [" ".join(row.text.split())[:60] for row in rows if not row.is_comment()]
    return [f"Skipped {counted(titles, 'line', 3)} above the header."] if titles else []


def _find_header(start: list[Row], hints: Hints) -> tuple[list[str] | None, int]:
    """A matrix's header, or None if it has none, and the position of its first data row."""
    rows = {i: row.cells() for i, row in enumerate(start) if not row.is_comment()}
    with_numbers = [i for i, cells in rows.items() if any(map(_is_value, cells[1:2000]))]
    if not rows:
        raise InputError("the file is empty")
    if (width := max(multimode(len(rows[i]) for i in with_numbers or rows))) < 2:
        raise InputError("no table found: expected tabs, commas or semicolons between its cells")
    first_full = next((i for i in with_numbers if len(rows[i]) >= width), len(start))
    # A gene whose last values are blank is no short header.
    while (
        (before := first_full - 1) in rows
        and first_full in rows
        and len(rows[before]) < width <= start[before].text.count("\t") + 1
        and (len(rows[before]) > 1 or width == 2)
        and all(_is_data(rows[i], hints) for i in (before, first_full))
    ):
        first_full, rows[before] = before, start[before].cells(width)
    above = [i for i in rows if i < first_full and len(rows[i]) >= width - 1]
    is_plain = first_full in rows and headings.is_corner(rows[first_full][0])
    if not above or (is_plain and all(len(rows[i]) < width for i in above)):
        above = [first_full]
    # Titles and rows of group names have fewer different cells than the header has.
    at = max(above, key=lambda i: len(set(rows[i][1 - width :]) - {""}) + (len(rows[i]) >= width))
    header = rows[at]
    is_short = len(header) == width - 1
    if not is_short and _is_data(header, hints):
        commented = start[at - 1].cells() if at and at - 1 not in rows else []
        if not width <= len(commented) <= start[at].text.count("\t") + 1:
            return None, at
        return [commented[0].lstrip("# "), *commented[1:]], at
    # An id heading above numbers means that the missing name is a sample's, not the corner.
    below = next((cells for i, cells in rows.items() if i > at and cells[1:]), ["", ""])
    has_ids = is_number_like(below[1]) and not below[0].isdecimal()
    if is_short and has_ids and headings.is_corner(header[0]):
        raise InputError(f"the header has {len(header)} names for {width} columns")
    return [""] * is_short + header, at + 1


def _is_value(cell: str) -> bool:
    return is_value(cell) or (bool(cell) and is_gap(cell))


def _is_data(cells: list[str], hints: Hints) -> bool:
    """Whether a first row is a gene's values rather than a header of numeric ids."""
    if headings.is_corner(cells[0]) or any(headings.key(c) in headings.IDS for c in cells[1:12]):
        return False
    numbers = [cell for cell in cells[1:] if is_value(cell)]
    if 2 * len(hints.known_ids.intersection(numbers)) > len(numbers):
        return False
    texts = [cell for cell in cells[1:] if not is_gap(cell) and not is_value(cell)]
    is_htseq = numbers == cells[-1:] and any(map(str.isdecimal, cells[0]))  # with attributes
    return (is_htseq or len(numbers) >= len(texts)) and not hints.known_ids.intersection(texts)
