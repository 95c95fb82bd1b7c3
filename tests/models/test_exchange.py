"""Models that leave for another laboratory, arrive from one, or are set to a local cut."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from r import called_in_r

import tsplib
from benchmarks.cohorts import simulated
from tsplib.cli import main


def test_aims_gives_its_published_calls_in_every_form(shared, tmp_path):
    folder = shared / "published"
    expected = pd.read_csv(folder / "aims_calls.tsv", sep="\t", index_col=0)
    X = tsplib.read_expression(folder / "aims_samples.tsv.gz").loc[expected.index]
    main(["import", str(folder / "aims_pairs.tsv"), "-o", str(tmp_path / "aims.json")])
    main(["export", str(tmp_path / "aims.json"), "-o", str(tmp_path / "again.tsv")])
    first, again = (
        tsplib.load_model(tmp_path / "aims.json"),
        tsplib.import_model(tmp_path / "again.tsv"),
    )
    assert len(expected) == 321
    for calls in (first.calls(X), again.calls(X), called_in_r(first, X, tmp_path)):
        assert calls.prediction.tolist() == expected.prediction.tolist()
        np.testing.assert_allclose(calls.probability, expected.probability, atol=1e-5)


@pytest.mark.parametrize("kind", ["microarray", "counts", "ten_classes", "calibrated", "survival"])
def test_the_r_function_calls_as_predict_does(kind, tmp_path):
    X, y = simulated(kind if kind in ("counts", "ten_classes") else "microarray", 400, 160)
    X.columns = [f'{gene}"); stop("\\ `x' for gene in X]
    if kind == "survival":
        times = np.where(y == "class0", 100, 0) + np.arange(160) % 50 + 1
        model = tsplib.SurvivalPairs().fit(
            X[:100], pd.DataFrame({"time": times, "event": 1}, X.index)[:100]
        )
    else:
        model = tsplib.KTSPClassifier(6).fit(X[:100], y[:100])
    if kind == "calibrated":
        model = tsplib.calibrate(model, X[100:110], y[100:110])
    gaps = np.random.default_rng(0).random((30, 400)) < np.linspace(0, 0.7, 30)[:, None]
    new = pd.concat([X[100:120], -X[120:125], 0 * X[125:130], X[130:].mask(gaps)])
    expected, found = model.calls(new), called_in_r(model, new, tmp_path)
    assert expected.reason.nunique() > 2
    assert found.reason.tolist() == expected.reason.tolist()
    assert found.prediction.fillna("").tolist() == expected.prediction.fillna("").tolist()
    np.testing.assert_allclose(found.score, expected.score)


@pytest.mark.parametrize("kind", ["counts", "ten_classes"])
def test_a_vote_comes_back_from_its_table(kind, tmp_path):
    X, y = simulated(kind, 300, 100)
    tsplib.export_model(model := tsplib.KTSPClassifier(4).fit(X, y), tmp_path / "t.tsv")
    new = pd.concat([X, -X[:5]])
    assert tsplib.import_model(tmp_path / "t.tsv").calls(new).equals(model.calls(new))


def test_a_table_that_would_be_read_otherwise_is_refused(tmp_path):
    X, y = tsplib.simulate_cohort(genes=20)
    model = tsplib.KTSPClassifier(5).fit(X.rename(columns={"PLANTED2A": "#2"}), y)
    with pytest.raises(tsplib.InputError, match=r"a table cannot hold this model.*\.R"):
        tsplib.export_model(model, tmp_path / "t.tsv")
    assert not (tmp_path / "t.tsv").exists()


def test_a_table_by_hand_states_its_scale_and_cuts(tmp_path):
    rows = "".join(f"A{n},B{n},ill,well,ill,CT,0.5,0.25,0.75\n" for n in range(4))
    header = (
        "gene_a,gene_b,if_less,otherwise,positive,scale,cut,indeterminate_from,indeterminate_below"
    )
    (tmp_path / "t.csv").write_text(f"{header}\n{rows}")
    # In sample i, the first i of the A genes have the higher Ct, and so the lower level.
    ct = {f"A{n}": [26.5 if n < i else 23.5 for i in range(5)] for n in range(4)}
    calls = tsplib.import_model(tmp_path / "t.csv").calls(
        pd.DataFrame(ct | {f"B{n}": 25 for n in range(4)})
    )
    assert calls.prediction.tolist() == ["well", None, None, "ill", "ill"]
    assert calls.reason[1].startswith("indeterminate")


def test_r_knows_zeros_of_intensities_undetermined_and_ids_in_any_locale(tmp_path):
    X, y = simulated("microarray", 100, 60)
    X, y = (2**X).add_prefix("é"), y + "ß"
    X.attrs["measure"] = "LFQ intensity"
    model = tsplib.KTSPClassifier(5).fit(X, y)
    holed = X.mask(np.random.default_rng(0).random(X.shape) < 0.3)
    found = called_in_r(model, holed.fillna(0), tmp_path, locale="C")
    for expected in (model.calls(holed), model.calls(holed.fillna(0))):
        assert found.prediction.fillna("").tolist() == expected.prediction.fillna("").tolist()
        np.testing.assert_allclose(found.score, expected.score)

    ct = (40 - np.log2(X)).mask(X < 20, np.inf)
    found = called_in_r(model, ct.replace(np.inf, "Undetermined"), tmp_path, "ct")
    np.testing.assert_allclose(found.score, model.calls(-ct).score)
    assert found.score.notna().all()


@pytest.mark.parametrize("folder", ["", "local/"])
def test_an_output_replaces_no_input_and_without_force_no_file_of_the_user_s(
    folder, project, monkeypatch
):
    monkeypatch.chdir(project.folder)
    model, X, y = shifted_laboratory()
    tsplib.save_model(model, "m.json")
    matrix, sheet = project.add_data("a", X, y.to_frame()).values()
    if folder:
        Path(folder).mkdir()
        matrix = Path(matrix).rename(Path(folder, matrix))
    Path("map.csv").write_text("id,symbol\nNOISE01,ONE\n")
    Path("link.tsv").hardlink_to(matrix)
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    calibrate = ["calibrate", "m.json", folder or matrix, sheet, "--gene-map", "map.csv", "--force"]
    for output in (matrix, sheet, "map.csv", "m.json", "link.tsv"):
        with pytest.raises(SystemExit, match="is an input"):
            main([*calibrate, "-o", str(output)])
    with pytest.raises(SystemExit, match=r"not written by tsplib.*--force"):
        main(["export", "m.json", "-o", str(matrix)])
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before

    for name in ("t.tsv", "t.csv", "r.R") * 2:
        main(["export", "m.json", "-o", name])
    for name in ("t.tsv", "t.csv"):
        main(["import", name, "-o", "i.json"])
    assert Path("t.csv").read_text() == Path("t.tsv").read_text().replace("\t", ",")
    Path("r.R").write_text(Path("r.R").read_text() + "calls <- predict_pairs(mine)\n")
    for name, cause in {"r.R": "--force", "t.xlsx": "ends in", "no/t.tsv": "no folder"}.items():
        with pytest.raises(SystemExit, match=cause):
            main(["export", "m.json", "-o", name])
    main(["export", "m.json", "-o", sheet, "--force"])
    assert Path(sheet).read_text() == Path("t.tsv").read_text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("class,gene_a,gene_b,weight\nx,A,B,1\ny,A,C,much\n", r"row 3.*'weight'"),
        ("class,gene_a,gene_b,weight\nx,A,B,1\ny,A,,2\n", r"row 3.*'gene_b'"),
        ("gene_a,gene_b,if_less,otherwise\nA,A,x,y\n", r"row 2.*gene_"),
        ("first,second\nA,B\n", "gene_a"),
    ],
)
def test_a_bad_table_s_row_and_column_are_named(text, cause, tmp_path):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(tsplib.InputError, match=cause):
        tsplib.import_model(tmp_path / "t.csv")


def shifted_laboratory():
    """Most pairs lean to one class there, so the cut is wrong but the order of samples holds."""
    X, y = tsplib.simulate_cohort(samples=200, genes=60, pairs=9)
    model = tsplib.KTSPClassifier(9).fit(X[:80], y[:80])
    new = X[80:].copy()
    for pair in model.pairs_[:5].itertuples():
        new[pair.gene_a] = new[pair.gene_b] + (-1 if pair.if_less == "relapse" else 1)
    return model, new, y[80:]


def test_calibration_moves_the_cut_and_keeps_the_pairs(project):
    model, X, y = shifted_laboratory()
    local = y.groupby(y).head(5).index
    files = project.add_data("local", X.loc[local], y[local].to_frame()).values()
    tsplib.save_model(model, project.folder / "m.json")
    project.command("tsplib", "calibrate", "m.json", *files, "-o", "local.json")
    moved = tsplib.load_model(project.folder / "local.json")
    assert model.score(X, y) < 0.5 < 0.9 < moved.score(X, y)
    assert moved.pairs_.equals(model.pairs_)
    assert moved.calls(X).equals(tsplib.calibrate(model, X.loc[local], y[local]).calls(X))


def test_a_table_as_a_spreadsheet_saves_it(tmp_path):
    (tmp_path / "clean.csv").write_text("class,gene_a,gene_b,weight\nx,A,B,1.5\ny,,,-2\n")
    saved = "Table S1;;;\nClass;Gene A;Gene B;Weight\nx;A;B;1,5\n;;;\ny;;;-2\nTotal;;;-0,5\n"
    (tmp_path / "saved.csv").write_text(saved)
    clean, other = (tsplib.import_model(tmp_path / name) for name in ("clean.csv", "saved.csv"))
    assert other.model_ == clean.model_
