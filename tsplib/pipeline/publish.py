"""The report and index jobs."""

from collections.abc import Iterable, Mapping
from typing import Any

from tsplib.files import replacing, write_text
from tsplib.pipeline.job import load, save
from tsplib.report.templates import render


def publish_report(settings: Mapping[str, Any], results_file: str, outputs: Any) -> None:
    from tsplib.report.page import build_page

    page = build_page(load(results_file), settings["config"], settings["tsplib"])
    with replacing(outputs.figures) as folder:
        folder.mkdir()
        for name, svg in page.figures.items():
            write_text(folder / f"{name}.svg", svg)
    save(page.summary, outputs.summary)
    write_text(outputs.page, page.html)


def publish_index(summaries: Iterable[str], output: str) -> None:
    write_text(output, render("index.html", summaries=[load(path) for path in summaries]))
