"""Any expression file, or set of files, as a matrix of samples x genes."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib import import_module

import numpy as np

from tsplib.data.cells import casefolded, repeated
from tsplib.data.cycles import CT
from tsplib.data.tables import Matrix
from tsplib.errors import InputError, listing
from tsplib.files import StrPath
from tsplib.io import gene_rows, orientation, paths, scales, tools
from tsplib.io.headings import key
from tsplib.io.records import Grid, Hints, with_ids
from tsplib.io.scaling import note_scaling
from tsplib.io.source import kind_of, reading


def read_matrix(
    source: paths.Source,
    *,
    layer: str | None = None,
    samples_in: str | None = None,
    measure: str | None = None,
    long: Sequence[str] | None = None,
    scale: str | None = None,
    gene_map: StrPath | None = None,
    usual_measure: str | None = None,
    usual_scale: str | None = None,
    known_samples: Iterable[str] = (),
    known_genes: Iterable[str] = (),
    annotations: Iterable[str] = (),
) -> Matrix:
    """As `read_expression`.

    `usual_measure` is read only if the file offers it among others, and `usual_scale` holds only
    where neither `scale` nor a heading says otherwise.
    """
    files = paths.files_of(source)
    files = sorted(set(files).difference(*map(paths.beside_mtx, files)))
    if not files:
        raise InputError("the list of expression files is empty")
    path = files[0] if len(files) == 1 else f"{files[0]} and {len(files) - 1:,} more"
    hints = Hints(
        layer=None if layer is None else str(layer),
        samples_in=samples_in,
        measure=None if measure is None else str(measure),
        usual_measure=usual_measure,
        long=list(map(str, [long] if isinstance(long, str) else long or ())),
        scale=None if scale is None else casefolded(str(scale)),
        usual_scale=usual_scale,
        samples=sorted(set(known_samples)),
        genes=sorted(set(known_genes)),
        annotations=frozenset(map(casefolded, annotations)),
    )
    with reading(path):
        if samples_in not in (None, "rows", "columns"):
            raise InputError(f"samples_in is 'rows' or 'columns', not {samples_in!r}")
        if hints.scale not in (None, "ct", "plain"):
            raise InputError(f"`scale` is 'ct' or 'plain', not {scale!r}")
        if long and not len(hints.long) == len(set(map(key, hints.long))) == 2:
            raise InputError(f"`long` is [sample column, gene column], not {hints.long}")
        if len(files) == 1:
            return _as_matrix(path, _read_grid(path, hints), hints, gene_map)
    from tsplib.io.many_files import stack

    grid = stack(files, _read_grid, hints)
    with reading(path):
        return _as_matrix(path, grid, hints, gene_map)


def _read_grid(path: str, hints: Hints) -> Grid:
    """One file, with genes in rows."""
    if os.path.isdir(path):
        raise InputError("the folder holds no table, or too many files; name them with a glob")
    if (kind := kind_of(path)) == "cls":
        raise InputError("a CLS file holds labels, not expression values")
    if hints.layer is not None and kind not in ("h5ad", "r_data", "workbook"):
        raise InputError(f"no layer {hints.layer!r}: only h5ad, R and workbook files have layers")
    # Imported on use: some of the formats' libraries are slow to load.
    reader = import_module(f"tsplib.io.formats.{kind}")
    grid = reader.read_grid(path, replace(hints, sample=paths.sample_name(path)))
    return orientation.upright(grid, hints)


def _as_matrix(path: str, grid: Grid, hints: Hints, gene_map: StrPath | None) -> Matrix:
    samples, values, notes = grid.column_ids, grid.values.T, grid.notes
    if not samples:
        raise InputError("the matrix holds no samples")
    if "" in samples:
        raise InputError(f"sample number {samples.index('') + 1} has no id")
    if twice := repeated(samples):
        raise InputError(f"sample ids are repeated in it: {listing(twice)}; is it a `long` table?")
    if hints.measure and not grid.layout.measure:
        notes.append(f"No heading names the measure {hints.measure!r}, so all columns were read.")
    measure = key(grid.layout.measure or "")
    is_ct, cycles = hints.is_ct(grid.layout.measure), scales.is_cycles(grid.layout.measure)
    if scales.writes_zero_for_a_gap(measure) and not values.all():
        values[values == 0] = np.nan
        notes.append("Read intensities of zero as missing: nothing was detected there.")
    if is_ct:
        values = CT.negated(values)
    if cycles and not hints.scale:
        notes.append(
            f"Read {grid.layout.measure!r} as -Ct, since a higher Ct means less of a gene."
        )
    elif is_ct and not hints.scale:
        notes.append("Read its values as Ct, as those of the model's own samples were.")
    ids, other = gene_rows.identify(grid.row_ids, grid.row_fields)
    how = "mean" if is_ct or cycles else "maximum"
    ids = gene_rows.without_summaries(ids, notes)
    values, genes = gene_rows.merge_genes(values, ids, how, notes)
    if gene_map is not None:
        from tsplib.io.gene_map import map_ids

        by_tool = measure in tools.OF_READS and key(grid.id_heading) in tools.TRANSCRIPT_HEADINGS
        with reading(gene_map):
            ids, adds_up = map_ids(gene_map, genes, other, hints, by_tool, notes)
        how = "sum" if adds_up and not (values < 0).any() else "maximum"  # logs do not add up
        values, genes = gene_rows.merge_genes(values, ids, how, notes)
    if not genes:
        raise InputError("the matrix holds no genes")
    described = sorted(gene for gene in genes if gene in other.aliases or gene in other.symbols)
    return Matrix(
        path=path,
        values=values,
        samples=samples,
        genes=genes,
        gene_names={g: name for g in described if (name := other.symbols.get(g)) and name != g},
        sheet=with_ids(path, samples, grid.column_fields) if grid.column_fields else None,
        format=grid.format,
        notes=[f"{path}: {note}" for note in notes + note_scaling(values, genes)],
        measure=grid.layout.measure,
        measures=grid.layout.measures,
        scale=hints.scale or scales.of_heading(grid.layout.measure),
        aliases={g: sorted(own) for g in described if (own := other.aliases[g] - {g})},
    )
