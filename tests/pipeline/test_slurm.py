"""The profile on a real one-node SLURM, in namespaces of its own with only a loopback network."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from project import ENVIRONMENT, QUICK, unavailable

from tsplib.pipeline.plan import Plan
from tsplib.settings.config import check_config


@pytest.mark.slurm
def test_slurm_gives_the_bytes_of_a_local_run(project):
    if os.geteuid() or not all(
        map(shutil.which, ("slurmctld", "slurmd", "munged", "ip", "unshare"))
    ):
        unavailable("this needs root, and Debian's slurm-wlm, munge and iproute2")
    config = QUICK | {"datasets": {"a": project.add_data("a", genes=600)}, "classifiers": ["ktsp"]}
    project.run(**config | {"results": "local"})
    project.configure(**config, shards=2)
    isolated = [
        "unshare",
        "--net",
        "--mount",
        "--uts",
        "--pid",
        "--fork",
        "--kill-child",
        "--mount-proc",
    ]
    flags = ["--slurm-status-command", "squeue", "--slurm-init-seconds-before-status-checks", "2"]
    flags += ["--seconds-between-status-checks", "1"]
    command = [sys.executable, "-m", "tsplib", "run", "c.yaml", "--slurm", "--verbose", *flags]
    done = subprocess.run(
        [*isolated, "bash", Path(__file__).with_name("with_slurm.sh"), *command],
        cwd=project.folder,
        env=ENVIRONMENT,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert len(project.published()) == 9
    assert project.published() == project.published("local")
    assert set(re.findall(r"^rule (\w+):", done.stderr, re.M)) == {
        "ingest",
        "fit",
        "permute",
        "evaluate",
    }
    assert done.stderr.count("has been submitted with SLURM jobid") == 6


def test_resources_and_shards_grow_with_the_input_and_on_retry(tmp_path):
    datasets = {}
    for name, size in (("small", 10**6), ("large", 10**9)):
        with (tmp_path / name).open("wb") as sparse:
            sparse.truncate(size)
        datasets[name] = {"expression": str(tmp_path / name)}
    plan = Plan(check_config({"datasets": datasets}))
    small, large = (SimpleNamespace(dataset=name) for name in datasets)
    for need in (plan.resources.memory(copies=4), plan.resources.minutes(per_million_values=2)):
        assert 2 * need(small, None, 1) == need(small, None, 2) < need(large, None, 1)
    assert plan.resources.minutes(per_million_values=4)(large, None, 3) == 1400
    needed = (plan.analysis.inputs("evaluate")(size)["done"] for size in (small, large))
    few, many = (sum("/permute/" in file for file in own) for own in needed)
    assert few == 1 < many
