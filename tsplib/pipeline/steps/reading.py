"""From a user's files to a cohort."""

from typing import Any

from tsplib.data.cohort import Cohort
from tsplib.data.simulated import simulate
from tsplib.errors import InputError, log
from tsplib.files import sha256_of
from tsplib.io import download as downloading
from tsplib.io.ingest import load_cohort
from tsplib.pipeline.user_files import paths_in, with_files
from tsplib.pipeline.work_files import save


def download(files: Any, output: str, url: str, sha256: str) -> None:
    downloading.download(url, sha256, output)


def ingest(
    files: Any, output: str, reading: dict[str, Any], paths: list[str], absent: list[str]
) -> None:
    if absent:
        raise InputError(f"{absent[0]}: No such file")
    if "simulate" in reading:
        cohort = simulate(**reading["simulate"]).with_twins()
    else:
        cohort = _load(reading, dict(zip(paths, files.files, strict=True)))
    size = f"{len(cohort.samples)} samples, {len(cohort.id_order)} genes"
    log.info("\n".join([*cohort.notes, size]))
    save(cohort, output)


def _load(reading: dict[str, Any], located: dict[str, str]) -> Cohort:
    def locate(given: Any) -> Any:
        return located.get(given, given) if isinstance(given, str) else [*map(locate, given)]

    cohort = load_cohort(reading := with_files(reading, locate))
    checksums = {path: sha256_of(path) for path in paths_in(reading)}
    if "sha256" in reading:
        first = next(iter(checksums))
        downloading.check_sha256(checksums[first], reading["sha256"], first)
    return cohort.changed(checksums=checksums)
