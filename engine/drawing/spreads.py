"""How a quantity is spread at each node, as small histograms on one axis."""

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from engine.arrays import Array, cross_count
from engine.data.dataset import Dataset
from engine.id3.partition import reaching
from engine.id3.tree import Tree

BARS = 24
# A few extreme rows would squeeze all the others into one bar, so this share at each end joins the end bar.
_TAIL = 0.01


@dataclass(frozen=True, eq=False)
class Axis:
    low: float
    high: float
    # Whether some rows lie beyond each end.
    has_lower: bool
    has_higher: bool
    # The bar of each row of the table.
    bars: Array
    # By the keys of nodes: with the same dataset, the same path has the same rows.
    known: dict[int, tuple[float, ...]] = field(default_factory=dict)

    def share_along(self, values: Array) -> Array:
        return _share_along(values, self.low, self.high)


_axes: "WeakKeyDictionary[Dataset, Axis]" = WeakKeyDictionary()


def axis_of(dataset: Dataset) -> Axis:
    if dataset not in _axes:
        values = dataset.target.values
        ordered = np.sort(values[dataset.rows])
        tail = int(_TAIL * len(ordered))
        low, high = (ordered[tail], ordered[-1 - tail]) if ordered[tail] < ordered[-1 - tail] else ordered[[0, -1]]
        bars = (np.nan_to_num(_share_along(values, low, high)) * BARS).clip(max=BARS - 1).astype(np.uint8)
        _axes[dataset] = Axis(float(low), float(high), bool(ordered[0] < low), bool(ordered[-1] > high), bars)
    return _axes[dataset]


def histograms(tree: Tree, nodes: Array) -> list[tuple[float, ...]]:
    """The heights of each node's bars, with its tallest as 1."""
    axis, keys = axis_of(tree.dataset), tree.keys[nodes].tolist()
    unknown = nodes[[key not in axis.known for key in keys]]
    for reached, groups in reaching(tree, unknown) if len(unknown) else ():
        weights = tree.target.weights_of(groups.rows)
        counts = cross_count(groups.owners, axis.bars.take(groups.rows), len(reached), BARS, weights)
        heights = counts / counts.max(1, keepdims=True)
        axis.known.update(zip(tree.keys[reached].tolist(), map(tuple, heights.tolist()), strict=True))
    return [axis.known[key] for key in keys]


def _share_along(values: Array, low: float, high: float) -> Array:
    return ((values - low) / (high - low)).clip(0, 1) if high > low else np.full(np.shape(values), 0.5)
