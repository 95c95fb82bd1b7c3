"""The package's shape: the direction of imports, and what the public names must have."""

import ast
import doctest
import inspect
import re
import subprocess
import sys

import pytest
from numpydoc.docscrape import NumpyDocString
from project import REPOSITORY

import tsplib
import tsplib.search.cutoffs
from tsplib.classifiers.registry import METHODS

PACKAGE = REPOSITORY / "tsplib"
BASE = {"errors", "files", "installation", "limits", "parallel", "progress", "shards"}
MAY_IMPORT = {
    "search": set(),
    "data": {"search"},
    "io": {"data"},
    "classifiers": {"data", "search"},
    "models": {"data", "io", "classifiers"},
    "analysis": {"data", "classifiers", "models"},
    "settings": {"data", "io", "classifiers", "analysis"},
    "report": {"data", "io", "classifiers", "models", "analysis"},
}
FRONTS = {"pipeline", "estimators"}


def imports(folder, but=()):
    for path in set((PACKAGE / folder).rglob("*.py")) - set(but):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from (start + alias.name for alias in node.names)


@pytest.mark.parametrize("folder", sorted(p.parent.name for p in PACKAGE.glob("*/__init__.py")))
def test_imports_point_one_way(folder):
    used = {name.split(".")[1] for name in imports(folder) if name.startswith("tsplib.")}
    allowed = set(MAY_IMPORT) - {"search"} if folder in FRONTS else MAY_IMPORT[folder]
    assert used - BASE - {folder, "__version__"} <= allowed


def test_the_analysis_knows_no_path_and_no_snakemake():
    foreign = r"(os|pathlib|pickle|shutil|snakemake|tsplib\.files|tsplib\.installation)\b"
    assert [name for name in imports("analysis") if re.match(foreign, name)] == []


def test_nothing_outside_the_classifiers_asks_which_one_it_has():
    modules = {method.__module__ for method in METHODS}
    names = "|".join(method.name for method in METHODS)
    asking = rf"""\.kind\b(?<!dtype\.kind)|(==|!=) ["']({names})["']"""
    asking += r"|(hasattr|isinstance)\([\w.]*(method|rule)\b"
    for path in PACKAGE.rglob("*"):
        if path.suffix in (".py", ".html") and path.parent.name != "classifiers":
            assert not re.search(asking, path.read_text("utf-8")), path
    for folder in ("analysis", "models", "pipeline", "report", "settings"):
        used = imports(
            folder, but=(PACKAGE / "analysis/studies").glob("*.py")
        )  # of one method each
        assert not [n for n in used if n in modules or n.rpartition(".")[0] in modules]


def documented_parameters(function):
    sections = NumpyDocString(inspect.getdoc(function))
    return {name.strip("* ") for entry in sections["Parameters"] for name in entry.name.split(",")}


@pytest.mark.parametrize("name", tsplib.__all__)
def test_every_public_name_is_documented_and_its_example_runs(name, tmp_path, monkeypatch):
    public = getattr(tsplib, name)
    sections = NumpyDocString(inspect.getdoc(public))
    if inspect.isfunction(public) or hasattr(public, "fit"):
        assert documented_parameters(public) == set(inspect.signature(public).parameters)
    if inspect.isclass(public) and not issubclass(public, Exception):
        assert sections["Attributes"]
        for own, method in inspect.getmembers(public, inspect.isfunction):
            if not own.startswith("_") and method.__module__.startswith("tsplib"):
                assert documented_parameters(method) == {*inspect.signature(method).parameters} - {
                    "self"
                }
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(public.__doc__, {}, name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted > failed == 0


def test_the_worked_example_of_the_cutoffs():
    failed, attempted = doctest.testmod(tsplib.search.cutoffs)
    assert attempted > failed == 0


def test_type_checkers_see_the_public_names():
    pytest.importorskip("mypy")
    code = "import tsplib; reveal_type(tsplib.KTSPClassifier().fit(0, 0))"
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--config-file=",
        "--ignore-missing-imports",
        "--cache-dir=.mypy_cache/user",
        "--follow-imports=silent",
        "-c",
        code,
    ]
    said = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True).stdout
    assert "pairs.KTSPClassifier" in said
