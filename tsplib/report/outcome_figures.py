"""The figures on held-out results by cohort, and on survival."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from tsplib.analysis.performance import main_measure
from tsplib.analysis.results import Evaluated
from tsplib.analysis.survival import kaplan_meier
from tsplib.report.drawing import GREY, Drawing, colour, drawing, legend, line, new_axes, short


def cohorts(evaluated: Evaluated, name: str) -> Drawing:
    measure, parts = main_measure(evaluated.tested), evaluated.parts
    what = "balanced accuracy" if evaluated.tested.outcome.has_classes else "Harrell's C"
    axes = new_axes(5.6, 1.5 + 0.26 * len(parts), xlim=(0, 1.02))
    axes.set_xlabel(f"{what} of {short(name)} when the cohort is left out")
    (dots,) = axes.plot([e.measures[measure] for e in parts], range(len(parts)), "o", c=colour(0))
    mean = axes.axvline(evaluated.measures[measure], color=colour(0), linewidth=1)
    guessing = axes.axvline(1 / evaluated.calls.scores.shape[1], color=GREY, linestyle=":")
    axes.set_yticks(range(len(parts)), [f"{short(e.test_set)} ({e.measures['n']})" for e in parts])
    axes.set_ylim(len(parts) - 0.5, -0.5)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    legend(axes, [dots, mean, guessing], ["cohort (samples)", "mean", "guessing"])
    return drawing(axes, f"The {what} in each left-out cohort")


def survival_curves(evaluated: Evaluated) -> Drawing:
    """Of the first repeat, so that each patient counts once."""
    calls = evaluated.calls.part(evaluated.calls.repeat == 1)
    outcome = calls.outcome
    time, event = outcome.columns()["time"], outcome.columns()["event"]
    figure = Figure((5.6, 4.6), layout="constrained")
    axes, below = figure.subplots(2, sharex=True, height_ratios=[6, 1])
    ticks = [t for t in MaxNLocator(6).tick_values(0, time.max()) if 0 <= t <= time.max()]
    handles = []
    for code in (0, 1):
        own = calls.prediction == code
        times, alive = kaplan_meier(time[own], event[own]) if own.any() else (np.zeros(1),) * 2
        ends = np.append(times, time[own].max(initial=0)), np.append(alive, alive[-1])
        handles += axes.step(*ends, where="post", **line(code))
        censored = np.unique(time[own & (event == 0)])
        heights = alive[np.searchsorted(times, censored, "right") - 1]
        axes.plot(censored, heights, "|", c=colour(code), ms=5, rasterized=len(censored) > 500)
        for tick in ticks:
            below.text(tick, code, str((time[own] >= tick).sum()), ha="center", va="center")
    axes.set(ylim=(0, 1.03), ylabel="share without the event", xlabel="time", xticks=ticks)
    axes.tick_params(labelbottom=True)
    below.set(ylim=(1.6, -0.6), frame_on=False)
    below.set_title("number at risk", loc="left")
    below.set_yticks([0, 1], outcome.call_names)
    below.tick_params(length=0, labelbottom=False)
    legend(axes, handles, outcome.call_names)
    return drawing(axes, "Kaplan-Meier curves of the held-out risk groups")
