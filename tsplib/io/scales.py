"""Which way a file's values run, and what a zero means, as far as its measure's heading says."""

import re

from tsplib.io import tools
from tsplib.io.headings import key

# Ct, Cq and their kin, also as a mean or a difference: "Cq Mean", "Delta Ct".
_CYCLES = re.compile(
    rf"(mean|avg|raw|delta|d|\u03b4)*({'|'.join(tools.CYCLES)})(mean|avg|average|values?)?"
)


# With a minus before it, a higher value means more.
_TURNED = re.compile(r"\s*[-\u2212\u2013]")


def is_cycles(measure: str | None) -> bool:
    return bool(measure and _CYCLES.fullmatch(key(measure)) and not _TURNED.match(measure))


def of_heading(measure: str | None) -> str | None:
    """The scale that a measure's name implies, if it is a known one."""
    if is_cycles(measure):
        return "ct"
    name = key(measure or "")
    return "plain" if name in tools.MEASURES or _CYCLES.fullmatch(name) else None


def is_ct(stated: str | None, measure: str | None, usual: str | None) -> bool:
    """Whether lower means more: as the user states, or else the heading, or else as is `usual`."""
    return (stated or of_heading(measure) or usual) == "ct"


def writes_zero_for_a_gap(measure: str | None) -> bool:
    return key(measure or "") in tools.OF_INTENSITY
