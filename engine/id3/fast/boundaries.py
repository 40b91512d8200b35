"""The best thresholds by entropy at nodes with two classes, found by scoring only those beside a rare row.

While a threshold passes rows of one class, the disorder is concave, so it is least at an end of that run
(Fayyad and Irani, 1992). Deep in a tree one class is rare, and few thresholds have such a row beside them.
"""

import numpy as np

from engine.arrays import Array, RowGroups, owners_of, starts_of
from engine.id3.fast.disorder import n_log_n_table, terms_of_partings


class Boundaries:
    """Prepared for nodes with these class counts, none of them 0, and then run on any number of columns."""

    def __init__(self, counts: Array) -> None:
        sizes, rare, common = counts.sum(1), counts.min(1), counts.max(1)
        table = n_log_n_table(int(sizes.max()).bit_length())

        self.is_first_class_rare = np.repeat(counts[:, 0] < counts[:, 1], sizes).view(np.uint8)
        # Each rare row has a threshold before it and one after.
        self.groups = RowGroups(np.empty(2 * rare.sum(), np.uint8), 2 * rare)
        # Each node's terms begin one place after those of the node before it.
        self._nodes = owners_of(rare)
        self._rare_before = np.arange(len(self._nodes))
        self._size_terms, self._common_terms = terms_of_partings(sizes, table), terms_of_partings(common, table)
        self._size_terms[starts_of(sizes + 1)] = self._size_terms[np.cumsum(sizes + 1) - 1] = np.inf
        rare_terms = terms_of_partings(rare, table)
        self._rare_terms = [rare_terms.take(self._rare_before + self._nodes + passed) for passed in (0, 1)]

    def disorder(self, keys: Array) -> tuple[Array, Array]:
        """For lines of sorted keys, odd for a rare row: what each threshold leaves, and the rows before it."""
        lines, rows = keys.shape
        flat, line_starts = keys.ravel(), np.arange(lines)[:, np.newaxis] * rows
        is_rare = np.bitwise_and(flat, 1, out=np.empty(len(flat), np.uint8), casting="unsafe").view(bool)
        places = np.flatnonzero(is_rare).reshape(lines, -1)
        before, own, after = flat.take(places - 1), flat.take(places), flat.take(places + 1, mode="clip")
        places -= line_starts

        remaining, passed = np.empty((*places.shape, 2)), np.empty((*places.shape, 2), np.intp)
        passed[..., 0], passed[..., 1] = places, places + 1
        # Common rows with the same number come first, and the threshold must come before them too.
        is_tied = before == own - 1
        for line in np.flatnonzero(is_tied.any(1)).tolist():
            tied = np.flatnonzero(is_tied[line])
            passed[line, tied, 0] = keys[line].searchsorted(own[line, tied] - 1)

        for side, neighbour in enumerate((before, after)):
            index = passed[..., side] + self._nodes
            terms = self._size_terms.take(index)
            index -= self._rare_before + side
            terms -= self._common_terms.take(index) + self._rare_terms[side]
            np.putmask(terms, neighbour == own, np.inf)
            remaining[..., side] = terms
        return remaining.reshape(lines, -1), passed.reshape(lines, -1)
