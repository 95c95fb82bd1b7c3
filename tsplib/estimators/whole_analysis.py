"""All that the workflow does for one data set, in one call and one process."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pandas as pd

from tsplib.analysis.fitting import Material
from tsplib.analysis.results import Results
from tsplib.analysis.steps import jobs_of, run_in_turn
from tsplib.analysis.summary import summary_of
from tsplib.analysis.tables import TABLES
from tsplib.data.cells import as_text, repeated
from tsplib.data.cohort import Cohort
from tsplib.errors import InputError, listing, naming, suggestion
from tsplib.estimators.base import Predictor
from tsplib.estimators.dataset import read_dataset
from tsplib.estimators.docstrings import documented
from tsplib.estimators.inputs import as_frame, is_positions, read_features
from tsplib.estimators.labels import survival_columns
from tsplib.estimators.storage import estimator_of
from tsplib.files import StrPath
from tsplib.settings.config import check_config, dataset_config
from tsplib.settings.datasets import Config
from tsplib.settings.lists import with_lists

_NAME = "this analysis"
_OF_THE_DATASET = (
    "classes",
    "clinical",
    "compare_with_paper",
    "missing",
    "positive",
    "test_samples",
)
_OF_THE_RUN = ("evaluations", "kfold", "permutations", "rerun_permutations", "seed", "studies")


@documented
class Analysis:
    """What `analyse` returns.

    Attributes
    ----------
    verdict : str
        "strong", "moderate", "mixed", "weak", "confounded" or "untested".
    summary : dict
        The verdict and the figures of the report's first screen, as in `summary.json`.
    performance, predictions, pairs, repeats, permutations, stability : pandas.DataFrame
        The tables of those names.
    studies : dict of pandas.DataFrame
        The studies and curves.
    models : dict
        Each classifier by name, fitted on all labelled samples.
    notes : list of str
        All that was left out, merged or skipped.

    Examples
    --------
    {data}
    >>> analysis = tsplib.analyse(X, y, classifiers=["ktsp"], permutations=199)
    >>> analysis.performance.evaluation.tolist()
    ['loo', 'kfold', 'holdout']
    """

    performance: pd.DataFrame
    predictions: pd.DataFrame
    pairs: pd.DataFrame
    repeats: pd.DataFrame
    permutations: pd.DataFrame
    stability: pd.DataFrame

    def __init__(self, results: Results, config: Config) -> None:
        self._results, self._config = results, config
        self.summary, self.notes = summary_of(results), list(results.notes)
        self.verdict: str = self.summary["verdict"]
        self.studies = {name: pd.DataFrame(rows) for name, rows in results.studies.items()}
        for name, (build, header) in TABLES.items():
            table = pd.DataFrame(build(results))
            setattr(self, name, table.reindex(columns=list(dict.fromkeys([*header, *table]))))

    def __repr__(self) -> str:
        return f"<Analysis of {self.summary['samples']} samples: {self.verdict}>"

    @cached_property
    def models(self) -> dict[str, Any]:
        return {finding.name: estimator_of(finding.model) for finding in self._results.findings}

    def save(self, folder: StrPath) -> None:
        """Write what the workflow writes to `results/<dataset>`, the report included.

        Parameters
        ----------
        folder : str or path
            Its name is the report's title. Files of your own in it are never deleted.
        """
        from tsplib.report.folder import save_results

        name = Path(folder).resolve().name
        config = self._config | {"datasets": {name: self._config["datasets"][_NAME]}}
        save_results(self._results, Path(folder), name, config)


@documented
def analyse(
    X: Any,
    y: Any,
    groups: Any = None,
    cohorts: Any = None,
    annotations: Any = None,
    *,
    split: Any = None,
    test_on: Mapping[str, Sequence[Any]] | None = None,
    classifiers: Sequence[Any] | None = None,
    **settings: Any,
) -> Analysis:
    """Fit, validate and judge classifiers, as the workflow does.

    Samples without a label are left out, and the others are taken in the order of their ids.

    Parameters
    ----------
    {X}
    {y}
    {groups}
    {cohorts}
    annotations : data frame, optional
        The sample sheet. `y`, `groups`, `cohorts` and `split` may then name its columns.
    split : array-like of "train" and "test", optional
        The hold-out split.
    test_on : dict, optional
        Other cohorts to test the models on, by name: (X, y) or (X, y, annotations).
    classifiers : list, optional
        As in the config, or unfitted estimators.
        By default "ktsp", "tsp1" and "tsp2", or "survival".
    **settings
        As in the config: `evaluations`, `permutations`, `rerun_permutations`, `kfold`, `studies`,
        `seed`, `classes`, `positive`, `clinical`, `test_samples`, `missing`, `compare_with_paper`.

    Returns
    -------
    Analysis

    Examples
    --------
    {data}
    >>> analysis = tsplib.analyse(X[:50], y[:50], test_on=dict(later=(X[50:], y[50:])))
    >>> analysis.verdict
    'strong'
    >>> analysis.save("results/demo")
    """
    tested = {str(name): given for name, given in (test_on or {}).items()}
    design = {key: f"<{key}>" for key in ("time", "event") if survival_columns(y)}
    design |= {} if cohorts is None else {"cohort": "<cohort>"}
    config = _config(classifiers, list(tested), settings, design)
    dataset = config["datasets"][_NAME]
    cohort = _cohort(X, y, annotations, dataset, group=groups, cohort=cohorts, split=split)
    others = {}
    for name, given in tested.items():
        with naming(f"test set {name!r}"):
            other_X, other_y, sheet = (*given, None)[:3]
            own_groups = groups if isinstance(groups, str) and sheet is not None else None
            known = [*_headings(other_X), *_headings(sheet)]
            clinical = {"clinical": [name for name in dataset.get("clinical", ()) if name in known]}
            others[name] = _cohort(other_X, other_y, sheet, clinical, group=own_groups)
    material = Material(cohort, others, partial(with_lists, located={}))
    return Analysis(run_in_turn(jobs_of(config, _NAME), material), dataset_config(config, _NAME))


def _headings(table: Any) -> list[Any]:
    frame = as_frame(table)
    return [] if frame is None else frame.columns.tolist()


def _cohort(X: Any, y: Any, annotations: Any, settings: Config, **columns: Any) -> Cohort:
    clinical = settings.get("clinical", ())
    features = read_features(X, [name for name in clinical if name in _headings(X)])
    if clinical and is_positions(features.columns):
        raise InputError("with `clinical`, X must be a data frame whose columns have ids")
    if twice := repeated(map(as_text, features.index)):
        raise InputError(f"sample ids are repeated: {listing(twice)}")
    return read_dataset(features, y, annotations, settings, **columns)


def _spec(classifier: Any) -> Any:
    """An entry of `classifiers` as a config would give it."""
    if isinstance(classifier, Predictor) and hasattr(classifier, "model_"):
        raise InputError(
            f"{classifier!r} in `classifiers` is fitted already, and `analyse` would learn another "
            "rule in its place. To call samples with it, use its `calls`; to analyse its method, "
            "pass sklearn.base.clone(model)"
        )
    return classifier._method().spec() if isinstance(classifier, Predictor) else classifier


def _config(
    classifiers: Any, test_on: list[str], settings: Mapping[str, Any], design: Config
) -> Config:
    for key in settings.keys() - {*_OF_THE_RUN, *_OF_THE_DATASET}:
        raise InputError(f"unknown setting {key!r}{suggestion(key, _OF_THE_RUN + _OF_THE_DATASET)}")
    own = {key: settings[key] for key in _OF_THE_DATASET if key in settings}
    config = {key: settings[key] for key in _OF_THE_RUN if key in settings}
    if classifiers is not None:
        own["classifiers"] = [_spec(classifier) for classifier in classifiers]
    others = {name: {"evaluations": ["loo"], "classifiers": ["ktsp"]} for name in test_on}
    config["datasets"] = others | {_NAME: own | design | {"test_on": test_on}}
    return check_config(config, from_files=False)
