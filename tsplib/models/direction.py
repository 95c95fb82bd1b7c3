"""Which way new values run. That is checked or stated, and never just assumed."""

from typing import NamedTuple

import numpy as np

from tsplib.data.genes import Columns, gather
from tsplib.io import scales
from tsplib.io.headings import key
from tsplib.models.model import Model


class ReadAs(NamedTuple):
    """What the user, or a heading, has said about new values. Those that are Ct come negated."""

    scale: str | None = None  # "ct" or "plain"
    measure: str | None = None
    by_the_model: bool = False  # whether the model's scale was taken where nothing was said

    def is_ct(self, model: Model) -> bool:
        return scales.is_ct(self.scale, self.measure, model.scale)


def as_the_model_reads(
    model: Model, values: np.ndarray, columns: Columns, read_as: ReadAs
) -> tuple[np.ndarray, ReadAs]:
    """The values, turned where the model knows better than their reader which way they run."""
    is_own_heading = key(model.measure or "") == key(read_as.measure or "")
    if (
        is_own_heading
        and scales.is_cycles(model.measure)
        and not model.scale
        and read_as.scale == "ct"
    ):
        return -values, read_as._replace(scale="plain")  # training took it as it stands
    if read_as.scale or read_as.by_the_model or not read_as.is_ct(model):
        return values, read_as
    if model.thresholds.ct.fits(gather(values, columns[: len(model.rule.genes())])):
        values = model.thresholds.ct.negated(values.astype(np.float64))
        return values, read_as._replace(by_the_model=True)
    return values, read_as


def is_in_doubt(model: Model, values: np.ndarray, read_as: ReadAs) -> bool:
    """Whether the rule's values are in another form than the model knows, and nobody said why."""
    look_like_ct = model.thresholds.ct.fits
    if model.direction_unknown:
        return not look_like_ct(values)
    if read_as.scale == "plain":
        return False
    if look_like_ct(values):
        return model.scale == "ct" or not model.like_ct
    if read_as.scale or not read_as.is_ct(model):
        return False
    # Differences of Ct look like any logs, so only a file is taken to be as training's was.
    return not (look_like_ct(-values) or (model.like_ct is False and read_as.by_the_model))


def advice(model: Model, how_to_state_it: str) -> str:
    """What to do about samples that were refused for their direction."""
    if model.direction_unknown:
        return (
            "the model learnt from values that looked like Ct, with no scale stated, so it takes "
            "only such values, as they are; for others, train it again with `scale` set"
        )
    if model.like_ct is None and model.scale is None and model.class_sizes:
        return f"{how_to_state_it}; plain also if the model learnt from Ct values as they are"
    return how_to_state_it
