"""Every feature through every interface, on small, large and tenfold inputs of each kind."""

import tempfile
from functools import partial
from pathlib import Path

from sklearn.base import clone

import tsplib
from benchmarks.cohorts import annotated, simulated, write_files
from benchmarks.measure import command, duration, grid, job_seconds, row, table, timed, workflow
from tsplib.classifiers.stepwise import MOST_SAMPLES

KINDS = ("microarray", "counts", "easy", "noise", "rare", "ten_classes")
SMALL = [(kind, 2000, 60) for kind in KINDS]
LARGE = [*((kind, 15_000, 200) for kind in KINDS), ("microarray", 200, 20_000)]
TENFOLD = [("microarray", 15_000, 2000), ("counts", 150_000, 200)]
SEED = 2


def python_costs(*shape):
    X, y = simulated(*shape, seed=SEED)
    tsplib.KTSPClassifier(top_genes=10).fit(X, y)  # loads the compiled code
    work = _classifying(X, y) | _travelling(X, y, annotated(y))
    return {name: run and timed(run, 0.2) for name, run in work.items()}


def _classifying(X, y):
    models = {
        "tsp2": tsplib.TSPClassifier(),
        "ctsp2_5": tsplib.TSPClassifier(cv=5),
        "ctsp2_30": tsplib.TSPClassifier(cv=30),
        "ktsp": tsplib.KTSPClassifier(),
        "ktsp, filtered": tsplib.KTSPClassifier(top_genes=100),
        "tree": tsplib.PairTreeClassifier(),
        "forest": tsplib.PairForestClassifier(),
        "threshold": tsplib.ThresholdClassifier(),
        "margin": tsplib.MarginClassifier(),
        "stepwise": tsplib.StepwiseClassifier(list(X.columns[:3])),
    }
    work = {}
    for name, model in models.items():
        own = {"fit": partial(model.fit, X, y), "predict": partial(model.predict, X)}
        if name in ("tsp2", "ktsp"):
            for cv in ("loo", "kfold", "holdout"):
                own[cv] = partial(tsplib.cross_predict, model, X, y, cv)
            own["199 permutations"] = partial(tsplib.permutation_test, model, X, y, 199)
        suits = y.nunique() == 2 or not model.method_type.two_classes_only
        suits &= name != "stepwise" or len(y) <= MOST_SAMPLES
        work |= {f"{step} {name}": run if suits else None for step, run in own.items()}
    return work


def _travelling(X, y, sheet):
    ktsp, risk, outcome = tsplib.KTSPClassifier(), tsplib.SurvivalPairs(), sheet[["time", "event"]]
    within, batch = {"cohorts": sheet.origin}, sheet.processed.to_frame("batch")
    return {
        "fit ktsp, 3 cohorts": partial(clone(ktsp).fit, X, y, **within),
        "leave out each cohort": partial(tsplib.cross_predict, ktsp, X, y, "cohort", **within),
        "199 permutations in cohorts": partial(tsplib.permutation_test, ktsp, X, y, 199, **within),
        "fit survival": partial(risk.fit, X, outcome),
        "predict survival": partial(risk.predict, X),
        "kfold survival": partial(tsplib.cross_predict, risk, X, outcome, "kfold"),
        "199 permutations survival": partial(tsplib.permutation_test, risk, X, outcome, 199),
        "`calls`, with their checks": partial(ktsp.fit(X, y).calls, X),
        "`calibrate`": partial(tsplib.calibrate, ktsp, X, y),
        "`analyse`": partial(tsplib.analyse, X, y),
        "`analyse`, with a confounder": partial(tsplib.analyse, X, y, annotations=batch),
    }


def interface_costs(*shape):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        entry = write_files(*simulated(*shape, seed=SEED), folder)
        return _workflows(folder, entry) | _commands(folder, *entry.values())


def _workflows(folder, entry):
    sheet, batches = Path(entry["samples"]), folder / "batches.tsv"
    batches.write_text(sheet.read_text().replace("processed", "batch"))
    designs = {
        "survival": {"time": "time", "event": "event", "clinical": ["age"]},
        "cohorts": {"cohort": "origin"},
        "confounder": {"samples": str(batches)},
        "default": {},
    }
    costs = {
        f"workflow, {name}": workflow(folder, datasets={name: entry | design})
        for name, design in designs.items()
    }
    for job, label in (("evaluate", "its held-out calls"), ("report", "its report")):
        costs[label] = duration(job_seconds(folder / f"results/default/logs/{job}.time.tsv"))
    return costs | {"a second run": command("tsplib", "run", "config.yaml", folder=folder)}


def _commands(folder, matrix, sheet):
    model, risk = "results/default/models/ktsp.json", "results/survival/models/survival.json"
    lines = {
        "inspect": (matrix, sheet),
        "predict": (model, matrix),
        "predict, survival": (risk, matrix),
        "calibrate": (model, matrix, sheet, "-o", "local.json"),
        "export": (model, "-o", "rule.tsv"),
        "import": ("rule.tsv", "-o", "imported.json"),
    }
    return {
        f"command: {name}": command("tsplib", name.split(",")[0], *arguments, folder=folder)
        for name, arguments in lines.items()
    }


def main():
    table("start-up", "time")
    row("`tsplib --version`", command("tsplib", "--version"))
    for measure in (python_costs, interface_costs):
        for shapes in (SMALL, LARGE, TENFOLD):
            grid(measure, shapes)
