"""The ingest job."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tsplib.io.download import check_sha256, sha256_of
from tsplib.pipeline.job import log, save
from tsplib.studies.simulated_cohort import simulate


def ingest(settings: Mapping[str, Any], output: str) -> None:
    reading = settings["reading"]
    if "simulate" in reading:
        cohort = simulate(**reading["simulate"])
    else:
        from tsplib.io.ingest import load_cohort

        cohort = load_cohort(reading)
        files = [reading[key] for key in ("expression", "samples") if key in reading]
        cohort = replace(cohort, checksums={path: sha256_of(path) for path in files})
        if "sha256" in reading:
            check_sha256(cohort.checksums[files[0]], reading["sha256"], files[0])
    for note in cohort.notes:
        log.info(note)
    log.info("%d samples, %d genes", *cohort.values.shape)
    save(cohort, output)
