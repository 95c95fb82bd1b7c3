"""Mohammadi and van de Geer's results illustrated, with x uniform on (0, 1) and P(+1 | x) = x.

The best threshold is 1/2, and F'(1/2) = g(1/2) = 1, so the limit law needs no further scaling.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tsplib.analysis.studies.population import as_training
from tsplib.classifiers.margin import Margin, most_changes
from tsplib.classifiers.threshold import best_cuts, subsampling_interval

CHERNOFF_SD = 0.513
_MARGINS = (1, 0.33, 0.2, 0.1, 0.05, 0.02, 0.01)
_MARGIN_SAMPLES = 100
_LIMIT_BINS = np.linspace(-2, 2, 21)


def _draw(n: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    x = np.sort(rng.random(n))
    return x, np.where(rng.random(n) < x, 1, -1)


def threshold_study(seed: int, sizes: Sequence[int], repeats: int) -> dict[str, Any]:
    rng = np.random.default_rng(seed)
    rate, scaled = [], np.empty(0)
    for n in sorted(set(sizes)):
        cuts, covered, widths = [], [], []
        for _ in range(repeats):
            x, signs = _draw(n, rng)
            cuts.append(best_cuts(x[None], signs[None])[0][0])
            low, high = subsampling_interval(x, signs, cuts[-1], 0.95, rng)
            covered.append(low <= 0.5 <= high)
            widths.append(high - low)
        scaled = (np.clip(cuts, 0, 1) - 0.5) * n ** (1 / 3)
        error = np.sqrt(np.mean(scaled**2)) / n ** (1 / 3)
        rate.append(
            {"n": n, "error": error, "scaled_sd": scaled.std(ddof=1)}
            | {"coverage": np.mean(covered), "median_width": np.sort(widths)[repeats // 2]}
        )
    log_n, log_error = np.log([(row["n"], row["error"]) for row in rate]).T
    slope = np.polyfit(log_n, log_error, 1)[0]
    return {
        "threshold_rate": [row | {"slope": slope} for row in rate],
        "threshold_limit": _limit_law(scaled, rng),
        "threshold_margin": _overfitting(min(repeats, 100), rng),
    }


def _limit_law(scaled: np.ndarray, rng: np.random.Generator) -> list[dict[str, Any]]:
    """Beside Chernoff's variable, drawn as the place where Brownian motion most exceeds t**2."""
    t = np.linspace(-2.5, 2.5, 1000)
    motion = rng.normal(0, np.sqrt(t[1] - t[0]), (5000, len(t))).cumsum(axis=1)
    observed, limit = (
        np.histogram(values, _LIMIT_BINS)[0] / len(values) / np.diff(_LIMIT_BINS)
        for values in (scaled, t[(motion - t**2).argmax(axis=1)])
    )
    centres = (_LIMIT_BINS[1:] + _LIMIT_BINS[:-1]) / 2
    rows = zip(centres, observed, limit, strict=True)
    return [{"scaled_error": x, "density": y, "chernoff_density": z} for x, y, z in rows]


def _overfitting(repeats: int, rng: np.random.Generator) -> list[dict[str, Any]]:
    grid = (np.arange(2000) + 0.5) / 2000
    everywhere = as_training(grid[:, None], np.arange(2000) % 2).samples()
    errors = np.empty((repeats, len(_MARGINS), 2))
    for repeat in errors:
        x, signs = _draw(_MARGIN_SAMPLES, rng)
        data = as_training(x[:, None], (signs + 1) // 2)
        for index, margin in enumerate(_MARGINS):
            (rule,) = Margin(margin=margin).fit(data, data.everyone())
            own = rule.call(data.samples(), data.classes).prediction
            calls = rule.call(everywhere, data.classes).prediction
            repeat[index] = np.mean(own != data.labels), np.where(calls, 1 - grid, grid).mean()
    return [
        {"margin": float(m), "changes": most_changes(m), "training_error": own, "true_error": true}
        for m, (own, true) in zip(_MARGINS, errors.mean(axis=0), strict=True)
    ]
