"""How the workflow depends on the files that a user brings."""

import os
from typing import Any

from tsplib.io.download import sha256_of

_HASHED_BYTES = 100_000_000


class UserFiles:
    """In someone else's workflow another rule may be about to make a file, so Snakemake decides."""

    def __init__(self, as_module: bool) -> None:
        self.as_module = as_module
        self._stamps: dict[str, Any] = {}

    def declared(self, paths: list[str]) -> list[str]:
        """A missing file is left for its job to report, so that it stops no other data set."""
        return [path for path in paths if self.as_module or os.path.isfile(path)]

    def stamps(self, paths: list[str]) -> list[Any]:
        """Snakemake misses a file that is replaced by an older one; a parameter does not."""
        for path in paths:
            if path not in self._stamps:
                self._stamps[path] = None if self.as_module else _stamp(path)
        return [self._stamps[path] for path in paths]


def _stamp(path: str) -> Any:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return None
    status = os.stat(path)
    return (
        sha256_of(path) if status.st_size < _HASHED_BYTES else [status.st_size, status.st_mtime_ns]
    )
