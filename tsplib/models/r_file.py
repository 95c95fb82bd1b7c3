"""A model as one function in base R. Its code is predict_pairs.R, and all its numbers are these."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from tsplib.classifiers.rule import NO_VOTE, ROUNDING, Tally
from tsplib.io import scales
from tsplib.io.numbers import NO_CT
from tsplib.models import apply, safeguards
from tsplib.models.calibration import Calibration
from tsplib.models.model import Model
from tsplib.models.resemblance import Orders


class _List(list[Any]):
    """What R calls a list. Any other sequence becomes a vector."""


def template() -> str:
    return Path(__file__).with_name("predict_pairs.R").read_text(encoding="utf-8")


def r_text(model: Model, tally: Tally) -> str:
    return template().replace("MODEL", _as_r(_constants(model, tally), "  "))


def _constants(model: Model, tally: Tally) -> dict[str, Any]:
    pairs, genes = model.rule.listed_pairs(), model.genes()
    place = {gene: number for number, gene in enumerate(genes, 1)}
    guards = model.safeguards or safeguards.Safeguards()
    claims = Counter(alias for own in model.aliases.values() for alias in own)

    def stable(orders: Orders | None) -> dict[str, Any]:
        found = orders.listed() if orders else []
        sides = {
            "low": [place[low] for low, _ in found],
            "high": [place[high] for _, high in found],
        }
        return sides | {"least": orders and orders.least}

    owners = (model.classes.index(pair.owner) + 1 for pair in pairs if pair.owner is not None)
    return {
        "classes": [str(name) for name in model.classes],
        "positive": model.positive_code + 1,
        "ids": _List(
            [str(g), *(x for x in model.aliases.get(str(g), ()) if claims[x] == 1)] for g in genes
        ),
        "a": [place[pair.gene_a] for pair in pairs],
        "b": [place[pair.gene_b] for pair in pairs],
        "tie_votes": [pair.tie_votes for pair in pairs],
        "deltas": [pair.score for pair in pairs],
        "panels": list(dict.fromkeys(owners)),
        **vars(tally),
        "calibration": vars(model.calibration or Calibration()),
        "gives_probabilities": model.rule.gives_probabilities,
        "is_ct": model.scale == "ct",
        "like_ct": model.like_ct,
        "direction_unknown": model.direction_unknown,
        "no_ct": NO_CT,
        "zero_is_a_gap": scales.writes_zero_for_a_gap(model.measure),
        "gaps_are_lowest": model.missing == "lowest",
        "safeguards": vars(guards)
        | {
            "orders": stable(guards.orders),
            "panel_orders": stable(guards.panel_orders),
            "detected": [place[gene] for gene in guards.detected if gene in place],
            "failed": [place[gene] for gene in guards.failed if gene in place],
        },
        "thresholds": asdict(model.thresholds),
        "decimals": ROUNDING,
        "reasons": {
            "flat": safeguards.FLAT,
            "reversed": safeguards.REVERSED,
            "direction": safeguards.DIRECTION,
            "ties": safeguards.TIES,
            "lost": safeguards.LOST,
            "few": safeguards.FEW,
            "empty": safeguards.EMPTY,
            "no_vote": NO_VOTE,
            "no_class": apply.NO_CLASS,
            "margin": apply.MARGIN,
            "indeterminate": apply.INDETERMINATE,
        },
    }


def _as_r(value: Any, indent: str) -> str:
    """A value as R source, in which no text can act as code."""
    inner = indent + "  "
    if isinstance(value, Mapping):
        return _call("list", [f"{name} = {_as_r(x, inner)}" for name, x in value.items()], indent)
    if isinstance(value, np.ndarray) and value.ndim == 2:
        return f"matrix({_as_r(value.T.ravel(), indent)}, {len(value)})"
    if isinstance(value, tuple | list | np.ndarray):
        items = [_as_r(item, inner) for item in value]
        return _call("list" if isinstance(value, _List) else "c", items, indent)
    if isinstance(value, str):
        return '"' + re.sub(r"[^ !#-\[\]-~]", lambda c: f"\\U{{{ord(c[0]):x}}}", value) + '"'
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    return "NULL" if value is None else repr(float(value)).removesuffix(".0")


def _call(name: str, items: list[str], indent: str) -> str:
    lines = [""]
    for item in items:
        if lines[-1] and (len(lines[-1]) + len(item) > 90 or " = " in item):
            lines.append("")
        lines[-1] += item + ", "
    body = f"\n{indent}  ".join(line.rstrip() for line in lines).removesuffix(",")
    return f"{name}(\n{indent}  {body}\n{indent})" if lines[1:] else f"{name}({body})"
