"""The one builder of a cohort, which files and every Python function go through.

It decides which samples have an outcome, their order, their classes, their patients and their
twins. Its settings are those of a data set in the config.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tsplib.data import gaps, labels
from tsplib.data.barcodes import patients_of
from tsplib.data.cells import counted
from tsplib.data.cohort import Cohort
from tsplib.data.compatibility import fit_to_combine
from tsplib.data.joining import join
from tsplib.data.outcome import Classes, Outcome
from tsplib.data.sample_ids import id_order_of_samples
from tsplib.data.survival import Survival, read_survival, require_events
from tsplib.data.tables import Matrix, Sheet, find_column, require_column
from tsplib.errors import InputError, listing, naming

Settings = Mapping[str, Any]
_MOST_LISTED = 200


def build_cohort(
    matrix: Matrix,
    sheet: Sheet,
    settings: Settings,
    *,
    sort_genes: bool = False,
    with_twins: bool = True,
) -> Cohort:
    """The cohort of a matrix, whose sheet has a row for each of its samples in the same order.

    No result depends on `sort_genes`, which spares later jobs that work. A fit without folds has
    no use for twins.
    """
    cohort = _with_outcome(matrix, sheet, settings, sort_genes, is_part=False)
    with naming(sheet.path):
        cohort = _finished(cohort, settings)
    return cohort.with_twins() if with_twins else cohort


def build_part(matrix: Matrix, sheet: Sheet, settings: Settings) -> Cohort:
    """One of several cohorts, for `build_from_parts`. It may lack some of the classes."""
    return _with_outcome(matrix, sheet, settings, sort_genes=True, is_part=True)


def build_from_parts(parts: Mapping[str, Cohort], settings: Settings, notes: list[str]) -> Cohort:
    outcomes: list[Any] = [part.outcome for part in parts.values()]
    outcome: Outcome
    if "time" in settings:
        outcome = Survival(
            time=np.concatenate([own.time for own in outcomes]),
            event=np.concatenate([own.event for own in outcomes]),
        )
    else:
        names, merged = labels.merge_spellings([name for own in outcomes for name in own.listed()])
        outcome, notes = Classes.of(np.array(names, object)), notes + merged
    joined = join(parts, outcome)
    return _finished(replace(joined, notes=[*joined.notes, *notes]), settings).with_twins()


def _finished(cohort: Cohort, settings: Settings) -> Cohort:
    """With all that can be decided only once every sample is there."""
    outcome = cohort.outcome
    if isinstance(outcome, Survival):
        require_events(outcome)
    else:
        classes = outcome.as_classes()
        positive = labels.positive_class([*map(str, classes.classes)], settings.get("positive"))
        cohort = replace(cohort, outcome=classes.with_positive(positive))
    if cohort.groups is None:
        cohort = _grouped_by_barcode(cohort)
    return fit_to_combine(_with_its_direction_checked(cohort))


def _with_its_direction_checked(cohort: Cohort) -> Cohort:
    if cohort.scale == "plain" or not cohort.looks_like_ct():
        return cohort
    if cohort.scale == "ct":
        raise InputError(
            "read with the scale `ct`, the values should be -Ct, but they look like Ct; a file "
            "must hold Ct itself, and a frame whose attrs say 'ct' must hold -Ct"
        )
    caution = (
        "The values look like Ct, and no scale is stated: set `scale` to `ct`, or to `plain` if a "
        "higher value means more of a gene."
    )
    return replace(cohort, cautions=[*cohort.cautions, caution])


def _grouped_by_barcode(cohort: Cohort) -> Cohort:
    patients, source = patients_of(cohort.samples.tolist(), cohort.sheet)
    known = [patient for patient in patients if patient]
    if len(set(known)) == len(known):
        return cohort
    groups = [patient or sample for patient, sample in zip(patients, cohort.samples, strict=True)]
    note = f"Took each TCGA patient's samples as a group, by {source}; `group` can name another."
    return replace(cohort, groups=np.array(groups, object), notes=[*cohort.notes, note])


def _with_outcome(
    matrix: Matrix, sheet: Sheet, settings: Settings, sort_genes: bool, is_part: bool
) -> Cohort:
    """The samples that have an outcome, sorted by id so that no result depends on their order."""
    notes, ids = matrix.notes + sheet.notes, np.array(matrix.samples, object)
    if "time" in settings:
        outcome, rows, used = _read_survival(sheet, ids, settings, notes)
    else:
        outcome, rows, used = _read_classes(sheet, ids, settings, notes, is_part)
    by_id = id_order_of_samples(ids[rows].tolist())
    outcome, rows = outcome.take(by_id), rows[by_id]
    samples = ids[rows].tolist()
    columns = {name: np.array(own, object)[rows].tolist() for name, own in sheet.columns.items()}
    sheet = Sheet(sheet.path, columns, sheet.id_column)
    values, genes = _arranged(matrix, rows, sort_genes)
    return Cohort(
        values=values,
        samples=ids[rows],
        positions=rows,
        genes=genes,
        outcome=outcome,
        named=matrix.named,
        groups=_read_names(sheet, samples, "group", settings, notes),
        origins=_read_names(sheet, samples, "cohort", settings, notes),
        is_test=_read_split(sheet, samples, matrix, settings),
        sheet={name: _cells(cells) for name, cells in columns.items() if name not in used},
        clinical=list(named_cells(sheet, settings.get("clinical", ()))),
        gene_names=matrix.gene_names,
        aliases=matrix.aliases,
        measure=matrix.measure,
        scale=matrix.scale,
        missing=settings.get("missing", gaps.DEFAULT),
        notes=notes,
    )


def _arranged(matrix: Matrix, rows: np.ndarray, sort_genes: bool) -> tuple[np.ndarray, Any]:
    """The values of those rows, and their genes. They are copied only if something moves."""
    if sort_genes:
        order = sorted(range(len(matrix.genes)), key=matrix.genes.__getitem__)
        values = np.ascontiguousarray(matrix.values[np.ix_(rows, np.array(order))])
        return values, [matrix.genes[column] for column in order]
    if np.array_equal(rows, np.arange(len(matrix.samples))):
        return matrix.values, matrix.genes
    return matrix.values[rows], matrix.genes


def named_cells(sheet: Sheet, names: Iterable[object]) -> dict[str, np.ndarray]:
    """The named columns, with None for a gap."""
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
    sheet: Sheet, samples: np.ndarray, settings: Settings, notes: list[str]
) -> tuple[Outcome, np.ndarray, Sequence[str]]:
    """The outcome, the rows that have one, and the columns that it came from."""
    time, event = (require_column(sheet, settings[key]) for key in ("time", "event"))
    with naming(sheet.path):
        cells = sheet.columns[time], sheet.columns[event]
        outcome, rows, found = read_survival(
            *cells, samples, (time, event), settings.get("positive")
        )
    notes += [f"{sheet.path}: {note}" for note in found]
    return outcome, rows, (time, event)


def _read_classes(
    sheet: Sheet, samples: np.ndarray, settings: Settings, notes: list[str], may_lack: bool
) -> tuple[Outcome, np.ndarray, Sequence[str]]:
    """The outcome, the rows that have one, and the columns that it came from."""
    in_ids = "label_pattern" in settings and list(sheet.columns) == [sheet.id_column]
    wanted = settings.get("label", "label")
    column = label_column(sheet, sheet.id_column if in_ids and wanted == "label" else wanted, notes)
    with naming(sheet.path):
        cells = labels.without_gaps(sheet.columns[column])
        cells = labels.extract(cells, settings.get("label_pattern"), "label_pattern")
        cells, spelling_notes = labels.merge_spellings(cells)
        classes, renaming_notes = labels.choose_classes(cells, settings.get("classes"), may_lack)
        labelled, chosen = (np.array(own, object).astype(bool) for own in (cells, classes))
        if not chosen.any():
            raise InputError("two classes are needed, but the labels are all missing")
        outcome = Classes.of(np.array(classes, object)[chosen])
    found = spelling_notes + renaming_notes + labels.note_lookalikes(classes)
    for reason, left in {
        "with no label": ~labelled,
        "not in `classes`": labelled & ~chosen,
    }.items():
        if left.any():
            found.append(f"Left out {counted(samples[left], 'sample', _MOST_LISTED)} {reason}.")
    notes += [f"{sheet.path}: {note}" for note in found]
    return outcome, np.flatnonzero(chosen), (column,)


def _read_names(
    sheet: Sheet, samples: list[str], key: str, settings: Settings, notes: list[str]
) -> np.ndarray | None:
    """Each sample's group or cohort."""
    if key not in settings:
        return None
    cells = labels.without_gaps(sheet.columns[require_column(sheet, settings[key])])
    with naming(sheet.path):
        cells = labels.extract(cells, settings.get(f"{key}_pattern"), f"{key}_pattern")
        # Guessing that such a sample stands alone could put one patient on both sides of a fold.
        if lacking := [sample for sample, cell in zip(samples, cells, strict=True) if not cell]:
            raise InputError(
                f"column {settings[key]!r} gives no {key} for {listing(lacking)}; an empty cell, "
                "or one such as 'NA', is missing"
            )
    cells, spelling_notes = labels.merge_spellings(cells)
    notes += [f"{sheet.path}: {note}" for note in spelling_notes]
    return np.array(cells, object)


def _read_split(
    sheet: Sheet, samples: list[str], matrix: Matrix, settings: Settings
) -> np.ndarray | None:
    if "split" in settings and settings.get("test_samples"):
        raise InputError(f"{sheet.path}: give either `split` or `test_samples`, not both")
    if "split" in settings:
        (cells,) = named_cells(sheet, [settings["split"]]).values()
        with naming(sheet.path):
            return labels.read_split(cells, samples, settings["split"])
    with naming(matrix.path):
        return labels.listed_samples(settings.get("test_samples", ()), matrix.samples, samples)
