"""Where the workflow's files are: inside an installed package, or beside it in a checkout."""

import hashlib
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
HOME = PACKAGE / "packaged" if (PACKAGE / "packaged").is_dir() else PACKAGE.parent


def source_hash() -> str:
    """Snakemake does not notice a change in an imported library, but it does in a parameter."""
    digest = hashlib.sha256()
    for path in sorted(PACKAGE.rglob("*")):
        if path.suffix in (".py", ".html", ".css"):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
