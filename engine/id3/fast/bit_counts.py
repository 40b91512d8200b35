"""Counting small cells at large nodes, 64 rows at a time.

Each value that a cell can have gets a line of bits, with a 1 for every row that holds it. The processor
counts the ones in a whole word at once.
"""

import numpy as np

from engine.arrays import Array, RowGroups

_WORD = 64
_ALL_ONES = ~np.uint64(0)
# With more, there are so many lines that counting the cells one by one is as quick.
_MOST_BITS = 5


def suits_bit_counts(groups: RowGroups, bits: int) -> bool:
    table_size = len(groups.sizes) << bits
    return bits <= _MOST_BITS and table_size <= len(groups.rows)


def bit_counts(cells: Array, groups: RowGroups, bits: int) -> Array:
    """How many cells of so many bits have each value (axis 0), in each column (axis 1) and group (axis 2)."""
    lines = _lines_by_value(cells, bits)
    words, places = np.divmod(np.append(groups.starts, len(groups.rows)), _WORD)
    # The ones before a group are those to the end of its first word, less those from its own first row on.
    before = np.bitwise_count(lines).cumsum(2, dtype=np.int32).take(words, axis=2)
    before -= np.bitwise_count(lines.take(words, axis=2) & (_ALL_ONES << places.astype(np.uint64)))
    return np.diff(before)


def _lines_by_value(cells: Array, bits: int) -> Array:
    """Begin with one line of all the rows, and let each bit of the cells part every line in two."""
    word_count = cells.shape[1] // _WORD + 1
    lines = np.empty((1 << bits, len(cells), word_count), np.uint64)
    lines[0] = _ALL_ONES
    has_bit = np.zeros((len(cells), word_count), np.uint64)
    for bit in (1 << place for place in range(bits)):
        packed = np.packbits(cells & bit, axis=1, bitorder="little")
        has_bit.view(np.uint8)[:, : packed.shape[1]] = packed
        with_bit = np.bitwise_and(lines[:bit], has_bit, out=lines[bit : 2 * bit])
        lines[:bit] ^= with_bit
    return lines
