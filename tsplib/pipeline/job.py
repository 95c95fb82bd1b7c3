"""What every job has in common: its log, its threads, and its errors."""

import atexit
import gc
import logging
import os
import sys
from contextlib import suppress
from typing import Any

from tsplib.errors import InputError, log
from tsplib.installation import QUIET_JOBS
from tsplib.parallel import use_threads
from tsplib.pipeline import steps
from tsplib.pipeline.work_files import load, results_folder
from tsplib.report.results_folder import set_aside


def run_job(snakemake: Any) -> None:
    """Call the rule's `step` with its parameters. A user's mistake ends it with one line."""
    gc.set_threshold(200_000)  # collections would take a tenth of a short job
    atexit.register(gc.freeze)
    parameters = {name: x for name, x in snakemake.params.items() if not name.endswith("_stamp")}
    step = getattr(steps, parameters.pop("step"))
    quiet = QUIET_JOBS in os.environ  # the run then shows the log of a job that fails
    try:
        handler = logging.FileHandler(snakemake.log[0], "w", encoding="utf-8")
        log.addHandler(handler)
        if quiet:
            sys.stderr = handler.stream
        log.setLevel(logging.INFO)
        with use_threads(snakemake.threads):
            step(snakemake.input, snakemake.output[0], **parameters)
    except (InputError, OSError, MemoryError) as error:
        message = f"error: {_where(snakemake)}: {str(error) or 'out of memory'}"
        logging.raiseExceptions = False  # the disk may be full
        log.error(message)
        if isinstance(error, InputError):
            folder = results_folder(snakemake.output[0], snakemake.wildcards.dataset)
            (folder.parent / "index.html").unlink(missing_ok=True)
            set_aside(folder)
        sys.stderr = sys.__stderr__
        sys.exit(1 if quiet and isinstance(error, InputError) else message)
    except Exception:
        with suppress(OSError):
            log.exception("an error in tsplib itself")
        if quiet:
            sys.exit(1)
        raise


def _where(snakemake: Any) -> str:
    if not (name := snakemake.wildcards.get("dataset")):
        return "index"
    files: list[str] = []
    with suppress(AttributeError, OSError, MemoryError):
        files = list(load(snakemake.input.cohort).checksums)
    return f"data set {name!r}" + (f" ({files[-1]})" if files else "")
