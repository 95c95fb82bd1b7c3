"""A data set's config entry to a cohort: the matrix joined to its labels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tsplib.data import gaps
from tsplib.data.cells import counted
from tsplib.data.cohort import Cohort
from tsplib.data.compatibility import fit_to_combine
from tsplib.data.joining import join
from tsplib.data.outcome import Outcome
from tsplib.data.survival import Survival, read_survival, require_events
from tsplib.errors import InputError, listing, naming
from tsplib.files import StrPath
from tsplib.io import labels
from tsplib.io.aligning import align, possible_ids
from tsplib.io.matrix import read_matrix
from tsplib.io.records import Matrix, Sheet
from tsplib.io.sample_ids import patients_of
from tsplib.io.sheet import find_column, own_sheet, read_sheet, require_column
from tsplib.io.source import reading

READING = ("layer", "samples_in", "measure", "long", "scale", "gene_map")
_MOST_LISTED = 200


def load_cohort(settings: Mapping[str, Any]) -> Cohort:
    """One data set, from one matrix or from those of several cohorts."""
    if "cohorts" not in settings:
        return labelled_cohort(*_read_files(settings), settings)
    parts = {}
    for name, own in settings["cohorts"].items():
        with naming(f"cohort {name!r}"):
            own = {key: value for key, value in settings.items() if key != "cohorts"} | own
            own["classes_may_lack"] = True
            parts[name] = _labelled(*_read_files(own), own)
    outcomes: list[Any] = [part.outcome for part in parts.values()]
    if "time" in settings:
        times, events = (
            np.concatenate(x) for x in zip(*((o.time, o.labels) for o in outcomes), strict=True)
        )
        return _finished(join(parts, Survival.of_times(times, events)), settings)
    truth, notes = labels.merge_spellings([str(x) for part in parts.values() for x in part.labels])
    joined = join(parts, Outcome.of(np.array(truth, object)))
    return _finished(replace(joined, notes=[*joined.notes, *notes]), settings)


def labelled_cohort(matrix: Matrix, sheet: Sheet, settings: Mapping[str, Any]) -> Cohort:
    """The sheet is in the matrix's order."""
    cohort = _labelled(matrix, sheet, settings)
    with reading(sheet.path):
        return _finished(cohort, settings)


def _finished(cohort: Cohort, settings: Mapping[str, Any]) -> Cohort:
    if cohort.outcome.has_classes:
        positive = labels.positive_class(
            [*map(str, cohort.outcome.classes)], settings.get("positive")
        )
        cohort = replace(cohort, outcome=Outcome.of(np.array(cohort.labels, object), positive))
    else:
        require_events(cohort.outcome)
    return fit_to_combine(cohort)[0]


def _labelled(matrix: Matrix, sheet: Sheet, settings: Mapping[str, Any]) -> Cohort:
    """The samples that have an outcome, sorted by id as the genes are."""
    notes, ids = matrix.notes + sheet.notes, np.array(matrix.samples, object)
    read = _read_survival if "time" in settings else _read_classes
    outcome, rows, used = read(sheet, ids, settings, notes)
    by_id = np.argsort(ids[rows])
    outcome, rows = outcome.take(by_id), rows[by_id]
    samples = ids[rows].tolist()
    columns = {name: [cells[row] for row in rows] for name, cells in sheet.columns.items()}
    sheet = Sheet(sheet.path, columns, sheet.id_column)
    order = sorted(range(len(matrix.genes)), key=matrix.genes.__getitem__)
    groups = _read_names(sheet, samples, "group", settings, notes)
    return Cohort(
        values=np.ascontiguousarray(matrix.values[np.ix_(rows, np.array(order))]),
        samples=ids[rows],
        genes=[matrix.genes[column] for column in order],
        outcome=outcome,
        groups=_tcga_patients(samples, notes) if groups is None else groups,
        origins=_read_names(sheet, samples, "cohort", settings, notes),
        is_test=_read_split(sheet, samples, matrix, settings),
        sheet={name: _cells(cells) for name, cells in columns.items() if name not in used},
        clinical=list(_columns(sheet, settings.get("clinical", ()))),
        gene_names=dict(sorted(matrix.gene_names.items())),
        aliases=dict(sorted(matrix.aliases.items())),
        measure=matrix.measure,
        scale=matrix.scale,
        missing=settings.get("missing", gaps.DEFAULT),
        notes=notes,
    )


def clinical_columns(
    matrix: Matrix, sheet_path: StrPath | None, names: Iterable[str]
) -> dict[str, np.ndarray]:
    """The named columns in the matrix's sample order, from a sheet or else from the matrix file."""
    names = list(names)
    if not names:
        return {}
    sheet = own_sheet(matrix) if sheet_path is None else align(read_sheet(sheet_path), matrix)
    return _columns(sheet, names)


def _read_files(settings: Mapping[str, Any]) -> tuple[Matrix, Sheet]:
    """The matrix, and the sheet with a row for each of its samples."""
    sheet = read_sheet(settings["samples"]) if "samples" in settings else None
    # Where they are columns of the matrix itself, these must not pass for genes.
    described = [
        settings[key]
        for key in ("label", "time", "event", "group", "cohort", "split")
        if key in settings
    ]
    matrix = read_matrix(
        settings["expression"],
        **{key: settings[key] for key in READING if key in settings},
        known_samples=possible_ids(sheet, settings.get("id")) if sheet else (),
        annotations=map(str, [*described, *settings.get("clinical", ())]),
    )
    if sheet is None and "label_pattern" in settings and matrix.sheet is None:
        return matrix, Sheet(matrix.path, {"sample": matrix.samples}, "sample")
    return matrix, align(sheet or own_sheet(matrix), matrix, settings.get("id"))


def _columns(sheet: Sheet, names: Iterable[object]) -> dict[str, np.ndarray]:
    return {str(n): _cells(sheet.columns[require_column(sheet, n)]) for n in names}


def _cells(texts: list[str]) -> np.ndarray:
    return np.array(labels.without_gaps(texts), object)


def label_column(sheet: Sheet, wanted: object, notes: list[str]) -> str:
    others = [name for name in sheet.columns if name != sheet.id_column]
    if wanted == "label" and len(others) == 1 and find_column(sheet, wanted) is None:
        notes.append(f"{sheet.path}: Took the labels from its only column, {others[0]!r}.")
        return others[0]
    return require_column(sheet, wanted)


def _read_survival(
    sheet: Sheet, samples: np.ndarray, settings: Mapping[str, Any], notes: list[str]
) -> tuple[Outcome, np.ndarray, Sequence[str]]:
    time, event = (require_column(sheet, settings[key]) for key in ("time", "event"))
    with reading(sheet.path):
        cells = sheet.columns[time], sheet.columns[event]
        outcome, rows, found = read_survival(
            *cells, samples, (time, event), settings.get("positive")
        )
    notes += [f"{sheet.path}: {note}" for note in found]
    return outcome, rows, (time, event)


def _read_classes(
    sheet: Sheet, samples: np.ndarray, settings: Mapping[str, Any], notes: list[str]
) -> tuple[Outcome, np.ndarray, Sequence[str]]:
    """The outcome, the rows that have one, and the columns that it came from."""
    in_ids = "label_pattern" in settings and list(sheet.columns) == [sheet.id_column]
    wanted = settings.get("label", "label")
    column = label_column(sheet, sheet.id_column if in_ids and wanted == "label" else wanted, notes)
    with reading(sheet.path):
        cells = labels.without_gaps(sheet.columns[column])
        cells = labels.extract(cells, settings.get("label_pattern"), "label_pattern")
        cells, spelling_notes = labels.merge_spellings(cells)
        classes, renaming_notes = labels.choose_classes(
            cells, settings.get("classes"), settings.get("classes_may_lack", False)
        )
        rows = np.flatnonzero([bool(name) for name in classes])
        if not len(rows):
            raise InputError("two classes are needed, but the labels are all missing")
        outcome = Outcome.of(np.array(classes, object)[rows])
    found = spelling_notes + renaming_notes + labels.note_lookalikes(classes)
    described = list(zip(samples, cells, classes, strict=True))
    left_out = {
        "with no label": [sample for sample, cell, _ in described if not cell],
        "not in `classes`": [sample for sample, cell, name in described if cell and not name],
    }
    for reason, names in left_out.items():
        if names:
            found.append(f"Left out {counted(names, 'sample', _MOST_LISTED)} {reason}.")
    notes += [f"{sheet.path}: {note}" for note in found]
    return outcome, rows, (column,)


def _read_names(
    sheet: Sheet, samples: list[str], key: str, settings: Mapping[str, Any], notes: list[str]
) -> np.ndarray | None:
    """Each sample's group or cohort."""
    if key not in settings:
        return None
    cells = labels.without_gaps(sheet.columns[require_column(sheet, settings[key])])
    with reading(sheet.path):
        cells = labels.extract(cells, settings.get(f"{key}_pattern"), f"{key}_pattern")
        # Guessing that such a sample stands alone could put one patient on both sides of a fold.
        if lacking := [sample for sample, cell in zip(samples, cells, strict=True) if not cell]:
            raise InputError(f"column {settings[key]!r} gives no {key} for {listing(lacking)}")
    cells, spelling_notes = labels.merge_spellings(cells)
    notes += [f"{sheet.path}: {note}" for note in spelling_notes]
    return np.array(cells, object)


def _tcga_patients(samples: list[str], notes: list[str]) -> np.ndarray | None:
    patients = patients_of(samples)
    if not patients or len(set(patients)) == len(patients):
        return None
    notes.append("Took each TCGA patient's samples as a group.")
    return np.array(patients, object)


def _read_split(
    sheet: Sheet, samples: list[str], matrix: Matrix, settings: Mapping[str, Any]
) -> np.ndarray | None:
    if "split" in settings and settings.get("test_samples"):
        raise InputError(f"{sheet.path}: give either `split` or `test_samples`, not both")
    if "split" in settings:
        (cells,) = _columns(sheet, [settings["split"]]).values()
        with reading(sheet.path):
            return labels.read_split(cells, samples, settings["split"])
    with reading(matrix.path):
        return labels.listed_samples(settings.get("test_samples", ()), matrix.samples, samples)
