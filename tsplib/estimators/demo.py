"""The simulated cohort as X and y."""

from typing import Any

import pandas as pd

from tsplib.studies.simulated_cohort import simulate


def simulate_cohort(**settings: Any) -> tuple[pd.DataFrame, pd.Series]:
    """Simulated X and y with planted pairs; set `samples`, `genes`, `pairs`, `effect`, `seed`."""
    cohort = simulate(**settings)
    X = pd.DataFrame(cohort.values, index=cohort.samples, columns=cohort.genes)
    return X, pd.Series(cohort.labels, index=cohort.samples, name="label")
