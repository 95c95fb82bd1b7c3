"""Seeded awkward data sets for the property tests."""

import numpy as np
from hypothesis import strategies as st

KINDS = ["ties", "noise", "levels", "sparse", "easy", "hub", "copies"]


def make_case(seed, n_samples, n_genes, kind, smallest_class=2):
    rng = np.random.default_rng(seed)
    n1 = rng.integers(smallest_class, n_samples - smallest_class + 1)
    y = rng.permutation((np.arange(n_samples) < n1).astype(int))
    X = rng.normal(size=(n_samples, n_genes))
    if kind == "ties":
        X = rng.integers(0, 3, X.shape).astype(float)
        X[:, rng.random(n_genes) < 0.2] = 1
    elif kind == "levels":  # far-apart genes, so that whole tiles are pruned
        X = (X + rng.normal(0, 6, n_genes) + y[:, None] * rng.normal(0, 1.5, n_genes)).round(1)
    elif kind == "sparse":
        X = rng.poisson(np.exp(rng.normal(-3, 3, n_genes).clip(max=8) + X / 2)).astype(float)
    elif kind == "easy":  # many pairs tie at the top, with or without one odd sample
        odd = y ^ (np.arange(n_samples) == rng.integers(-n_samples, n_samples))
        X = (X + 9 * (odd[:, None] - 0.5) * rng.integers(-1, 2, n_genes)).round()
    elif kind == "hub":
        X[:, :3] += (y[:, None] - 0.5) * np.array([30, -12, 8])[: X.shape[1]]
    elif kind == "copies":
        X = X[:, rng.integers(0, min(4, n_genes), n_genes)]
    return X, y


def cases(samples=(4, 24), genes=(2, 12), smallest_class=2):
    sizes = st.integers(*samples), st.integers(*genes)
    return st.builds(
        make_case, st.integers(0, 10**6), *sizes, st.sampled_from(KINDS), st.just(smallest_class)
    )
