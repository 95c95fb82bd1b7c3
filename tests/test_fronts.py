"""Features are tested where they meet: on a drawn study, every front gives the same answer.

TSPLIB_TEST_TIMES multiplies the number of draws.
"""

import io
import re

import numpy as np
import pandas as pd
import pytest
from draws import SEED, draw
from project import TIMES, Project
from r import called_in_r

import tsplib
from tsplib.cli import main

RUN = {"permutations": 19, "kfold": {"repeats": 1}, "seed": SEED}


class Study:
    """A draw as files, and as Python reads them."""

    def __init__(self, seed, project):
        self.drawn = drawn = draw(seed)
        self.name, self.project = f"draw{seed}", project
        self.entry = project.add_data(self.name, drawn.values, drawn.sheet) | drawn.dataset
        self.entry["classifiers"] = [drawn.spec()]
        self.new_file = (
            project.folder / project.add_data(f"new{seed}", drawn.new, drawn.sheet)["expression"]
        )
        self.sheet_file = project.folder / self.entry["samples"]
        self.sheet = tsplib.read_samples(self.sheet_file)
        self.X, self.new = map(
            self.read, (project.folder / self.entry["expression"], self.new_file)
        )
        self.y = drawn.sheet[["time", "event"]] if "time" in drawn.dataset else drawn.sheet.label
        self.design = {
            f"{key}s": self.sheet[drawn.dataset[key]]
            for key in ("group", "cohort")
            if key in drawn.dataset
        }

    def read(self, path):
        X = tsplib.read_expression(
            path, scale=self.drawn.dataset.get("scale"), samples_in="columns"
        )
        for name in self.drawn.dataset.get("clinical", ()):
            X[name] = self.drawn.sheet[name]
        return X

    def for_an_estimator(self, X):
        """The manual's way to give an estimator `missing: lowest`."""
        return X.fillna(-np.inf) if self.drawn.dataset["missing"] == "lowest" else X

    def analyse(self):
        own = {key: x for key, x in self.drawn.dataset.items() if key in ("missing", "clinical")}
        return tsplib.analyse(
            self.X, self.y, **self.design, classifiers=[self.drawn.spec()], **own, **RUN
        )

    def command(self, model, capsys):
        capsys.readouterr()
        main(
            [
                "predict",
                str(model),
                str(self.new_file),
                "--samples",
                str(self.sheet_file),
                "--samples-in",
                "columns",
            ]
        )
        return as_read(capsys.readouterr().out)


def as_read(text):
    """A table's cells, less the apostrophe that keeps a spreadsheet from running them."""
    table = pd.read_csv(io.StringIO(text), sep="\t", dtype=str, keep_default_na=False)
    return table.map(lambda cell: cell.removeprefix("'"))


def assert_same_calls(found, expected, columns=("prediction", "reason")):
    for name in columns:
        assert found[name].fillna("").tolist() == expected[name].fillna("").tolist(), name
    scores = (pd.to_numeric(table.score).to_numpy() for table in (found, expected))
    np.testing.assert_allclose(*scores, atol=1e-9)


@pytest.mark.parametrize("seed", range(16 * TIMES))
def test_python_the_command_and_every_route_of_a_model_agree(seed, project, capsys):
    study = Study(seed, project)
    X, estimator = study.for_an_estimator(study.X), study.drawn.estimator()
    analysis = study.analyse()
    analysis.save(folder := project.folder / "analysis")
    assert "could not be drawn" not in (folder / "report.html").read_text("utf-8")

    for evaluation, held_out in analysis.predictions.groupby("evaluation"):
        calls = tsplib.cross_predict(
            estimator, X, study.y, evaluation, **study.design, random_state=SEED
        )
        assert_same_calls(calls.loc[held_out["sample"]], held_out, ["prediction", "fold"])
    if analysis.summary["permutation_p_value"]:
        test = tsplib.permutation_test(estimator, X, study.y, 19, SEED, **study.design)
        assert test.p_value == analysis.summary["permutation_p_value"]
        assert test.confounder or analysis.verdict != "confounded" or "cohorts" in study.design

    expected = estimator.fit(X, study.y, **study.design).calls(study.for_an_estimator(study.new))
    assert_same_calls(analysis.models["drawn"].calls(study.new), expected)
    assert_same_calls(tsplib.load_model(folder / "models/drawn.json").calls(study.new), expected)
    assert_same_calls(study.command(folder / "models/drawn.json", capsys), expected)
    tsplib.save_model(estimator, project.folder / "fitted.json")
    loaded = tsplib.load_model(project.folder / "fitted.json")
    assert_same_calls(loaded.calls(study.for_an_estimator(study.new)), expected)

    model = folder / "models/drawn.json"
    assert_every_route_agrees(study, model, capsys)
    if local := calibrated(study, model):
        assert_every_route_agrees(study, local, capsys)


def calibrated(study, model):
    """The command's calibrated model, which must be Python's; None if both refuse."""
    targets, output = study.drawn.targets, model.with_name("local.json")
    flags = [f"--{name}={value}" for name, value in targets.items()]
    files = model, study.new_file, study.sheet_file
    command = ["calibrate", *map(str, files), "--samples-in=columns", *flags, "-o", str(output)]
    y = None if "time" in study.drawn.dataset else study.y
    try:
        local = tsplib.calibrate(tsplib.load_model(model), study.new, y, **targets)
    except tsplib.InputError as error:
        with pytest.raises(SystemExit, match=re.escape(str(error)[:25])):
            main(command)
        return None
    main(command)
    assert tsplib.load_model(output).model_ == local.model_
    return output


def assert_every_route_agrees(study, path, capsys):
    model = tsplib.load_model(path)
    expected = model.calls(study.new)
    named = ["prediction", "reason", *expected.filter(["probability_of"])]
    assert_same_calls(study.command(path, capsys), expected, named)
    if study.drawn.method not in ("ktsp", "tsp", "survival"):
        return
    in_r = called_in_r(model, study.drawn.new, path.parent)
    assert_same_calls(in_r, expected, named)
    np.testing.assert_allclose(in_r.probability, expected.get("probability", np.nan), atol=1e-9)
    table, imported = path.with_suffix(".tsv"), path.with_suffix(".imported")
    if len({*model.pairs_.if_less, *model.pairs_.otherwise}) < len(model.classes_):
        with pytest.raises(SystemExit, match="a table cannot hold"):
            main(["export", str(path), "-o", str(table)])
        return
    main(["export", str(path), "-o", str(table)])
    main(["import", str(table), "-o", str(imported)])
    assert_same_calls(study.command(imported, capsys), expected)


@pytest.mark.parametrize("run", range(TIMES))
def test_the_workflow_agrees_too(run, project):
    studies = [Study(10**6 + 2 * run + number, project) for number in range(2)]
    project.run(datasets={study.name: study.entry for study in studies}, **RUN)
    python = Project(project.folder / "python")
    for study in studies:
        study.analyse().save(python.path(study.name))
    assert len(python.published()) >= 16
    assert python.published() == project.published()
