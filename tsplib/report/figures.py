"""The figures on the classifiers."""

from collections.abc import Mapping, Sequence
from textwrap import wrap
from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from tsplib.analysis.measures import auc, roc_curve
from tsplib.analysis.null import Null
from tsplib.analysis.performance import main_measure
from tsplib.analysis.results import Evaluated, Finding, Results
from tsplib.classifiers.rule import Pair
from tsplib.classifiers.votes import compare, votes_for
from tsplib.report.drawing import (
    GREY,
    Drawing,
    colour,
    drawing,
    legend,
    line,
    marker,
    new_axes,
    short,
)

_MOST_VECTOR_POINTS = 200


def comparison(findings: Sequence[Finding], shown: Evaluated) -> Drawing:
    rows = [
        {"classifier": finding.name, "evaluation": e.name} | e.measures
        for finding in findings
        for e in finding.evaluated
    ]
    measure = main_measure(shown.tested)
    what = measure.replace("c_index", "Harrell's C").replace("_", " ")
    classifiers = list(dict.fromkeys(row["classifier"] for row in rows))
    evaluations = list(dict.fromkeys(row["evaluation"] for row in rows))
    height = 1.4 + len(classifiers) * (0.12 + 0.14 * len(evaluations))
    axes = new_axes(6, height, xlim=(-0.02, 1.02), xlabel=f"held-out {what}")
    handles = {}
    for row in rows:
        index = evaluations.index(row["evaluation"])
        y = classifiers.index(row["classifier"]) + 0.7 * ((index + 0.5) / len(evaluations) - 0.5)
        axes.plot([row[f"{measure}_min"], row[f"{measure}_max"]], [y, y], c=colour(index))
        (handles[index],) = axes.plot(row[measure], y, marker(index), c=colour(index))
    guessing = axes.axvline(1 / shown.calls.scores.shape[1], color=GREY, linestyle=":")
    axes.set_yticks(range(len(classifiers)), [short(name) for name in classifiers])
    axes.set_ylim(len(classifiers) - 0.5, -0.5)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    legend(axes, [*handles.values(), guessing], [*evaluations, "guessing"])
    return drawing(axes, f"The {what} of each classifier and evaluation")


class PairScatter:
    """One figure that is redrawn for each pair, since making axes is most of the cost."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.axes: Any = Figure((2.9, 3.3)).add_axes((0.27, 0.21, 0.66, 0.58))
        many = len(results.labels) > _MOST_VECTOR_POINTS
        style: Any = {"markersize": 2.2 if many else 4, "alpha": 0.75, "mew": 0, "rasterized": many}
        self.dots = [self.axes.plot([], [], marker(c), **style)[0] for c in (0, 1)]
        self.key: Any = self.axes.figure.legend(
            self.dots, "ab", loc="upper center", fontsize=8, borderaxespad=0
        )
        self.axes.plot([0, 1], [0, 1], color=GREY, linewidth=1, transform=self.axes.transAxes)

    def draw(self, pair: Pair) -> Drawing:
        results, axes, two = self.results, self.axes, len(self.results.classes) == 2
        values, logged = _plottable(results.model_genes.expression([pair.gene_b, pair.gene_a]))
        code = 1 if two else _codes(results)[pair.owner]
        labels = results.classes if two else ["other classes", pair.owner]
        colours = [colour(0) if two else "#c4c4c4", colour(code)]
        for side, (dot, text) in enumerate(zip(self.dots, self.key.texts, strict=True)):
            dot.set_data(*values[(results.labels == code) == side].T)
            text.set_text(short(labels[side], 36))
            for drawn in (dot, self.key.legend_handles[side]):
                drawn.set_color(colours[side])
        limits = _padded(values)
        ticks = [t for t in MaxNLocator(4).tick_values(*limits) if limits[0] <= t <= limits[1]]
        names = [results.gene_name(gene) for gene in (pair.gene_b, pair.gene_a)]
        for axis, name in zip((axes.xaxis, axes.yaxis), names, strict=True):
            axis.set_ticks(ticks, [f"{tick:.4g}" for tick in ticks], fontsize=8)
            axis.set_label_text("\n".join(wrap(short(name, 44), 24)), fontsize=8)
        axes.set(xlim=limits, ylim=limits)
        remarks = ["log2(1 + value)"] if logged else []
        if missing := np.count_nonzero(np.isnan(values).any(axis=1)):
            remarks.append(f"{missing} with a gap not shown")
        axes.set_title("; ".join(remarks), fontsize=7, color=GREY, y=1)
        return drawing(axes, f"{names[1]} against {names[0]}")


def _codes(results: Results) -> dict[Any, int]:
    return {label: code for code, label in enumerate(results.classes)}


def _plottable(values: np.ndarray) -> tuple[np.ndarray, bool]:
    """Both axes get the same increasing transform, so no point crosses the diagonal."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        return np.sign(values), False
    logged = finite.min() >= 0 and finite.max() > 100
    values = np.log2(1 + values.clip(0)) + np.where(values < 0, values, 0) if logged else values
    low, high = _padded(values)
    return values.clip(low, high), bool(logged)


def _padded(values: np.ndarray) -> tuple[float, float]:
    """Limits for an axis that hold all finite values, with a little room."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        return -1.0, 1.0
    pad = 0.05 * np.ptp(finite) or 0.5
    return finite.min() - pad, finite.max() + pad


def one_gene(results: Results, name: str, gene: Any, cuts: Sequence[float]) -> Drawing:
    values = results.model_genes.expression([gene])[:, 0]
    axes = new_axes(5.2, 2.2, xlabel=short(results.gene_name(gene), 50), ylim=(-0.6, 1.6))
    heights = results.labels + np.random.default_rng(0).uniform(-0.25, 0.25, len(values))
    for label in (0, 1):
        own = results.labels == label
        style = {"c": colour(label), "ms": 4, "rasterized": len(own) > _MOST_VECTOR_POINTS}
        axes.plot(values[own], heights[own], marker(label), **style)
    for cut in filter(np.isfinite, cuts):
        axes.axvline(cut, color=GREY)
    axes.set_yticks([0, 1], [short(label, 16) for label in results.classes])
    return drawing(axes, f"The gene of {name} in each class")


def vote_map(results: Results, pairs: Sequence[Pair]) -> Drawing:
    less, voting = compare(results.model_genes, pairs)
    n_classes = len(results.classes)
    voted = np.full(less.shape, n_classes)
    for code, label in enumerate(results.classes):
        voted[votes_for(label, pairs, less) & voting] = code
    order = np.lexsort((-(voted == results.labels[:, None]).sum(axis=1), results.labels))
    tall = (
        min(0.4 + 0.16 * len(pairs), 6) + 0.5 * (n_classes > 4) + 0.25 * n_classes * (n_classes > 2)
    )
    axes = new_axes(7, 1.7 + tall)
    colours = ListedColormap([*map(colour, range(n_classes)), "#f0f0f0"])
    shading = {"vmin": -0.5, "vmax": n_classes + 0.5, "aspect": "auto", "interpolation": "nearest"}
    axes.imshow(voted[order].T, colours, **shading)
    axes.set(xticks=[], yticks=[])
    edges = np.cumsum(np.bincount(results.labels)) - 0.5
    axes.vlines(edges[:-1], -0.5, len(pairs) - 0.5, colors="white" if n_classes == 2 else GREY)
    # Small classes would overprint as labels, so a strip of their colours says which is which.
    strip = axes.inset_axes((0, -0.02 - 0.14 / tall, 1, 0.12 / tall))
    strip.imshow([results.labels[order]], colours, **shading)
    strip.set(yticks=[], xticks=[], xlabel="samples, and their true class")
    key = [Patch(color=colour(code)) for code in range(n_classes)]
    legend(axes, key, results.classes)
    if n_classes > 2:
        owners = [pair.owner for pair in pairs]
        strip = axes.inset_axes((-0.035, 0, 0.025, 1))
        strip.imshow([[_codes(results)[o]] for o in owners], colours, **shading)
        strip.set(yticks=[], xticks=[], ylabel="pairs, and the class that they are for")
    elif len(pairs) <= 37:
        names = [[short(results.gene_name(g), 16) for g in (p.gene_a, p.gene_b)] for p in pairs]
        axes.set_yticks(range(len(pairs)), map(" < ".join, names), fontsize=7)
    else:
        axes.set_ylabel("pairs, best first")
    return drawing(axes, "Each pair's vote on each sample")


def roc(results: Results, shown: Mapping[str, Evaluated]) -> Drawing:
    """A curve per classifier; with many classes, per class of the first classifier."""
    curves = [(name, evaluated.calls, 1) for name, evaluated in shown.items()]
    if len(results.classes) > 2:
        curves = [(str(label), curves[0][1], code) for code, label in enumerate(results.classes)]
    axes = new_axes(4.6, 4.2 + len(curves) / 12, xlabel="false positive rate", ylabel="sensitivity")
    handles, labels = [axes.plot([0, 1], [0, 1], ":", color=GREY)[0]], ["chance"]
    for index, (name, calls, code) in enumerate(curves):
        members, scores = calls.truth == code, calls.scores[:, code]
        if 0 < members.sum() < len(members):
            handles += axes.plot(*roc_curve(members, scores), **line(index))
            area = auc(members.astype(int), np.column_stack([1 - scores, scores]))
            labels.append(f"{short(name, 15)}: AUC {area:.2f}")
    legend(axes, handles, labels)
    return drawing(axes, "ROC curves of the held-out scores")


def null_distribution(null: Null) -> Drawing:
    permuted = null.scores
    axes = new_axes(4.6, 2.9, xlabel=null.statistic, ylabel="shuffles")
    counts, edges = np.histogram(
        permuted, bins=min(25, len(set(permuted))), range=_padded(permuted)
    )
    shuffled = axes.stairs(counts, edges, fill=True, color="#b9c4cc")
    observed = axes.axvline(null.observed, color=colour(1), linewidth=2.5)
    legend(axes, [shuffled, observed], ["shuffled labels", f"true labels, p = {null.p_value:.2g}"])
    return drawing(axes, f"The {null.statistic} under shuffled labels")


def stability(shares: Mapping[str, float], name: str) -> Drawing:
    axes = new_axes(5.2, 0.9 + 0.2 * len(shares), xlim=(0, 1.04), xlabel="share of training sets")
    axes.barh(range(len(shares)), list(shares.values()), color=colour(0))
    axes.set_yticks(range(len(shares)), [short(label, 38) for label in shares], fontsize=8)
    axes.set_ylim(len(shares) - 0.4, -0.6)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return drawing(axes, f"How often the leading {name} were chosen")
