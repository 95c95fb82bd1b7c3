"""The columns of a table of pairs that hold what else decides a call: out, and in again."""

import base64
import binascii
import json
import zlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tsplib.classifiers.risk import Risk
from tsplib.data.cells import casefolded
from tsplib.errors import InputError, listing
from tsplib.models.calibration import Calibration
from tsplib.models.json_file import FORMAT_VERSION, model_of, plain_values
from tsplib.models.model import Model
from tsplib.models.table_cells import Row, fault, number_in

_BAND = ("indeterminate_from", "indeterminate_below")
SETTINGS = ("outcome", "scale", "measure", "missing", "cut", *_BAND, "checks")

# What no person reads is packed into one cell, which a spreadsheet keeps as plain text.
CHECKS_START = "tsplib-checks-"
_CHECKS = ("safeguards", "thresholds", "like_ct", "direction_unknown", "aliases")
_MOST_CHARACTERS, _MOST_UNPACKED = 32_767, 10_000_000  # the first is a spreadsheet cell's limit


def common_columns(model: Model) -> dict[str, Any]:
    """The settings that are the same in every row."""
    names = [str(name) for name in model.classes]
    is_named = model.positive is not None or (len(names) == 2 and names != sorted(names))
    band = model.calibration and model.calibration.indeterminate
    columns = {
        "positive": names[model.positive_code] if is_named else None,
        "outcome": "survival" if model.is_survival else None,
        "scale": model.scale,
        "measure": model.measure,
        "missing": "lowest" if model.missing == "lowest" else None,
        **(dict(zip(_BAND, map(repr, band), strict=True)) if band else {}),
    }
    return {name: value for name, value in columns.items() if value is not None}


def cut_column(model: Model, owner: Any) -> dict[str, str]:
    """The positive class's cut or, with more classes, that of the class which a row is for."""
    tally = model.rule.tally(model.classes)
    if tally and tally.cut is not None:
        return {"cut": repr(tally.cut)}
    if not (model.calibration and model.calibration.offsets):
        return {}
    code = model.positive_code if len(model.classes) == 2 else model.classes.index(owner)
    return {"cut": repr(model.calibration.offsets[code])}


def checks_cell(model: Model) -> str:
    fields = plain_values(replace(model, fingerprints=None))
    text = json.dumps({name: fields[name] for name in _CHECKS})
    cell = (
        f"{CHECKS_START}{FORMAT_VERSION}:{base64.b64encode(zlib.compress(text.encode())).decode()}"
    )
    if len(cell) > _MOST_CHARACTERS:
        raise InputError("its safeguards are too large for a cell")
    return cell


def with_settings(model: Model, rows: Mapping[int, Row]) -> Model:
    """The model of a table's pairs, with what its other columns say."""
    scale = _word(rows, "scale", "ct", "plain")
    model = replace(
        model,
        scale="ct" if scale == "ct" else None,
        measure=_common(rows, "measure"),
        missing="lowest"
        if _word(rows, "missing", "lowest", "typical", "drop") == "lowest"
        else "drop",
        positive=_positive(model, rows),
    )
    if _word(rows, "outcome", "survival"):
        cut = _common_number(rows, "cut")
        if len(model.classes) != 2 or cut is None:
            raise InputError("a table of survival needs two risk groups and a `cut`")
        model = replace(model, rule=Risk(model.rule.listed_pairs(), cut), positive=None)
    else:
        model = replace(model, calibration=_cuts(model, rows))
    return model_of(plain_values(model) | _checks(rows))


def _common(rows: Mapping[int, Row], column: str) -> str | None:
    """A setting may stand in every row or in one, but it has one value."""
    values = {casefolded(cell): cell for row in rows.values() if (cell := row.get(column))}
    if len(values) > 1:
        raise InputError(f"column {column!r} must have one value, not {listing(values.values())}")
    return next(iter(values.values()), None)


def _word(rows: Mapping[int, Row], column: str, *known: str) -> str | None:
    if (cell := _common(rows, column)) and casefolded(cell) not in known:
        raise InputError(f"column {column!r} can say {listing(known)}, but not {cell!r}")
    return cell and casefolded(cell)


def _common_number(rows: Mapping[int, Row], column: str) -> float | None:
    _common(rows, column)
    return next((number_in(n, row, column) for n, row in rows.items() if row.get(column)), None)


def _positive(model: Model, rows: Mapping[int, Row]) -> Any:
    if (named := _common(rows, "positive")) is None or len(model.classes) > 2:
        return None
    if casefolded(named) != casefolded(str(model.classes[1])):
        raise InputError(
            f"column 'positive' has {named!r}, but the classes are {listing(model.classes)}"
        )
    return model.classes[1]


def _cuts(model: Model, rows: Mapping[int, Row]) -> Calibration | None:
    if len(model.classes) == 2:
        cut, low, high = (_common_number(rows, column) for column in ("cut", *_BAND))
        if (low is None) != (high is None) or (cut is None and low is not None):
            raise InputError(f"the columns {listing(_BAND)} need each other, and a `cut` between")
        band = None if low is None or high is None else (low, high)
        return None if cut is None else Calibration(offsets=[1 - cut, cut], indeterminate=band)
    if not any(row.get("cut") for row in rows.values()):
        return None
    offsets = []
    for name in model.classes:
        own = {n: row for n, row in rows.items() if casefolded(str(name)) in _classes_of(row)}
        if (cut := _common_number(own, "cut")) is None:
            raise fault(min(own), "cut", f"{name!r} has no cut, though other classes have one")
        offsets.append(cut)
    return Calibration(offsets=offsets)


def _classes_of(row: Row) -> set[str]:
    return {casefolded(row.get(column, "")) for column in ("class", "if_less", "otherwise")}


def _checks(rows: Mapping[int, Row]) -> dict[str, Any]:
    if (cell := _common(rows, "checks")) is None:
        return {}
    start, _, packed = cell.partition(":")
    try:
        text = zlib.decompressobj().decompress(base64.b64decode(packed), _MOST_UNPACKED)
        fields = json.loads(text)
        if start == f"{CHECKS_START}{FORMAT_VERSION}":
            return {name: fields[name] for name in _CHECKS}
    except (binascii.Error, zlib.error, ValueError, KeyError, TypeError):
        pass
    raise InputError(
        "column 'checks' is damaged, or from a newer tsplib; export the table again, or remove "
        "the column to do without the safeguards"
    )
