"""Telling a grid's samples from its genes."""

import re
from dataclasses import replace

import numpy as np

from tsplib import limits
from tsplib.data import sample_ids
from tsplib.data.cells import casefolded, counted, matching
from tsplib.data.genes import match_genes
from tsplib.errors import InputError, listing
from tsplib.io import headings, strays, tools
from tsplib.io.records import Grid, Hints


def upright(grid: Grid, hints: Hints) -> Grid:
    """The grid with genes in rows, samples in columns, and whatever is neither as fields."""
    if hints.samples_in and grid.samples_in not in (None, hints.samples_in):
        raise InputError(f"this format always has its samples in {grid.samples_in}")
    is_open, annotations = grid.samples_in is None, list(grid.row_fields)
    side = grid.samples_in or hints.samples_in or _find_samples(grid, hints)
    if side == "rows":
        grid = replace(grid, values=grid.values.T, row_ids=grid.column_ids, column_ids=grid.row_ids)
        grid.row_fields, grid.column_fields = grid.column_fields, grid.row_fields
        grid.notes += ["Read the rows as samples and the columns as genes."] * is_open
    limits.check_samples(grid.values.shape[1], turned=side if is_open else None)
    limits.check_shape(len(grid.values), max(2, grid.values.shape[1]))
    for axis, ids in enumerate((grid.row_ids, grid.column_ids)):
        if not ids and (length := grid.values.shape[axis]):
            ids += [f"{'GS'[axis]}{number:0{len(str(length))}}" for number in range(1, length + 1)]
            grid.notes.append(f"Gave the ids {ids[0]} to {ids[-1]}, as the file has none.")
    if is_open and (annotations := annotations + strays.set_aside(grid, side, hints)):
        grid.notes.append(f"Took {counted(annotations, 'column')} as annotations, not expression.")
    return grid


def _find_samples(grid: Grid, hints: Hints) -> str:
    """The side that holds the samples: by the known ids, or else by the weight of all signs."""
    rows, columns, corner = grid.row_ids, grid.column_ids, headings.key(grid.id_heading)
    for_rows, for_columns = _known_share(rows, columns, hints), _known_share(columns, rows, hints)
    if for_rows != for_columns:
        return "rows" if for_rows > for_columns else "columns"
    names = {*map(casefolded, grid.row_fields)} & {*headings.COVARIATES, *hints.annotations}
    lead = _like_genes(columns) - _like_genes(rows) + 2 * bool(names or strays.outcomes(columns))
    lead += 2 * (corner in headings.SAMPLE_IDS - {"sample"})  # Xena heads its genes "sample"
    lead -= 3 * (corner in headings.GENE_IDS - {"id"} | headings.SYMBOLS)
    in_doubt = grid.values.shape[1] > grid.values.shape[0] or corner == "sample"
    levels = _differ_in_level(grid.values.T) - _differ_in_level(grid.values)
    lead += corner == "sample" and levels > 0
    if not for_rows and (grid.likely_samples_in == "rows" or lead + levels + in_doubt >= 3):
        return "rows"
    if not for_rows and lead + 2 * (levels + in_doubt) <= 1:
        return "columns"
    raise InputError(
        f"nothing shows whether its rows ({listing(rows, 3)}) or its columns "
        f"({listing(columns, 3)}) are the samples; set samples_in to rows or columns"
    )


def _known_share(samples: list[str], genes: list[str], hints: Hints) -> float:
    share = np.mean([*map(bool, match_genes(hints.genes, genes))]) if hints.genes else 0
    if hints.samples and 0 < len(samples) <= limits.MAX_SAMPLES:
        share += np.mean(np.array(sample_ids.match_samples(samples, hints.samples)) >= 0)
    return float(share)


def _like_genes(ids: list[str]) -> int:
    """From -3 to 2. Symbols start in many ways, while samples are numbered under a few stems."""
    some = set(ids[:: 1 + len(ids) // 500])
    if 2 * len(matching(tools.SAMPLE_ID, some)) > len(some):
        return -3
    if 50 * len(matching(tools.GENE_ID, some)) > len(some):
        return 2
    stems = {re.sub(r"[\W\d_].*", "", name) for name in some}
    symbols = matching(r"[A-Z][A-Z\d-]{2,9}|[A-Z][a-z]{2,3}|[A-Za-z]{2,5}\d[a-z\d]{0,3}", some)
    varied = len(stems) if len(stems) > 30 else min(len(stems), len(symbols))
    if len(ids) > 2000 or 2 * varied > max(len(some), 5):
        return 1
    return -(0 < 3 * len(stems) <= len(some))


def _differ_in_level(values: np.ndarray) -> bool:
    """Whether the rows explain much more of the values' order than chance would, as genes do."""
    if min(values.shape) < 4:
        return False
    block = values[:: 1 + len(values) // 100, :: 1 + values.shape[1] // 100]
    ranks = np.searchsorted(np.sort(block, axis=None), block)
    return bool(ranks.mean(axis=1).var() > (0.3 + 1 / block.shape[1]) * ranks.var())
