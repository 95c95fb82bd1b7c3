"""Local cuts: what `calibrate` prints is what new samples get."""

import re

import numpy as np
import pandas as pd
import pytest
from project import QUICK
from r import called_in_r
from scipy.stats import binomtest

import tsplib
from benchmarks.cohorts import public, simulated
from tsplib.cli import main


@pytest.fixture(scope="module")
def population():
    """Training's samples, and very many others. The disease sorts first, and 2% of assays fail."""
    X, y = tsplib.simulate_cohort(samples=5000, genes=40, pairs=9, effect=0.8)
    y = y.map({"relapse": "CRC", "no relapse": "control"})
    X.iloc[200::50] = 0
    return X[:100], y[:100], X[100:], y[100:]


def promised(local, name):
    (line,) = (own for own in local.calibration_notes_ if f"confidence the {name}" in own)
    return float(line.split()[-1])


def printed_interval(local, name):
    (line,) = (own for own in local.calibration_notes_ if own.startswith(f"{name}:"))
    return [float(end) for end in re.search(r"interval (\S+) to (\S+)\)", line).groups()]


@pytest.mark.parametrize(
    ("model", "targets"),
    [
        (tsplib.KTSPClassifier(9), {"sensitivity": 0.8}),
        (tsplib.KTSPClassifier(9, margin=0.3), {"sensitivity": 0.8}),
        (tsplib.KTSPClassifier(9, margin=0.3), {"specificity": 0.99}),
        (tsplib.KTSPClassifier(9), {"sensitivity": 0.9, "specificity": 0.9}),
        (tsplib.PairForestClassifier(9, n_trees=20), {"sensitivity": 0.8, "specificity": 0.85}),
    ],
    ids=repr,
)
def test_a_promise_holds_on_new_samples_at_its_confidence(model, targets, population):
    X, y, new, truth = population
    model.fit(X, y)
    runs, broken, outside = 150, dict.fromkeys(targets, 0), dict.fromkeys(targets, 0)
    for seed in range(runs):
        rows = np.random.default_rng(seed).choice(len(new), 120, replace=False)
        local = tsplib.calibrate(model, new.iloc[rows], truth.iloc[rows], positive="crc", **targets)
        calls = local.calls(new)
        kept = (calls.prediction == truth) | calls.reason.str.startswith("indeterminate")
        for name in targets:
            delivered = kept[(truth == "CRC") == (name == "sensitivity")].mean()
            low, high = printed_interval(local, name)
            broken[name] += delivered < promised(local, name)
            outside[name] += not low <= delivered <= high
    for count in (*broken.values(), *outside.values()):
        assert binomtest(count, runs, 0.05, alternative="greater").pvalue > 0.01


def test_the_disease_is_stated_and_never_guessed(population):
    X, y, new, truth = population
    model = tsplib.KTSPClassifier().fit(X, y)
    with pytest.raises(tsplib.InputError, match="which of 'CRC', 'control' is the positive class"):
        tsplib.calibrate(model, new[:400], truth[:400], 0.9)
    told_now = tsplib.calibrate(model, new[:400], truth[:400], 0.9, positive="CRC")
    trained = tsplib.analyse(X, y, classifiers=["ktsp"], positive="CRC", **QUICK).models["ktsp"]
    told_before = tsplib.calibrate(trained, new[:400], truth[:400], 0.9)
    calls = told_now.calls(new)
    pd.testing.assert_frame_equal(calls, told_before.calls(new), atol=1e-3)
    assert set(calls.probability_of.dropna()) == {"CRC"}
    assert (
        (calls.prediction[truth == "CRC"] == "CRC").mean()
        >= promised(told_now, "sensitivity")
        >= 0.9
    )


def test_the_command_prints_both_cuts_and_the_indeterminate_share(
    population, project, capsys, monkeypatch
):
    X, y, new, truth = population
    monkeypatch.chdir(project.folder)
    tsplib.save_model(tsplib.KTSPClassifier(9).fit(X, y), "m.json")
    files = project.add_data("a", new[:100], truth[:100].to_frame()).values()
    flags = "--positive CRC --sensitivity 0.95 --specificity 0.9 -o local.json"
    main(["calibrate", "m.json", *files, *flags.split()])
    said = capsys.readouterr().out
    calls = tsplib.load_model("local.json").calls(new[:100])
    between = calls.reason.str.startswith("indeterminate")
    assert f"; {between.sum()} of 100 samples" in said
    assert "too few to promise 0.95 (it takes 59 or more)" in said
    by_call = calls.score.groupby(calls.prediction.mask(between, "between"))
    assert (
        by_call.max()["control"]
        < by_call.min()["between"]
        <= by_call.max()["between"]
        < by_call.min()["CRC"]
    )


@pytest.mark.parametrize("kind", ["rare", "ten_classes"])
def test_a_probability_is_earned_locally_and_agrees_with_the_call(kind):
    X, y = simulated(kind, 300, 600)
    X, y = X.sample(frac=1, random_state=0), y.sample(frac=1, random_state=0)
    model = tsplib.analyse(
        X[:200], y[:200], classifiers=["ktsp"], evaluations=["kfold"], permutations=0
    ).models["ktsp"]
    assert "probability" not in model.calls(X)
    local = tsplib.calibrate(model, X[200:400], y[200:400])
    calls = local.calls(X).dropna(subset="prediction")
    likeliest = local.classes_[local.predict_proba(X.loc[calls.index]).argmax(axis=1)]
    assert (likeliest == calls.prediction).all()
    assert set(calls.probability_of) == ({"class1"} if kind == "rare" else set(y))


FORMS = {
    "as they were": lambda X, genes: X,
    "as rounded Ct": lambda X, genes: (np.log2(X) - 35).round(1),
    "only the rule's genes": lambda X, genes: X[genes],
    "with gaps": lambda X, genes: X.mask(np.random.default_rng(0).random(X.shape) < 0.1),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("k", [2, 25])
def test_training_samples_are_known_again_and_promise_nothing(k, form):
    X, y = tsplib.simulate_cohort(samples=200, genes=300, effect=1)
    model = tsplib.KTSPClassifier(k).fit(X[:60], y[:60])
    X = FORMS[form](X, model.model_.rule.genes()).set_axis([f"new{n}" for n in range(200)])
    y = y.to_numpy()
    with pytest.raises(tsplib.InputError, match="trained on 60 samples here"):
        tsplib.calibrate(model, X[:60], y[:60], 0.9, positive="relapse")
    assert "probability" not in tsplib.calibrate(model, X[:60], y[:60]).calls(X)
    mixed, unseen = (
        tsplib.calibrate(model, X[n:], y[n:], 0.9, positive="relapse") for n in (30, 60)
    )
    assert mixed.model_.calibration == unseen.model_.calibration
    assert mixed.calibration_notes_[0] == "left out 30 samples that the model was trained on"
    assert mixed.calibration_notes_[1:] == unseen.calibration_notes_


def test_a_model_file_holds_no_id_and_no_value(tmp_path):
    X, y = tsplib.simulate_cohort(genes=100)
    tsplib.save_model(tsplib.KTSPClassifier().fit(X + 0.001, y), tmp_path / "m.json")
    words = set(re.findall(r"[\w.]+", (tmp_path / "m.json").read_text()))
    assert not words & {*X.index, *map(str, np.ravel(X + 0.001))}


def test_cns_s_own_samples_promise_nothing(shared):
    X, y = public("cns", 0, 0)
    with pytest.raises(tsplib.InputError, match="trained on 60 samples"):
        tsplib.calibrate(tsplib.KTSPClassifier().fit(X, y), X, y, 0.95, positive="died")


def test_a_survival_model_s_cut_moves_to_the_local_median(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    X, _ = tsplib.simulate_cohort(samples=160, genes=100, pairs=0)
    y = pd.DataFrame({"time": np.arange(60) + 1, "event": 1})
    model, new = tsplib.SurvivalPairs(15).fit(X[:60], y), X[60:].copy()
    for pair in model.pairs_[:6].itertuples():
        new[pair.gene_a] = new[pair.gene_b] + (-0.1 if pair.if_less == "high risk" else 0.1)
    local = tsplib.calibrate(model, new)
    high = [(own.calls(new).group == "high risk").mean() for own in (model, local)]
    assert 0.25 < high[1] <= 0.5 < 0.8 < high[0]
    tsplib.save_model(model, "m.json")
    matrix, sheet = project.add_data("a", new, new.iloc[:, :1]).values()
    for files in ([matrix], [matrix, sheet]):
        main(["calibrate", "m.json", *files, "-o", "local.json"])
        assert tsplib.load_model("local.json").model_ == local.model_


def test_a_patient_counts_once(population, project, monkeypatch, capsys):
    X, y, new, truth = population
    model, new, truth = tsplib.KTSPClassifier(9).fit(X, y), new[:40], truth[:40]
    patients = new.index.repeat(3)
    exact = new.loc[patients].set_axis([f"s{n:03}" for n in range(120)])
    labels = truth[patients].set_axis(exact.index)
    others = exact.copy()
    others.iloc[np.arange(120) % 3 > 0] = population[2][1000:1080].to_numpy()
    targets = {"sensitivity": 0.9, "positive": "CRC"}
    once = tsplib.calibrate(model, new, truth, **targets).calibration_notes_
    twins = tsplib.calibrate(model, exact, labels, **targets).calibration_notes_
    stated = tsplib.calibrate(
        model, others, labels, groups=[*patients], **targets
    ).calibration_notes_
    assert twins[1:] == stated[1:] == once
    assert "left out 80 samples" in twins[0]

    monkeypatch.chdir(project.folder)
    tsplib.save_model(model, "m.json")
    files = project.add_data("a", others, labels.to_frame().assign(patient=patients)).values()
    flags = ["--group=patient", "--sensitivity=0.9", "--positive=CRC", "-o", "local.json"]
    main(["calibrate", "m.json", *files, *flags])
    assert capsys.readouterr().out.splitlines() == stated


def test_an_assay_that_failed_in_calibration_abstains_in_a_lone_sample(population, tmp_path):
    X, y, new, truth = population
    model = tsplib.KTSPClassifier(9).fit(X, y)
    new = new[:60].assign(**{model.pairs_.gene_a[0]: -np.inf})
    local = tsplib.calibrate(model, new, truth[:60], 0.8, positive="CRC")
    tsplib.export_model(local, tmp_path / "t.tsv")
    together = local.calls(new)[:5]
    assert (together.pairs_voting == 8).all()
    for alone in (
        local.calls(new[:5]),
        tsplib.import_model(tmp_path / "t.tsv").calls(new[:5]),
        called_in_r(local, new[:5], tmp_path),
    ):
        np.testing.assert_allclose(alone.score, together.score)


def test_small_counts_that_recur_by_chance_are_not_taken_for_training_s():
    X, y = tsplib.simulate_cohort(samples=300, genes=40, effect=1.5)
    counts = (X.rank(axis=1) / 5).round()
    model = tsplib.KTSPClassifier(1).fit(counts[:100], y[:100])
    counts = counts[model.model_.rule.genes()]
    local = tsplib.calibrate(model, counts[100:], y[100:], 0.5, positive="relapse")
    assert not any("left out" in line for line in local.calibration_notes_)
    with pytest.raises(tsplib.InputError, match="trained on 100 samples here"):
        tsplib.calibrate(model, counts[:100], y[:100], 0.5, positive="relapse")
