"""From results to the files that a user reads."""

from typing import Any

from tsplib.files import write_text
from tsplib.pipeline.work_files import load, results_folder
from tsplib.report.folder import save_results


def publish(files: Any, output: str, record: dict[str, Any]) -> None:
    (name,) = record["datasets"]
    _, results = load(files.results)
    save_results(results, results_folder(output, name), name, record)
    write_text(output, "")
