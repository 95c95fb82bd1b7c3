"""What every job has in common: its log, its threads, its errors, and the files between jobs."""

import logging
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tsplib.errors import InputError
from tsplib.files import StrPath, replacing
from tsplib.parallel import use_threads
from tsplib.pipeline.results_folder import set_aside

log = logging.getLogger("tsplib")


@contextmanager
def job(snakemake: Any) -> Iterator[dict[str, Any]]:
    """Yield the job's settings. A user's mistake ends it with one line, on stderr and logged."""
    settings = snakemake.params.settings
    try:
        log.addHandler(logging.FileHandler(snakemake.log[0], "w", encoding="utf-8"))
        log.setLevel(logging.INFO)
        with use_threads(snakemake.threads):
            yield settings
    except (InputError, OSError, MemoryError) as error:
        where = f"data set {settings['dataset']!r}" if "dataset" in settings else "index"
        file = f" ({settings['file']})" if settings.get("file") else ""
        message = f"error: {where}{file}: {str(error) or 'out of memory'}"
        logging.raiseExceptions = False  # the disk may be full
        log.error(message)
        if isinstance(error, InputError) and "folder" in settings:
            set_aside(Path(settings["folder"]))
        sys.exit(message)
    except Exception:
        with suppress(OSError):
            log.exception("an error in tsplib itself")
        raise


def save(value: Any, path: StrPath) -> None:
    """For work files only, which the same version of tsplib reads back."""
    with replacing(path) as scratch, scratch.open("wb") as stream:
        pickle.dump(value, stream, protocol=5)


def load(path: StrPath) -> Any:
    with open(path, "rb") as stream:
        return pickle.load(stream)
