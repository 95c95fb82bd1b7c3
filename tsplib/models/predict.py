"""From a model file and matrix files to calls, or to a model with a local cut."""

from collections.abc import Sequence
from typing import Any

from tsplib.data.building import label_column
from tsplib.data.tables import Matrix
from tsplib.errors import naming
from tsplib.files import StrPath
from tsplib.io.aligning import align, note_unused_rows, possible_ids
from tsplib.io.ingest import clinical_columns
from tsplib.io.matrix import read_matrix
from tsplib.io.sheet import read_sheet
from tsplib.models.apply import Applied, ambiguity, apply_model, locate_genes
from tsplib.models.model import Model
from tsplib.models.safeguards import REVERSED


def apply_to_files(
    model: Model,
    paths: Sequence[StrPath],
    sheet_path: StrPath | None,
    scale: str | None = None,
    **reading: Any,
) -> tuple[Matrix, Applied, list[str]]:
    """The files are read with the training files' measure and scale, unless others are given."""
    wanted = model.rule.clinical_columns()
    aliases = (alias for own in model.aliases.values() for alias in own if not alias.isdecimal())
    matrix = read_matrix(
        paths,
        scale=None if scale == "plain" else scale or model.scale,
        usual_measure=model.measure,
        known_genes=[*map(str, model.genes()), *aliases],
        annotations=map(str, wanted),
        **reading,
    )
    cells = clinical_columns(matrix, sheet_path, map(str, wanted))
    with naming(matrix.path):
        columns = locate_genes(model, matrix.genes, matrix.aliases)
        applied = apply_model(model, matrix.values, columns, {n: cells[str(n)] for n in wanted})
    doubts = ambiguity(model, matrix.genes, matrix.aliases) if applied.absent else []
    if model.scale and not scale and REVERSED in applied.screening.reasons:
        doubts.append("the values were read as Ct, as in training; if they are not, --scale plain")
    return matrix, applied, [*matrix.notes, *applied.notes(), *doubts]


def calibrate_on_files(
    model: Model,
    paths: Sequence[StrPath],
    sheet_path: StrPath,
    label: str,
    sensitivity: float | None,
    **reading: Any,
) -> tuple[Model, list[str]]:
    sheet = read_sheet(sheet_path)
    reading["known_samples"] = possible_ids(sheet)
    matrix, applied, notes = apply_to_files(model, paths, sheet_path, **reading)
    sheet = align(sheet, matrix)
    labels = sheet.columns[label_column(sheet, label, notes)]
    with naming(sheet_path):
        calibrated, more = applied.calibrated(labels, sensitivity)
    return calibrated, [*notes, *sheet.notes, *note_unused_rows(sheet), *more]
