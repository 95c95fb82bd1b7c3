"""Denis's simulation: what each risk does to a rare class."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from tsplib.analysis.held_out import cross_validate
from tsplib.analysis.measures import recalls
from tsplib.analysis.splits import Folds
from tsplib.analysis.studies.population import as_training, chosen_genes, draw, is_rare
from tsplib.classifiers.registry import build_method
from tsplib.data.training import Training

_CLASSIFIERS = ("tsp1", "tsp2")


def simulation_study(
    data: Training,
    seed: int,
    genes: int | Sequence[str],
    sizes: Sequence[int],
    rare_share: float,
    noise: float,
    repeats: int,
) -> list[dict[str, Any]]:
    """Leave-one-out accuracy on noisy redraws; `noise` is in each gene's standard deviations."""
    values, rare = chosen_genes(data, genes, seed), is_rare(data)
    spread = np.ma.masked_invalid(values).std(axis=0, ddof=1).filled(0)
    rng = np.random.default_rng(seed)
    found: dict[tuple[str, int], list[Any]] = {key: [] for key in product(_CLASSIFIERS, sizes)}
    for n in dict.fromkeys(sizes):
        folds = Folds.holding_out([""] * n, np.eye(n, dtype=bool))
        for _ in range(repeats):
            rows = draw(rare, n, rare_share, rng)
            drawn = as_training(rng.normal(values[rows], noise * spread), rare[rows])
            for name in _CLASSIFIERS:
                calls = cross_validate(build_method(name), drawn, folds)
                by_class = recalls(calls.truth, calls.prediction, 2)[::-1]
                found[name, n].append([np.mean(calls.truth == calls.prediction), *by_class])
    return [
        {"classifier": name, "n": n, "noise": noise, "samples": part}
        | {"mean": accuracy.mean(), "sd": accuracy.std(ddof=1)}
        for (name, n), runs in found.items()
        for part, accuracy in zip(("overall", "rare", "frequent"), np.transpose(runs), strict=True)
    ]
