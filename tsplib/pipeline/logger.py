"""The Snakemake logger plugin, which turns the events of a run into a few lines.

Snakemake's own account still goes to its log file, under .snakemake/log.
"""

import logging
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from tsplib.installation import QUIET_JOBS, VERBOSE
from tsplib.pipeline.cache_folder import cache_folder_fault
from tsplib.pipeline.terminal import Terminal, cause_in, verdict_of

# Snakemake warns that the outputs of these rules exist already. They do: `publish` wrote them.
_DECLARING_RULES = ("result_files", "result_folder")


@dataclass(frozen=True)
class _Results:
    working_folder: Path  # Snakemake may have left it by the time that the plugin is closed.
    folder: Path
    datasets: tuple[str, ...]
    were_finished: bool


def announce_results(
    logger: logging.Logger, folder: str, datasets: Iterable[str], finished: bool
) -> None:
    """Tell the user, and the plugin if it listens, where the results of this workflow go."""
    results = _Results(Path.cwd(), Path(folder), tuple(datasets), finished)
    logger.info(f"Results folder: {folder}", extra={"tsplib_results": results})


class LogHandler(LogHandlerBase):
    """Snakemake calls `emit` with each record, from one thread, and `close` at the end."""

    writes_to_file = False
    has_filter = True  # The default filter of older versions drops WORKFLOW_STARTED.
    has_formatter = False
    needs_rulegraph = False

    def __post_init__(self) -> None:
        logging.Handler.__init__(self)  # Older versions of the interface leave this out.
        self._run = None
        if not _wants_snakemake_s_account(self.common_settings):
            self._run = _Run(Terminal(sys.stderr))
            os.environ[QUIET_JOBS] = "1"

    @property
    def writes_to_stream(self) -> bool:
        """Where this is false, Snakemake writes to the terminal as it usually does."""
        return self._run is not None

    def emit(self, record: logging.LogRecord) -> None:
        if self._run is None:
            return
        try:
            self._run.follow(record, self.format(record))
        except Exception:  # An exception would end the thread that delivers all later records.
            self.handleError(record)

    def close(self) -> None:
        run, self._run = self._run, None
        if run is not None:
            run.finish()
        super().close()


def _wants_snakemake_s_account(asked: Any) -> bool:
    """Whether the user has asked for more output, for less, or for a dry run."""
    flags = asked.dryrun, asked.verbose, asked.printshellcmds, asked.quiet, asked.debug_dag
    return any(flags) or bool(os.environ.get(VERBOSE))


class _Run:
    """What the events have told so far."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._results: _Results | None = None
        self._started_at: float | None = None
        self._last_remark = ""
        self._was_scheduled = False
        self._has_jobs = False
        self._reached_rule_all = False
        self._in_declaring_rule = False
        self._errors: list[str] = []
        self._failed_logs: list[str] = []

    def follow(self, record: Any, text: str) -> None:
        event = getattr(record, "event", None)
        if hasattr(record, "tsplib_results"):
            self._results = record.tsplib_results
        elif record.levelno >= logging.ERROR:
            self._errors.append(text)
            self._failed_logs += [os.path.abspath(log) for log in getattr(record, "log", ())]
        elif event == LogEvent.WORKFLOW_STARTED:
            self._started_at = record.created
        elif self._started_at is None:  # This is no run yet, and may be --report or --unlock.
            self._terminal.say(text)
        elif event == LogEvent.RUN_INFO:
            self._was_scheduled = True
        elif event == LogEvent.JOB_INFO:
            self._has_jobs = True
            self._reached_rule_all |= record.rule_name == "all"
            self._in_declaring_rule = record.rule_name in _DECLARING_RULES
        elif event == LogEvent.PROGRESS:
            self._in_declaring_rule = False
            if record.done == record.total:  # Retries have made up for any errors so far.
                self._errors, self._failed_logs = [], []
            seconds = record.created - self._started_at
            self._terminal.show_progress(record.done, record.total, seconds)
        elif record.levelno < logging.WARNING:
            self._last_remark = text
        elif not self._errors and not self._in_declaring_rule:
            self._terminal.say(text)

    def finish(self) -> None:
        if self._errors:
            self._say_verdicts(only_new=True)
            self._say_causes()
        elif self._has_jobs:
            self._say_verdicts(only_new=not self._reached_rule_all)
        elif self._started_at is not None:
            self._say_why_no_job_ran()

    def _say_why_no_job_ran(self) -> None:
        """No event tells a finished workflow from a finished part of it, or from Ctrl-C."""
        if self._results is not None and self._results.were_finished:
            self._terminal.say("All results are up to date.")
            self._say_verdicts(only_new=False)
        elif self._was_scheduled:  # The schedule was empty, as it can be with --until.
            self._terminal.say("No job was run.")
        else:
            self._terminal.say(self._last_remark)

    def _say_verdicts(self, only_new: bool) -> None:
        """After a failed or partial run, only the summaries that it wrote can be trusted."""
        if self._results is None or self._started_at is None:
            return
        for name in self._results.datasets:
            folder = self._results.folder / name
            summary = self._results.working_folder / folder / "summary.json"
            if not summary.is_file() or (only_new and summary.stat().st_mtime < self._started_at):
                continue
            self._terminal.say("\n" + verdict_of(name, summary, folder / "report.html"))

    def _say_causes(self) -> None:
        """Use tsplib's own words for a failure where it has some, and otherwise Snakemake's."""
        failed_before_the_snakefile = self._results is None and not self._has_jobs
        if failed_before_the_snakefile and (fault := cache_folder_fault()):
            self._terminal.say(f"error: {fault}")
            return
        causes = [cause for log in self._failed_logs if (cause := cause_in(log))]
        self._terminal.say("\n" + "\n".join(dict.fromkeys(causes or self._errors)))
