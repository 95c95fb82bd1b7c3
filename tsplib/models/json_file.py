"""The model file: versioned JSON that a person can read, checked in full when it is opened."""

import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config
from pydantic_core import to_json

from tsplib import __version__
from tsplib.classifiers.registry import saved_rule_type
from tsplib.errors import InputError, naming
from tsplib.files import StrPath, write_text
from tsplib.io.headings import key
from tsplib.io.tools import CYCLES
from tsplib.models.model import Model

FORMAT, FORMAT_VERSION = "tsplib-model", 3
_MOST_BYTES = 1 << 30
_SavedRule: Any = saved_rule_type()


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class _Content(Model):
    rule: _SavedRule


@cache
def _adapter() -> TypeAdapter[Any]:
    return TypeAdapter(_Content)


def write_model(model: Model, path: StrPath) -> None:
    write_text(path, model_text(model))


def model_text(model: Model) -> str:
    model.check()
    header = {"format": FORMAT, "format_version": FORMAT_VERSION, "tsplib_version": __version__}
    return _readable(header | plain_values(model)) + "\n"


def plain_values(model: Model) -> dict[str, Any]:
    """The model's fields as JSON holds them."""
    plain = _adapter().dump_python(_Content(**vars(model)))
    text = to_json(plain, inf_nan_mode="strings", fallback=lambda value: np.asarray(value).tolist())
    return json.loads(text)


def model_of(content: dict[str, Any]) -> Model:
    """The model of such fields, checked in full."""
    try:
        model = Model(**vars(_adapter().validate_json(json.dumps(content))))
        model.check()
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"the model is damaged: {_fault(error)}") from None
    return model


def read_model(path: StrPath) -> Model:
    try:
        if Path(path).stat().st_size > _MOST_BYTES:
            raise InputError(f"{path}: not a tsplib model: it is larger than 1 GiB")
        content = json.loads(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: cannot read the model: {error.strerror}") from None
    except (UnicodeDecodeError, json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not a tsplib model, or a damaged one: {error}") from None
    if not isinstance(content, dict) or content.pop("format", None) != FORMAT:
        raise InputError(f'{path}: not a tsplib model: it lacks "format": "{FORMAT}"')
    version, writer = content.pop("format_version", None), content.pop("tsplib_version", "?")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            f"{path}: this model is from a newer tsplib ({writer}, format version {version}); "
            f"tsplib {__version__} reads up to version {FORMAT_VERSION}, so upgrade it"
        )
    with naming(path):
        # Each format only adds fields, and their defaults are what an earlier file means.
        if version not in range(1, FORMAT_VERSION + 1):
            raise InputError(f"the model is damaged: its format_version is {version!r}")
        model = model_of(content)
    return _from_format_2(model) if version < 3 else model


def _from_format_2(model: Model) -> Model:
    """With what its other fields imply."""
    if len(model.classes) == 2 and sorted(model.classes) != [*model.classes]:
        model = replace(model, positive=model.classes[1])  # only `positive` could put them so
    if model.scale is None and key(model.measure or "") in CYCLES:
        model = replace(model, like_ct=True, direction_unknown=True)  # it took Ct as it stands
    return model


def _fault(error: Exception) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc']))}: {first['msg']}"


def _readable(value: Any, indent: str = "") -> str:
    """JSON with one pair, or one list of numbers, on each line."""
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    if not any(
        isinstance(p, dict) or (isinstance(p, list) and isinstance(value, dict)) for p in parts
    ):
        return json.dumps(value, ensure_ascii=False)
    inner = indent + "  "
    if isinstance(value, dict):
        lines = [f"{inner}{json.dumps(key)}: {_readable(v, inner)}" for key, v in value.items()]
    else:
        lines = [inner + _readable(item, inner) for item in value]
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return opening + "\n" + ",\n".join(lines) + f"\n{indent}{closing}"
