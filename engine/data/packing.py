"""Columns packed with the class into small integers, the form that the split search reads.

Numbers are sorted once, here. From then on a number is its rank, and ordering the rows of a
node is an integer sort, which NumPy does with vector instructions.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from engine.arrays import Array
from engine.data.attribute import Attribute
from engine.progress import in_parallel

_SLAB_CELLS = 1 << 17


@dataclass(frozen=True, eq=False)
class Pack:
    """Attributes that are alike enough to be searched in one array operation."""

    attributes: Array
    numeric: bool
    has_missing: bool
    # cells[row, column] is `code << class_bits | class`; the highest code means missing. The rows of
    # a node are scattered, and this way round one fetch from memory brings a whole row.
    cells: Array
    code_bits: int
    class_bits: int
    # For numbers: examples[column, rank] is a row that holds the number with that rank.
    examples: Array
    # For numbers: the bits that each column's ranks really use.
    rank_bits: Array

    @property
    def missing_code(self) -> int:
        return (1 << self.code_bits) - 1

    @property
    def cell_bits(self) -> int:
        return self.code_bits + self.class_bits

    def class_in(self, keys: Array) -> Array:
        return keys & ((1 << self.class_bits) - 1)

    def code_in(self, keys: Array) -> Array:
        return (keys >> self.class_bits) & self.missing_code

    def is_missing(self, keys: Array) -> Array:
        all_code_bits = self.missing_code << self.class_bits
        return (keys & all_code_bits) == all_code_bits


def pack(attributes: Sequence[Attribute], target: Attribute) -> tuple[Pack, ...]:
    if target.numeric:
        class_bits, classes = 0, np.zeros(len(target.values), np.uint8)
    else:
        class_bits = (len(target.labels) - 1).bit_length()
        classes = np.where(target.missing, 0, target.values).astype(np.min_scalar_type(len(target.labels)))
    alike: dict[tuple[bool, bool, int], list[int]] = defaultdict(list)
    for index, attribute in enumerate(attributes):
        has_missing = attribute.missing_count > 0
        # Leave room for the missing code only where it is used: it may double a count table.
        codes = len(classes) if attribute.numeric else len(attribute.labels) - 1 + has_missing
        alike[attribute.numeric, has_missing, codes.bit_length()].append(index)

    packs = []
    for (numeric, has_missing, code_bits), members in alike.items():
        cell_type = np.min_scalar_type((1 << (code_bits + class_bits)) - 1)
        cells = np.empty((len(members), len(classes)), cell_type)
        examples = np.empty((len(members), len(classes) if numeric else 0), np.int32)
        rank_bits = np.zeros(len(members), np.intp)
        packs.append(Pack(np.array(members), numeric, has_missing, cells, code_bits, class_bits, examples, rank_bits))

    def fill(place: tuple[Pack, int]) -> None:
        group, column = place
        attribute, cells = attributes[group.attributes[column]], group.cells[column]
        if group.numeric:
            _rank(attribute, cells, group.examples[column])
            group.rank_bits[column] = int(cells.max()).bit_length()
        else:
            cells[:] = attribute.values
        if attribute.missing_count:
            cells[attribute.missing] = group.missing_code
        cells <<= class_bits
        cells |= classes

    places = [(group, column) for group in packs for column in range(len(group.attributes))]
    in_parallel(fill, places, worthwhile=len(classes) > 5_000)
    return tuple(replace(group, cells=transposed(group.cells)) for group in packs)


def transposed(cells: Array, rows: Array | None = None) -> Array:
    """The cells, or those of some rows, the other way round; copied in slabs that fit the cache."""
    height, width = cells.shape if rows is None else (len(rows), cells.shape[1])
    result = np.empty((width, height), cells.dtype)
    down = max(_SLAB_CELLS // width, min(height, 512))
    across = max(_SLAB_CELLS // min(down, height), 1) if rows is None else width

    def copy(corner: tuple[int, int]) -> None:
        some, columns = slice(corner[0], corner[0] + down), slice(corner[1], corner[1] + across)
        result[columns, some] = (cells[some, columns] if rows is None else cells.take(rows[some], axis=0)).T

    in_parallel(copy, product(range(0, height, down), range(0, width, across)))
    return result


def _rank(attribute: Attribute, ranks: Array, examples: Array) -> None:
    values = attribute.values
    if attribute.missing_count:
        # NumPy gives up its vector sort when it meets a NaN.
        values = np.where(np.isnan(values), np.inf, values)
    order = np.argsort(values)
    ordered = values.take(order)
    is_new = np.ones(len(order), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
    ranks[order] = np.cumsum(is_new, dtype=ranks.dtype) - 1
    firsts = order[is_new]
    examples[: len(firsts)] = firsts
