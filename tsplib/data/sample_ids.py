"""The ids of samples: their order, and matching them between tables."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tsplib.data.cells import casefolded

# What surrounds a sample's id where its heading is the instrument's file.
RUN_FILE = re.compile(
    r"(?i)^\[\d+\] |([._]?aligned\.(sortedbycoord\.|totranscriptome\.)?out|[._](sorted|sort|"
    r"markdup|dedup))*\.(bam|sam|cram|cel|fastq|fq|counts?|txt|tsv|mzml|raw|d|wiff|dia|htrms|rcc)"
    r"(\.gz)?$"
)


def _as_r_names_it(name: str) -> str:
    return re.sub(r"^(?=[\W\d_])", "x", re.sub(r"\W", ".", casefolded(name)))


def _file_stem(name: str) -> str:
    return _as_r_names_it(RUN_FILE.sub("", re.split(r"[/\\]", casefolded(name))[-1]))


def match_samples(samples: Sequence[str], ids: Sequence[str]) -> list[int]:
    """The position of each sample in `ids`, or -1. A looser spelling counts only if one-to-one."""
    by_id = {name: row for row, name in enumerate(ids) if name}
    rows = [by_id.get(sample, -1) for sample in samples]
    left = [i for i, row in enumerate(rows) if row < 0]
    for spell in (lambda name: "".join(casefolded(name).split()), _as_r_names_it, _file_stem):
        if not left:
            break
        taken = set(rows)
        keys = {i: spell(samples[i]) for i in left}
        free = [(spell(name), row) for name, row in by_id.items() if row not in taken]
        by_key, uses = dict(free), Counter([*keys.values(), *(key for key, _ in free)])
        for i, key in keys.items():
            if key in by_key and uses[key] == 2:
                rows[i] = by_key[key]
        left = [i for i, key in keys.items() if key not in by_key]  # the ambiguous stay unmatched
    return rows


def id_order_of_samples(ids: Sequence[str]) -> np.ndarray:
    """The positions of the samples by id: as numbers if all are whole ones, and else as text."""
    keys: Sequence[Any] = ids
    if all(map(str.isdecimal, ids)):
        keys = [(len(name.lstrip("0")), name.lstrip("0"), name) for name in ids]
    return np.array(sorted(range(len(ids)), key=keys.__getitem__), np.intp)


def near_misses(samples: Sequence[str], ids: Sequence[str]) -> list[tuple[str, ...]]:
    """Pairs of an unmatched sample and an unmatched id that look like one name.

    Another digit or another letter makes another sample, as in S11 and S12, so those do not count.
    """
    pairs = set()
    for longer, shorter, step in ((samples, ids, 1), (ids, samples, -1)):
        skeletons = {_skeleton(_file_stem(name)): name for name in sorted(shorter)}
        for name in longer:
            forms = skeletons.keys() & map(_skeleton, _shortened(_file_stem(name)))
            pairs |= {(name, skeletons[form])[::step] for form in forms if form}
    return sorted(pairs)


def _skeleton(name: str) -> str:
    """A name without leading zeros or punctuation, except that which parts two numbers."""
    parts = re.findall(r"\d+|[^\W\d_]", re.sub(r"(?<=\d)o|o(?=\d)", "0", name))
    return " ".join(part.lstrip("0") or "0" for part in parts)


def _shortened(name: str) -> Iterator[str]:
    """The name whole, less a prefix or suffix, and less one letter."""
    yield name
    for i, character in enumerate(name[:200]):
        if character in "._":
            parts = name[:i], name[i + 1 :]
            yield from (part for part in parts if re.search(r"\d", part) and not part.isdecimal())
        elif character.isalpha() and len(name) > 4:
            yield name[:i] + name[i + 1 :]
