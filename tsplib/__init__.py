"""Top-scoring-pair classifiers: find, validate and apply them."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use: scikit-learn alone would add a second to every workflow job.
_HOMES = {
    "InputError": "errors",
    "KTSPClassifier": "estimators.pairs",
    "MarginClassifier": "estimators.one_gene",
    "PairFeatures": "estimators.features",
    "PairForestClassifier": "estimators.pairs",
    "PairTreeClassifier": "estimators.pairs",
    "StepwiseClassifier": "estimators.stepwise",
    "TSPClassifier": "estimators.pairs",
    "ThresholdClassifier": "estimators.one_gene",
    "cross_predict": "estimators.validation",
    "load_model": "estimators.storage",
    "permutation_test": "estimators.validation",
    "read_expression": "io.matrix",
    "read_samples": "io.sheet",
    "save_model": "estimators.storage",
    "simulate_cohort": "estimators.demo",
    "use_threads": "parallel",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tsplib' has no attribute {name!r}")
    return getattr(import_module(f"tsplib.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
