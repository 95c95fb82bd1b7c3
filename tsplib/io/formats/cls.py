"""CLS files, which label a matrix's samples by position."""

from itertools import islice

from tsplib import limits
from tsplib.data.cells import is_gap
from tsplib.data.tables import Sheet
from tsplib.errors import InputError, listing
from tsplib.files import StrPath
from tsplib.io.source import text_lines


def read_sheet(path: StrPath) -> Sheet:
    lines = (line for _, line in text_lines(path))
    sizes = next(lines).split()
    if sizes[0].startswith("#"):
        raise InputError("this CLS file holds a numeric profile, not classes")
    count, classes = int(sizes[0][:18]), int(sizes[1][:18])
    limits.check_sheet_size(count)
    names = _words(next(lines, "").strip().removeprefix("#"), classes)
    labels = [word for line in islice(lines, count + 1) for word in _words(line, count)]
    if len(labels) != count:
        raise InputError(f"line 1 declares {count:,} samples but there are {len(labels):,} labels")
    if len(names) != classes:
        raise InputError(f"line 1 declares {classes} classes but line 2 names {listing(names)}")
    used = list(dict.fromkeys(label for label in labels if not is_gap(label)))
    naming = _name_classes(used, names)
    meanings = [f"{label} as {naming[label]!r}" for label in sorted(used) if label != naming[label]]
    notes = [f"Read the labels {', '.join(meanings)}."] if meanings else []
    return Sheet(str(path), {"class": [naming.get(label, "") for label in labels]}, None, notes)


def _words(line: str, expected: int) -> list[str]:
    """Split at spaces, or at tabs where the names themselves hold spaces."""
    by_tab = [word.strip() for word in line.strip().split("\t")]
    return by_tab if len(by_tab) == expected else line.split()


def _name_classes(used: list[str], names: list[str]) -> dict[str, str]:
    if set(used) <= set(names):
        return {name: name for name in names}
    if all(map(str.isdecimal, used)) and used != sorted(used, key=lambda label: label.zfill(20)):
        raise InputError(
            "the labels are ambiguous, since GSEA goes by first appearance and other tools by "
            "number; write the class names on line 3"
        )
    if set(used) <= set(numbered := {str(number): name for number, name in enumerate(names)}):
        return numbered
    if len(used) != len(names):
        raise InputError(f"the labels {listing(used)} do not fit the classes {listing(names)}")
    return dict(zip(used, names, strict=True))  # GSEA's rule: in order of appearance
