"""Top-scoring-pair classifiers: find, validate and apply them."""

import lazy_loader

__version__ = "0.3.0"

# The names in __init__.pyi, imported on first use: scikit-learn would add a second to every job.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
