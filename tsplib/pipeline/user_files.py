"""How the workflow depends on the files that a user brings."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

from tsplib.files import sha256_of
from tsplib.io.paths import files_of

_FILE_KEYS = ("expression", "gene_map", "samples")
_HASHED_BYTES = 100_000_000


def with_files(dataset: Mapping[str, Any], change: Callable[[Any], Any]) -> dict[str, Any]:
    """A data set's settings, with `change` applied to each that names files."""
    changed = {key: change(dataset[key]) for key in _FILE_KEYS if key in dataset}
    if "cohorts" in dataset:
        changed["cohorts"] = {name: with_files(x, change) for name, x in dataset["cohorts"].items()}
    return {**dataset, **changed}


def paths_in(dataset: Mapping[str, Any]) -> list[str]:
    paths: list[str] = []
    with_files(dataset, lambda given: paths.extend([given] if isinstance(given, str) else given))
    return list(dict.fromkeys(paths))


class UserFiles:
    """In a module or in remote storage a file may not be here yet, so Snakemake decides."""

    def __init__(self, elsewhere: bool, prefix: str) -> None:
        self.elsewhere, self.prefix = elsewhere, prefix  # a module's, which Snakemake adds itself
        self._stamp, self._files = cache(_stamp), cache(self._files_of)

    def _files_of(self, source: str) -> list[str]:
        if os.path.isabs(source) or not self.prefix:
            return files_of(source)
        return [
            os.path.relpath(f, self.prefix) for f in files_of(os.path.join(self.prefix, source))
        ]

    def expanded(self, source: str | list[str]) -> str | list[str]:
        """A glob or a folder as its files, so that each is an input."""
        files = [
            f for one in ([source] if isinstance(source, str) else source) for f in self._files(one)
        ]
        return files[0] if len(files) == 1 else files

    def of_dataset(self, dataset: Mapping[str, Any]) -> list[str]:
        return paths_in(with_files(dataset, self.expanded))

    def declarable(self, paths: Iterable[str]) -> bool:
        """A missing file is left for its job to report, so that it stops no other data set."""
        return self.elsewhere or all(map(os.path.isfile, paths))

    def stamps(self, paths: Iterable[str]) -> list[Any]:
        """Snakemake misses a file that is replaced by an older one; a parameter does not."""
        paths = [] if self.elsewhere else list(paths)
        return [self._stamp(path, _HASHED_BYTES // (1 + len(paths) // 10)) for path in paths]


def _stamp(path: str, most_hashed: int) -> Any:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return None
    status = os.stat(path)
    return sha256_of(path) if status.st_size < most_hashed else [status.st_size, status.st_mtime_ns]
