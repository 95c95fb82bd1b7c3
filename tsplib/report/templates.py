"""The HTML templates, which escape all text."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from tsplib.analysis.significance import is_significant
from tsplib.analysis.words import decimal, p_value, percent


def render(name: str, /, **content: Any) -> str:
    environment = Environment(
        loader=PackageLoader("tsplib.report", "pages"),
        autoescape=True,
        undefined=StrictUndefined,
    )
    environment.filters |= {"percent": percent, "decimal": decimal, "p_value": p_value}
    environment.tests["significant"] = is_significant
    return environment.get_template(name).render(content)
