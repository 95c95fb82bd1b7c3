"""Ct values are called rightly or refused, and never reversed, whichever way they come."""

import io

import numpy as np
import pandas as pd
import pytest
from project import TIMES
from r import called_in_r

import tsplib
from benchmarks.cohorts import simulated, task
from tsplib.cli import main
from tsplib.data.training import Samples


class Routes:
    """Every way to call a table's samples with a model."""

    def __init__(self, folder, capsys):
        self.folder, self.capsys = folder, capsys

    def command(self, model, *arguments):
        tsplib.save_model(model, self.folder / "m.json")
        self.capsys.readouterr()
        main(["predict", str(self.folder / "m.json"), *map(str, arguments)])
        output, self.notes = self.capsys.readouterr()
        return pd.read_csv(io.StringIO(output), sep="\t", index_col=0, dtype={"prediction": str})

    def write(self, X):
        X.T.rename_axis("gene").to_csv(path := self.folder / "new.tsv", sep="\t")
        return path

    def all(self, model, X, scale=None):
        path, flags = self.write(X), ["--scale", scale] if scale else []
        tsplib.export_model(model, self.folder / "t.tsv")
        imported = tsplib.import_model(self.folder / "t.tsv")
        by_hand = pd.read_csv(self.folder / "t.tsv", sep="\t").drop(columns="checks")
        by_hand.to_csv(self.folder / "bare.tsv", sep="\t", index=False)
        bare = tsplib.import_model(self.folder / "bare.tsv")
        found = {
            "Python": model.calls(tsplib.read_expression(path, scale=scale, samples_in="columns")),
            "command": self.command(model, path, *flags),
            "table": self.command(imported, path, *flags),
            "bare table": self.command(bare, path, *flags),
            "R": called_in_r(model, X, self.folder, scale),
        }
        return {name: calls.prediction.fillna("").to_numpy() for name, calls in found.items()}


@pytest.fixture
def routes(tmp_path, capsys):
    return Routes(tmp_path, capsys)


def as_ct(X):
    """The same order in each sample, reversed, and from 15 to 38 cycles as on a plate."""
    return 38 - 23 * X.rank(axis=1, pct=True)


def read_as_ct(X):
    read = -as_ct(X)
    read.attrs["scale"] = "ct"
    return read


def assert_right_or_refused(routes, X, y, new, cohorts=None):
    """For models of plain values and of Ct, and for new values of either kind."""
    for k in (1, 3, 5, 25):
        plain, of_ct = (
            tsplib.KTSPClassifier(k).fit(own, y, cohorts=cohorts) for own in (X, read_as_ct(X))
        )
        rule, classes = plain.model_.rule, plain.model_.classes
        for columns in (plain.model_.genes(), rule.genes()):
            values, ct = new[columns], as_ct(new)[columns]
            samples = Samples(values.to_numpy(), {gene: at for at, gene in enumerate(columns)})
            vote = rule.call(samples, classes).columns(classes)["prediction"]
            given = [(plain, ct, None), (of_ct, values, None)]
            stated = [(plain, ct, "ct"), (of_ct, ct, None), (of_ct, values, "plain")]
            expected = plain.calls(values).prediction.fillna("").to_numpy()
            for number, case in enumerate([*given, *stated]):
                for route, calls in routes.all(*case).items():
                    where = k, len(columns), number, route
                    assert ((calls == "") | (calls == vote)).all(), where
                    if number >= len(given) and route != "bare table":
                        assert (calls == expected).all(), where


def test_simulated_ct_values_are_never_reversed(routes):
    X, y = simulated("microarray", 400, 100)
    assert_right_or_refused(routes, X[:60], y[:60], X[60:])


PUBLIC = """sepsis_panel aml_karyotype bladder_invasion blood_cell_type breast_er crc_microbiome
glioma_grade proteomics_alzheimer tb_active_latent"""


@pytest.mark.parametrize("name", PUBLIC.split()[: None if TIMES > 1 else 1])
def test_public_cohorts_as_ct_values_are_never_reversed(name, routes, shared):
    X, sheet = task(name)
    left = sheet.cohort == sheet.cohort.iloc[-1]
    assert_right_or_refused(routes, X[~left], sheet.label[~left], X[left], sheet.cohort[~left])


@pytest.fixture
def small_rule():
    X, y = simulated("microarray", 400, 100)
    model = tsplib.KTSPClassifier(3).fit(X[:60], y[:60])
    return model, as_ct(X[60:])[model.model_.rule.genes()], y[60:], model.predict(X[60:]).tolist()


def test_unchecked_ct_values_are_refused_with_the_way_out(routes, small_rule, caplog):
    model, ct, _, expected = small_rule
    assert routes.command(model, routes.write(ct)).prediction.isna().all()
    assert "--scale ct" in routes.notes
    assert "--scale plain" in routes.notes
    assert model.calls(ct).prediction.isna().all()
    assert "X.attrs['scale']" in caplog.text
    logs = 50 - ct
    logs.attrs["scale"] = "plain"
    assert model.predict(logs).tolist() == expected


@pytest.mark.parametrize("heading", ["CT", "Cq", "Cp", "C(t)", "Cq Mean"])
def test_a_column_headed_ct_is_ct(heading, routes, small_rule):
    model, ct, _, expected = small_rule
    wells = ct.stack().rename_axis(["Sample Name", "Target Name"]).rename(heading)
    wells.to_csv(path := routes.folder / "wells.csv")
    flags = ["--measure", heading] if " " in heading else []
    assert routes.command(model, path, *flags).prediction.tolist() == expected


def test_a_calibrated_model_remembers_the_local_scale(routes, small_rule):
    model, ct, y, _ = small_rule
    tsplib.save_model(model, routes.folder / "first.json")
    y.rename_axis("sample").to_csv(sheet := routes.folder / "sheet.csv")
    output = routes.folder / "local.json"
    command = [
        *map(
            str, ["calibrate", routes.folder / "first.json", routes.write(ct), sheet, "-o", output]
        )
    ]
    with pytest.raises(SystemExit, match="--scale ct"):
        main(command)
    main([*command, "--scale", "ct"])
    for route, calls in routes.all(tsplib.load_model(output), ct).items():
        assert np.mean(calls == y) > 0.8, route


def wells(X, heading, folder):
    X.stack().rename_axis(["Sample", "Target"]).rename(heading).to_csv(path := folder / "wells.csv")
    return path


def test_a_model_of_unstated_ct_takes_only_such_values(routes, caplog):
    X, y = simulated("microarray", 400, 100)
    model = tsplib.KTSPClassifier(1).fit(as_ct(X[:60]), y[:60])
    assert "look like Ct, and no scale is stated" in caplog.text
    genes = model.model_.rule.genes()
    ct, logs = as_ct(X[60:])[genes], X[60:][genes]
    for values, scale, called in [(ct, None, True), (ct, "ct", False), (logs, "plain", False)]:
        for route, calls in routes.all(model, values, scale).items():
            if route != "bare table":
                assert np.mean(calls == y[60:]) > 0.7 if called else (calls == "").all(), route
    assert "train it again" in routes.notes or "train it again" in caplog.text


@pytest.mark.parametrize("heading", ["Ct", "dCt"])
def test_a_heading_that_training_took_as_plain_is_taken_so_again(heading, routes):
    X, y = simulated("microarray", 400, 100)
    reading = {"measure": heading, "long": ("Sample", "Target")}
    training = tsplib.read_expression(wells(X, heading, routes.folder), scale="plain", **reading)
    model = tsplib.KTSPClassifier(1).fit(training, y)
    path = wells(X[model.model_.rule.genes()], heading, routes.folder)
    expected = model.predict(X).tolist()
    assert routes.command(model, path, "--long", "Sample", "Target").prediction.tolist() == expected
    assert model.predict(tsplib.read_expression(path, **reading)).tolist() == expected


@pytest.mark.parametrize("heading", ["-dCt", "\u2212\u0394Ct", "-Ct"])
def test_a_negated_heading_is_plain(heading, tmp_path):
    X = simulated("microarray", 20, 10)[0]
    read = tsplib.read_expression(
        wells(X, heading, tmp_path), measure=heading, long=("Sample", "Target")
    )
    np.testing.assert_allclose(read.loc[X.index, X.columns], X)


def test_differences_of_ct_in_a_frame_are_not_taken_for_logs(routes):
    X, y = simulated("microarray", 400, 100)
    training = read_as_ct(X) + 26
    training.attrs["scale"] = "ct"
    model = tsplib.KTSPClassifier(1).fit(training, y)
    differences = as_ct(X)[model.model_.rule.genes()] - 26
    found = routes.all(model, differences)
    assert (found["Python"] == "").all()
    assert found["command"].tolist() == found["R"].tolist() == model.predict(training).tolist()


@pytest.mark.parametrize("code", [0, 999])
def test_a_code_for_no_ct_is_undetermined(code, routes, small_rule):
    model, ct, _, _ = small_rule
    failed = np.random.default_rng(0).random(ct.shape) < 0.1
    assert all((calls == "").all() for calls in routes.all(model, ct.mask(failed, code)).values())
    coded, late = (routes.all(model, ct.mask(failed, x), "ct") for x in (code, np.inf))
    for route, calls in coded.items():
        assert calls.tolist() == late["command"].tolist() or route == "bare table", route


def test_a_frame_that_says_ct_must_be_negated():
    X, y = simulated("microarray", 100, 40)
    ct = as_ct(X)
    ct.attrs["scale"] = "ct"
    with pytest.raises(tsplib.InputError, match="must hold -Ct"):
        tsplib.KTSPClassifier().fit(ct, y)
