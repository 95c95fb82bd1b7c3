"""A user's working folder, for tests that run the workflow or the command."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

import tsplib

REPOSITORY = Path(__file__).parents[1]
# Snakemake's cluster jobs, and the manual's commands, find their programs on the path.
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
}
TIMES = int(os.environ.get("TSPLIB_TEST_TIMES", "1"))  # above 1, for a long and thorough run
QUICK = {"permutations": 19, "kfold": {"repeats": 2}}


def unavailable(reason):
    """Skip on a user's machine. In CI, where all must run, fail."""
    (pytest.fail if os.environ.get("TSPLIB_TEST_ALL") else pytest.skip)(reason)


class Project:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)

    def add_data(self, name, X=None, sheet=None, **simulation):
        """Write a matrix and a sheet, by default simulated; return their config entry."""
        if X is None:
            X, y = tsplib.simulate_cohort(**{"samples": 30, "genes": 60} | simulation)
            sheet = y.to_frame()
        X.T.rename_axis("gene").to_csv(self.folder / f"{name}.tsv", sep="\t")
        sheet.rename_axis("sample").to_csv(self.folder / f"{name}.samples.tsv", sep="\t")
        return {"expression": f"{name}.tsv", "samples": f"{name}.samples.tsv"}

    def configure(self, **config):
        (self.folder / "c.yaml").write_text(yaml.safe_dump(config, sort_keys=False))

    def command(self, *arguments, succeeds=True, prefix=()):
        done = subprocess.run(
            [*prefix, sys.executable, "-m", *map(str, arguments)],
            cwd=self.folder,
            env=ENVIRONMENT,
            capture_output=True,
            text=True,
        )
        assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
        return done

    def run(self, *flags, succeeds=True, verbose=True, **config):
        """Returns what the terminal showed."""
        if config:
            self.configure(**config)
        flags = ("--verbose",) * verbose + flags
        done = self.command("tsplib", "run", "c.yaml", "--cores", 2, *flags, succeeds=succeeds)
        return done.stdout + done.stderr

    def path(self, relative):
        return self.folder / "results" / relative

    def table(self, relative):
        return pd.read_csv(self.path(relative), sep="\t")

    def published(self, results="results", suffixes=(".tsv", ".json")):
        """The bytes of every file that a user would take for a result."""
        root = self.folder / results
        files = {
            path.relative_to(root): path for path in root.rglob("*") if path.suffix in suffixes
        }
        return {
            str(name): path.read_bytes()
            for name, path in files.items()
            if not any(part in ("logs", "work") or part.startswith(".") for part in name.parts)
        }


def jobs_run(terminal):
    """The work files that a run's jobs wrote, such as a/fit/tsp1."""
    written = re.findall(r"output: results/([^/]+)/work/([^.\n]+?)(?:/\d+-of-\d+)?\.pkl", terminal)
    return {f"{dataset}/{name}" for dataset, name in written if name != "results"}


def errors(terminal):
    assert "Traceback" not in terminal
    return [line for line in terminal.splitlines() if line.startswith("error: ")]
