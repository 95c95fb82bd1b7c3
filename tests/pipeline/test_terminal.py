"""A run says little, and ends with what matters."""

import os
from logging import ERROR, INFO, WARNING, makeLogRecord

import pytest
from project import QUICK, REPOSITORY, errors
from snakemake.settings.types import OutputSettings
from snakemake_interface_logger_plugins.common import LogEvent

from tsplib.pipeline.logger import LogHandler

SMALL = QUICK | {"classifiers": ["threshold"], "evaluations": ["loo"]}


@pytest.mark.parametrize("front", ["tsplib", "snakemake"])
def test_a_run_ends_with_the_verdict_and_the_report(front, project):
    project.configure(datasets={"a": project.add_data("a")}, classifiers=["ktsp"], **QUICK)
    words = (
        ["run", "c.yaml"]
        if front == "tsplib"
        else ["-s", REPOSITORY / "Snakefile", "--configfile", "c.yaml"]
    )
    for expected in ("steps done", "up to date"):
        done = project.command(front, *words, "--cores", 2)
        lines = (done.stdout + done.stderr).splitlines()
        assert len(lines) <= 30
        assert any(expected in line for line in lines)
        assert not any("result_files" in line for line in lines)
        assert lines[-4] == "a: moderate"
        assert "% right" in lines[-3]
        assert lines[-1].endswith("results/a/report.html")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"expression": "mistyped.tsv"}, "mistyped.tsv"),
        ({"label": "outcome"}, "'outcome'"),
        ({"classifiers": [{"method": "ktsp", "options": {"genes": "absent.txt"}}]}, "absent.txt"),
    ],
)
def test_a_fault_is_found_before_any_search_and_said_last(fault, cause, project):
    datasets = {"good": project.add_data("good"), "bad": project.add_data("bad") | fault}
    terminal = project.run(datasets=datasets, succeeds=False, verbose=False, **QUICK)
    assert errors(terminal) == terminal.splitlines()[-1:]
    assert cause in errors(terminal)[0]
    assert len(terminal.splitlines()) <= 30
    assert not [*project.path("").glob("*/logs/fit"), *project.path("").glob("*/logs/permute")]


def test_a_partial_run_shows_no_verdict_that_is_out_of_date(project):
    project.run(datasets={"a": project.add_data("a")}, **SMALL)
    project.add_data("a", seed=1)
    for flags, expected in (
        ("--until evaluate", "steps done"),
        ("--until evaluate", "No job was run"),
        ("-- results/a/work/results.pkl", "Nothing to be done"),
    ):
        terminal = project.run(*flags.split(), verbose=False)
        assert expected in terminal
        assert "Report:" not in terminal
        assert "All results" not in terminal


def test_a_run_from_another_folder_shows_its_verdict(project):
    project.configure(datasets={"a": {"simulate": {"samples": 20, "genes": 30}}}, **SMALL)
    terminal = project.run("--directory", "elsewhere", verbose=False)
    assert terminal.endswith("Report: results/a/report.html\n")


def test_a_user_s_workflow_profile_leaves_tsplib_run_short(project):
    (project.folder / "profiles/default").mkdir(parents=True)
    (project.folder / "profiles/default/config.yaml").write_text("keep-going: true\n")
    terminal = project.run(datasets={"a": project.add_data("a")}, verbose=False, **SMALL)
    assert len(terminal.splitlines()) <= 30


def test_what_is_not_a_run_speaks_for_itself(project):
    project.configure(datasets={"a": {"simulate": True}})
    assert "rule ingest:" in project.run("--dry-run", verbose=False)
    assert "Unlocked" in project.run("--unlock", verbose=False)
    assert "No rule to produce x" in project.run("--", "x", succeeds=False, verbose=False)


@pytest.fixture
def shown(monkeypatch, capsys):
    """What the plugin shows of a run's records, each given as its level, text and fields."""
    monkeypatch.setattr(os, "environ", {})  # The plugin leaves a word for its jobs there.

    def show(*records):
        handler = LogHandler(OutputSettings(), None)
        for level, text, fields in [(INFO, "", {"event": LogEvent.WORKFLOW_STARTED}), *records]:
            handler.handle(makeLogRecord({"levelno": level, "msg": text} | fields))
        handler.close()
        return capsys.readouterr().err.split()

    return show


JOBS = INFO, "", {"event": LogEvent.RUN_INFO}
ALL_DONE = INFO, "", {"event": LogEvent.PROGRESS, "done": 1, "total": 1}


def job_of(rule):
    return INFO, "", {"event": LogEvent.JOB_INFO, "rule_name": rule}


def test_only_the_warning_about_declared_results_is_hidden(shown):
    words = shown(
        JOBS,
        job_of("fit"),
        (WARNING, "before", {}),
        job_of("result_files"),
        (WARNING, "declared", {}),
        ALL_DONE,
        (WARNING, "after", {}),
    )
    assert {"before", "declared", "after"} & set(words) == {"before", "after"}


def test_an_error_is_shown_unless_a_retry_made_up_for_it(shown):
    words = shown(JOBS, (ERROR, "retried", {}), ALL_DONE, (ERROR, "upload", {}))
    assert "retried" not in words
    assert words[-1] == "upload"
