"""The studies, by the names that the config gives."""

from collections.abc import Mapping
from typing import Any

from tsplib.analysis.studies.learning_curve import learning_curve
from tsplib.analysis.studies.rates import rate_study
from tsplib.analysis.studies.simulation import simulation_study
from tsplib.analysis.studies.thresholds import threshold_study
from tsplib.data.training import Training

_SIMULATED_STUDIES = {"threshold": threshold_study}
_STUDIES: dict[str, tuple[Any, bool]] = {  # and whether each takes any number of classes
    "simulation": (simulation_study, False),
    "rates": (rate_study, False),
    "learning_curve": (learning_curve, True),
}


def run_study(name: str, data: Training, options: Mapping[str, Any], seed: int) -> dict[str, Any]:
    """Tables by name; None for one that needs two classes where there are more."""
    if name in _SIMULATED_STUDIES:
        return _SIMULATED_STUDIES[name](seed, **options)
    study, any_classes = _STUDIES[name]
    suits = data.outcome.has_classes and (any_classes or len(data.call_names) == 2)
    return {name: study(data, seed, **options) if suits else None}
