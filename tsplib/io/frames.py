"""Files as pandas frames, for Python's users."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from tsplib.data.cells import repeated
from tsplib.data.labels import merge_spellings, without_gaps
from tsplib.errors import InputError, listing, log
from tsplib.files import StrPath
from tsplib.io import paths
from tsplib.io.matrix import read_matrix
from tsplib.io.sheet import read_sheet


class _Shared(dict[str, Any]):
    """pandas copies a frame's attrs deeply in every operation."""

    def __deepcopy__(self, memo: object) -> "_Shared":
        return self


def read_expression(
    path: paths.Source,
    *,
    measure: str | None = None,
    long: Sequence[str] | None = None,
    scale: str | None = None,
    gene_map: StrPath | None = None,
    layer: str | None = None,
    samples_in: str | None = None,
    **known: Any,
) -> pd.DataFrame:
    """Read expression values from a file, or from a file for each sample.

    Parameters
    ----------
    path : str, path or list of them
        A file, a glob or a folder.
    measure : str, optional
        Which of a sample's measures to read, such as "TPM" or "LFQ intensity".
    long : pair of str, optional
        The columns of samples and of genes, in a table with a row for each of both.
    scale : {"ct", "plain"}, optional
        "ct" reads -Ct, and "Undetermined" as below every measured value; a column headed Ct, Cq
        or Cp is read so anyway. "plain" states that a higher value means more of a gene.
    gene_map : str or path, optional
        A table of gene ids: two columns, a GEO platform, HGNC's table or a GTF.
    layer : str, optional
        An h5ad layer, an R assay or list element, or a worksheet.
    samples_in : {"rows", "columns"}, optional
        The side of the table that holds the samples.
    **known : list of str
        `known_samples` and `known_genes` are surely such; `annotations` are neither.

    Returns
    -------
    pandas.DataFrame
        Samples x genes, in the file's order, with NaN where missing. Where they are known,
        `attrs` holds the genes' "aliases" and "symbols", the "measure" and the "scale". What was
        dropped, merged or renamed goes to the "tsplib" logger.

    Examples
    --------
    >>> import pathlib, tsplib
    >>> _ = pathlib.Path("S1.tsv").write_text("gene,TPM,count\\nTP53,1.5,30\\nMYC,4,20\\n")
    >>> tsplib.read_expression("S1.tsv", measure="TPM").loc["S1"].to_dict()
    {'TP53': 1.5, 'MYC': 4.0}
    """
    known |= {"layer": layer, "samples_in": samples_in, "gene_map": gene_map}
    matrix = read_matrix(path, measure=measure, long=long, scale=scale, **known)
    for note in matrix.notes:
        log.info(note)
    index, columns = pd.Index(matrix.samples, name="sample"), pd.Index(matrix.genes, name="gene")
    frame = pd.DataFrame(matrix.values, index=index, columns=columns, copy=False)
    attrs = {"aliases": _Shared(matrix.aliases), "symbols": _Shared(matrix.gene_names)}
    read_as = {"measure": matrix.measure, "scale": matrix.scale}
    frame.attrs = {name: it for name, it in {**attrs, **read_as}.items() if it}
    return frame


def read_samples(path: StrPath) -> pd.DataFrame:
    """Read a sample sheet, or the annotations inside a matrix file, as text indexed by sample id.

    Parameters
    ----------
    path : str or path
        A table, workbook, R file or CLS file, or a matrix file that describes its samples.

    Returns
    -------
    pandas.DataFrame
        A row for each sample. Gaps such as "NA" are missing, and texts that differ only in case
        get one spelling. A CLS file has no ids, so its rows are numbered.

    Examples
    --------
    >>> import pathlib, tsplib
    >>> _ = pathlib.Path("samples.csv").write_text("sample,label\\n007,tumour\\n008,normal\\n")
    >>> tsplib.read_samples("samples.csv")["label"].to_dict()
    {'007': 'tumour', '008': 'normal'}
    """
    sheet = read_sheet(path)
    for note in sheet.notes:
        log.info(note)
    columns = {name: merge_spellings(without_gaps(own))[0] for name, own in sheet.columns.items()}
    if (name := sheet.id_column) is None:
        return pd.DataFrame(columns)
    if twice := repeated(filter(None, ids := sheet.columns[name])):
        raise InputError(f"{path}: ids are repeated in column {name!r}: {listing(twice)}")
    frame = pd.DataFrame(columns, index=pd.Index(ids, name="sample")).drop(columns=name)
    return frame[frame.index != ""]
