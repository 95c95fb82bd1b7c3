"""Gaps reach a report, and a figure or a page that fails costs no model and no table."""

import numpy as np
import pytest
from project import QUICK

import tsplib


@pytest.fixture(scope="module")
def analysis():
    X, y = tsplib.simulate_cohort(samples=30, genes=40)
    X.iloc[0, X.columns.str.startswith("PLANTED") & X.columns.str.endswith("A")] = np.nan
    return tsplib.analyse(X, y, classifiers=["ktsp", "threshold"], **QUICK)


def broken(*_):
    raise ValueError("<no ink>")


def test_a_gap_in_a_top_pair_is_drawn_around_and_counted(analysis, tmp_path):
    analysis.save(tmp_path)
    assert "could not be drawn" not in (tmp_path / "report.html").read_text()
    assert "1 with a gap not shown" in (tmp_path / "figures/pair_1.svg").read_text()


def test_a_failed_figure_costs_only_itself(analysis, tmp_path, monkeypatch, caplog):
    analysis.save(tmp_path)
    whole = {path for path in tmp_path.rglob("*") if path.is_file()}
    monkeypatch.setattr("tsplib.report.figures.roc", broken)
    analysis.save(tmp_path)
    assert whole - set(tmp_path.rglob("*")) == {tmp_path / "figures/roc.svg"}
    assert "drawn (ValueError: &lt;no ink&gt;)" in (tmp_path / "report.html").read_text()
    assert "'roc' could not be drawn" in caplog.text


def test_a_failed_page_is_an_error_that_leaves_the_models_and_tables(
    analysis, tmp_path, monkeypatch
):
    monkeypatch.setattr("tsplib.report.folder.build_page", broken)
    with pytest.raises(ValueError, match="no ink"):
        analysis.save(tmp_path)
    assert tsplib.load_model(tmp_path / "models/ktsp.json").pairs_.equals(
        analysis.models["ktsp"].pairs_
    )
    assert (tmp_path / "performance.tsv").exists()
