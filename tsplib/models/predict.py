"""From a model file and matrix files to calls, or to a model with a local cut."""

from collections.abc import Sequence
from typing import Any

from tsplib.data.building import label_column
from tsplib.data.tables import Matrix, require_column
from tsplib.errors import InputError, naming
from tsplib.files import StrPath
from tsplib.io.aligning import align, note_unused_rows, possible_ids
from tsplib.io.ingest import clinical_columns
from tsplib.io.matrix import read_matrix
from tsplib.io.sheet import read_sheet
from tsplib.models.apply import Applied, ambiguity, apply_model, locate_genes
from tsplib.models.calibrating import Targets, calibrate
from tsplib.models.direction import ReadAs, advice
from tsplib.models.model import Model

_SCALE_HINT = "give --scale ct if a lower value means more of a gene, and else --scale plain"


def apply_to_files(
    model: Model,
    paths: Sequence[StrPath],
    sheet_path: StrPath | None,
    **reading: Any,
) -> tuple[Matrix, Applied, list[str]]:
    """The files are read with the model's measure and scale, unless others are given."""
    wanted = model.rule.clinical_columns()
    aliases = (alias for own in model.aliases.values() for alias in own if not alias.isdecimal())
    matrix = read_matrix(
        paths,
        usual_scale=model.scale,
        usual_measure=model.measure,
        known_genes=[*map(str, model.genes()), *aliases],
        annotations=map(str, wanted),
        **reading,
    )
    cells = clinical_columns(matrix, sheet_path, map(str, wanted))
    with naming(matrix.path):
        columns = locate_genes(model, matrix.genes, matrix.aliases)
        clinical = {name: cells[str(name)] for name in wanted}
        read_as = ReadAs(matrix.scale, matrix.measure, by_the_model=True)
        applied = apply_model(model, matrix.values, columns, clinical, read_as)
    doubts = ambiguity(model, matrix.genes, matrix.aliases) if applied.absent else []
    if applied.share_of_doubtful_scale():
        doubts.append(advice(model, _SCALE_HINT))
    return matrix, applied, [*matrix.notes, *applied.notes(), *doubts]


def calibrate_on_files(
    model: Model,
    paths: Sequence[StrPath],
    label: str,
    group: str | None,
    targets: Targets,
    **reading: Any,
) -> tuple[Model, list[str], list[str]]:
    """The model, the notes on reading, and the lines on what it now gives.

    The last path is the sheet. A survival model needs none; with one, only its samples count.
    """
    *matrices, last = paths
    groups = None
    if matrices:
        sheet = read_sheet(last)
        reading["known_samples"] = possible_ids(sheet)
        matrix, applied, notes = apply_to_files(model, matrices, last, **reading)
        sheet = align(sheet, matrix)
        column = sheet.id_column if model.is_survival else None
        labels = sheet.columns[column or label_column(sheet, label, notes)]
        groups = None if group is None else sheet.columns[require_column(sheet, group)]
        notes += [*sheet.notes, *note_unused_rows(sheet)]
    elif model.is_survival and group is None:
        matrix, applied, notes = apply_to_files(model, paths, None, **reading)
        labels = matrix.samples
    else:
        raise InputError("give the matrix, and then the sheet with the labels")
    calibrated, lines = calibrate(applied, labels, groups, targets, _SCALE_HINT)
    return calibrated, notes, lines
