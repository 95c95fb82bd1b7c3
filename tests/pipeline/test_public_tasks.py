"""Real studies reach a report under the defaults, as they are and with 3% of values blanked."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from project import TIMES

TASKS = """aml_karyotype bladder_invasion blood_cell_type breast_er crc_microbiome dlbcl_survival
glioma_grade glioma_survival melanoma_icb_survival proteomics_alzheimer sepsis_panel
tb_active_latent"""
SETS = "alon breast cns golub khan montpick singh"
ALL = list(product([*TASKS.split(), *SETS.split()], [0, 0.03]))
SAMPLE = [("proteomics_alzheimer", 0), ("dlbcl_survival", 0.03), ("khan", 0.03)]


def entry_of(name, shared, matrix):
    if name in SETS.split():
        folder = shared / "data" / name
        return {
            "expression": matrix(folder / "expression.tsv.gz"),
            "samples": str(folder / "samples.tsv"),
        }
    folder = shared / "cohorts" / name
    sheet = pd.read_csv(folder / "samples.tsv", sep="\t")
    cohorts = {
        own: {"expression": matrix(folder / f"{own}.tsv.gz")} for own in sheet.cohort.unique()
    }
    outcome = {"time": "time", "event": "event"} if "time" in sheet else {}
    return {"cohorts": cohorts, "samples": str(folder / "samples.tsv"), **outcome}


@pytest.mark.parametrize(("name", "blanked"), ALL if TIMES > 1 else SAMPLE)
def test_the_default_workflow_reaches_a_report(name, blanked, shared, project):
    rng = np.random.default_rng(0)

    def matrix(path):
        if not blanked:
            return str(path)
        table = pd.read_csv(path, sep="\t", index_col=0, dtype=str, keep_default_na=False)
        table.mask(rng.random(table.shape) < blanked).to_csv(project.folder / path.stem, sep="\t")
        return path.stem

    terminal = project.run(datasets={"a": entry_of(name, shared, matrix)}, verbose=False)
    assert len(terminal.splitlines()) <= 30
    assert "could not be drawn" not in project.path("a/report.html").read_text("utf-8")
    assert list(project.path("a/models").glob("*.json"))
    assert "Ignored" not in project.path("a/logs/ingest.log").read_text("utf-8")
