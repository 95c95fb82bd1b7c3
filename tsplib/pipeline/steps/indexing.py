"""The page over all data sets."""

import json
from pathlib import Path
from typing import Any

from tsplib.files import write_text
from tsplib.report.templates import render


def index(files: Any, output: str, simulated: list[str]) -> None:
    paths = map(Path, files.summaries)
    summaries = {path.parent.name: json.loads(path.read_text("utf-8")) for path in paths}
    write_text(output, render("index.html", summaries=summaries, simulated=simulated))
