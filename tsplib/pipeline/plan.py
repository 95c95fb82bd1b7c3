"""The jobs that a config calls for, and the files between them."""

import logging
import os
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from urllib.parse import urlsplit

from tsplib.analysis.tables import TABLES
from tsplib.errors import InputError
from tsplib.installation import make_python_safe_for_shells, source_hash
from tsplib.pipeline import placement
from tsplib.pipeline.analysis_jobs import AnalysisJobs
from tsplib.pipeline.logger import announce_results
from tsplib.pipeline.markers import Markers
from tsplib.pipeline.resources import Resources
from tsplib.pipeline.user_files import UserFiles, with_files
from tsplib.report.results_folder import FOLDERS
from tsplib.settings.config import check_config, dataset_config
from tsplib.settings.datasets import Config
from tsplib.settings.lists import list_files

_NOT_FOR_READING = ("classifiers", "evaluations", "loo_optional", "test_on", "compare_with_paper")
_ALL_CORES = 10_000  # Snakemake lowers a job's threads to the cores that it was given.


def make_plan(config: Mapping[str, Any], workflow: Any, as_module: bool) -> "Plan":
    make_python_safe_for_shells()
    prefix = placement.module_prefix(workflow)
    try:
        plan = Plan(check_config(config), as_module, placement.is_in_storage(workflow), prefix)
        plan.refuse_foreign_files(Path(prefix, plan.results))
    except InputError as error:
        raise SystemExit(f"error: in the config: {error}") from None
    return plan


class Plan:
    """Methods that take `wildcards` are Snakemake's input and parameter functions."""

    files = ("summary.json", *(f"{name}.tsv" for name in TABLES))

    def __init__(
        self, config: Config, as_module: bool = False, stored: bool = False, prefix: str = ""
    ) -> None:
        self.as_module = as_module
        self.config, self.datasets, self.seed = config, config["datasets"], config["seed"]
        self.results = os.path.normpath(config["results"])
        self.dataset_pattern = "|".join(map(re.escape, self.datasets))
        self.source, self.report_source = source_hash(False), source_hash(with_report=True)
        self.simulated = [name for name, dataset in self.datasets.items() if "simulate" in dataset]
        self.published = ["report.html", *self.files]
        if stored:  # A storage provider uploads only what a rule asks for.
            self.published += FOLDERS
        self.markers = Markers(self.results)
        self.user_files = UserFiles(as_module or stored, prefix)
        self.resources = Resources(
            self.datasets, lambda name: self._work(name, "cohort.pkl"), self.user_files.of_dataset
        )
        self.analysis = AnalysisJobs(config, self._work, self.user_files, self.resources)

    def refuse_foreign_files(self, results: Path) -> None:
        """Snakemake would take them for results, or delete them."""
        foreign = [] if (results / ".settings").exists() else [results / "index.html"]
        for name in self.datasets:
            if not any((results / name / own).exists() for own in (".written", "work")):
                foreign += [results / name / file for file in ("report.html", *self.files)]
        for path in filter(Path.exists, foreign):
            raise InputError(f"the run would replace {path}; move it, or set `results` elsewhere")

    def targets(self) -> list[str]:
        """Markers too, since Snakemake does not make a missing input of a present file."""
        files = [f"{self.results}/{n}/{file}" for n in self.datasets for file in self.published]
        return [*files, f"{self.results}/index.html", *self._all_markers()]

    def announce(self, logger: logging.Logger) -> None:
        """Call this after the rules, since they give the markers their names."""
        if not self.as_module:
            announce_results(logger, self.results, self.datasets, self._is_finished())

    def _is_finished(self) -> bool:
        """Whether a whole run has ended since the inputs and the settings last changed."""
        if not all(map(os.path.exists, self.targets())):
            return False
        last_change = max(map(os.path.getmtime, self._all_markers()))
        return os.path.getmtime(f"{self.results}/index.html") >= last_change

    def _all_markers(self) -> list[str]:
        markers = [marker for name in self.datasets for marker in self._markers(name)]
        return [*markers, self.markers.of("index")(None)]

    def _markers(self, name: str) -> Iterator[str]:
        for rule in ("ingest", "publish"):
            yield self.markers.of(rule)(SimpleNamespace(dataset=name))
        for job in self.analysis.jobs[name]:
            yield self.markers.of(job.step)(SimpleNamespace(dataset=name, name=job.name))

    def _work(self, dataset: str, path: str) -> str:
        return f"{self.results}/{dataset}/work/{path}"

    # Parameters

    def setting(self, key: str) -> Callable[[Any], Any]:
        return lambda wildcards: self.datasets[wildcards.dataset][key]

    def reading(self, wildcards: Any) -> Config:
        dataset = self.datasets[wildcards.dataset]
        if "simulate" in dataset:
            return {"simulate": dataset["simulate"] | {"seed": self.seed}}
        reading = {key: value for key, value in dataset.items() if key not in _NOT_FOR_READING}
        return with_files(reading, self.user_files.expanded) | self._download(wildcards.dataset)

    def analysis_parameters(self, step: str) -> dict[str, Any]:
        job, stamp = self.analysis.settings(step), self.analysis.stamp(step)
        return self.markers.track(step, job=job, inputs_stamp=stamp) | {"step": "analyse"}

    def record(self, wildcards: Any) -> Config:
        return dataset_config(self.config, wildcards.dataset)

    # Users' files

    def _download(self, name: str) -> Config:
        dataset = self.datasets[name]
        if "url" not in dataset or "expression" in dataset:
            return {}
        file = re.sub(r"[^\w.-]", "_", urlsplit(dataset["url"]).path.rpartition("/")[2])
        return {"expression": self._work(name, f"download/{file.strip('.') or 'matrix'}")}

    def dataset_paths(self, wildcards: Any) -> list[str]:
        """As the config gives them; the job's inputs say where they are."""
        own = self.user_files.of_dataset(self.datasets[wildcards.dataset])
        declared = [path for path in own if self.user_files.declarable([path])]
        return [*declared, *self._download(wildcards.dataset).values()]

    def dataset_stamps(self, wildcards: Any) -> list[Any]:
        return self.user_files.stamps(self.user_files.of_dataset(self.datasets[wildcards.dataset]))

    def absent_lists(self, wildcards: Any) -> list[str]:
        specs = self.datasets[wildcards.dataset]["classifiers"].values()
        return [
            path for x in specs for path in list_files(x) if not self.user_files.declarable([path])
        ]

    def reading_threads(self, workflow: Any) -> Callable[[Any], int]:
        """With all of one machine's cores, every file is read before any search starts."""
        usual = self.resources.threads()

        def threads(wildcards: Any) -> int:
            if len(self.datasets) > 1 and placement.runs_on_one_machine(workflow):
                return _ALL_CORES
            return usual(wildcards)

        return threads
