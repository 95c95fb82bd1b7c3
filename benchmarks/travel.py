"""How the default rules do in cohorts that they have not seen."""

from contextlib import suppress

import numpy as np
import pandas as pd

import tsplib
from benchmarks.cohorts import public_folder, task
from benchmarks.measure import balanced_accuracy, row, table


def left_out(X, y, cohorts, training=None, model=None):
    """Each cohort's values, outcomes and the model of the others."""
    for name in cohorts.unique():
        test = cohorts == name
        train = ~test if training is None else ~test & training
        fitted = (model or tsplib.KTSPClassifier()).fit(X[train], y[train], cohorts=cohorts[train])
        yield X[test], y[test], fitted


def error(X, y, model):
    return 1 - balanced_accuracy(y, model.calls(X).prediction.replace({np.nan: None}))


def lopsided(sheet, rng):
    """Each cohort cut to 60 of one class and 3 of the other, in turn."""
    kept = []
    for turn, (_, own) in enumerate(sheet.groupby("cohort")):
        for side, (_, members) in enumerate(own.groupby("label")):
            kept += rng.permutation(members.index)[: 60 if side == turn % 2 else 3].tolist()
    return sheet.index.isin(kept)


def calibrated(X, y, model, rng):
    """The errors on the other samples, before and after calibrating on five of each class."""
    local = y.index.isin(y.groupby(y).sample(5, random_state=rng).index)
    models = [model, model]
    with suppress(tsplib.InputError):  # too few of them got a call, so the cut stays
        models[1] = tsplib.calibrate(model, X[local], y[local])
    return [error(X[~local], y[~local], own) for own in models]


def one_to_another(X, y, cohorts):
    """As `left_out`, with the model of each single other cohort."""
    for name in cohorts.unique():
        model = tsplib.KTSPClassifier().fit(X[cohorts == name], y[cohorts == name])
        for other in cohorts[cohorts != name].unique():
            yield X[cohorts == other], y[cohorts == other], model


def _calibration(trials, rng):
    large = [trial for trial in trials if trial[1].value_counts().min() >= 8]
    return np.mean([calibrated(*trial, rng) for trial in large for _ in range(10)], axis=0)


def shuffled(X, rng):
    return pd.DataFrame(rng.permuted(X.to_numpy(), axis=1), X.index, X.columns)


def panel_of(X, model):
    return X[list(dict.fromkeys(np.ravel(model.pairs_[["gene_a", "gene_b"]])))]


def refusals(X, model, rng):
    panel = panel_of(X, model)
    tied = X.assign(**dict.fromkeys(panel, X.min().min()))
    cases = X, panel, -X, -panel, shuffled(X, rng), panel.iloc[:, :2], tied
    return [model.calls(case).prediction.isna().mean() for case in cases]


def main():
    if not (data := public_folder("")):
        print("This part needs TSPLIB_TEST_DATA.")
        return
    rng = np.random.default_rng(0)
    peers = pd.read_csv(data.parent / "reference/peer_cohort_error.tsv", sep="\t", index_col=0)
    errors, refused, local = {}, {}, {}
    for name in [*peers.index, "proteomics_alzheimer"]:
        X, sheet = task(name)
        trials = list(left_out(X, sheet.label, sheet.cohort))
        errors[name] = np.mean([error(*trial) for trial in trials])
        refused[name] = np.mean([refusals(X, model, rng) for X, _, model in trials], axis=0)
        scrambled = [m.calls(shuffled(panel_of(X, m), rng)).prediction.isna() for X, _, m in trials]
        refused[name] = [*refused[name], np.mean([own.mean() for own in scrambled])]
        singly = one_to_another(X, sheet.label, sheet.cohort)
        local[name] = [*_calibration(trials, rng), *_calibration(singly, rng)]
    _print("balanced error", peers.iloc[:, 1:].assign(tsplib=pd.Series(errors)))
    cases = ["real", "panel only", "reversed", "panel reversed", "shuffled", "one pair", "all tied"]
    _print("no call", pd.DataFrame(refused, [*cases, "panel shuffled"]).T)
    stages = ["trained on the others", "calibrated", "trained on one other", "calibrated"]
    _print("error, 5 + 5 local samples", pd.DataFrame(local, stages).T)

    table("harder cases", "figure")
    for name in ("breast_er", "glioma_grade"):
        X, sheet = task(name)
        draws = (left_out(X, sheet.label, sheet.cohort, lopsided(sheet, rng)) for _ in range(5))
        row(f"{name}, lopsided: error", f"{np.mean([error(*t) for d in draws for t in d]):.3f}")
    X, sheet = task("proteomics_alzheimer", complete=False)
    for gaps in (0, 0.05):
        trials = left_out(X.mask(rng.random(X.shape) < gaps), sheet.label, sheet.cohort)
        accuracy = 1 - np.mean([error(*trial) for trial in trials])
        row(f"proteomics_alzheimer, {gaps:.0%} more gaps: balanced accuracy", f"{accuracy:.3f}")
    X, sheet = task("glioma_survival")
    trials = left_out(X, sheet[["time", "event"]], sheet.cohort, model=tsplib.SurvivalPairs())
    row("glioma_survival: C", f"{np.mean([model.score(X, y) for X, y, model in trials]):.3f}")


def _print(title, frame):
    table(title, *frame.columns)
    for name, figures in [*frame.iterrows(), ("mean", frame.mean(skipna=False))]:
        row(name, *("" if pd.isna(figure) else f"{figure:.3f}" for figure in figures))
