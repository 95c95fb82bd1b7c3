"""Simulated studies whose right verdict is known. Each gives the arguments of `analyse`."""

from functools import partial

import numpy as np
import pandas as pd

SETTINGS = {"classifiers": ["ktsp"], "evaluations": ["kfold"], "kfold": {"repeats": 2}}


def patients(rng, count, genes=300):
    """Log values of genes at many levels, with three hidden factors as tissues have."""
    factors = rng.normal(size=(count, 3)) @ rng.normal(0, 0.35, (3, genes))
    return rng.normal(size=(count, genes)) + factors + np.linspace(0, 6, genes)


def coin(rng, count):
    return rng.permutation(np.arange(count) % 2)


def study(values, y, **more):
    return {"X": pd.DataFrame(values).add_prefix("g"), "y": y, **more}


def noise(rng):
    return study(patients(rng, 40), coin(rng, 40))


def copies(rng, each, count=12):
    """Each patient several times, with no `group` to say so."""
    values = patients(rng, count).repeat(each, axis=0)
    blur = rng.uniform(0.1, 0.5, (len(values), 1))
    return study(values + blur * rng.normal(size=values.shape), coin(rng, count).repeat(each))


def depth_alone(rng):
    """Counts of libraries that vary in size, and are a fifth as large in one class."""
    y = coin(rng, 60)
    depths = rng.lognormal(0, 0.5, 60) * np.where(y, 0.2, 1)
    return study(rng.poisson(np.exp(patients(rng, 60) - 3) * depths[:, None]), y)


def input_alone(rng):
    """-Ct of 12 to 96 genes, with an eighth of the input in one class and 40 for no Ct."""
    y, genes = coin(rng, 40), rng.choice([12, 24, 48, 96])
    later = 3 * y + rng.normal(0, 0.5, 40)
    ct = rng.uniform(24, 36, genes) + rng.normal(0, 0.7, (40, genes)) + later[:, None]
    return study(-np.where(ct > 35, 40, ct), y)


def partial_markers(rng):
    """Twelve markers of 48 genes, each undetected in most normal samples."""
    y = coin(rng, 40)
    ct = rng.uniform(20, 32, 48) + rng.normal(size=(40, 48))
    ct[:, :12][(y[:, None] == 0) & (rng.random((40, 12)) < 0.7)] = 40
    return study(-ct, y)


def batch_alone(rng):
    batch = coin(rng, 60)
    values = patients(rng, 60) + np.outer(batch, rng.normal(size=300))
    y = np.where(rng.random(60) < 0.85, batch, 1 - batch)
    return study(values, y, annotations=pd.DataFrame({"batch": batch}))


def random_test_set(rng):
    """A real signal in training, and a test set whose labels mean nothing."""
    y = coin(rng, 80)
    X = study(patients(rng, 80) + np.outer(y, rng.normal(size=300)), y)["X"]
    return {"X": X[:40], "y": y[:40], "test_on": {"other": (X[40:], coin(rng, 40))}}


def uneven_replicates(rng):
    """Two clear classes of six, whose replicates' noise varies tenfold."""
    y = np.repeat([0, 1], 6)
    blur = np.exp(rng.uniform(np.log(0.08), np.log(0.8), (12, 1)))
    classes = rng.normal(8, 2, 300) + np.outer(y, rng.normal(size=300))
    return study(classes + blur * rng.normal(size=(12, 300)), y)


def qpcr_markers(rng):
    """-Ct of 12 to 96 genes, of which four are not detected in normal tissue."""
    y, genes = coin(rng, 40), rng.choice([12, 24, 48, 96])
    values = -(rng.uniform(20, 32, genes) + rng.normal(size=(40, genes)) + rng.normal(size=(40, 1)))
    values[values < -34] = -np.inf
    values[y == 0, :4] = -np.inf
    return study(values, y)


NO_SIGNAL = {
    "noise": noise,
    **{f"{each} copies of each patient": partial(copies, each=each) for each in (2, 5, 8)},
    "labels that go only with depth": depth_alone,
    "labels that go only with the input of a qPCR panel": input_alone,
    "labels that go only with a batch": batch_alone,
    "a test set with random labels": random_test_set,
}
CLEAR = {
    "6 against 6 replicates of uneven quality": uneven_replicates,
    "a qPCR panel with markers that are off in one class": qpcr_markers,
    "a qPCR panel with many markers that are mostly off": partial_markers,
}
