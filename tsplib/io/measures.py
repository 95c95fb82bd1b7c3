"""Choosing one measure, where a table has several for each sample."""

import re
from collections.abc import Sequence

from tsplib.data.sample_ids import RUN_FILE
from tsplib.errors import InputError, listing
from tsplib.io import tools
from tsplib.io.headings import key
from tsplib.io.records import Hints, Layout

_PLAIN = "plain"  # the name of the columns that bear a sample's id alone, beside a named measure
_Ids = dict[int, str]  # a column's position -> its sample


class MeasureError(InputError):
    """Counts and TPM order a sample's genes differently, so none of them is a safe guess."""

    def __init__(self, cause: str, choices: Sequence[str] = ()) -> None:
        advice = f"; set `measure` to one of {listing(choices, 20)}"
        super().__init__(cause + advice * bool(choices))
        self.choices = choices


def select(table: Layout, hints: Hints, may_be_long: bool) -> None:
    """Narrow the table's values to one measure, under their samples' ids."""
    found, names, rest = _group(table, hints)
    measured = [column for word, own in found.items() if word != _PLAIN for column in own]
    if key(hints.measure or "") not in found:
        if hints.long and len(rest) > 1 and not found:
            raise MeasureError("it holds several measures", list(rest.values()))
        # CPM and CP are genes too, and CT is a control.
        are_ids = rest and {*names.values()} <= {"CPM", "CP", "CT"} and not hints.is_ct(None)
        are_ids = are_ids or hints.samples_in == "rows" or len(rest) > 10 * len(measured)
        if not found or (are_ids and not may_be_long):
            table.values = {column: table.header[column] for column in sorted([*rest, *measured])}
            return
        if hints.known_ids.intersection(rest.values()):
            table.values = rest
            return
    if (word := key(hints.measure or hints.usual_measure or "")) not in found:
        cause = "several measures" if len(found) > 1 else f"numbers under {listing(rest.values())}"
        if hints.measure or rest or len(found) > 1:
            cause = f"no measure {hints.measure!r}" if hints.measure else cause
            raise MeasureError(f"it holds {cause}", list(names.values()))
        (word,) = found
    table.measure, table.measures = names[word], list(names.values())
    named = {column: sample for column, sample in found[word].items() if sample}  # not the total
    # With nothing to tell it from, S1_count may well be the sample's whole id.
    is_alone = len(named) == len(table.values) and names[word].isalnum()
    has_others = any(table.header[column].startswith((*named.values(),)) for column in table.texts)
    if hints.measure or hints.samples or has_others or not is_alone:
        table.values = named or found[word]


def _group(table: Layout, hints: Hints) -> tuple[dict[str, _Ids], dict[str, str], _Ids]:
    """Each measure's columns and spelling, and the columns that are no measure or by-product."""
    known = [*tools.MEASURES, *(key(name) for name in (hints.measure, hints.usual_measure) if name)]
    vocabulary = {*known, *tools.BY_PRODUCTS}
    unknown = ((c, name) for c, name in table.values.items() if name not in hints.known_ids)
    parts = {column: own for column, name in unknown if (own := _split(name, vocabulary))}
    known += tools.LONE_MEASURES
    lone = {key(name) for name, s in parts.values() if not s} & {*known} - tools.OF_INTENSITY
    found: dict[str, _Ids] = {}
    for column, (name, sample) in parts.items():
        # Beside a column that bears a measure alone, "pme_TPM" or "Ct SD" is no sample.
        if key(name) in known and not (sample and (key(name) in lone or len(lone) > 1)):
            found.setdefault(key(name), {})[column] = sample
    names = {word: parts[min(found[word])][0] for word in known if word in found}
    samples = {sample for own in found.values() for sample in own.values()}
    owners = {*samples, *table.header, ""}
    explained = {column for column, (_, sample) in parts.items() if sample in owners}
    rest = {column: name for column, name in table.values.items() if column not in explained}
    if plain := {column: name for column, name in rest.items() if name in samples}:
        found[_PLAIN], names[_PLAIN] = plain, _PLAIN
    return found, names, rest


def _split(heading: str, vocabulary: set[str]) -> tuple[str, str] | None:
    """The longest known measure at either end of a heading, and the sample's id that is left."""
    if (word := key(heading)) in vocabulary or word in tools.LONE_MEASURES:
        return heading, ""
    if heading.isalnum():
        return None
    marks = list(re.finditer(r"[\W_]+", heading))
    for first, last in zip(marks[:8][::-1], marks[-8:], strict=True):
        if key(name := heading[: first.start()]) in vocabulary:
            return name, heading[first.end() :]
        if key(name := heading[last.end() :]) in vocabulary:
            return name, RUN_FILE.sub("", heading[: last.end()].rstrip(" ._:-|("))
    return None
