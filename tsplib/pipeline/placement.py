"""Where this workflow's files and jobs are placed.

Snakemake has no documented way to ask, so this reads undocumented attributes of `workflow`.
"""

import os
from typing import Any


def is_in_storage(workflow: Any) -> bool:
    """Whether a storage provider holds the inputs and the results."""
    return workflow.storage_settings.default_storage_provider is not None


def module_prefix(workflow: Any) -> str:
    """The folder that a module's `prefix` puts before every relative path, or ""."""
    if is_in_storage(workflow):
        return ""
    return os.path.dirname(workflow.modifier.modify_path("file", "input"))


def runs_on_one_machine(workflow: Any) -> bool:
    """Ask from a rule's function, since the executor is chosen after the Snakefile is read."""
    return workflow.local_exec
