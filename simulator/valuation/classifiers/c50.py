"""The C5.0 decision tree, grown by c50py."""

from typing import Any

import numpy as np

from simulator.league.arrays import Floats, Ints
from simulator.valuation.classifiers.tree import Node, Split, Tree


class C50(Tree):
    """Gain ratio, levels grouped into subsets, and both local and global pruning.

    By default a leaf holds C5.0's two cases, or one in 200 if that is more: most of the time spent on a large noisy
    table otherwise goes on twigs.
    """

    def __init__(self, min_samples_leaf: int | None = None, cf: float = 0.25) -> None:
        self.min_samples_leaf = min_samples_leaf
        self.cf = cf

    def _grow(self, x: Floats, y: Ints) -> Node:
        from c50py import C5Classifier

        nominal = [place for place, attribute in enumerate(self.attributes_) if attribute.levels]
        fewest = self.min_samples_leaf or max(2, len(x) // 200)
        grower = C5Classifier(min_samples_leaf=fewest, cf=self.cf, categorical_features=nominal)
        return self._adopt(grower.fit(x, y).tree_)

    def _adopt(self, grown: Any) -> Node:
        counts = np.array([grown.class_distribution.get(place, 0.0) for place in range(len(self.classes_))])
        if grown.is_leaf:
            return Node(counts)
        place, attribute = grown.feature_index, self.attributes_[grown.feature_index]
        split = (
            Split.by_subset(place, attribute, grown.threshold) if attribute.levels else Split(place, (grown.threshold,))
        )
        return Node(counts, split, [self._adopt(grown.children[side]) for side in ("left", "right")])
