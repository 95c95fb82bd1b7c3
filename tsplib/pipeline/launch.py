"""`tsplib run`: this process becomes Snakemake."""

import argparse
import os
import re
import sys
from pathlib import Path
from typing import NoReturn

import yaml

from tsplib.errors import InputError
from tsplib.installation import HOME, VERBOSE
from tsplib.pipeline.cache_folder import cache_folder_fault


def launch(path: Path, flags: list[str], slurm: bool, verbose: bool) -> NoReturn:
    if flags and not path.exists():
        raise InputError(f"{path}: No such file; CONFIG goes before the flags")
    try:
        config = yaml.safe_load(path.read_text(encoding="utf-8"))
    except (yaml.YAMLError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(config, dict) or "datasets" not in config:
        raise InputError(f"{path}: it has no `datasets`; `tsplib init` writes an example")
    if fault := cache_folder_fault():
        raise InputError(fault)
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(HOME / "Snakefile")]
    command += ["--configfile", str(path.resolve())]
    command += ["--logger", "tsplib"]  # A user's own workflow profile would hide ours.
    if slurm:
        command += ["--profile", str(HOME / "workflow/profiles/slurm")]
    elif not _sets_the_cores(flags):
        command += ["--cores", "all"]  # a later --cores replaces it
    os.environ |= {VERBOSE: "1"} if verbose else {}
    os.execv(sys.executable, [*command, "--rerun-incomplete", *flags])


def _sets_the_cores(flags: list[str]) -> bool:
    """Whether Snakemake has its limit from these flags or from a profile, in any spelling."""
    parser = argparse.ArgumentParser(add_help=False)
    for names in (("--jobs", "-j"), ("--executor", "-e"), ("--profile",), ("--workflow-profile",)):
        parser.add_argument(*names, dest="given", nargs="?", const="")
    bundled = any(re.fullmatch(r"-[a-zA-Z]+j\d*", flag) for flag in flags)  # as in -kj2
    given = parser.parse_known_args(flags)[0].given is not None
    return given or bundled or "SNAKEMAKE_PROFILE" in os.environ
