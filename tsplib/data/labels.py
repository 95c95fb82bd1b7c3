"""From a sheet's cells to classes, groups and a split. None stands for a gap."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from tsplib.data.cells import as_text, casefolded, is_gap, repeated, spelling
from tsplib.data.sample_ids import match_samples
from tsplib.errors import InputError, listing

Cells = list[str | None]

_YAML_WORDS = {True: {"true", "yes", "on"}, False: {"false", "no", "off"}}
_IS_TEST = {"train": False, "training": False, "test": True, "testing": True}


def without_gaps(cells: Sequence[str]) -> Cells:
    gaps = set(filter(is_gap, set(cells)))
    return [None if cell in gaps else cell for cell in cells]


def extract(cells: Cells, pattern: object, setting: str) -> Cells:
    """Each cell's first group, or whole match, of `pattern`; a gap where it does not match."""
    if pattern is None:
        return cells
    try:
        regex = re.compile(str(pattern))
    except re.error as error:
        raise InputError(f"{setting} {pattern!r} is not a regular expression: {error}") from None
    matches = [regex.search(cell) if cell else None for cell in cells]
    if not any(matches):
        shown = listing(sorted(set(filter(None, cells))))
        raise InputError(f"{setting} {pattern!r} matches none of {shown}")
    found = [(match[min(regex.groups, 1)] or "") if match else "" for match in matches]
    return without_gaps([text.strip() for text in found])


def merge_spellings(cells: Cells) -> tuple[Cells, list[str]]:
    """Give texts that differ only in case their commonest spelling, and say so."""
    counts = Counter(filter(None, cells))
    chosen: dict[str, str] = {}
    for text in sorted(counts, key=lambda text: (-counts[text], text)):
        chosen.setdefault(casefolded(text), text)
    spelt = {text: chosen[casefolded(text)] for text in sorted(counts)}
    changes = [f"{text!r} as {usual!r}" for text, usual in spelt.items() if text != usual]
    merged = [spelt[cell] if cell else None for cell in cells]
    return merged, [f"Read {', '.join(changes)}."] if changes else []


def note_lookalikes(cells: Cells) -> list[str]:
    """Point out classes such as "tumour" and "tumour.", which only the user can merge."""
    keys = {
        label: re.sub(r"[\s_]|\.$", "", casefolded(unicodedata.normalize("NFKC", label)))
        for label in set(filter(None, cells))
    }
    shared = set(repeated(keys.values()))
    alike = sorted(label for label, key in keys.items() if key in shared)
    return [f"Kept {listing(alike, 20)} apart; `classes` can merge them."] if alike else []


def spellings_of(wanted: object, labels: Sequence[str], setting: str) -> list[str]:
    """The labels that a setting means. YAML turns `yes` into True and `+1` into 1."""
    found = [label for label in labels if casefolded(label) == spelling(wanted)]
    if isinstance(wanted, bool):
        found = [label for label in labels if casefolded(label) in _YAML_WORDS[wanted]]
    elif isinstance(wanted, int | float) and not found:
        numbers = filter(re.compile(r"[-+]?\d+\.?\d*").fullmatch, labels)
        found = [label for label in numbers if float(label) == wanted]
    if not found and setting:
        raise InputError(f"`{setting}` names {wanted!r}, but the labels are {listing(labels, 20)}")
    return found


def choose_classes(
    cells: Cells, classes: object, may_lack: bool = False
) -> tuple[Cells, list[str]]:
    """Keep the labels in a list, or rename and merge them by a mapping of new name to labels."""
    if classes is None:
        return cells, []
    labels = sorted(set(filter(None, cells)))
    if not isinstance(classes, Mapping | list | tuple):
        raise InputError("`classes` is a list of labels, or a mapping of new names to labels")
    entries = classes.items() if isinstance(classes, Mapping) else [(None, classes)]
    naming: dict[str | None, str] = {}
    for new, old in entries:
        for wanted in old if isinstance(old, list | tuple) else [old]:
            for label in spellings_of(wanted, labels, "" if may_lack else "classes"):
                name = label if new is None else as_text(new)
                if naming.setdefault(label, name) != name:
                    raise InputError(
                        f"`classes` puts {label!r} in both {naming[label]!r} and {name!r}"
                    )
    changes = [
        f"{label!r} to {naming[label]!r}" for label in labels if naming.get(label, label) != label
    ]
    notes = [f"Renamed {', '.join(changes)}."] if changes else []
    return [naming.get(cell) for cell in cells], notes


def positive_class(labels: Sequence[str], wanted: object) -> str | None:
    """The label that the user has named as positive, if any."""
    classes = sorted(set(labels))
    if len(classes) < 2:
        raise InputError(f"two classes are needed, but there is only one class, {listing(classes)}")
    if wanted is None:
        return None
    if len(classes) > 2:
        raise InputError(
            f"`positive` needs two classes, not {listing(classes)}; choose two with `classes`"
        )
    return spellings_of(wanted, classes, "positive")[0]


def read_split(cells: Any, samples: Sequence[str], column: str) -> np.ndarray:
    """Whether each sample is in the test set."""
    for sample, cell in zip(samples, cells, strict=True):
        if spelling(cell) not in _IS_TEST:
            raise InputError(
                f"column {column!r} must say train or test, but has {cell or ''!r} for {sample!r}"
            )
    return np.array([_IS_TEST[casefolded(cell)] for cell in cells])


def listed_samples(
    listed: Iterable[object], known: Sequence[str], samples: Sequence[str]
) -> np.ndarray | None:
    """Whether each of `samples` is among `test_samples`, which must all be `known`."""
    if not (wanted := sorted({as_text(name) for name in listed})):
        return None
    rows = match_samples(wanted, known)
    if unknown := [name for name, row in zip(wanted, rows, strict=True) if row < 0]:
        raise InputError(
            f"`test_samples` names {listing(unknown)}, but the samples are {listing(sorted(known))}"
        )
    return np.isin(samples, [known[row] for row in rows])
