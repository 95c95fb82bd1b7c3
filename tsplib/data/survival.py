"""Time to an event as an outcome, read from columns as people write them."""

import re
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from tsplib.data.cells import as_text, counted
from tsplib.data.clinical import as_categories, as_numbers
from tsplib.data.outcome import Label, Outcome
from tsplib.errors import InputError, listing

FEWEST_EVENTS = 5
_EVENT = r"dead|died|death|deceased|event|dod|expired|relapsed?|recurr(ed|ence)|progress(ed|ion)"
_NO_EVENT = r"alive|living|censored|ned|(no|non)[ _-]?\w+|\w*[ _-]?free"
_FLAGS = {"1": 1, "true": 1, "t": 1, "yes": 1, "y": 1, "0": 0, "false": 0, "f": 0, "no": 0, "n": 0}
# Under such a heading, 1 means the event to some and its absence to others.
_EITHER_WAY = re.compile(r"(?i)cens|cnsr|alive|living|survived|survivor")


@dataclass(frozen=True)
class Survival(Outcome):
    """Each sample's time of follow-up, and whether it ended in the event."""

    has_classes: ClassVar[bool] = False

    time: np.ndarray
    event: np.ndarray  # 1, or 0 where the sample is censored

    @property
    def call_names(self) -> list[Label]:
        return ["low risk", "high risk"]

    @property
    def strata(self) -> np.ndarray:
        return self.event

    @property
    def kinds(self) -> np.ndarray:
        return 2 * np.unique(self.time, return_inverse=True)[1] + self.event

    def targets(self) -> range:
        """One search serves: that for the pairs which go with high risk."""
        return range(1, 2)

    def columns(self) -> dict[str, np.ndarray]:
        return {"time": self.time, "event": self.event}

    def needed(self) -> dict[str, np.ndarray]:
        return {"the set of events": self.event == 1}

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, time=self.time[rows], event=self.event[rows])

    def weights(
        self, target: int, orders: np.ndarray, counts: np.ndarray, cohorts: np.ndarray
    ) -> np.ndarray:
        """Martingale residuals within each cohort: their sum is the log-rank numerator."""
        orders, counts = np.broadcast_arrays(orders, counts)
        residuals = np.zeros(counts.shape)
        for cohort in range(cohorts.max() + 1):
            own, count = orders[:, cohorts == cohort], counts[:, cohorts == cohort]
            times = np.unique(self.time[np.unique(own)])
            step = np.searchsorted(times, self.time)[own]
            cells = (step + len(times) * np.arange(len(own))[:, None]).ravel()
            leaving, events = (
                np.bincount(cells, x.ravel(), len(own) * len(times)).reshape(len(own), -1)
                for x in (count, count * self.event[own])
            )
            at_risk = leaving[:, ::-1].cumsum(axis=1)[:, ::-1]
            hazard = (events / np.where(at_risk > 0, at_risk, 1)).cumsum(axis=1)
            expected = np.take_along_axis(hazard, step, axis=1)
            residuals[:, cohorts == cohort] = count * (self.event[own] - expected)
        return np.where(np.abs(residuals) < 1e-12, 0, residuals)


def read_survival(
    times: Any, events: Any, ids: Any, headings: tuple[str, str], positive: object = None
) -> tuple[Survival, np.ndarray, list[str]]:
    """The outcome of the samples that have follow-up, their positions, and a note on the others."""
    if open_ended := [t for t in as_categories(times) if t and t[0] in "<>\u2264\u2265"]:
        raise InputError(f"column {headings[0]!r} holds {listing(open_ended)}; write plain times")
    time, event = as_numbers(headings[0], times), _events(events, headings[1], positive)
    if (time < 0).any():
        raise InputError(f"column {headings[0]!r} is negative for {listing(ids[time < 0])}")
    followed = (event == 1) & (time >= 0) | (event == 0) & (time > 0)
    left_out = counted(map(str, ids[~followed]), "sample", 200)
    notes = [f"Left out {left_out} with no follow-up."] * (not followed.all())
    return (
        Survival(time[followed], event[followed].astype(np.intp)),
        np.flatnonzero(followed),
        notes,
    )


def require_events(outcome: Survival) -> None:
    if (count := outcome.event.sum()) < FEWEST_EVENTS:
        raise InputError(f"too few events: there are {count}, and {FEWEST_EVENTS} are needed")


def _events(cells: Any, heading: str, positive: object) -> np.ndarray:
    """1, 0, or NaN where it is not known."""
    texts = [text and text.removesuffix(".0") for text in as_categories(cells)]
    used = sorted({text for text in texts if text} - {"unknown", "not reported"})
    if positive is None:
        meaning = {text: _meaning(text, heading) for text in used}
    else:
        wanted = as_text(positive).casefold()
        alike = [t for t in used if t == wanted or _FLAGS.get(t, 2) == _FLAGS.get(wanted)]
        if not alike:
            raise InputError(f"`positive` names {positive!r}, but {heading!r} has {listing(used)}")
        meaning = {text: int(text in alike) for text in used}
    if None in meaning.values():
        raise InputError(
            f"column {heading!r} holds {listing(used)}, which could be read either way; code the "
            "event as 1 and censoring as 0 under a heading such as 'event', or name the event's "
            "value with `positive`"
        )
    return np.array([meaning.get(text) for text in texts], float)


def _meaning(text: str, heading: str) -> int | None:
    if coded := re.fullmatch(r"([01]):.+", text):  # cBioPortal's 1:DECEASED
        return int(coded[1])
    if text in _FLAGS:
        return None if _EITHER_WAY.search(heading) else _FLAGS[text]
    return 1 if re.fullmatch(_EVENT, text) else 0 if re.fullmatch(_NO_EVENT, text) else None
