"""The study job."""

from collections.abc import Mapping
from typing import Any

from tsplib.pipeline.fitting import training_of
from tsplib.pipeline.job import load, save
from tsplib.studies.learning_curve import learning_curve
from tsplib.studies.rates import rate_study
from tsplib.studies.simulation import simulation_study
from tsplib.studies.thresholds import threshold_study

_TWO_CLASS_STUDIES: dict[str, Any] = {"simulation": simulation_study, "rates": rate_study}


def run_study(settings: Mapping[str, Any], files: Any, output: str) -> None:
    """Saves tables by name; None for one that needs two classes where there are more."""
    name, seed, options = settings["study"], settings["seed"], settings["options"]
    data = training_of(load(files.cohort))
    if name == "threshold":
        tables = threshold_study(seed, **options)
    elif name == "learning_curve":
        tables = {name: learning_curve(data, seed, **options)}
    else:
        study = _TWO_CLASS_STUDIES[name]
        tables = {name: study(data, seed, **options) if len(data.classes) == 2 else None}
    save(tables, output)
