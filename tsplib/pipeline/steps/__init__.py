"""The functions that the rules run: load, call the library, save.

`files` are the job's inputs, and the other arguments its output and the rule's parameters. A job
imports only its own module, since on small data imports are most of its time.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "reading": ["download", "ingest"],
        "analysing": ["analyse"],
        "publishing": ["publish"],
        "indexing": ["index"],
    },
)
