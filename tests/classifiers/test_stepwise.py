import json

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

import tsplib
from tsplib.classifiers import reclassification

CLINICAL = ["age", "stage"]


@pytest.fixture(scope="module")
def cohort():
    X, y = tsplib.simulate_cohort(samples=120, genes=40, effect=1.2)
    rng = np.random.default_rng(0)
    X["age"] = np.where(rng.random(120) < 0.1, np.nan, rng.normal(50 + 9 * (y == "relapse"), 9))
    X["stage"] = rng.choice(["I", "II", "ii ", None], 120)
    return X, y


def stepwise(**options):
    return tsplib.StepwiseClassifier(CLINICAL, n_trees=40, **options)


def test_scores_equal_those_of_stepwisecm(shared):
    case = json.loads((shared / "reference/stepwise_scores.json").read_text())
    right1, right2 = (np.equal(case[f"stage{n}_out_of_fold"], case["labels"]) for n in (1, 2))
    k = reclassification.neighbour_count(right1, right2)
    gains = reclassification.expression_gains(np.array(case["stage2_proximity_train"]), right2, k)
    near = np.array(case["stage1_proximity_new_by_train"])
    scores = reclassification.reclassification_scores(near, right1, gains, k)
    np.testing.assert_allclose(scores, case["scores"], rtol=0, atol=1e-9)


def test_a_sample_scored_without_itself_is_scored_as_if_absent():
    rng = np.random.default_rng(0)
    near, right, gains = rng.random((1, 9)), np.arange(9) % 2 == 0, rng.normal(size=9)
    absent = reclassification.reclassification_scores(near[:, 1:], right[1:], gains[1:], 3)
    near[0, 0] = np.nan
    assert reclassification.reclassification_scores(near, right, gains, 3) == pytest.approx(absent)


def test_a_call_never_depends_on_the_other_samples(cohort):
    X, y = cohort
    model = stepwise().fit(X[:80], y[:80])
    together = model.calls(X[80:])
    alone = pd.concat([model.calls(X[i : i + 1]) for i in range(80, 120)])
    assert set(together.stage) == {1, 2}
    assert together.prediction.tolist() == alone.prediction.tolist()
    assert together.stage.tolist() == alone.stage.tolist()


def test_the_share_moves_samples_from_stage_one_to_stage_two(cohort):
    X, y = cohort
    calls = [stepwise(share=s).fit(X[:80], y[:80]).calls(X[80:]) for s in (0, 0.3, 0.7, 1)]
    sent = [(table.stage == 2).mean() for table in calls]
    assert 0 == sent[0] < sent[1] < sent[2] < sent[3] == 1
    pair = tsplib.TSPClassifier().fit(X[:80].drop(columns=CLINICAL), y[:80])
    assert calls[3].prediction.tolist() == pair.predict(X[80:].drop(columns=CLINICAL)).tolist()


def test_only_those_sent_on_need_expression(cohort):
    X, y = cohort
    model = stepwise().fit(X, y)
    unprofiled = X.assign(**dict.fromkeys(X.columns[:-2], np.nan))
    assert (model.calls(unprofiled).prediction.isna() == (model.calls(X).stage == 2)).all()


def test_a_flawless_stage_calls_everyone(cohort, caplog):
    X, y = cohort
    X = X.assign(age=(y == "relapse") * 1.0)
    assert set(stepwise().fit(X, y).calls(X).stage) == {1}
    assert "nothing to weigh" in caplog.text


@pytest.mark.parametrize("stage1", ["logistic", HistGradientBoostingClassifier(max_iter=5)])
def test_both_stages_can_be_replaced(cohort, stage1, tmp_path):
    X, y = cohort
    model = stepwise(stage1=stage1, stage2=tsplib.KTSPClassifier(3))
    model.fit(X, y, groups=np.arange(120) // 2)
    assert len(model.pairs_) == 3
    assert model.score(X, y) > 0.7
    if stage1 == "logistic":
        tsplib.save_model(model, tmp_path / "m.json")
        pd.testing.assert_frame_equal(
            tsplib.load_model(tmp_path / "m.json").calls(X), model.calls(X)
        )
    else:
        with pytest.raises(tsplib.InputError, match="would need a pickle"):
            tsplib.save_model(model, tmp_path / "m.json")


def test_arrays_give_the_frame_s_calls(cohort):
    X, y = cohort
    X = X[["age", *X.columns[:-2], "stage"]]
    by_position = tsplib.StepwiseClassifier([0, 41], n_trees=40).fit(X.to_numpy(), y)
    assert (by_position.predict(X.to_numpy()) == stepwise().fit(X, y).predict(X)).all()


def test_the_clinical_columns_alone_tell_who_needs_profiling(cohort):
    X, y = cohort
    model = stepwise().fit(X, y)
    sent, calls = model.calls(X).stage == 2, model.calls(X[CLINICAL])
    assert (calls.reason == np.where(sent, "sent to stage 2, which needs expression", "")).all()
    assert calls.prediction[~sent].tolist() == model.predict(X)[~sent].tolist()
