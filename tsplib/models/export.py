"""A model for use without tsplib: a table of pairs, or one function in base R."""

import tempfile
from pathlib import Path
from typing import Any

from tsplib.classifiers.rule import Tally
from tsplib.errors import InputError
from tsplib.files import StrPath, write_text
from tsplib.io.tsv import table_text
from tsplib.models.model import Model
from tsplib.models.pair_tables import read_pair_table
from tsplib.models.r_file import r_text
from tsplib.models.table_settings import checks_cell, common_columns, cut_column


def export(model: Model, path: StrPath) -> list[str]:
    """By the file's ending. Returns notes on what it leaves behind, which decides no call."""
    tally, ending = _tally(model), Path(path).suffix.lower()
    if ending in (".json", ".xlsx", ".xls"):
        raise InputError(
            f"a model is exported to a file that ends in .tsv, .csv or .R, not {ending}"
        )
    if ending == ".r":
        write_text(path, r_text(model, tally))
        return []
    try:
        text = _table(model, "," if ending == ".csv" else "\t")
        _check_reading_back(model, text)
    except InputError as error:
        raise InputError(
            f"a table cannot hold this model ({error}); export it to a file that ends in .R, or "
            "hand over the model file itself"
        ) from None
    write_text(path, text)
    if model.calibration and model.calibration.slope is not None:
        return ["a table holds the cuts, but not the calibrated probability"]
    return []


def _tally(model: Model) -> Tally:
    if (tally := model.rule.tally(model.classes)) is None:
        raise InputError("only a vote of pairs, or weighted pairs, can be exported")
    if model.layout and not model.layout.named:
        raise InputError("the model was fitted on an array, so its genes have no ids to export")
    return tally


def _table(model: Model, mark: str = "\t") -> str:
    """Numbers are written in full, since a last digit can settle a tie."""
    tally, common = _tally(model), common_columns(model)
    rows = _votes(model, tally) if tally.intercepts is None else _weights(model, tally)
    rows = [row | common for row in rows]
    rows[0]["checks"] = checks_cell(model)
    return table_text(rows, mark=mark)


def _votes(model: Model, tally: Tally) -> list[dict[str, Any]]:
    margin = {"margin": repr(tally.margin)} if tally.margin else {}
    return [
        pair.row()
        | {"score": repr(pair.score), "tie_votes": str(pair.tie_votes).upper()}
        | margin
        | cut_column(model, pair.owner)
        for pair in model.rule.listed_pairs()
    ]


def _weights(model: Model, tally: Tally) -> list[dict[str, Any]]:
    genes = [("", ""), *((pair.gene_a, pair.gene_b) for pair in model.rule.listed_pairs())]
    weights: list[Any] = [tally.intercepts, *tally.if_less]
    return [
        {"class": name, "gene_a": a, "gene_b": b, "weight": repr(weight)} | cut_column(model, name)
        for (a, b), own in zip(genes, weights, strict=True)
        for name, weight in zip(model.classes, own.tolist(), strict=True)
        if weight or not a or not own.any()
    ]


def _check_reading_back(model: Model, text: str) -> None:
    """An id or a class can be spelt so that a reader takes it for something else, as `#1` is."""
    with tempfile.TemporaryDirectory() as folder:
        write_text(path := Path(folder, "table"), text)
        try:
            back = read_pair_table(path)
        except InputError as error:
            raise InputError(str(error).removeprefix(f"{path}: ")) from None
    # Under local cuts, the order of many classes settles ties.
    in_order = len(model.classes) > 2 and model.calibration and model.calibration.offsets
    names = [[str(name) for name in own.classes] for own in (model, back)]
    same_classes = names[0] == names[1] if in_order else {*names[0]} == {*names[1]}
    if _table(back) != _table(model) or not same_classes:
        raise InputError("its genes or classes would be read back otherwise")
