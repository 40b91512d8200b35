import numpy as np
import pytest

from engine.arrays import RowGroups
from engine.id3.fast.bit_counts import bit_counts


@pytest.mark.parametrize("bits", range(6))
@pytest.mark.parametrize("sizes", [[1], [64], [63, 1, 64], [1, 1, 61, 2, 3], [128, 7, 300, 65]])
def test_bit_counts_are_plain_counts_wherever_a_node_ends_in_a_word(bits, sizes):
    groups = RowGroups(np.arange(sum(sizes)), np.array(sizes))
    # As in a search, the cells are a slice of a longer array.
    cells = np.random.default_rng(bits).integers(0, 1 << bits, (3, sum(sizes) + 5), np.uint8)[:, 5:]
    expected = [
        [[column[groups.owners == node].tolist().count(value) for node in range(len(sizes))] for column in cells]
        for value in range(1 << bits)
    ]
    assert bit_counts(cells, groups, bits).tolist() == expected
