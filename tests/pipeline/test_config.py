import re

import pytest
import yaml
from project import REPOSITORY, errors

from tsplib import InputError
from tsplib.settings.config import check_config, load_schema

DATA = {"datasets": {"a": {"expression": "x.tsv"}}}


def test_datasets_alone_is_a_complete_config():
    config = check_config(DATA)
    assert list(config["datasets"]["a"]["classifiers"]) == ["ktsp", "tsp1", "tsp2"]
    assert config["datasets"]["a"]["evaluations"] == ["loo", "kfold", "holdout"]
    assert (config["seed"], config["kfold"]["repeats"], config["studies"]) == (1, 5, {})


def test_a_study_is_switched_on_by_true_or_by_a_setting():
    studies = {"simulation": {"noise": "1"}, "rates": "true", "threshold": False}
    found = check_config(DATA | {"studies": studies})["studies"]
    assert list(found) == ["simulation", "rates"]
    assert (found["simulation"]["noise"], found["simulation"]["repeats"]) == (1, 100)


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("classifers: [tsp1]", "unknown key 'classifers' (did you mean 'classifiers'?)"),
        ("classifiers: [tps1]", "unknown classifier 'tps1' (did you mean 'tsp1'?)"),
        ("classifiers: [ctsp2_1]", "cv must be a whole number of at least 2"),
        ("classifiers: [tsp1, tsp1]", "cannot both be named 'tsp1'"),
        ("classifiers: [{method: ktsp, options: {kk: 3}}]", "no option 'kk'"),
        ("classifiers: [{method: ktsp, options: {k: many}}]", "k, unless 'auto', must be"),
        ("classifiers: [{method: ktsp, name: ../x}]", "may hold only"),
        ("classifiers: [stepwise]", "stepwise needs `clinical`"),
        ("evaluations: [lo]", "'lo' is not one of"),
        ("evaluations: [external]", "needs a second data set"),
        ("datasets: {a: {expression: x, clinical: [age, Label]}}", "includes the label"),
        ("datasets: {a: {expression: x, evaluations: [external], test_on: []}}", "no evaluation"),
        ("datasets: {a: {expression: x, group_pattern: x}}", "'group' is a dependency"),
        ("datasets: {a: {expression: x, clinical: age}}", "'age' is not of type 'array'"),
        ("datasets: {a: {expression: x, missing: zero}}", "'zero' is not one of"),
        (
            "datasets: {a: {expression: x, time: t, event: e, label: label}}",
            "`label` has no effect",
        ),
        (
            "datasets: {a: {time: t, event: e, cohorts: {b: {expression: x, classes: [c]}}}}",
            "`classes` has no",
        ),
        ("datasets: {a: {simulate: true, group: patient}}", "`group` has no effect"),
        ("datasets: {a: {expression: x, id: name}}", "has no effect without it"),
        ("classifiers: [{method: survival, options: {margin: 0.2}}]", "no option 'margin'"),
        ("shards: 0", "shards: 0 is less than"),
        ("shards: 2.0", "shards: 2.0 is not"),
        ("studies: {simulation: {nois: 1}}", "did you mean 'noise'"),
        ("datasets: {a: {expresion: x}}", "datasets.a: unknown key 'expresion'"),
        ("datasets: {a: {samples: x}}", "give either `expression`"),
        ("datasets: {a/b: {expression: x}}", "may hold only"),
        ("datasets: {a: {expression: x, test_on: [b]}}", "not another data set"),
        ("datasets: {a: {url: 'https://example.org/x'}}", "sha256"),
    ],
)
def test_mistakes_are_named(mistake, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        check_config(DATA | yaml.safe_load(mistake))


def test_a_mistake_stops_the_workflow_before_any_job(project):
    terminal = project.run(succeeds=False, datasets={"a": {"simulate": True}}, classifiers=["tps1"])
    assert len(errors(terminal)) == 1
    assert not project.path("").exists()


def test_the_manual_has_every_key_of_the_schema():
    def keys(node):
        if isinstance(node, dict):
            yield from node.get("properties", ())
            for child in node.values():
                yield from keys(child)

    manual = (REPOSITORY / "docs/config.md").read_text("utf-8")
    assert [key for key in keys(load_schema()) if f"`{key}`" not in manual] == []
