"""The one sequence of steps from a cohort to its results.

`analyse` runs its jobs one after another. The workflow runs each in a process of its own, and may
cut a search into shards.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from tsplib.analysis import chance, splits
from tsplib.analysis.chance import Chance, Key
from tsplib.analysis.evaluate import Evaluation
from tsplib.analysis.external import make_test_set
from tsplib.analysis.fitting import (
    Fitting,
    Material,
    Spec,
    method_of,
    searchers,
    without_sharing,
)
from tsplib.analysis.null import Null
from tsplib.analysis.results import Results
from tsplib.classifiers.pair_search import PairSearch
from tsplib.data.training import Training
from tsplib.shards import WHOLE, Shard

# What earlier jobs gave, by their step and name: one entry for each shard.
Done = Mapping[tuple[str, str], Sequence[Any]]


class Job(NamedTuple):
    step: str
    name: str  # of its classifier, search or study; "" for a step that has one job
    settings: dict[str, Any]  # all that its result depends on, besides its inputs

    def specs(self) -> list[Spec]:
        """The classifiers, or the search, that it works on."""
        if "spec" in self.settings:
            return [self.settings["spec"]]
        return list(self.settings.get("classifiers", {}).values())

    def run(self, material: Material, done: Done, shard: Shard = WHOLE) -> Any:
        return _STEPS[self.step](material, done, shard, **self.settings)


def jobs_of(config: Mapping[str, Any], name: str) -> list[Job]:
    """The jobs of one data set of a checked config, each after those that it needs."""
    dataset, seed, kfold = config["datasets"][name], config["seed"], config["kfold"]
    classifiers, permutations = dataset["classifiers"], config["permutations"]
    specs = {n: {key: x[key] for key in ("method", "options")} for n, x in classifiers.items()}
    common = {"evaluations": dataset["evaluations"], "test_on": dataset["test_on"], "seed": seed}

    dealing = kfold if "kfold" in dataset["evaluations"] else {}
    jobs = [Job("split", "", common | {"loo_optional": dataset["loo_optional"], "kfold": dealing})]
    for searcher in dict.fromkeys(searchers(specs).values()):
        jobs.append(Job("fit", searcher, {"spec": specs[searcher], "seed": seed}))
    for search, spec in chance.searches_of(specs.values(), permutations).items():
        jobs.append(Job("permute", search, {"spec": spec, "count": permutations, "seed": seed}))
    if count := config["rerun_permutations"]:
        for classifier, spec in specs.items():
            settings = {"spec": spec, "count": count, "folds": kfold["folds"], "seed": seed}
            jobs.append(Job("permute_evaluation", classifier, settings))
    for study, options in config["studies"].items():
        jobs.append(Job("study", study, {"study": study, "options": options, "seed": seed}))
    settings = common | {"classifiers": classifiers, "permutations": permutations}
    return [*jobs, Job("evaluate", "", settings)]


def run_in_turn(jobs: Sequence[Job], material: Material) -> Results:
    done: dict[tuple[str, str], list[Any]] = {}
    for job in jobs:
        done[job.step, job.name] = [job.run(material, done)]
    return done["evaluate", ""][0]


def _split(material: Material, done: Done, shard: Shard, test_on: list[str], **how: Any) -> Any:
    for name in test_on:  # a mismatch stops the run before any search
        make_test_set(material.cohort, name, material.others[name])
    return splits.folds_of_evaluations(material.cohort, material.whole, **how)


def _fit(material: Material, done: Done, shard: Shard, spec: Spec, seed: int) -> Any:
    (folds,) = done["split", ""]
    return Fitting(material, folds, spec, seed).search(shard)


def _permute(
    material: Material, done: Done, shard: Shard, spec: Spec, count: Any, seed: int
) -> Any:
    """The search by Delta serves the pair, the panel and the confounders of every classifier."""
    data = material.data_for(spec)
    narrowing = without_sharing(material.read_lists(spec))["options"]
    by_delta = PairSearch(**narrowing, panel=True)
    tests = chance.search_tests(by_delta, material.confounders(seed), count, seed)
    if spec["gamma"] and len(data.call_names) == 2:
        tests |= chance.search_tests(PairSearch(**narrowing, weighted=False), {}, count, seed)
    if shard == WHOLE:
        return {key: test.run(data) for key, test in tests.items()}
    return {key: (test, test.search(data, shard)) for key, test in tests.items()}


def _merge_permuted(data: Training, shards: Sequence[Any]) -> dict[Key, dict[str, Null]]:
    if len(shards) == 1:
        return shards[0]
    return {
        key: test.run(data, [shard[key][1] for shard in shards])
        for key, (test, _) in shards[0].items()
    }


def _permute_evaluation(
    material: Material, done: Done, shard: Shard, spec: Spec, count: int, folds: Any, seed: int
) -> Chance:
    method, data = method_of(material.read_lists(spec), seed), material.data_for(spec)
    if not method.suits(data):
        return chance.UNTESTED
    split = partial(splits.named_folds, "kfold", material.cohort, seed=seed, folds=folds)
    return chance.chance_of_evaluation(method, data, split, material.confounders(seed), count, seed)


def _study(
    material: Material, done: Done, shard: Shard, study: str, options: Any, seed: int
) -> Any:
    from tsplib.analysis.studies.by_name import run_study

    return run_study(study, material.whole, options, seed)


def _evaluate(
    material: Material,
    done: Done,
    shard: Shard,
    classifiers: Mapping[str, Spec],
    permutations: Any,
    evaluations: Sequence[str],
    test_on: Sequence[str],
    seed: int,
) -> Results:
    (folds,) = done["split", ""]
    fitted = {
        name: Fitting(material, folds, classifiers[name], seed).select(done["fit", searcher])
        for name, searcher in searchers(classifiers).items()
    }
    permuted = {
        name: _merge_permuted(material.data_for(search), done["permute", name])
        for name, search in chance.searches_of(classifiers.values(), permutations).items()
    }

    def chance_of(name: str) -> Chance:
        (repeated,) = done.get(("permute_evaluation", name), [chance.UNTESTED])
        searches = chance.searches_of([classifiers[name]], permutations)
        if not (searches and (search := method_of(classifiers[name]).pair_search())):
            return repeated
        own = chance.chance_of_search(search, permuted[next(iter(searches))])
        return Chance({**own.nulls, **repeated.nulls}, own.tested, own.within)

    studies = (shards[0] for (step, _), shards in done.items() if step == "study")
    return Evaluation(
        material=material,
        evaluations=evaluations,
        folds=folds,
        test_on={name: material.others[name] for name in test_on},
        classifiers=classifiers,
        seed=seed,
        fitted=fitted,
        chances={name: chance_of(name) for name in fitted if fitted[name]},
        studies={name: rows for tables in studies for name, rows in tables.items()},
    ).results()


_STEPS: dict[str, Any] = {
    "split": _split,
    "fit": _fit,
    "permute": _permute,
    "permute_evaluation": _permute_evaluation,
    "study": _study,
    "evaluate": _evaluate,
}
