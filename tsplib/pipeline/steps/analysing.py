"""From a cohort to results."""

from pathlib import Path
from typing import Any

from tsplib.analysis import chance, splits
from tsplib.analysis.evaluate import Evaluation
from tsplib.analysis.external import make_test_set
from tsplib.analysis.fitting import Fitting, Material, Spec, searchers
from tsplib.errors import log
from tsplib.pipeline.work_files import load, save
from tsplib.settings.lists import list_files, with_lists
from tsplib.shards import Shard


def split(files: Any, output: str, test_on: list[str], **settings: Any) -> None:
    cohort = load(files.cohort)
    for name, path in zip(test_on, files.others, strict=True):
        make_test_set(cohort, name, load(path))
    save(splits.split(cohort, **settings), output)


def _material(files: Any) -> Material:
    return Material(load(files.cohort), [load(path) for path in files.others])


def _read(files: Any, *specs: Spec) -> list[Any]:
    """With their lists, which are the job's inputs in that order."""
    located = dict(zip(list_files(*specs), files.lists, strict=False))
    return [with_lists(spec, located) for spec in specs]


def _shard(output: str) -> Shard:
    number, total = map(int, Path(output).stem.split("-of-"))
    return Shard(number - 1, total)


def fit(files: Any, output: str, classifier: Spec, seed: int) -> None:
    fitting = Fitting(_material(files), load(files.folds), _read(files, classifier)[0], seed)
    save(fitting.search(_shard(output)), output)


def permute(files: Any, output: str, search: Spec, permutations: Any, seed: int) -> None:
    shard = _shard(output)
    save(
        chance.permute(_material(files), _read(files, search)[0], permutations, seed, shard), output
    )


def permute_evaluation(files: Any, output: str, classifier: Spec, **settings: Any) -> None:
    save(
        chance.permute_evaluation(_material(files), _read(files, classifier)[0], **settings), output
    )


def study(files: Any, output: str, options: Any, seed: int) -> None:
    from tsplib.studies.by_name import run_study

    save(run_study(Path(output).stem, load(files.cohort).training(), options, seed), output)


def _by_folder(paths: list[str]) -> dict[str, list[Any]]:
    shards: dict[str, list[Any]] = {}
    for path in paths:
        shards.setdefault(Path(path).parent.name, []).append(load(path))
    return shards


def evaluate(files: Any, output: str, test_on: list[str], **settings: Any) -> None:
    material, folds, specs = _material(files), load(files.folds), settings["classifiers"]
    read = dict(zip(specs, _read(files, *specs.values()), strict=True))
    shards = _by_folder(files.fitted)
    results = Evaluation(
        material=material,
        folds=folds,
        test_on=dict(zip(test_on, material.others, strict=False)),
        fitted={
            name: Fitting(material, folds, read[name], settings["seed"]).select(shards[searcher])
            for name, searcher in searchers(specs).items()
        },
        permuted=_by_folder(files.permuted),
        permuted_evaluations={Path(path).stem: load(path) for path in files.permuted_evaluations},
        studies={name: rows for path in files.studies for name, rows in load(path).items()},
        **settings,
    ).results()
    log.info("\n".join(results.notes))
    save(results, output)
