"""A sheet's rows lined up with a matrix's samples."""

import re

from tsplib.data.barcodes import has_barcodes, match_barcodes
from tsplib.data.cells import casefolded, counted, repeated
from tsplib.data.sample_ids import match_samples, near_misses
from tsplib.data.tables import Matrix, Sheet, require_column
from tsplib.errors import InputError, listing
from tsplib.io import headings
from tsplib.io.records import take_rows
from tsplib.io.sheet_rows import no_header
from tsplib.io.source import reading


def possible_ids(sheet: Sheet, id_column: str | None = None) -> list[str]:
    """The cells that could be sample ids, by which a matrix's orientation is settled."""
    if sheet.id_column is None:
        return []
    names = _id_columns(sheet, id_column)
    names = [name for name in names if casefolded(name) != "label"] or names
    return [cell for name in names for cell in sheet.columns[name] if cell]


def _id_columns(sheet: Sheet, id_column: str | None) -> list[str]:
    if id_column is not None:
        return [require_column(sheet, id_column)]
    varied = [n for n, own in sheet.columns.items() if 2 * len({*own} - {""}) > sum(map(bool, own))]
    return sorted({*varied, sheet.id_column or ""})


def align(sheet: Sheet, matrix: Matrix, id_column: str | None = None) -> Sheet:
    """The sheet with a row for each of the matrix's samples; empty where it has none."""
    if sheet is matrix.sheet:
        return sheet
    candidates = [] if sheet.id_column is None else _id_columns(sheet, id_column)
    name, rows, notes = None, [*range(len(matrix.samples))], ["Joined to the samples by position."]
    with reading(sheet.path):
        if candidates:
            name, rows = _best_match(sheet, matrix, candidates)
            notes = _check_match(sheet.columns[name], name, rows, matrix)
        elif (count := max(map(len, sheet.columns.values()))) != len(rows):
            raise InputError(f"{count:,} labels for the {len(rows):,} samples of {matrix.path}")
    notes = sheet.notes + [f"{sheet.path}: {note}" for note in notes]
    ids, used = [] if name is None else sheet.columns[name], set(rows)
    unused = {row: cell for row, cell in enumerate(ids) if cell and row not in used}
    return Sheet(sheet.path, take_rows(sheet.columns, rows), name, notes, unused)


def note_unused_rows(*aligned: Sheet) -> list[str]:
    """A note for each file on its rows that no matrix has. Cohorts may share one sheet."""
    unused: dict[str, dict[int, str]] = {}
    for sheet in aligned:
        so_far = unused.get(sheet.path, sheet.unused)
        unused[sheet.path] = {row: name for row, name in so_far.items() if row in sheet.unused}
    return [
        f"{path}: Ignored {counted(rows.values(), 'row', 5)} with no sample in the matrix."
        for path, rows in unused.items()
        if rows
    ]


def _best_match(sheet: Sheet, matrix: Matrix, candidates: list[str]) -> tuple[str, list[int]]:
    """The column that names the most samples, and each sample's row in it."""
    matches, scores, samples = {}, {}, matrix.samples
    for name in candidates:
        matches[name] = rows = match_samples(samples, cells := sheet.columns[name])
        scores[name] = len(rows) - rows.count(-1), len({*samples} & {*cells})
    if has_barcodes(samples) and not any(count for count, _ in scores.values()):
        for name in candidates:  # a sample's own row says more than its patient's
            matches[name] = rows = match_barcodes(samples, cells := sheet.columns[name])
            scores[name] = max((len(cells[row]) for row in rows if row >= 0), default=0), 0
    best, *rivals = [name for name in candidates if scores[name] == max(scores.values())]
    if not scores[best][0]:
        shown = sheet.id_column if sheet.id_column in candidates else best
        raise InputError(
            f"no id matches a sample of {matrix.path}: column {shown!r} has "
            f"{listing(sheet.columns[shown or ''])}, the matrix has {listing(matrix.samples)}"
        )
    if named := [n for n in (best, *rivals) if headings.key(n) in headings.SAMPLE_IDS]:
        best, *rivals = named
    is_id_column = best == sheet.id_column or re.search(r"(?i)id$|sample|^$", best)
    if candidates[1:] and not is_id_column and all(map(str.isdecimal, samples)):
        raise InputError(f"only the numbers under {best!r} match the samples; if ids, set `id`")
    if any(matches[name] != matches[best] for name in rivals):
        raise InputError(f"the columns {listing([best, *rivals])} all hold sample ids; set `id`")
    return best, matches[best]


def _check_match(ids: list[str], column: str, rows: list[int], matrix: Matrix) -> list[str]:
    """Notes on the join, or an error if it may have gone wrong."""
    pairs = {s: ids[row] for s, row in zip(matrix.samples, rows, strict=True) if row >= 0}
    used, absent = set(pairs.values()), sorted(set(matrix.samples) - set(pairs))
    extra = sorted(set(ids) - used - {""})
    if column in absent:
        raise no_header(column)
    if twice := repeated(name for name in ids if name in used):
        raise InputError(f"column {column!r} repeats {listing(twice)}; keep a row for each sample")
    if close := near_misses(absent, extra):
        shown = "; ".join(f"{name!r} here, {sample!r} there" for sample, name in close[:5])
        raise InputError(
            f"ids nearly match those of {matrix.path}: {shown}; "
            "spell them alike, or give the matrix's sample a row of its own"
        )
    renamed = [f"{sample} = {name}" for sample, name in pairs.items() if sample != name]
    normal = [s for s, name in pairs.items() if len(name) == 12 and re.match("TCGA.{9}1", s)]
    notes = {
        f"Matched {counted(renamed, 'sample')} under another spelling.": renamed,
        f"Gave their patient's row to {counted(normal, 'sample')} of normal tissue.": normal,
        f"It has no row for {counted(absent, 'sample')} of the matrix.": absent,
    }
    return [note for note, names in notes.items() if names]
