"""The words of a run: its progress, each data set's verdict, and the cause of a failure."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TextIO

_LINES_OF_PROGRESS, _WIDTH_OF_BAR = 5, 30
_MOST_CAUTIONS, _LINES_OF_LOG = 5, 15


class Terminal:
    """Lines of text below a progress bar. A file gets a few lines of progress for the bar."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._bar_is_open = False
        self._last_stage = 0

    def say(self, text: str) -> None:
        if self._bar_is_open:
            print(file=self._stream)
            self._bar_is_open = False
        print(text, file=self._stream, flush=True)

    def show_progress(self, done: int, total: int, seconds: float) -> None:
        line = f"{done} of {total} steps done, {seconds:.0f} s"
        stage = _LINES_OF_PROGRESS * done // total
        if self._stream.isatty():
            bar = "#" * (_WIDTH_OF_BAR * done // total)
            print(f"\r[{bar:<{_WIDTH_OF_BAR}}] {line}", end="", file=self._stream, flush=True)
            self._bar_is_open = True
        elif done == 1 or stage > self._last_stage:
            self._last_stage = stage
            self.say(line)


def verdict_of(name: str, summary_file: Path, report: Path) -> str:
    """A data set's name and verdict, with the lines that back it and the path of its report."""
    summary = json.loads(summary_file.read_text("utf-8"))
    lines = [*verdict_lines(summary), f"Report: {report}"]
    return "\n  ".join([f"{name}: {summary['verdict']}", *lines])


def verdict_lines(summary: Mapping[str, Any]) -> list[str]:
    """What the terminal says of a summary.json, below the verdict."""
    return [
        f"Held out: {summary['performance'][0]} ({summary['classifier']}, {summary['evaluation']})",
        f"Could that be chance? {summary['headline']}",
        *summary["cautions"][:_MOST_CAUTIONS],
    ]


def cause_in(log: str) -> str | None:
    """Why a job failed, if its log says: a user's mistake in one line, or the end of a crash."""
    if not os.path.isfile(log):
        return None
    lines = Path(log).read_text("utf-8", "replace").splitlines()
    for number, line in enumerate(lines):
        if line.startswith("error: "):
            return "\n".join(lines[number:])
    if any(line.startswith("Traceback") for line in lines):
        return "\n".join([f"From {log}:", *lines[-_LINES_OF_LOG:]])
    return None
