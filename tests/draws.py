"""Seeded studies that cross the features: kinds of data, outcomes, designs and classifiers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import tsplib

# Each classifier's estimator, and the values to draw its options from.
CLASSIFIERS = {
    "ktsp": (tsplib.KTSPClassifier, {"k": ["auto", 1, 4], "margin": [0, 0, 0.4]}),
    "tree": (tsplib.PairTreeClassifier, {"max_depth": [1, 3]}),
    "forest": (tsplib.PairForestClassifier, {"n_trees": [3]}),
    "tsp": (tsplib.TSPClassifier, {"risk": ["weighted", "misclassification"], "cv": [None, 3]}),
    "threshold": (tsplib.ThresholdClassifier, {}),
    "margin": (tsplib.MarginClassifier, {"margin": [0.2, 1]}),
    "stepwise": (tsplib.StepwiseClassifier, {"n_trees": [30], "stage1": ["forest", "logistic"]}),
    "survival": (tsplib.SurvivalPairs, {"k": ["auto", 1, 4]}),
}
METHODS = {
    "two classes": [
        "ktsp",
        "ktsp",
        "tree",
        "forest",
        "tsp",
        "tsp",
        "threshold",
        "margin",
        "stepwise",
    ],
    "three classes": ["ktsp", "tree", "forest"],
    "survival": ["survival"],
}
LABELS = [("case", "control", "other"), ("=a", "é b", "<c>"), ("0", "1", "2")]
ODD_GENES = ["{}-Mar", "β${}$", "a b{}", "@G{}", "<i>{}</i>", "00{}"]
SEED = 5
NEW = 18  # samples that are not trained on


@dataclass
class Draw:
    """The values are as a file has them. The sheet has a row for each sample of both tables."""

    values: pd.DataFrame
    new: pd.DataFrame  # real samples, and broken ones
    sheet: pd.DataFrame
    dataset: dict  # its config entry, less the files
    method: str
    options: dict
    targets: dict  # of `calibrate`

    def estimator(self):
        kind, options = CLASSIFIERS[self.method][0], dict(self.options)
        if "random_state" in kind().get_params():
            options["random_state"] = SEED
        if self.method == "stepwise":
            options["clinical"] = self.dataset["clinical"]
        return kind(**options)

    def spec(self):
        return {"name": "drawn", "method": self.method, "options": self.options}


def draw(seed):
    rng = np.random.default_rng(seed)

    def one_of(*choices):
        return choices[rng.integers(len(choices))]

    outcome = one_of("two classes", "two classes", "three classes", "survival")
    kind = one_of("logs", "rounded", "counts", "ct")
    count, each = one_of(24, 30, 42), one_of(1, 1, 2)
    codes = np.arange(count + NEW) % (3 if outcome == "three classes" else 2)
    values = _values(rng, codes, one_of(8, 30, 90), kind, effect=one_of(0, 1, 3))
    values = values.loc[[*np.arange(count).repeat(each), *range(count, count + NEW)]]
    patient = values.index.to_numpy()
    if one_of(False, True):  # a patient's samples are then not the same to the digit
        values += rng.integers(0, 2, values.shape) * (1 if kind == "counts" else 0.25)
    values = values.mask(rng.random(values.shape) < one_of(0, 0, 0.01, 0.08))
    values.columns = [
        one_of("GENE{}", "GENE{}", *ODD_GENES).format(n + 1) for n in range(values.shape[1])
    ]
    ids = one_of("S{row}", "{row}", "é {row}", "TCGA-AB-{patient:04}-01{vial}")
    values.index = [
        ids.format(row=row + 1, patient=own, vial="AB"[row % 2]) for row, own in enumerate(patient)
    ]

    sheet = pd.DataFrame(
        {"patient": patient.astype(str), "age": rng.integers(30, 80, len(patient))}, values.index
    )
    dataset = {"samples_in": "columns", "missing": one_of("typical", "typical", "lowest")}
    if outcome == "survival":
        sheet["time"] = (rng.exponential(5 + 20 * codes).round() + 1)[patient]
        sheet["event"] = (rng.permutation(len(codes)) % 5 > 0).astype(int)[patient]
        dataset |= {"time": "time", "event": "event"}
    else:
        labels = pd.Series(np.array(one_of(*LABELS))[codes[patient]], values.index)
        sheet["label"] = labels.mask(rng.random(len(labels)) < one_of(0, 0.1), labels.str.upper())
    if kind == "ct":
        dataset["scale"] = "ct"
    if one_of(False, True):
        dataset["group"] = "patient"
    if one_of(False, True):
        sheet["origin"], dataset["cohort"] = (
            np.array(["north", "south"])[patient // 6 % 2],
            "origin",
        )

    method = one_of(*METHODS[outcome])
    options = {name: one_of(*own) for name, own in CLASSIFIERS[method][1].items()}
    options = {name: value for name, value in options.items() if value is not None}
    if method == "stepwise":
        dataset["clinical"] = ["age"]
    elif method not in ("threshold", "margin") and one_of(False, False, True):
        options["top_genes"] = 6
    targets = {}
    if outcome == "two classes":
        shares = one_of(
            {}, {"sensitivity": 0.6}, {"specificity": 0.7}, {"sensitivity": 0.9, "specificity": 0.9}
        )
        targets = shares | {"positive": one_of(*labels.unique())}
    training = values[:-NEW].sample(frac=1, random_state=rng)
    return Draw(training, _broken(rng, values[-NEW:]), sheet, dataset, method, options, targets)


def _values(rng, codes, genes, kind, effect):
    shifts = rng.normal(0, effect, (3, genes)) * (np.arange(genes) < 6)
    logs = rng.normal(0, 2, genes) + shifts[codes] + rng.normal(size=(len(codes), genes))
    if kind == "counts":
        return pd.DataFrame(rng.poisson(np.exp(np.minimum(logs, 9))).astype(float))
    return pd.DataFrame(
        {"logs": logs + 8, "rounded": logs.round() + 8, "ct": 26 - logs}[kind].round(3)
    )


def _broken(rng, new):
    """Four are reversed, flat, scrambled and half empty. Sometimes an assay fails in all."""
    new = new.copy()
    if rng.random() < 0.3:
        new.iloc[:, rng.integers(6)] = rng.choice([0, 45])
    new.iloc[2] = 50 - new.iloc[2]
    new.iloc[3] = 7
    new.iloc[4] = rng.permutation(new.iloc[4].to_numpy())
    new.iloc[5, rng.random(new.shape[1]) < 0.6] = np.nan
    return new
