"""What `-o` may replace: never an input, and without --force only a file that tsplib wrote."""

import os
from collections.abc import Iterable
from pathlib import Path

from tsplib.errors import InputError
from tsplib.io.paths import files_of
from tsplib.models.json_file import FORMAT
from tsplib.models.r_file import template
from tsplib.models.table_settings import CHECKS_START

_START = 10_000  # bytes, within which each kind of file shows its origin


def check_output(output: Path, inputs: Iterable[str | None], force: bool) -> None:
    """An input may be a file, a glob or a folder."""
    if not output.parent.is_dir():
        raise InputError(f"there is no folder {output.parent} to write {output.name} in")
    if not output.exists():
        return
    if output.is_dir():
        raise InputError(f"{output} is a folder; name a file")
    for path in files_of(filter(None, inputs)):
        if os.path.exists(path) and output.samefile(path):
            raise InputError(f"{output} is an input, and is left as it is; write to another file")
    if not (force or _is_ours(output)):
        raise InputError(
            f"{output} was not written by tsplib, and is left as it is; --force replaces it"
        )


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        start = stream.read(_START)
    is_model = start.startswith(f'{{\n  "format": "{FORMAT}"'.encode())
    if start.startswith(template().partition("MODEL")[0].encode()):
        # Users add their own code to an R file, and then it is theirs.
        return path.read_bytes().endswith(template().partition("MODEL")[2].encode())
    return is_model or any(f"{mark}{CHECKS_START}".encode() in start for mark in "\t,")
