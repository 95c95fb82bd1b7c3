"""The classifiers made of gene pairs."""

from collections.abc import Sequence
from typing import Any

from tsplib.classifiers.forest import PairForest
from tsplib.classifiers.ktsp import KTSP
from tsplib.classifiers.tree import PairTree
from tsplib.classifiers.tsp import TSP
from tsplib.data.genes import Gene
from tsplib.estimators.classifier import Classifier
from tsplib.estimators.docstrings import documented

Genes = Sequence[Gene] | None
Pairs = Sequence[Sequence[Gene]] | None


@documented
class TSPClassifier(Classifier):
    """The one pair of genes whose order best tells two classes apart.

    Parameters
    ----------
    risk : "weighted" or "misclassification", default "weighted"
        Count the classes equally (tsp2), or the samples (tsp1).
    cv : int, optional
        Rank the pairs by their risk over that many inner folds (ctsp).
    shuffle : bool, default True
        Whether to shuffle before dealing the inner folds.
    {random_state}
    {narrowing}
    {no_call}

    Attributes
    ----------
    {attributes}

    Examples
    --------
    {data}
    >>> tsplib.TSPClassifier().fit(X, y).pairs_.gene_a.str[:7].tolist()
    ['PLANTED']
    """

    method_type = TSP

    def __init__(
        self,
        risk: str = "weighted",
        cv: int | None = None,
        shuffle: bool = True,
        random_state: Any = 0,
        *,
        top_genes: int | None = None,
        genes: Genes = None,
        allowed_pairs: Pairs = None,
        no_call: str = "abstain",
    ) -> None:
        self.risk, self.cv, self.shuffle, self.random_state = risk, cv, shuffle, random_state
        self.top_genes, self.genes, self.allowed_pairs = top_genes, genes, allowed_pairs
        self.no_call = no_call


@documented
class KTSPClassifier(Classifier):
    """A vote of the k best pairs that share no gene; with many classes, k for each.

    Parameters
    ----------
    {k}
    max_k : int, default 25
        The most that "auto" may choose.
    margin : float, default 0
        A sample whose best vote share leads the next by less than this gets no call.
    {narrowing}
    {no_call}

    Attributes
    ----------
    {attributes}

    Examples
    --------
    {data}
    >>> model = tsplib.KTSPClassifier().fit(X[:60], y[:60])
    >>> len(model.pairs_), model.score(X[60:], y[60:])
    (5, 1.0)
    """

    method_type = KTSP

    def __init__(
        self,
        k: int | str = "auto",
        *,
        max_k: int = 25,
        margin: float = 0.0,
        top_genes: int | None = None,
        genes: Genes = None,
        allowed_pairs: Pairs = None,
        no_call: str = "abstain",
    ) -> None:
        self.k, self.max_k, self.margin = k, max_k, margin
        self.top_genes, self.genes, self.allowed_pairs = top_genes, genes, allowed_pairs
        self.no_call = no_call


@documented
class PairTreeClassifier(Classifier):
    """A decision tree that splits each node on its samples' top-scoring pair.

    Parameters
    ----------
    max_depth : int, optional
        By default 3, or the number of classes less one if that is more.
    min_samples_leaf : int, default 3
        The fewest training samples on each side of a split.
    {narrowing}
    {no_call}

    Attributes
    ----------
    {attributes}

    Examples
    --------
    {data}
    >>> len(tsplib.PairTreeClassifier(max_depth=1).fit(X, y).pairs_)
    1
    """

    method_type = PairTree

    def __init__(
        self,
        max_depth: int | None = None,
        min_samples_leaf: int = 3,
        *,
        top_genes: int | None = None,
        genes: Genes = None,
        allowed_pairs: Pairs = None,
        no_call: str = "abstain",
    ) -> None:
        self.max_depth, self.min_samples_leaf = max_depth, min_samples_leaf
        self.top_genes, self.genes, self.allowed_pairs = top_genes, genes, allowed_pairs
        self.no_call = no_call


@documented
class PairForestClassifier(Classifier):
    """A random forest on the comparisons of the pairs that `KTSPClassifier(k)` chooses.

    Parameters
    ----------
    {k}
    n_trees : int, default 200
        The size of the forest.
    {random_state}
    {narrowing}
    {no_call}

    Attributes
    ----------
    {attributes}

    Examples
    --------
    {data}
    >>> tsplib.PairForestClassifier(n_trees=30).fit(X[:60], y[:60]).score(X[60:], y[60:])
    1.0
    """

    method_type = PairForest

    def __init__(
        self,
        k: int | str = "auto",
        *,
        n_trees: int = 200,
        random_state: Any = 0,
        top_genes: int | None = None,
        genes: Genes = None,
        allowed_pairs: Pairs = None,
        no_call: str = "abstain",
    ) -> None:
        self.k, self.n_trees, self.random_state = k, n_trees, random_state
        self.top_genes, self.genes, self.allowed_pairs = top_genes, genes, allowed_pairs
        self.no_call = no_call
