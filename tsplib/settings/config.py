"""The config: checked against the schema, and completed with the schema's defaults."""

import copy
import re
from collections.abc import Mapping
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError, validators
from jsonschema.exceptions import best_match

from tsplib.classifiers.registry import build_method
from tsplib.errors import InputError, naming, suggestion
from tsplib.installation import HOME
from tsplib.settings.datasets import Config, check_distinct, check_source, complete_dataset

# JSON Schema takes 2.0 for an integer; Python's range does not.
_Validator = validators.extend(
    Draft202012Validator,
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, x: type(x) is int),
)


def default_config() -> str:
    """The working directory's config.yaml, or else the demo."""
    return "config.yaml" if Path("config.yaml").exists() else str(HOME / "config.yaml")


@cache
def load_schema() -> Config:
    text = (HOME / "workflow/schemas/config.schema.yaml").read_text(encoding="utf-8")
    return yaml.safe_load(text)


def check_config(given: Mapping[str, Any], from_files: bool = True) -> Config:
    """The whole config, in which each data set has its own classifiers and evaluations."""
    config, schema = _plain(given), load_schema()
    _read_quoted_values(config, schema)
    if error := best_match(_Validator(schema).iter_errors(config)):
        raise InputError(_explain(error))
    _fill_defaults(config, schema)
    names = list(config["datasets"])
    check_distinct([*names, "index.html"], "datasets")
    for name, dataset in config["datasets"].items():
        _fill_defaults(dataset, schema["$defs"]["dataset"])
        with naming(f"datasets.{name}"):
            if from_files:
                check_source(dataset)
            complete_dataset(dataset, config, [other for other in names if other != name])
    for preset in config["studies"].get("learning_curve", {}).get("classifiers", ()):
        build_method(preset)
    return config


def dataset_config(config: Config, name: str) -> Config:
    """The part of a checked config that one data set's results depend on, for the record."""
    dataset = {key: x for key, x in config["datasets"][name].items() if key != "loo_optional"}
    dataset["classifiers"] = [
        {key: spec[key] for key in ("name", "method", "options")}
        for spec in dataset["classifiers"].values()
    ]
    dataset["evaluations"] = dataset["evaluations"] + ["external"] * bool(dataset["test_on"])
    shared = ("seed", "kfold", "permutations", "rerun_permutations", "studies")
    return {"datasets": {name: dataset}} | {key: config[key] for key in shared}


def _plain(value: Any) -> Any:
    """A copy with text keys, in which a key without a value is as good as absent."""
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items() if item is not None}
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return value if isinstance(value, str | int | float | None) else str(value)


def _read_quoted_values(config: Config, schema: Config) -> None:
    """Snakemake's --config passes nested numbers and booleans as text."""
    for error in list(_Validator(schema).iter_errors(config)):
        if error.validator in ("type", "enum") and re.fullmatch(
            r"[\d.]+|true|false", str(error.instance)
        ):
            *parents, key = error.absolute_path
            reduce(getitem, parents, config)[key] = yaml.safe_load(str(error.instance))


def _explain(error: ValidationError) -> str:
    where = ".".join(map(str, error.absolute_path))
    schema: Any = error.schema
    given: Any = error.instance
    message = error.message
    if error.validator == "additionalProperties":
        known: list[str] = list(schema["properties"])
        key = next(key for key in given if key not in known)
        message = f"unknown key {key!r}{suggestion(key, known)}; the keys are {', '.join(known)}"
    elif error.validator == "pattern" and "maxLength" in schema:
        message = f"the name {error.instance!r} may hold only {schema['description']}"
    return f"{where}: {message}" if where else message


def _fill_defaults(section: Config, schema: Config) -> None:
    for key, rule in schema["properties"].items():
        if "default" in rule:
            section.setdefault(key, copy.deepcopy(rule["default"]))
        if "properties" in rule and key in section:
            if section[key] is False:
                del section[key]
            else:
                section[key] = {} if section[key] is True else section[key]
                _fill_defaults(section[key], rule)
