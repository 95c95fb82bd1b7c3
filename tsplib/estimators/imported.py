"""The estimator of a rule that came from a table of pairs."""

from typing import NoReturn

from tsplib.errors import InputError
from tsplib.estimators.classifier import Classifier
from tsplib.estimators.docstrings import documented


@documented
class ImportedClassifier(Classifier):
    """A rule from a table of pairs, as `import_model` gives it. It has no way to be fitted again.

    Parameters
    ----------
    {no_call}

    Attributes
    ----------
    {attributes}

    Examples
    --------
    {data}
    >>> tsplib.export_model(tsplib.KTSPClassifier().fit(X, y), "panel.tsv")
    >>> tsplib.import_model("panel.tsv")
    ImportedClassifier()
    """

    method_type = None

    def __init__(self, *, no_call: str = "abstain") -> None:
        self.no_call = no_call

    def _method(self) -> NoReturn:
        raise InputError("an imported rule has no training method; it can only call and calibrate")
