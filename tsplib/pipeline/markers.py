"""Input files that are named after a job's parameters.

Snakemake keeps its own record of parameters in the working directory, and takes results for
current when that record is lost or the run starts somewhere else.
"""

import os
from collections.abc import Callable
from typing import Any

from tsplib.analysis.chance import digest


class Markers:
    def __init__(self, results: str) -> None:
        self.results = results
        self._parameters: dict[str, dict[str, Any]] = {}

    def track(self, rule: str, **parameters: Any) -> dict[str, Any]:
        """A rule's `params`. One that ends in _stamp is not passed on: it only causes reruns."""
        self._parameters[rule] = parameters
        return {"step": rule} | parameters

    def of(self, rule: str) -> Callable[[Any], str]:
        def path(wildcards: Any) -> str:
            dataset, name = getattr(wildcards, "dataset", ".all"), getattr(wildcards, "name", "")
            job = os.path.join(dataset, rule, name)
            values = [x(wildcards) if callable(x) else x for x in self._parameters[rule].values()]
            return os.path.join(self.results, ".settings", job, digest(values))

        return path
