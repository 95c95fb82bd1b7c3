"""Files as wholes: writing one so that it is complete or absent, and its checksum."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

StrPath = str | os.PathLike[str]


@contextmanager
def scratch_for(path: Path) -> Iterator[Path]:
    scratch = path.with_name(f".{path.name}.partial")
    remove(scratch)  # left by a killed run
    try:
        yield scratch
    finally:
        remove(scratch)


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once it is written in full."""
    with scratch_for(Path(path)) as scratch:
        yield scratch
        scratch.replace(path)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def write_text(path: StrPath, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def sha256_of(path: StrPath) -> str:
    with open(path, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
