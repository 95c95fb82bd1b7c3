"""The simulated cohort as X and y."""

import pandas as pd

from tsplib.data.simulated import simulate


def simulate_cohort(
    samples: int = 80, genes: int = 2000, pairs: int = 5, effect: float = 2.5, seed: int = 0
) -> tuple[pd.DataFrame, pd.Series]:
    """Simulate a cohort in which PLANTED1A and PLANTED1B, and so on, swap order between classes.

    Parameters
    ----------
    samples : int, default 80
        Two in five are "relapse", and the others "no relapse".
    genes : int, default 2000
        Those that are not planted are noise.
    pairs : int, default 5
        The number of planted pairs.
    effect : float, default 2.5
        The gap between a planted pair's means, in standard deviations.
    seed : int, default 0
        The same seed gives the same cohort.

    Returns
    -------
    X : pandas.DataFrame
    y : pandas.Series

    Examples
    --------
    >>> import tsplib
    >>> X, y = tsplib.simulate_cohort(samples=10, genes=50)
    >>> X.shape, y.value_counts().to_dict()
    ((10, 50), {'no relapse': 6, 'relapse': 4})
    """
    cohort = simulate(samples, genes, pairs, effect, seed)
    X = pd.DataFrame(cohort.values, index=cohort.samples, columns=cohort.genes)
    return X, pd.Series(cohort.outcome.as_classes().listed(), X.index, name="label")
