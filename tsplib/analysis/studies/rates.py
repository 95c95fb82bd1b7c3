"""Denis's theorems illustrated: excess risk against n, with a data set as the whole population."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from tsplib.analysis.measures import recalls
from tsplib.analysis.studies.population import as_training, chosen_genes, draw, is_rare
from tsplib.classifiers.tsp import RISKS, TSP
from tsplib.data.training import Training


def r1_bound(n: float, n_candidates: int) -> float:
    """Theorem 1: the mean excess misclassification risk of tsp1 is at most this."""
    return 2 * (math.sqrt(math.log(8 * n_candidates) / (2 * n)) + math.sqrt(math.pi / (8 * n)))


def rate_study(
    data: Training,
    seed: int,
    genes: int | Sequence[str],
    sizes: Sequence[int],
    shares: Sequence[float],
    folds: int,
    repeats: int,
) -> list[dict[str, Any]]:
    """The mean true risk of each variant, less that of the population's best pair rule."""
    values, rare = chosen_genes(data, genes, seed), is_rare(data)
    n_candidates = values.shape[1] * (values.shape[1] - 1)
    methods = {
        f"ctsp{number}_{cv}" if cv else f"tsp{number}": TSP(risk=risk, cv=cv, random_state=seed)
        for cv in (None, folds)
        for number, risk in enumerate(RISKS, 1)
    }
    rng = np.random.default_rng(seed)
    rows = []
    for wanted in shares:
        population = _with_share(values, rare, wanted)
        share = float(population.labels.mean())
        best = {risk: _true_risk(TSP(risk=risk), population, population) for risk in RISKS}
        for n in sizes:
            risks = []
            for _ in range(repeats):
                drawn = draw(rare, n, share, rng)
                training = as_training(values[drawn], rare[drawn])
                risks.append([_true_risk(m, training, population) for m in methods.values()])
            for (name, method), risk in zip(methods.items(), np.transpose(risks), strict=True):
                bound = np.nan if method.weighted else r1_bound(n / (method.cv or 1), n_candidates)
                rows.append(
                    {"classifier": name, "rare_share": share, "n": n, "candidates": n_candidates}
                    | {"excess_risk": (risk - best[method.risk]).mean(), "bound": bound}
                    | {"standard_error": risk.std(ddof=1) / math.sqrt(repeats)}
                )
    return rows


def _with_share(values: np.ndarray, rare: np.ndarray, share: float) -> Training:
    """Whole copies of each class bring the share near the one wanted and keep all risks exact."""
    odds = share / (1 - share) * (1 - rare).sum() / rare.sum()
    near = Fraction(min(odds, 1 / odds)).limit_denominator(max(8, math.ceil(max(odds, 1 / odds))))
    fewer, more = near.as_integer_ratio()
    copies = np.where(rare == (odds > 1), more, fewer)
    return as_training(values.repeat(copies, axis=0), rare.repeat(copies))


def _true_risk(method: TSP, training: Training, population: Training) -> float:
    (rule,) = method.fit(training, training.everyone())
    calls = rule.call(population.samples(), population.classes).prediction
    if method.weighted:
        return float(2 - recalls(population.labels, calls, 2).sum())
    return float(np.mean(calls != population.labels))
