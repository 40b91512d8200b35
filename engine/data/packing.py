"""Columns packed with the class into small integers, the form that the split search reads.

Numbers are sorted once, here. From then on a number is its rank, and ordering the rows of a
node is an integer sort, which NumPy does with vector instructions.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Array, slices_of
from engine.data.attribute import Attribute
from engine.data.ranks import fill_in_ranks
from engine.progress import in_parallel

_CELLS_AT_ONCE = 1 << 18
_BYTES_WORTH_READING_AHEAD, _CACHE_LINE = 1 << 17, 64
_SCALE_BITS, _ROWS_WORTH_ANOTHER_PACK = 4, 5_000


@dataclass(frozen=True, eq=False)
class Pack:
    """Attributes that are alike enough to be searched in one array operation."""

    attributes: Array
    numeric: bool
    has_missing: bool
    # cells[column, row] is `code << class_bits | class`; the highest code means missing.
    cells: Array
    code_bits: int
    class_bits: int
    # For numbers: examples[column, rank] is a row that holds the number with that rank.
    examples: Array
    # For numbers: the bits that each column's ranks really use.
    rank_bits: Array
    # Whether they are numbers with few different values, such as answers from 1 to 5.
    are_scales: bool = False

    @property
    def missing_code(self) -> int:
        return (1 << self.code_bits) - 1

    @property
    def cell_bits(self) -> int:
        return self.code_bits + self.class_bits

    def holds(self, attributes: Array) -> Array:
        return self.attributes.take(self.attributes.searchsorted(attributes), mode="clip") == attributes

    def only(self, columns: Array) -> "Pack":
        return replace(
            self,
            attributes=self.attributes[columns],
            cells=self.cells[columns],
            examples=self.examples[columns],
            rank_bits=self.rank_bits[columns],
        )

    def cells_of(self, rows: Array) -> Array:
        cells = np.empty((len(self.cells), len(rows)), self.cells.dtype)
        pieces = slices_of(len(cells), math.ceil(cells.size / _CELLS_AT_ONCE))
        in_parallel(lambda columns: self.gather(columns, rows, cells[columns]), pieces)
        return cells

    def gather(self, columns: slice, rows: Array, out: Array) -> None:
        """Write the cells of some rows to `out`. In any mode but the default, `take` needs no copy for that."""
        cells = self.cells[columns]
        if out.dtype != cells.dtype:
            out[:] = cells.take(rows, axis=1, mode="wrap")
        elif cells[0].nbytes > _BYTES_WORTH_READING_AHEAD and len(rows) * _CACHE_LINE > cells[0].nbytes:
            for column, line in zip(cells, out, strict=True):
                # Reading a column through brings it into the cache far sooner than jumping about in it does.
                np.maximum.reduce(column)
                column.take(rows, out=line, mode="wrap")
        else:
            cells.take(rows, axis=1, out=out, mode="wrap")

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
            group.rank_bits[column] = fill_in_ranks(attribute, cells, group.examples[column]).bit_length()
        else:
            cells[:] = attribute.values
        if attribute.missing_count:
            cells[attribute.missing] = group.missing_code
        cells <<= class_bits
        cells |= classes

    places = [(group, column) for group in packs for column in range(len(group.attributes))]
    in_parallel(fill, places, worthwhile=len(classes) > 5_000)
    return tuple(each for group in packs for each in _with_scales_apart(group))


def _with_scales_apart(group: Pack) -> list[Pack]:
    """Columns of few different numbers, such as a survey's scales, are packed more tightly by themselves."""
    is_scale = group.rank_bits <= _SCALE_BITS
    if not (group.numeric and is_scale.any() and group.cells.shape[1] >= _ROWS_WORTH_ANOTHER_PACK):
        return [group]
    scales = group.only(is_scale)
    code_bits = int(scales.rank_bits.max()) + group.has_missing
    # The missing code is all ones, and stays so.
    largest = (1 << (code_bits + group.class_bits)) - 1
    cells, examples = (scales.cells & largest).astype(np.min_scalar_type(largest)), scales.examples[:, : 1 << code_bits]
    scales = replace(scales, cells=cells, code_bits=code_bits, examples=examples.copy(), are_scales=True)
    return [scales] if is_scale.all() else [scales, group.only(~is_scale)]
