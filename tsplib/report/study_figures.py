"""A figure for each study's table."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import FuncFormatter, NullFormatter

from tsplib.analysis.results import evaluation_name
from tsplib.analysis.studies.thresholds import CHERNOFF_SD
from tsplib.report.drawing import GREY, Drawing, drawing, legend, line, marker, new_axes

Rows = Sequence[Mapping[str, Any]]


def _column(rows: Rows, name: str) -> np.ndarray:
    return np.array([row[name] for row in rows])


def _grouped(rows: Rows, label: Callable[[Any], str]) -> dict[str, Rows]:
    return {name: [r for r in rows if label(r) == name] for name in dict.fromkeys(map(label, rows))}


def _curves(axes: Any, groups: Mapping[str, Rows], x: str, y: str, bar: str = "") -> dict[str, Any]:
    return {
        name: axes.errorbar(
            _column(rows, x),
            _column(rows, y),
            _column(rows, bar) if bar else None,
            marker=marker(index),
            markersize=4,
            **line(index),
        )
        for index, (name, rows) in enumerate(groups.items())
    }


def _logarithmic(axis: Any, ticks: np.ndarray) -> None:
    axis.axes.set(**{f"{axis.axis_name}scale": "log"})
    axis.set_ticks(sorted(set(ticks)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:.4g}"))
    axis.set_minor_formatter(NullFormatter())


def _finish(axes: Any, drawn: Mapping[str, Any], description: str) -> Drawing:
    legend(axes, list(drawn.values()), list(drawn))
    return drawing(axes, description)


def _by_evaluation(row: Mapping[str, Any]) -> str:
    return f"{row['classifier']}, {evaluation_name(row['evaluation'], row['test_set'])}"


def abstention(rows: Rows) -> Drawing:
    axes = new_axes(xlabel="share of samples called", ylabel="error among those called")
    drawn = _curves(axes, _grouped(rows, _by_evaluation), "coverage", "error")
    axes.set_xlim(-0.02, 1.02)
    axes.set_ylim(-0.01, max(0.1, axes.get_ylim()[1]))
    return _finish(axes, drawn, "Error against coverage as the margin grows")


def stepwise(rows: Rows) -> Drawing:
    axes = new_axes(xlabel="share of patients sent for profiling", ylabel="held-out accuracy")
    drawn = _curves(axes, _grouped(rows, _by_evaluation), "sent", "accuracy")
    return _finish(axes, drawn, "Accuracy against the share sent for profiling")


def simulation(rows: Rows) -> Drawing:
    axes = new_axes(ylabel="leave-one-out accuracy", ylim=(0, 1.05))
    groups = _grouped(rows, lambda row: f"{row['classifier']}, n = {row['n']}")
    for index, (name, group) in enumerate(groups.items()):
        shift = 0.5 * ((index + 0.5) / len(groups) - 0.5)
        groups[name] = [{**row, "x": place + shift} for place, row in enumerate(group)]
    drawn = _curves(axes, groups, "x", "mean", "sd")
    for curve in drawn.values():
        curve.lines[0].set_linestyle("none")
    axes.set_xticks(range(3), ["all samples", "rare class", "frequent class"])
    return _finish(axes, drawn, "Accuracy by class in the simulation")


def rates(rows: Rows) -> Drawing:
    groups = _grouped(rows, lambda row: f"{row['classifier']}, share {row['rare_share']:.2f}")
    axes = new_axes(5.6, 3.8 + len(groups) / 9, xlabel="training samples", ylabel="excess risk")
    drawn = _curves(axes, groups, "n", "excess_risk")
    bounds = _grouped([row for row in rows if row["bound"] > 0], lambda row: row["classifier"])
    for dashes, (name, group) in zip((":", "--"), bounds.items(), strict=False):
        points = sorted({(row["n"], row["bound"]) for row in group})
        (drawn[f"bound for {name}"],) = axes.plot(*np.transpose(points), dashes, color=GREY)
    _logarithmic(axes.xaxis, _column(rows, "n"))
    axes.set_yscale("symlog", linthresh=0.01)  # an excess of 0 has a place too
    axes.set_yticks([0, 0.01, 0.1, 1], ["0", "0.01", "0.1", "1"])
    axes.set_ylim(bottom=-0.001)
    return _finish(axes, drawn, "Excess risk against the size of the training set")


def learning_curve(rows: Rows) -> Drawing:
    axes = new_axes(xlabel="training samples", ylabel="held-out balanced accuracy", ylim=(0, 1.05))
    groups = _grouped(rows, lambda row: row["classifier"])
    drawn = _curves(axes, groups, "n_train", "balanced_accuracy", "sd")
    return _finish(axes, drawn, "Accuracy against the size of the training set")


def threshold_rate(rows: Rows) -> Drawing:
    axes = new_axes(xlabel="training samples", ylabel="error of the threshold")
    drawn = _curves(axes, {f"simulated, slope {rows[0]['slope']:.2f}": rows}, "n", "error")
    sizes = _column(rows, "n")
    (drawn["limit law, slope -1/3"],) = axes.plot(sizes, CHERNOFF_SD / np.cbrt(sizes), ":", c=GREY)
    _logarithmic(axes.xaxis, sizes)
    _logarithmic(axes.yaxis, _column(rows, "error").round(3))
    return _finish(axes, drawn, "The threshold's error against n")


def _two_columns(axes: Any, rows: Rows, x: str, columns: Mapping[str, str]) -> dict[str, Any]:
    groups = {name: [{"x": r[x], "y": r[column]} for r in rows] for name, column in columns.items()}
    return _curves(axes, groups, "x", "y")


def threshold_limit(rows: Rows) -> Drawing:
    axes = new_axes(xlabel="error times the cube root of n", ylabel="density")
    columns = {"simulated": "density", "Chernoff's law": "chernoff_density"}
    drawn = _two_columns(axes, rows, "scaled_error", columns)
    return _finish(axes, drawn, "The scaled error beside its limit law")


def threshold_margin(rows: Rows) -> Drawing:
    axes = new_axes(xlabel="margin", ylabel="error")
    columns = {"on the training set": "training_error", "on new samples": "true_error"}
    drawn = _two_columns(axes, rows, "margin", columns)
    _logarithmic(axes.xaxis, _column(rows, "margin"))
    return _finish(axes, drawn, "Training and true error against the margin")


FIGURES = {
    draw.__name__: draw
    for draw in (
        abstention,
        stepwise,
        simulation,
        rates,
        learning_curve,
        threshold_rate,
        threshold_limit,
        threshold_margin,
    )
}
