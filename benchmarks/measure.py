"""Timing, peak memory, and printing."""

import logging
import multiprocessing
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pandas as pd
import yaml

# A child starts with its parent's peak memory, so commands run under this small parent.
_WATCHER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{duration(self.seconds)}, {self.megabytes:,.0f} MB"


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def timed(function, patience=2.0):
    """The best of the runs that fit in `patience` seconds, and the process's peak memory."""
    Path("/proc/self/clear_refs").write_text("5")
    times = []
    while sum(times) < patience and len(times) < 50:
        started = time.perf_counter()
        function()
        times.append(time.perf_counter() - started)
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    return Cost(min(times), int(peak) * 1024 / 1e6)


def hide_notes():
    logging.getLogger("tsplib").setLevel(logging.ERROR)


def afresh(function, *arguments, **environment):
    """In a process of its own, so that no earlier work counts towards its memory."""
    context = multiprocessing.get_context("spawn")
    with patch.dict(os.environ, environment), ProcessPoolExecutor(1, context, hide_notes) as pool:
        return pool.submit(function, *arguments).result()


def command(*arguments, folder=None):
    """`python -m ...`: its time, and the peak memory of its largest process."""
    line = [sys.executable, "-c", _WATCHER, sys.executable, "-m", *map(str, arguments)]
    started = time.perf_counter()
    done = subprocess.run(line, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return Cost(time.perf_counter() - started, int(done.stdout) * 1024 / 1e6)


def workflow(folder, *flags, **config):
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    return command("tsplib", "run", "config.yaml", "--forceall", *flags, folder=folder)


def job_seconds(path):
    """From a job's Snakemake benchmark file."""
    return float(path.read_text().splitlines()[1].split()[0])


def grid(measure, shapes):
    """A table with a column of `measure`'s costs for each shape of input."""
    columns = [afresh(measure, *shape) for shape in shapes]
    table("", *(f"{kind} {genes:,} x {samples:,}" for kind, genes, samples in shapes))
    for name in columns[0]:
        row(name, *(column[name] or "" for column in columns))


def table(*headings):
    print()
    row(*headings)
    row(*["---"] * len(headings))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def balanced_accuracy(truth, calls):
    """No call is wrong."""
    right = [call is not None and call == own for call, own in zip(calls, truth, strict=True)]
    return pd.Series(right).groupby(list(truth)).mean().mean()
