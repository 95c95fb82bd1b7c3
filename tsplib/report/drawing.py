"""The look of the figures, and their way to SVG."""

import io
import warnings
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import matplotlib
from matplotlib.figure import Figure

from tsplib.errors import log

# Okabe and Ito's colour-blind-safe set, then three of Tol's. Each has a marker of its own too.
_COLOURS = [
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
    "#000000",
    "#882255",
    "#999933",
    "#332288",
]
_MARKERS = "o^sDvPX*<>p"
_DASHES = ("-", "--", "-.", ":")
GREY = "#6b6b6b"

_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "tsplib",
    "text.parse_math": False,  # a $ in an id is a $
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 9,
}


class Drawing(NamedTuple):
    svg: str
    description: str


@dataclass(frozen=True)
class Picture:
    """A figure of the report. One that failed has no SVG, and its description is the cause."""

    name: str
    svg: str
    description: str

    @property
    def address(self) -> str:
        """As an image of its own, so that no id in it can act as part of the page."""
        return "data:image/svg+xml;base64," + b64encode(self.svg.encode()).decode()


@contextmanager
def house_style() -> Iterator[None]:
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser draws the text
        yield


def colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


def marker(index: int) -> str:
    return _MARKERS[index % len(_MARKERS)]


def line(index: int) -> dict[str, Any]:
    return {"color": colour(index), "linestyle": _DASHES[index % len(_DASHES)]}


def short(text: object, most: int = 26) -> str:
    text = "".join(c if c.isprintable() else " " for c in str(text))
    # Names that differ tend to do so at their ends.
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-((most - 1) // 2) :]}"


def new_axes(width: float = 5.2, height: float = 3.6, **labels: Any) -> Any:
    return Figure((width, height), layout="constrained").add_subplot(**labels)


def legend(axes: Any, handles: Sequence[Any], labels: Sequence[object]) -> None:
    """Below the axes, where it hides no data."""
    names = [short(label) for label in labels]
    columns = 3 if max(map(len, names)) < 18 else 2
    axes.figure.legend(handles, names, loc="outside lower center", ncols=columns)


def drawing(axes: Any, description: str) -> Drawing:
    stream = io.StringIO()
    axes.figure.savefig(stream, format="svg", dpi=160, metadata={"Date": None, "Creator": None})
    return Drawing(stream.getvalue(), description)


def attempt(name: str, draw: Callable[[], Drawing]) -> Picture:
    """Draw one figure. If that fails, the report says so in its place and keeps all the rest."""
    try:
        return Picture(name, *draw())
    except Exception as error:
        log.warning("the figure %r could not be drawn", name, exc_info=True)
        return Picture(name, "", f"{type(error).__name__}: {error}")
