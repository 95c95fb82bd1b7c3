"""How often the verdict is "strong" or "moderate" where it should be, and where it should not."""

import numpy as np
import pandas as pd

import tsplib
from benchmarks.cohorts import public, public_folder
from benchmarks.measure import row, table
from tests.verdict_cases import CLEAR, NO_SIGNAL, SETTINGS, coin

RUNS = 100


def _real(name, rng):
    """Real values, on a thousand of their genes so that many runs fit in the time."""
    X, y = public(name, 0, 0)
    return X.sample(1000, axis=1, random_state=rng), y


def singh_five_times(rng):
    X, _ = _real("singh", rng)
    values = X.sample(12, random_state=rng).to_numpy().repeat(5, axis=0)
    values = values + rng.normal(0, 0.2 * X.std(), values.shape)
    return {"X": pd.DataFrame(values, columns=X.columns), "y": coin(rng, 12).repeat(5)}


def montpick_thinned_in_one_class(rng):
    X, _ = public("montpick", 0, 0)
    X = X.loc[:, X.sum() > 0].sample(1000, axis=1, random_state=rng).sample(60, random_state=rng)
    y = coin(rng, 60)
    thinned = rng.binomial(X.to_numpy(int), np.where(y, 0.2, 1)[:, None])
    return {"X": pd.DataFrame(thinned, X.index, X.columns), "y": y}


def singh_with_a_batch(rng):
    X, _ = _real("singh", rng)
    batch = coin(rng, len(X))
    X = X + np.outer(batch, rng.normal(size=1000) * X.std())
    y = np.where(rng.random(len(X)) < 0.85, batch, 1 - batch)
    return {"X": X, "y": y, "annotations": pd.DataFrame({"batch": batch}, X.index)}


def golub_7_against_7(rng):
    X, y = public("golub", 0, 0)
    drawn = y.groupby(y).sample(7, random_state=rng).index
    return {"X": X.loc[drawn], "y": y[drawn]}


def main():
    cases = NO_SIGNAL | CLEAR
    if public_folder(""):
        real = (
            singh_five_times,
            montpick_thinned_in_one_class,
            singh_with_a_batch,
            golub_7_against_7,
        )
        cases |= {case.__name__.replace("_", " "): case for case in real}
    table(f"of {RUNS} runs", "strong", "moderate")
    for name, case in cases.items():
        studies = (case(np.random.default_rng(seed)) for seed in range(RUNS))
        verdicts = [tsplib.analyse(**study, **SETTINGS).verdict for study in studies]
        row(name, verdicts.count("strong"), verdicts.count("moderate"))
