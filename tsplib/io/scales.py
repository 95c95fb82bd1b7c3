"""Which way a file's values run, and what a zero means, as far as its measure's heading says."""

import re

from tsplib.io import tools
from tsplib.io.headings import key

# Ct, Cq and their kin, also as a mean or a difference: "Cq Mean", "Delta Ct".
_CYCLES = re.compile(
    rf"(mean|avg|raw|delta|d|\u03b4)*({'|'.join(tools.CYCLES)})(mean|avg|average|values?)?"
)


def is_cycles(measure: str | None) -> bool:
    return _CYCLES.fullmatch(key(measure or "")) is not None


def is_ct(stated: str | None, measure: str | None, usual: str | None) -> bool:
    """Whether lower means more: as the user states, or else the heading, or else as is `usual`."""
    if stated:
        return stated == "ct"
    if is_cycles(measure):
        return True
    return usual == "ct" and key(measure or "") not in tools.MEASURES


def writes_zero_for_a_gap(measure: str | None) -> bool:
    return key(measure or "") in tools.OF_INTENSITY
