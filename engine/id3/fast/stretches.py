"""Sorting the rows of many nodes. The nodes are in order already, and short stretches are quicker to sort."""

from itertools import pairwise

import numpy as np

from engine.arrays import Array, RowGroups, runs_in, starts_of

# Below these, the call costs more than a shorter sort saves.
_CELLS_IN_A_SORT, _SHORTEST_SORT = 2_560, 220


class Stretches:
    """Runs of whole nodes, the same on each of so many lines."""

    def __init__(self, groups: RowGroups, line_count: int) -> None:
        self._groups = groups
        length = max(_CELLS_IN_A_SORT // line_count, _SHORTEST_SORT)
        self._first_nodes, self._node_counts = runs_in(groups.starts // length)

    def sort(self, keys: Array) -> None:
        """Each line, in place."""
        for start, end in pairwise([*self._groups.starts[self._first_nodes].tolist(), keys.shape[1]]):
            keys[:, start:end].sort(axis=1)

    def node_marks(self, cell_bits: int, rooms: Array) -> Array:
        """For each row, the high bits of its key. A node has `rooms` different keys for each possible cell.

        The marks begin again in each stretch, so most keys fit in 32 bits, which sort twice as fast as 64.
        """
        marks = starts_of(rooms)
        marks -= marks[self._first_nodes].repeat(self._node_counts)
        key_type = np.uint32 if int((marks + rooms).max()) << cell_bits <= 1 << 32 else np.int64
        return (marks << cell_bits).astype(key_type).repeat(self._groups.sizes)
