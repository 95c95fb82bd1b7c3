"""The figures that Denis prints for the CNS data (tables 2-5), set beside this run's."""

from collections.abc import Mapping, Sequence
from typing import Any

# Accuracy, and sensitivity + specificity.
_TABLES_2_AND_3 = {
    "tsp1": {"loo": (0.78, 1.40), "holdout": (0.80, 1.43)},
    "tsp2": {"loo": (0.38, 0.69), "holdout": (0.65, 1.12)},
    "ctsp1_2": {"loo": (0.80, 1.52), "holdout": (0.80, 1.43)},
    "ctsp1_5": {"loo": (0.82, 1.42), "holdout": (0.80, 1.43)},
    "ctsp2_2": {"loo": (0.50, 0.63), "holdout": (0.65, 1.43)},
    "ctsp2_5": {"loo": (0.38, 0.96), "holdout": (0.65, 1.43)},
    "stepwise": {"loo": (0.68, 1.22), "holdout": (0.85, 1.59)},
}
# Mean and standard deviation of leave-one-out accuracy.
TABLES_4_AND_5 = {
    ("tsp1", 60): {"overall": (0.75, 0.11), "rare": (0.13, 0.19), "frequent": (0.89, 0.09)},
    ("tsp2", 60): {"overall": (0.61, 0.17), "rare": (0.45, 0.31), "frequent": (0.65, 0.19)},
    ("tsp2", 300): {"overall": (0.64, 0.13), "rare": (0.54, 0.22), "frequent": (0.66, 0.17)},
}

Rows = Sequence[Mapping[str, Any]]


def beside_real_data(performance: Rows) -> Rows:
    return [
        {**row, "paper": printed}
        for evaluation in ("loo", "holdout")
        for row in performance
        if row["evaluation"] == evaluation
        and (printed := _TABLES_2_AND_3.get(row["classifier"], {}).get(evaluation))
    ]


def beside_simulation(simulation: Rows) -> Rows:
    return [
        {**row, "paper": printed[row["samples"]]}
        for row in simulation
        if (printed := TABLES_4_AND_5.get((row["classifier"], row["n"])))
    ]
