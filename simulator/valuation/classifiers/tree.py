"""A fitted decision tree, whichever algorithm grew it: its splits, its probabilities and its rules in words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from simulator.league.arrays import Floats, Ints
from simulator.valuation.classifiers.estimator import Attribute, Classifier


@dataclass(frozen=True)
class Split:
    """A test of one attribute: a number against `cuts` (a tie goes below), or a level by its branch in `groups`."""

    attribute: int
    cuts: tuple[float, ...] = ()
    groups: tuple[int, ...] = ()

    @classmethod
    def by_level(cls, index: int, attribute: Attribute) -> Split:
        return cls(index, groups=tuple(range(len(attribute.levels))))

    @classmethod
    def by_subset(cls, index: int, attribute: Attribute, first: Iterable[float]) -> Split:
        """Two branches: the levels in `first`, and the rest."""
        chosen = set(first)
        return cls(index, groups=tuple(int(level not in chosen) for level in range(len(attribute.levels))))

    @property
    def width(self) -> int:
        return max(self.groups) + 1 if self.groups else len(self.cuts) + 1

    def branch(self, values: Floats) -> Ints:
        """The branch of each of this attribute's values, or -1 where it is missing."""
        missing = np.isnan(values)
        if self.groups:
            return np.where(missing, -1, np.array(self.groups)[np.where(missing, 0, values).astype(int)])
        return np.where(missing, -1, np.searchsorted(self.cuts, values))

    def tally(self, values: Floats, class_weights: Floats) -> Floats:
        """(branches, classes): the weight of the known cases."""
        return np.asarray((self.branch(values) == np.arange(self.width)[:, None]) @ class_weights)


Path = tuple[tuple[Split, int], ...]


def describe(path: Path, attributes: list[Attribute]) -> str:
    """Writes a path through the tree as one condition for each attribute tested."""
    conditions = []
    for index in dict.fromkeys(split.attribute for split, _ in path):
        name, levels = attributes[index].name, attributes[index].levels
        steps = [(split, branch) for split, branch in path if split.attribute == index]
        if any(branch < 0 for _, branch in steps):
            conditions.append(f"{name} is unknown")
        elif levels:
            left = [level for n, level in enumerate(levels) if all(s.groups[n] == branch for s, branch in steps)]
            conditions.append(f"{name} is {left[0]}" if len(left) == 1 else f"{name} in {{{', '.join(left)}}}")
        else:
            low = max((-np.inf, *split.cuts)[branch] for split, branch in steps)
            high = min((*split.cuts, np.inf)[branch] for split, branch in steps)
            under = f"{name} <= {_figure(high)}"
            over = f"{name} > {_figure(low)}"
            conditions.append(under if low == -np.inf else over if high == np.inf else f"{_figure(low)} < {under}")
    return " AND ".join(conditions) or "always"


def _figure(cut: float) -> str:
    return f"{cut:.3g}" if abs(cut) < 1 else f"{round(cut, 2):.10g}"


@dataclass
class Node:
    """`counts`: (classes,) the weight of the training cases that came here. A leaf has no `split`."""

    counts: Floats
    split: Split | None = None
    children: list[Node] = field(default_factory=list)


def route_rows(branches: Ints, sizes: Floats) -> Iterator[tuple[Ints, Floats]]:
    """Yields, for each branch, the rows that go down it and the fraction of each that does.

    As in C4.5, a row whose value is missing goes down them all, in proportion to their `sizes`.
    """
    shares = sizes / sizes.sum() if sizes.any() else np.full(len(sizes), 1 / len(sizes))
    for branch, share in enumerate(shares):
        parts = np.where(branches < 0, share, branches == branch)
        rows = np.flatnonzero(parts)
        yield rows, parts[rows]


class Tree(Classifier):
    """The base class of decision trees. A subclass implements `_grow`."""

    def _grow(self, x: Floats, y: Ints) -> Node:
        raise NotImplementedError

    def _fit_encoded(self, x: Floats, y: Ints) -> None:
        self.root_ = self._grow(x, y)

    def _probabilities(self, x: Floats) -> Floats:
        return self._descend(self.root_, x, self.root_.counts / self.root_.counts.sum())

    def _descend(self, node: Node, x: Floats, prior: Floats) -> Floats:
        # The parent counts as one more case, so that a small or empty leaf is never certain.
        probabilities = (node.counts + prior) / (node.counts.sum() + 1)
        if node.split is None:
            return self._at_leaf(node, x, probabilities)
        mixed = np.zeros((len(x), len(probabilities)))
        sizes = np.array([child.counts.sum() for child in node.children])
        flows = route_rows(node.split.branch(x[:, node.split.attribute]), sizes)
        for child, (rows, parts) in zip(node.children, flows, strict=True):
            if len(rows):
                mixed[rows] += parts[:, None] * self._descend(child, x[rows], probabilities)
        return mixed

    def _at_leaf(self, leaf: Node, x: Floats, probabilities: Floats) -> Floats:
        return np.tile(probabilities, (len(x), 1))

    def _leaf_text(self, leaf: Node) -> str:
        return f"{self.classes_[leaf.counts.argmax()]} ({leaf.counts.max():.0f} of {leaf.counts.sum():.0f})"

    def export_rules(self) -> list[str]:
        """A line for each leaf that training cases reached: `conditions => class (how many of how many)`."""
        check_is_fitted(self)
        leaves = [(path, leaf) for path, leaf in _leaves(self.root_, ()) if leaf.counts.any()]
        return [f"{describe(path, self.attributes_)} => {self._leaf_text(leaf)}" for path, leaf in leaves]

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
