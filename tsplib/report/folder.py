"""Every file of a data set's results, as the workflow and `analyse` both save them."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tsplib.analysis.results import Results
from tsplib.analysis.summary import summary_of
from tsplib.analysis.tables import TABLES
from tsplib.io.tsv import table_text
from tsplib.models.json_file import model_text
from tsplib.report.page import build_page
from tsplib.report.results_folder import write_results


def save_results(results: Results, folder: Path, name: str, config: Mapping[str, Any]) -> None:
    """The tables and models are written even if the page cannot be made; its error is raised."""
    summary = summary_of(results)
    files = {
        f"{n}.tsv": table_text(build(results), header) for n, (build, header) in TABLES.items()
    }
    files |= {f"models/{f.name}.json": model_text(f.model) for f in results.findings}
    files |= {f"studies/{study}.tsv": table_text(rows) for study, rows in results.studies.items()}
    files["summary.json"] = _strict_json(summary)
    try:
        page, pictures = build_page(results, summary, name, config)
    except Exception:
        write_results(folder, files)
        raise
    files |= {f"figures/{p.name}.svg": p.svg for p in pictures.values() if p.svg}
    write_results(folder, files | {"report.html": page})


def _strict_json(summary: Mapping[str, Any]) -> str:
    """JSON has no NaN, and R and JavaScript refuse a file that holds one."""
    plain = json.loads(json.dumps(summary), parse_constant=lambda _: None)
    return json.dumps(plain, indent=2, ensure_ascii=False) + "\n"
