"""Snakemake cannot start without a folder in the user's cache."""

import os
import tempfile


def cache_folder_fault() -> str | None:
    """One line with the way out if that folder cannot be written, and None if it can."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = os.path.join(cache, "snakemake")
    try:
        os.makedirs(folder, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        return (
            f"Snakemake cannot write its cache in {cache} ({error.strerror}); "
            'name another folder, as in: export XDG_CACHE_HOME="$PWD/.cache"'
        )
    return None
