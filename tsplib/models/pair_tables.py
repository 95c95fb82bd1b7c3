"""A rule as a table of pairs, which is how rules are published, read as a model."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from tsplib.classifiers.rule import Pair, Rule
from tsplib.classifiers.votes import Votes
from tsplib.classifiers.weighted_pairs import WeightedPairs
from tsplib.data.cells import casefolded
from tsplib.errors import InputError, listing
from tsplib.files import StrPath
from tsplib.io.gene_lists import read_cells
from tsplib.io.headings import key
from tsplib.io.source import reading
from tsplib.models.model import Model
from tsplib.models.table_cells import Row, fault, filled, number_in
from tsplib.models.table_settings import SETTINGS, with_settings

_PLAIN, _WEIGHTED = (
    ("gene_a", "gene_b", "if_less", "otherwise"),
    ("class", "gene_a", "gene_b", "weight"),
)
_OPTIONAL = ("score", "tie_votes", "margin", "positive", "classifier", "evaluation", *SETTINGS)


def read_pair_table(path: StrPath, classifier: str | None = None) -> Model:
    with reading(path):
        rows, weighted = _rows(read_cells(path), classifier)
        rule, classes = (_weighted if weighted else _plain)(rows)
        if len(classes) < 2:
            raise InputError(f"it names only the class {listing(classes)}; two are needed")
        return with_settings(Model(classes, None, rule, None), rows)


def _rows(table: Mapping[int, list[str]], classifier: str | None) -> tuple[dict[int, Row], bool]:
    """The rows below the header, by number. Of a run's `pairs.tsv`, those of one final model."""
    names = {key(name): name for name in (*_PLAIN, *_WEIGHTED, *_OPTIONAL)}
    headers = {number: [names.get(key(cell)) for cell in cells] for number, cells in table.items()}
    top, header = next(
        ((n, h) for n, h in headers.items() if "gene_a" in h or "gene_b" in h), (0, [])
    )
    weighted = "weight" in header or "class" in header
    if lacking := [name for name in (_WEIGHTED if weighted else _PLAIN) if name not in header]:
        raise InputError(
            f"row {top or min(table)} has no column {listing(lacking)}; a pair table has the "
            f"columns {', '.join(_PLAIN)}, or else {', '.join(_WEIGHTED)}"
        )
    rows: dict[int, Row] = {}
    for number, cells in table.items():
        padded = (re.sub(r"^'(?=\s*[=+@-])", "", cell) for cell in [*cells, *[""] * len(header)])
        row = {name: cell for name, cell in zip(header, padded, strict=False) if name}
        total = casefolded(row.get("class", "")) == "total" and not row["gene_a"]  # a sheet's sum
        if number > top and not total and row.get("evaluation", "final") == "final":
            rows[number] = row
    offered = list(dict.fromkeys(row.get("classifier") for row in rows.values()))
    if offered[1:] or classifier:
        if classifier not in offered:
            raise InputError(
                f"column 'classifier' has {listing(offered, 20)}; name one with --classifier"
            )
        rows = {number: row for number, row in rows.items() if row.get("classifier") == classifier}
    if not any(row["gene_a"] or row["gene_b"] for row in rows.values()):
        raise InputError("the table holds no pair")
    return rows, weighted


def _genes(number: int, row: Row) -> tuple[str, str]:
    if filled(number, row, "gene_a") == filled(number, row, "gene_b"):
        raise fault(number, "gene_b", f"{row['gene_b']!r} is compared with itself")
    return row["gene_a"], row["gene_b"]


def _classes(names: Iterable[str], rows: Mapping[int, Row]) -> dict[str, str]:
    """Each class by its spelling without case, sorted but for a `positive` one, which is last."""
    spelt = {casefolded(name): name for name in reversed(list(names))}
    positive = {casefolded(row.get("positive", "")) for row in rows.values()}
    return dict(sorted(spelt.items(), key=lambda item: (item[0] in positive, item[1])))


def _plain(rows: Mapping[int, Row]) -> tuple[Rule, list[Any]]:
    calls = {n: (filled(n, row, "if_less"), filled(n, row, "otherwise")) for n, row in rows.items()}
    said = [name for own in calls.values() for name in own]
    many = len(set(map(casefolded, said))) > 2
    rest = {f"not {casefolded(name)}" for name in said} if many else set()
    classes = _classes((name for name in said if casefolded(name) not in rest), rows)
    pairs = []
    for number, row in rows.items():
        if_less, otherwise = (classes.get(casefolded(name)) for name in calls[number])
        if many and (if_less is None) == (otherwise is None):
            what = "with more than two classes, a pair calls one class and 'not' that class"
            raise fault(
                number, "otherwise", f"the calls are {listing(sorted(set(said)), 9)}, but {what}"
            )
        score, tie_votes = number_in(number, row, "score", 1.0), row.get("tie_votes", "")
        pairs.append(
            Pair(*_genes(number, row), score, if_less, otherwise, casefolded(tie_votes) != "false")
        )
    margin = max(number_in(number, row, "margin", 0.0) for number, row in rows.items())
    return Votes(pairs, margin), list(classes.values())


def _weighted(rows: Mapping[int, Row]) -> tuple[Rule, list[Any]]:
    classes = _classes((filled(number, row, "class") for number, row in rows.items()), rows)
    weights: dict[Any, dict[str, float]] = {None: {}}
    for number, row in rows.items():
        own = weights.setdefault(
            _genes(number, row) if row["gene_a"] or row["gene_b"] else None, {}
        )
        if (name := casefolded(row["class"])) in own:
            raise fault(number, "class", f"{row['class']!r} has a weight for this already")
        own[name] = number_in(number, row, "weight")
    intercepts, *table = ([own.get(name, 0.0) for name in classes] for own in weights.values())
    names, largest = list(classes.values()), np.ptp(table, axis=1).max() or 1
    pairs = [
        Pair(a, b, float(np.ptp(own) / largest), names[np.argmax(own)], names[np.argmin(own)])
        for (a, b), own in zip(list(weights)[1:], table, strict=True)
    ]
    return WeightedPairs(pairs, table, intercepts), names
