"""A data set's folder of results, in which only what tsplib wrote is ever deleted or replaced.

A hidden record lists each file that was written, with its checksum. A file that is not in it, or
has been edited since, is the user's.
"""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from tsplib.errors import log
from tsplib.files import scratch_for, sha256_of, write_text

FOLDERS = ("models", "studies", "figures")
_RECORD, _OUTDATED, _SET_ASIDE = ".written", "outdated", ".set-aside"


def write_results(folder: Path, files: Mapping[str, str]) -> None:
    """All are written in full before the first earlier one goes."""
    for name in FOLDERS:
        (folder / name).mkdir(parents=True, exist_ok=True)
    record = _record(folder)
    new = {name: [hashlib.sha256(text.encode()).hexdigest()] for name, text in files.items()}
    with scratch_for(folder / "results") as staging:
        staging.mkdir()
        for number, text in enumerate(files.values()):
            (staging / str(number)).write_bytes(text.encode())
        (staging / _RECORD).write_text(json.dumps(new, indent=0), encoding="utf-8")
        both = {name: record.get(name, []) + new.get(name, []) for name in record | new}
        write_text(folder / _RECORD, json.dumps(both))  # true at whatever moment a run is killed
        for number, name in enumerate(files):
            if (folder / name).exists() and not _is_ours(folder / name, both[name]):
                kept = _move_to_outdated(folder, name, suffix=".kept")
                log.warning("moved %s out of the way, to %s", name, kept)
            (staging / str(number)).replace(folder / name)
        _delete(folder, {name: record[name] for name in record if name not in files})
        (staging / _RECORD).replace(folder / _RECORD)
        if (folder / _SET_ASIDE).exists():
            _delete(folder / _OUTDATED, record)
            (folder / _SET_ASIDE).unlink()
            for name in (*FOLDERS, ""):
                with suppress(OSError):  # only if it is empty
                    (folder / _OUTDATED / name).rmdir()


def set_aside(folder: Path) -> None:
    """After bad input: earlier results no longer answer the config, but are not lost."""
    for name, checksums in _record(folder).items():
        with suppress(OSError):  # another failed job is doing the same
            if _is_ours(folder / name, checksums):
                (folder / _SET_ASIDE).touch()
                _move_to_outdated(folder, name)


def _record(folder: Path) -> dict[str, list[str]]:
    path = folder / _RECORD
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def _is_ours(path: Path, checksums: list[str]) -> bool:
    return path.is_file() and sha256_of(path) in checksums


def _delete(folder: Path, record: Mapping[str, list[str]]) -> None:
    for name, checksums in record.items():
        if _is_ours(folder / name, checksums):
            (folder / name).unlink()


def _move_to_outdated(folder: Path, name: str, suffix: str = "") -> Path:
    names = (folder / _OUTDATED / f"{name}{suffix}{f'.{n}' if n else ''}" for n in count())
    target = next(path for path in names if not path.exists())
    target.parent.mkdir(parents=True, exist_ok=True)
    return (folder / name).rename(target)
