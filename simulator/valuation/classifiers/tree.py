"""A decision tree, however it was grown: its chances, and its rules in words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from simulator.league.arrays import Floats, Ints
from simulator.valuation.classifiers.estimator import Classifier
from simulator.valuation.classifiers.splits import Path, Split, describe


@dataclass
class Node:
    """`counts`: (classes,) the weight of the training cases that came here. A leaf has no `split`."""

    counts: Floats
    split: Split | None = None
    children: list[Node] = field(default_factory=list)


def route_rows(branches: Ints, sizes: Floats) -> Iterator[tuple[Ints, Floats]]:
    """For each branch, the rows that go down it and the part of each that does.

    As in C4.5, a row whose value is missing goes down them all, in proportion to their `sizes`.
    """
    shares = sizes / sizes.sum() if sizes.any() else np.full(len(sizes), 1 / len(sizes))
    for branch, share in enumerate(shares):
        parts = np.where(branches < 0, share, branches == branch)
        rows = np.flatnonzero(parts)
        yield rows, parts[rows]


class Tree(Classifier):
    """A subclass grows the nodes."""

    def _grow(self, x: Floats, y: Ints) -> Node:
        raise NotImplementedError

    def _learn(self, x: Floats, y: Ints) -> None:
        self.root_ = self._grow(x, y)

    def _chances(self, x: Floats) -> Floats:
        return self._descend(self.root_, x, self.root_.counts / self.root_.counts.sum())

    def _descend(self, node: Node, x: Floats, prior: Floats) -> Floats:
        # The parent counts as one more case, so that a small or empty leaf is never certain.
        chances = (node.counts + prior) / (node.counts.sum() + 1)
        if node.split is None:
            return self._at_leaf(node, x, chances)
        mixed = np.zeros((len(x), len(chances)))
        sizes = np.array([child.counts.sum() for child in node.children])
        flows = route_rows(node.split.branch(x[:, node.split.attribute]), sizes)
        for child, (rows, parts) in zip(node.children, flows, strict=True):
            if len(rows):
                mixed[rows] += parts[:, None] * self._descend(child, x[rows], chances)
        return mixed

    def _at_leaf(self, leaf: Node, x: Floats, chances: Floats) -> Floats:
        return np.tile(chances, (len(x), 1))

    def _verdict(self, leaf: Node) -> str:
        return f"{self.classes_[leaf.counts.argmax()]} ({leaf.counts.max():.0f} of {leaf.counts.sum():.0f})"

    def export_rules(self) -> list[str]:
        """A line for each leaf that training cases reached: `conditions => class (how many of how many)`."""
        check_is_fitted(self)
        leaves = [(path, leaf) for path, leaf in _leaves(self.root_, ()) if leaf.counts.any()]
        return [f"{describe(path, self.attributes_)} => {self._verdict(leaf)}" for path, leaf in leaves]

    def predict_rule(self, X: Any) -> list[str]:
        """The conditions that each row met, as far as its leaf or the first value that it lacks."""
        x = self._read(X)
        rules = np.empty(len(x), dtype=object)
        waiting: list[tuple[Node | None, Path, Ints]] = [(self.root_, (), np.arange(len(x)))]
        while waiting:
            node, path, rows = waiting.pop()
            if node is None or node.split is None:
                rules[rows] = describe(path, self.attributes_)
                continue
            branches = node.split.branch(x[rows, node.split.attribute])
            for branch in np.unique(branches).tolist():
                child = node.children[branch] if branch >= 0 else None
                waiting.append((child, (*path, (node.split, branch)), rows[branches == branch]))
        return list(rules)


def _leaves(node: Node, path: Path) -> Iterator[tuple[Path, Node]]:
    if node.split is None:
        yield path, node
        return
    for branch, child in enumerate(node.children):
        yield from _leaves(child, (*path, (node.split, branch)))
