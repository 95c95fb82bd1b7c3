"""Text that several public names share."""

from inspect import cleandoc
from typing import TypeVar

Documented = TypeVar("Documented")

_SHARED = {
    "X": """X : array-like, sparse matrix or data frame of shape (n_samples, n_genes)
    Values on any scale that keeps each sample's order of genes; NaN is a gap. A data frame's
    columns are matched by id, and an array's by position.""",
    "y": """y : array-like of shape (n_samples,)
    The labels or, for survival, a frame with `time` and `event` or scikit-survival's array. It is
    joined to X by id, unless either has no ids or is just numbered from 0.""",
    "groups": """groups : array-like of shape (n_samples,), optional
    The patient, or whatever else keeps samples together in folds and permutations.""",
    "cohorts": """cohorts : array-like of shape (n_samples,), optional
    Each sample's study or laboratory. Pairs are scored, and labels shuffled, within each.""",
    "k": """k : int or "auto", default "auto"
    The number of pairs for each class; "auto" chooses an odd one from the training data.""",
    "random_state": """random_state : int, RandomState or None, default 0
    The seed.""",
    "no_call": """no_call : "abstain" or "guess", default "abstain"
    What `predict` does where there is no call. A guess serves scikit-learn's metrics; `calls`,
    `score` and a saved model never guess.""",
    "narrowing": """top_genes : int, optional
    Search only that many genes: half from each tail of Wilcoxon's statistic.
genes : list of ids, optional
    Search only these genes.
allowed_pairs : list of (id, id), optional
    Search only these pairs, each in both orders; not with `top_genes`.""",
    "attributes": """pairs_ : pandas.DataFrame
    The pairs in order of rank: `gene_a`, `gene_b`, `score`, and the call `if_less` and `otherwise`.
cohort_deltas_ : pandas.DataFrame
    After a fit with `cohorts`, each pair's Delta in each.
classes_ : numpy.ndarray
    The labels, sorted.
n_features_in_ : int
    The number of columns seen in `fit`.
feature_names_in_ : numpy.ndarray
    Their ids, where they were text.""",
    "data": """>>> import tsplib
>>> X, y = tsplib.simulate_cohort(genes=200)""",
}


def documented(public: Documented) -> Documented:
    """Fill in the shared text that the docstring names in braces."""
    public.__doc__ = cleandoc(public.__doc__ or "").format(**_SHARED)
    return public
