"""One job of `analysis.steps`, from its input files to its output file."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from tsplib.analysis.fitting import Material
from tsplib.analysis.steps import Job
from tsplib.errors import log
from tsplib.pipeline.work_files import load, save
from tsplib.settings.lists import list_files, with_lists
from tsplib.shards import WHOLE, Shard


def analyse(files: Any, output: str, job: dict[str, Any]) -> None:
    own = Job(**job)
    # A cohort's file is <data set>/work/cohort.pkl, and the lists are inputs in the specs' order.
    others = {Path(path).parents[1].name: load(path) for path in files.others}
    located = dict(zip(list_files(*own.specs()), files.lists, strict=False))
    material = Material(load(files.cohort), others, partial(with_lists, located=located))
    done: dict[tuple[str, str], list[Any]] = {}
    for key, result in map(load, files.done):
        done.setdefault(key, []).append(result)
    result = own.run(material, done, _shard(output))
    if own.step == "evaluate":
        log.info("\n".join(result.notes))
    save(((own.step, own.name), result), output)


def _shard(output: str) -> Shard:
    if parts := re.fullmatch(r"(\d+)-of-(\d+)", Path(output).stem):
        return Shard(int(parts[1]) - 1, int(parts[2]))
    return WHOLE
