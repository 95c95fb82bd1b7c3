"""TCGA's barcodes, which name the patient, the sample and the aliquot in one id."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

_BARCODE = re.compile(r"(?i)(TCGA[-._][a-z\d]{2}[-._][a-z\d]{4})(?![a-z\d])")
_PATIENT_HEADING = re.compile(r"(?i)patient|case|participant|subject|donor|barcode|sample.?id")
_LENGTHS = (28, 25, 20, 16, 15, 12)  # from the aliquot down to the patient


def has_barcodes(cells: Sequence[Any]) -> bool:
    text = "\n".join(map(str, cells))
    return "tcga" in text.lower() and _BARCODE.search(text) is not None


def patients_of(samples: Sequence[Any], sheet: Mapping[Any, Any]) -> tuple[list[str | None], str]:
    """Each sample's patient, or None where it has no barcode; and where they were found.

    A barcode counts in the sample's id, or else in a column of the sheet that speaks of the sample
    itself. Of several columns, the one that names the most patients comes first.
    """
    names = [name for name in sorted(sheet, key=str) if _is_of_the_sample(str(name), sheet[name])]
    columns = [(f"the column {name!r}", _patients(sheet[name])) for name in names]
    columns.sort(key=lambda column: -len(set(column[1]) - {None}))
    columns.insert(0, ("the sample ids", _patients(samples)))
    found = zip(*(patients for _, patients in columns), strict=True)
    source = next((place for place, patients in columns if any(patients)), "")
    return [next(filter(None, own), None) for own in found], source


def _is_of_the_sample(heading: str, cells: Sequence[Any]) -> bool:
    """A few barcodes under another heading, such as `normalised_to`, are those of other samples."""
    if not has_barcodes(cells):
        return False
    return bool(_PATIENT_HEADING.search(heading)) or 2 * len(set(cells)) > len(cells)


def _patients(cells: Sequence[Any]) -> list[str | None]:
    if not has_barcodes(cells):
        return [None] * len(cells)
    matches = (_BARCODE.search(str(cell)) for cell in cells)
    return [_dashed(match[1]) if match else None for match in matches]


def match_barcodes(samples: Sequence[str], ids: Sequence[str]) -> list[int]:
    """The position of the longest id with which each barcode starts, or -1."""
    rows = {_dashed(name): row for row, name in enumerate(ids) if _BARCODE.match(name)}
    starts = ((name[:end] for end in _LENGTHS) for name in map(_dashed, samples))
    return [next((rows[start] for start in own if start in rows), -1) for own in starts]


def _dashed(barcode: str) -> str:
    return re.sub("[._]", "-", barcode.upper())
