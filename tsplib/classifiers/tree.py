"""A decision tree whose nodes are top-scoring pairs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import truediv
from typing import Any, ClassVar, Literal

import numpy as np

from tsplib.classifiers.contrasts import balancing, contrasts
from tsplib.classifiers.counts import Counts, count_chosen
from tsplib.classifiers.method import FoldMethod, check_count
from tsplib.classifiers.pair_search import Narrowing, find
from tsplib.classifiers.rule import NO_CALL, Calls, Naming, Pair, Rule, require
from tsplib.classifiers.votes import compare
from tsplib.data.outcome import Label
from tsplib.data.training import Samples, Training


@dataclass(frozen=True)
class Node:
    label: Label  # the highest share's class; of equals, that of the first sample
    shares: Sequence[float]  # of each class among the node's samples, with classes weighted equally
    pair: Pair | None = None
    if_less: "Node | None" = None
    otherwise: "Node | None" = None

    def walk(self) -> list["Node"]:
        children = (child for child in (self.if_less, self.otherwise) if child)
        return [self, *(node for child in children for node in child.walk())]


@dataclass(frozen=True)
class Tree(Rule):
    """A sample that lacks a node's genes is called at that node; at the root it gets no call."""

    root: Node
    kind: Literal["tree"] = "tree"

    def sentences(self, name: Naming, classes: Sequence[Label]) -> tuple[str, str]:
        if not (pairs := self.listed_pairs()):
            return "", f"Always call {self.root.label}: no pair splits the samples."
        first = f"It first asks whether {name(pairs[0].gene_a)} is below {name(pairs[0].gene_b)}."
        return first, f"Follow a decision tree of {len(pairs)} gene pair(s) to its call."

    def by_hand(self, name: Naming, classes: Sequence[Label]) -> list[str]:
        asking = [node for node in self.root.walk() if node.pair]
        steps = {id(node): f"go to step {number}" for number, node in enumerate(asking, 1)}

        def then(node: Any) -> str:
            return steps.get(id(node), f"call {node.label}")

        return [
            f"If {name(pair.gene_a)} is below {name(pair.gene_b)}, {then(node.if_less)}; otherwise "
            f"{then(node.otherwise)}. If {'' if pair.tie_votes else 'they are equal or '}a value "
            f"is missing, {'make no call' if node is self.root else f'call {node.label}'}."
            for node, pair in zip(asking, self.listed_pairs(), strict=True)
        ]

    def judged_pairs(self) -> int:
        return 1

    def listed_pairs(self) -> Sequence[Pair]:
        return [node.pair for node in self.root.walk() if node.pair]

    def check(self, classes: Sequence[Label]) -> None:
        super().check(classes)
        for node in self.root.walk():
            require(len(node.shares) == len(classes), "a node without a share for each class")
            require(node.label in classes, "an unknown class")
            require(bool(node.pair) == bool(node.if_less) == bool(node.otherwise), "half a split")

    def call(self, samples: Samples, classes: Sequence[Label]) -> Calls:
        less, voting = compare(samples, self.listed_pairs())
        columns = iter(range(less.shape[1]))
        prediction, scores = np.empty(len(samples), np.intp), np.empty((len(samples), len(classes)))

        def descend(node: Node, here: np.ndarray) -> None:
            prediction[here], scores[here] = classes.index(node.label), node.shares
            if node.if_less and node.otherwise:
                column = next(columns)
                descend(node.if_less, here & less[:, column])
                descend(node.otherwise, here & voting[:, column] & ~less[:, column])

        descend(self.root, np.ones(len(samples), bool))
        silent = ~voting[:, :1].all(axis=1)
        prediction[silent], scores[silent] = NO_CALL, np.nan
        return Calls(prediction, scores, {})


@dataclass(frozen=True, kw_only=True)
class PairTree(Narrowing, FoldMethod):
    name: ClassVar[str] = "tree"
    source: ClassVar[str] = "Czajkowski and Kretowski 2011"
    slow: ClassVar[bool] = True

    max_depth: int | None = None  # by default 3, or as deep as the classes need
    min_samples_leaf: int = 3

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_depth is not None:
            check_count("max_depth", self.max_depth, 1)
        check_count("min_samples_leaf", self.min_samples_leaf, 1)

    def description(self) -> str:
        return "a decision tree of top-scoring pairs"

    def fit_batch(self, data: Training, masks: np.ndarray) -> list[Rule]:
        # A pair splits off one class at a time, so c classes can take c - 1 levels.
        depth = self.max_depth or max(3, len(data.classes) - 1)
        weights = balancing(data, masks)
        return [Tree(root) for root in self._grow(data, weights > 0, weights, depth)]

    def _grow(
        self, data: Training, masks: np.ndarray, weights: np.ndarray, depth: int
    ) -> list[Node]:
        """One node per fold. Folds that took the same path grow together and share scans."""
        # Rounded, so that the order of summation settles no tie.
        totals = ((weights * masks) @ np.eye(len(data.classes))[data.labels]).round(12)
        shares = (totals / totals.sum(axis=1, keepdims=True)).tolist()
        leading = (totals == totals.max(axis=1, keepdims=True))[:, data.labels]
        firsts = (masks & leading).argmax(axis=1)
        nodes = [
            Node(data.classes[data.labels[i]], row) for i, row in zip(firsts, shares, strict=True)
        ]
        if depth == 0:
            return nodes
        splits: dict[tuple[int, int], dict[int, Pair]] = {}
        for fold, (_, counts, target) in self._best_pairs(data, masks).items():
            a, b = counts.column_a, counts.column_b
            less = (data.values[:, a] < data.values[:, b])[masks[fold]]
            repeats = None if data.weights is None else data.weights[masks[fold]]
            if counts.score()[0] and np.bincount(less, repeats, 2).min() >= self.min_samples_leaf:
                splits.setdefault((a, b), {})[fold] = counts.pair(data, target)
        for (a, b), pairs in splits.items():
            folds, less = list(pairs), data.values[:, a] < data.values[:, b]
            left = self._grow(data, masks[folds] & less, weights[folds], depth - 1)
            right = self._grow(data, masks[folds] & ~less, weights[folds], depth - 1)
            for fold, if_less, otherwise in zip(folds, left, right, strict=True):
                nodes[fold] = replace(
                    nodes[fold], pair=pairs[fold], if_less=if_less, otherwise=otherwise
                )
        return nodes

    def _best_pairs(self, data: Training, masks: np.ndarray) -> dict[int, tuple[Any, Counts, int]]:
        """For each fold that can split, the pair that best sets one class against the rest."""
        best: dict[int, tuple[Any, Counts, int]] = {}
        sizes = masks.sum(axis=1) if data.weights is None else masks @ data.weights
        for target in data.targets():
            tasks = contrasts(data, target, masks)
            folds = np.flatnonzero(tasks.possible() & (sizes >= 2 * self.min_samples_leaf))
            if not len(folds):
                continue
            tasks = tasks.of_tasks(folds)
            found = count_chosen(data, tasks, [find(data, self.query(data, tasks))], depth=1)
            for fold, (counts,) in zip(folds.tolist(), found, strict=True):
                # A stray sample is always split off perfectly, so a class below leaf size is last.
                smaller = round(min(counts.n0, counts.n1), 6)
                merit = (
                    smaller >= self.min_samples_leaf,
                    round(truediv(*counts.score()), 9),
                    smaller,
                )
                if fold not in best or merit > best[fold][0]:
                    best[fold] = merit, counts, target
        return best
