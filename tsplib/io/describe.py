"""What `tsplib inspect` prints: how a matrix and its sheet were read."""

import json
import os
from collections import Counter
from typing import Any

import numpy as np
import yaml

from tsplib.data.cells import plural
from tsplib.data.labels import merge_spellings, without_gaps
from tsplib.data.tables import Matrix, Sheet
from tsplib.errors import listing
from tsplib.files import StrPath
from tsplib.io.aligning import align, note_unused_rows, possible_ids
from tsplib.io.matrix import read_matrix
from tsplib.io.measures import MeasureError
from tsplib.io.paths import Source
from tsplib.io.sheet import read_sheet

_MOST_CLASSES = 20


def describe(source: Source, sheet_path: StrPath | None = None, **options: Any) -> str:
    """The options are those of `read_matrix`. Without a `measure`, the likeliest one is shown."""
    options = {name: value for name, value in options.items() if value is not None}
    given = None if sheet_path is None else read_sheet(sheet_path)
    try:
        matrix = read_matrix(source, known_samples=possible_ids(given) if given else (), **options)
    except MeasureError as error:
        if "measure" in options:
            raise
        return describe(source, sheet_path, measure=error.choices[0], **options)
    sheet = align(given, matrix) if given else matrix.sheet
    lines, notes = _describe_matrix(matrix), [*matrix.notes]
    if sheet:
        notes += [*sheet.notes, *note_unused_rows(sheet)]
    config = {"expression": source, **({"samples": sheet_path} if given else {}), **options}
    no_labels = ["No labels in this file; give a sample sheet."]
    lines += ["", *(_describe_sheet(sheet, notes, config) if sheet else no_labels)]
    if notes:
        lines += ["", "Notes", *(f"  {note}" for note in notes)]
    block = {"datasets": {"my_data": json.loads(json.dumps(config, default=os.fspath))}}
    lines += ["", "# For config.yaml", yaml.safe_dump(block, sort_keys=False, allow_unicode=True)]
    return "\n".join(lines).rstrip()


def _describe_matrix(matrix: Matrix) -> list[str]:
    gaps = np.isnan(matrix.values).sum(axis=0)
    missing = f"{plural(int(gaps.sum()), 'value')} in {plural(int((gaps > 0).sum()), 'gene')}"
    measure = f"  measure: {matrix.measure}; `measure` can be {listing(matrix.measures, 30)}"
    low, high = np.fmin.reduce(matrix.values, axis=None), np.fmax.reduce(matrix.values, axis=None)
    return [
        f"Matrix: {matrix.path}",
        f"  format:  {matrix.format}",
        f"  shape:   {plural(len(matrix.genes), 'gene')} x {plural(len(matrix.samples), 'sample')}",
        f"  genes:   {listing(matrix.genes)}",
        f"  samples: {listing(matrix.samples)}",
        *[measure] * bool(matrix.measure),
        f"  values:  {low:g} to {high:g}",
        f"  missing: {missing if gaps.any() else 'none'}",
    ]


def _describe_sheet(sheet: Sheet, notes: list[str], config: dict[str, Any]) -> list[str]:
    """The columns that could be labels, with their class counts, and the names of the rest."""
    lines, others = [f"Label columns: {sheet.path}"], []
    for name, column in sheet.columns.items():
        if name == sheet.id_column:
            continue
        cells, spelling_notes = merge_spellings(without_gaps(column))
        counts = Counter(filter(None, cells))
        if not 2 <= len(counts) <= _MOST_CLASSES or 2 < len(counts) == counts.total():
            others.append(name)
            continue
        if "label" not in config or name.casefold() == "label":
            config["label"] = name
        ordered = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
        gaps = f"; {cells.count(None):,} without a label" if None in cells else ""
        lines.append(f"  {name}: {', '.join(f'{label} ({n})' for label, n in ordered)}{gaps}")
        notes += [f"{sheet.path}, column {name!r}: {note}" for note in spelling_notes]
    if len(lines) == 1:
        lines.append("  none; `label_pattern` can take labels from the free text of another column")
    if sheet.id_column is not None:
        lines.append(f"Sample ids: column {sheet.id_column!r}")
    if others:
        lines.append(f"Other columns: {listing(others, 50)}")
    return lines
