"""A data set's config entry to a cohort: its files are read here, and `data` builds the cohort."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from tsplib.data.building import build_cohort, build_from_parts, build_part, named_cells
from tsplib.data.cohort import Cohort
from tsplib.data.tables import Matrix, Sheet
from tsplib.errors import naming
from tsplib.files import StrPath
from tsplib.io.aligning import align, note_unused_rows, possible_ids
from tsplib.io.matrix import read_matrix
from tsplib.io.sheet import own_sheet, read_sheet

READING = ("layer", "samples_in", "measure", "long", "scale", "gene_map")


def load_cohort(settings: Mapping[str, Any]) -> Cohort:
    """One data set, from one matrix or from those of several cohorts."""
    if "cohorts" not in settings:
        matrix, sheet = _read_files(settings)
        sheet = replace(sheet, notes=sheet.notes + note_unused_rows(sheet))
        return build_cohort(matrix, sheet, settings, sort_genes=True)
    shared = {key: value for key, value in settings.items() if key != "cohorts"}
    parts, sheets = {}, []
    for name, own in settings["cohorts"].items():
        with naming(f"cohort {name!r}"):
            matrix, sheet = _read_files(shared | own)
            parts[name] = build_part(matrix, sheet, shared | own)
        sheets.append(sheet)
    return build_from_parts(parts, settings, note_unused_rows(*sheets))


def clinical_columns(
    matrix: Matrix, sheet_path: StrPath | None, names: Iterable[str]
) -> dict[str, np.ndarray]:
    """The named columns in the matrix's sample order, from a sheet or else from the matrix file."""
    names = list(names)
    if not names:
        return {}
    sheet = own_sheet(matrix) if sheet_path is None else align(read_sheet(sheet_path), matrix)
    return named_cells(sheet, names)


def _read_files(settings: Mapping[str, Any]) -> tuple[Matrix, Sheet]:
    """The matrix, and the sheet with a row for each of its samples."""
    sheet = read_sheet(settings["samples"]) if "samples" in settings else None
    # Where they are columns of the matrix itself, these must not pass for genes.
    keys = [key for key in ("time", "event", "group", "cohort", "split") if key in settings]
    described = [settings.get("label", "label"), *(settings[key] for key in keys)]
    matrix = read_matrix(
        settings["expression"],
        **{key: settings[key] for key in READING if key in settings},
        known_samples=possible_ids(sheet, settings.get("id")) if sheet else (),
        annotations=map(str, [*described, *settings.get("clinical", ())]),
    )
    if sheet is None and "label_pattern" in settings and matrix.sheet is None:
        return matrix, Sheet(matrix.path, {"sample": matrix.samples}, "sample")
    return matrix, align(sheet or own_sheet(matrix), matrix, settings.get("id"))
