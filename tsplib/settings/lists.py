"""A classifier's lists of genes and pairs, where its options give them as files."""

from collections.abc import Callable, Mapping
from typing import Any

_LISTS = ("genes", "allowed_pairs")


def _rewritten(spec: Mapping[str, Any], rewrite: Callable[[str, str], Any]) -> dict[str, Any]:
    """With `rewrite(option, path)` for each file, also in a classifier inside this one."""
    options = dict(spec.get("options", {}))
    for option, value in options.items():
        if isinstance(value, Mapping):
            options[option] = _rewritten(value, rewrite)
        elif option in _LISTS and isinstance(value, str):
            options[option] = rewrite(option, value)
    return {**spec, "options": options}


def list_files(*specs: Mapping[str, Any]) -> list[str]:
    paths: list[str] = []
    for spec in specs:
        _rewritten(spec, lambda _, path: paths.append(path))
    return paths


def with_lists(spec: Mapping[str, Any], located: Mapping[str, str]) -> dict[str, Any]:
    """`located` has the place of each file that is not where the config says."""

    def read(option: str, path: str) -> list[Any]:
        from tsplib.io.gene_lists import read_gene_list, read_pair_list

        return (read_gene_list if option == "genes" else read_pair_list)(located.get(path, path))

    return _rewritten(spec, read)
