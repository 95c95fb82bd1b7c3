"""A data set's entry in the config, completed with its evaluations, test sets and classifiers."""

from typing import Any

from tsplib.analysis.fitting import method_of
from tsplib.classifiers.registry import DEFAULTS, SURVIVAL_DEFAULTS
from tsplib.data.cells import spelling
from tsplib.errors import InputError, listing

Config = dict[str, Any]

_OF_CLASSES = {"label", "label_pattern", "classes"}
_WITH_SIMULATE = {"simulate", "classifiers", "evaluations", "test_on", "clinical"} | {
    "compare_with_paper",
    "missing",
}


def check_source(dataset: Config) -> None:
    sources = "simulate" in dataset, "cohorts" in dataset, bool({"expression", "url"} & {*dataset})
    if sum(sources) != 1:
        raise InputError("give either `expression` (the matrix), `cohorts`, `url` or `simulate`")


def complete_dataset(dataset: Config, config: Config, others: list[str]) -> None:
    _check_design(dataset)
    _refuse_idle_keys(dataset)
    _choose_evaluations(dataset, config, others)
    _choose_classifiers(dataset, config, others)


def _check_design(dataset: Config) -> None:
    if "cohort" in dataset and "cohorts" in dataset:
        raise InputError("give either `cohorts` or `cohort`, not both")
    cohorts = dataset.get("cohorts", {}).values()
    if "time" not in dataset and any("time" in own or "event" in own for own in cohorts):
        raise InputError("give `time` and `event` for the data set; a cohort may then name others")
    outcome = (
        [dataset["time"], dataset["event"]]
        if "time" in dataset
        else [dataset.get("label", "label")]
    )
    if {*map(spelling, outcome)} & {*map(spelling, dataset.get("clinical", ()))}:
        raise InputError("`clinical` includes the label itself")


def _refuse_idle_keys(dataset: Config) -> None:
    """A key that has no effect shows that the user expects something else than will be done."""
    if "simulate" in dataset and (idle := sorted(dataset.keys() - _WITH_SIMULATE)):
        raise InputError(f"`{idle[0]}` has no effect beside `simulate`, which reads no file")
    cohorts = list(dataset.get("cohorts", {}).values())
    for own in [dataset, *cohorts] if "time" in dataset else []:
        if idle := sorted(own.keys() & _OF_CLASSES):
            raise InputError(
                f"`{idle[0]}` has no effect beside `time` and `event`; remove it or them"
            )
    if "sha256" in dataset and cohorts:
        raise InputError("`sha256` is for one matrix, not for `cohorts`")
    for own in [dataset | own for own in cohorts] or [dataset]:
        if "group_pattern" in own and "group" not in own:
            raise InputError("`group_pattern` has no effect without `group`")
    if "id" in dataset and not any("samples" in own for own in [dataset, *cohorts]):
        raise InputError("`id` names a column of `samples`, and has no effect without it")


def _choose_evaluations(dataset: Config, config: Config, others: list[str]) -> None:
    several = "cohort" in dataset or len(dataset.get("cohorts", ())) > 1
    if "cohort" in dataset.get("evaluations", ()) and not several:
        raise InputError("the cohort evaluation needs `cohorts` or `cohort`")
    asked = dataset.get("evaluations") or config.get("evaluations")
    # One left-out patient has nobody to be ranked against.
    usual = ["cohort", *([] if "time" in dataset else ["loo"]), "kfold", "holdout"]
    evaluations = [name for name in asked or usual if name != "cohort" or several]
    test_on = list(dict.fromkeys(map(str, dataset.get("test_on", ()))))
    if unknown := [name for name in test_on if name not in others]:
        raise InputError(f"`test_on` names {listing(unknown)}, which is not another data set")
    if "test_on" not in dataset and "external" in evaluations:
        if not others:
            raise InputError("the external evaluation needs a second data set")
        test_on = others
    internal = [name for name in evaluations if name != "external"]
    if not (internal or test_on):
        raise InputError("no evaluation is left for it; give it `evaluations` of its own")
    dataset |= {"loo_optional": not asked, "test_on": test_on, "evaluations": internal}


def _choose_classifiers(dataset: Config, config: Config, others: list[str]) -> None:
    named, survival = dataset.get("classifiers", config.get("classifiers")), "time" in dataset
    specs: list[Any] = [{"method": s} if isinstance(s, str) else s for s in named or ()]
    if "classifiers" not in dataset and others:  # the run's list may serve both kinds of outcome
        specs = [spec for spec in specs if method_of(spec).for_survival == survival]
    if not specs:
        named, specs = None, [{"method": s} for s in (SURVIVAL_DEFAULTS if survival else DEFAULTS)]
    specs = [{"name": x["method"], "options": {}, "optional": not named} | x for x in specs]
    check_distinct([spec["name"] for spec in specs], "classifiers")
    for spec in specs:
        if dataset["test_on"]:
            spec["options"] = {"shared_genes": True} | spec["options"]
        method = method_of(spec)
        if method.for_survival != survival:
            needs = "classes; for survival use `survival`" if survival else "`time` and `event`"
            raise InputError(f"{spec['name']} needs {needs}")
        if method.needs_clinical and not (dataset.get("clinical") or "simulate" in dataset):
            raise InputError(f"{method.name} needs `clinical`, a list of the sheet's columns")
    dataset["classifiers"] = {spec["name"]: spec for spec in specs}


def check_distinct(names: list[str], what: str) -> None:
    """Names become files, and some file systems ignore case."""
    folded = [name.casefold() for name in names]
    if repeated := [name for name in names if folded.count(name.casefold()) > 1]:
        raise InputError(f"two {what} cannot both be named {repeated[0]!r}")
