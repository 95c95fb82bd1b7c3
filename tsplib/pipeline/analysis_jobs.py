"""The jobs of `analysis.steps` as Snakemake needs them: their settings, and their files."""

from collections.abc import Callable
from typing import Any

from tsplib.analysis.fitting import Spec, method_of, shares_genes
from tsplib.analysis.steps import Job, jobs_of
from tsplib.pipeline.resources import Resources
from tsplib.pipeline.user_files import UserFiles
from tsplib.settings.datasets import Config
from tsplib.settings.lists import list_files

OfWildcards = Callable[[Any], Any]

# The work file of each step that is not cut into shards, as its rule names it.
_FILES = {
    "split": "folds.pkl",
    "permute_evaluation": "permute_evaluation/{name}.pkl",
    "study": "studies/{name}.pkl",
}


class AnalysisJobs:
    def __init__(
        self,
        config: Config,
        work: Callable[[str, str], str],
        user_files: UserFiles,
        resources: Resources,
    ) -> None:
        self.config, self.work = config, work
        self.user_files, self.resources = user_files, resources
        self.jobs = {name: jobs_of(config, name) for name in config["datasets"]}

    def inputs(self, step: str) -> OfWildcards:
        """A rule's input function."""
        return lambda wildcards: self._inputs(wildcards.dataset, self._job(step, wildcards))

    def settings(self, step: str) -> OfWildcards:
        """A rule's parameter function: the job itself, as plain values."""
        return lambda wildcards: self._job(step, wildcards)._asdict()

    def stamp(self, step: str) -> OfWildcards:
        """A parameter function that changes with a job's lists, and with which files it needs."""

        def stamp(wildcards: Any) -> list[Any]:
            job = self._job(step, wildcards)
            inputs = self._inputs(wildcards.dataset, job)
            lists = self.user_files.stamps(list_files(*job.specs()))
            return [lists, inputs["others"], inputs["done"]]

        return stamp

    def _job(self, step: str, wildcards: Any) -> Job:
        name = getattr(wildcards, "name", "")
        return next(job for job in self.jobs[wildcards.dataset] if job[:2] == (step, name))

    def _inputs(self, dataset: str, job: Job) -> dict[str, Any]:
        lists, folds = list_files(*job.specs()), [self.work(dataset, _FILES["split"])]
        inputs = {
            "cohort": self.work(dataset, "cohort.pkl"),
            "others": [self.work(other, "cohort.pkl") for other in self._others(dataset, job)],
            "lists": lists if self.user_files.declarable(lists) else [],
            "done": [],
        }
        if job.step == "evaluate":
            earlier = [other for other in self.jobs[dataset] if other is not job]
            inputs["done"] = [file for other in earlier for file in self._outputs(dataset, other)]
        elif job.step == "fit":
            inputs["done"] = folds
        elif job.specs() and self.config["datasets"][dataset]["test_on"]:
            inputs["checked"] = folds  # No search starts before `split` has checked the test sets.
        return inputs

    def _others(self, dataset: str, job: Job) -> list[str]:
        """The data sets that the job tests on, or whose genes it is to share."""
        datasets = self.config["datasets"]
        if any(map(shares_genes, job.specs())):
            return datasets[dataset]["test_on"] or [name for name in datasets if name != dataset]
        return job.settings.get("test_on", [])

    def _outputs(self, dataset: str, job: Job) -> list[str]:
        if job.step in _FILES:
            return [self.work(dataset, _FILES[job.step].format(name=job.name))]
        total = self.config["shards"]
        if total == "auto":
            total = self._shards(dataset, job.settings["spec"], job.step)
        shards = (f"{job.step}/{job.name}/{n + 1}-of-{total}.pkl" for n in range(total))
        return [self.work(dataset, shard) for shard in shards]

    def _shards(self, dataset: str, spec: Spec, step: str) -> int:
        if step == "fit" and method_of(spec).slow:
            return self.resources.shards(dataset, millions_each=2, least=4)
        return self.resources.shards(dataset, millions_each=30, least=1)
