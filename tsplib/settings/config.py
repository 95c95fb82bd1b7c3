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

from tsplib.analysis.fitting import method_of
from tsplib.classifiers.registry import DEFAULTS, SURVIVAL_DEFAULTS, build_method
from tsplib.data.cells import casefolded
from tsplib.errors import InputError, listing, naming, suggestion
from tsplib.installation import HOME

DEFAULT_EVALUATIONS = ("loo", "kfold", "holdout")
Config = dict[str, Any]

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
    _check_distinct([*names, "index.html"], "datasets")
    for name, dataset in config["datasets"].items():
        _fill_defaults(dataset, schema["$defs"]["dataset"])
        with naming(f"datasets.{name}"):
            sources = (
                "simulate" in dataset,
                "cohorts" in dataset,
                bool({"expression", "url"} & set(dataset)),
            )
            if from_files and sum(sources) != 1:
                raise InputError(
                    "give either `expression` (the matrix), `cohorts`, `url` or `simulate`"
                )
            _complete_dataset(dataset, config, [other for other in names if other != name])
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


def _complete_dataset(dataset: Config, config: Config, others: list[str]) -> None:
    asked = dataset.get("evaluations") or config.get("evaluations")
    survival, several = (
        "time" in dataset,
        "cohort" in dataset or len(dataset.get("cohorts", ())) > 1,
    )
    if "cohort" in dataset and "cohorts" in dataset:
        raise InputError("give either `cohorts` or `cohort`, not both")
    if any(
        ("time" in own or "event" in own) and not survival
        for own in dataset.get("cohorts", {}).values()
    ):
        raise InputError("give `time` and `event` for the data set; a cohort may then name others")
    if "cohort" in dataset.get("evaluations", ()) and not several:
        raise InputError("the cohort evaluation needs `cohorts` or `cohort`")
    # One left-out patient has nobody to be ranked against.
    usual = ["cohort", *(name for name in DEFAULT_EVALUATIONS if not (survival and name == "loo"))]
    evaluations = [name for name in asked or usual if name != "cohort" or several]
    dataset["loo_optional"] = not asked
    test_on = list(dict.fromkeys(map(str, dataset.get("test_on", ()))))
    if unknown := [name for name in test_on if name not in others]:
        raise InputError(f"`test_on` names {listing(unknown)}, which is not another data set")
    if "test_on" not in dataset and "external" in evaluations:
        if not others:
            raise InputError("the external evaluation needs a second data set")
        test_on = others
    dataset["test_on"] = test_on
    dataset["evaluations"] = [name for name in evaluations if name != "external"]
    if not (dataset["evaluations"] or test_on):
        raise InputError("no evaluation is left for it; give it `evaluations` of its own")
    outcome = [dataset["time"], dataset["event"]] if survival else [dataset["label"]]
    if {casefolded(str(x)) for x in outcome} & {
        casefolded(str(x)) for x in dataset.get("clinical", ())
    }:
        raise InputError("`clinical` includes the label itself")

    named = dataset.get("classifiers", config.get("classifiers"))
    specs: list[Any] = [{"method": s} if isinstance(s, str) else s for s in named or ()]
    if "classifiers" not in dataset and others:  # the run's list may serve both kinds of outcome
        specs = [spec for spec in specs if method_of(spec).for_survival == survival]
    if not specs:
        named, specs = None, [{"method": s} for s in (SURVIVAL_DEFAULTS if survival else DEFAULTS)]
    specs = [
        {"name": spec["method"], "options": {}, "optional": not named} | spec for spec in specs
    ]
    _check_distinct([spec["name"] for spec in specs], "classifiers")
    for spec in specs:
        if test_on:
            spec["options"] = {"shared_genes": True} | spec["options"]
        method = method_of(spec)
        if method.for_survival != survival:
            needs = (
                "`time` and `event`"
                if method.for_survival
                else "classes; for survival use `survival`"
            )
            raise InputError(f"{spec['name']} needs {needs}")
        if method.needs_clinical and not (dataset.get("clinical") or "simulate" in dataset):
            raise InputError(f"{method.name} needs `clinical`, a list of the sheet's columns")
    dataset["classifiers"] = {spec["name"]: spec for spec in specs}


def _check_distinct(names: list[str], what: str) -> None:
    """Names become files, and some file systems ignore case."""
    folded = [name.casefold() for name in names]
    if repeated := [name for name in names if folded.count(name.casefold()) > 1]:
        raise InputError(f"two {what} cannot both be named {repeated[0]!r}")
