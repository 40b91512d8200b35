"""Cells as they lie in a file, titles and notes included, in blocks of rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Array
from engine.errors import MAX_COLUMNS, check_limit, check_table_size
from engine.progress import report

Row = tuple[int, Sequence[str]]

_BLOCK_ROWS = 5_000


@dataclass(frozen=True, eq=False)
class Block:
    columns: list[pa.Array]
    lines: Array
    # How many cells each row had before the block was made rectangular.
    lengths: Array

    def __len__(self) -> int:
        return len(self.lines)

    def column(self, index: int) -> pa.Array:
        return self.columns[index] if index < len(self.columns) else pa.nulls(len(self), pa.string())

    def rows(self, span: slice) -> list[list[str]]:
        """Some rows as trimmed text."""
        texts = [column[span] for column in self.columns]
        cells = pc.utf8_trim_whitespace(pa.concat_arrays(texts)).fill_null("")
        return cells.to_numpy(zero_copy_only=False).reshape(len(texts), len(texts[0])).T.tolist()

    def take(self, wanted: slice | Array) -> "Block":
        columns = [c[wanted] if isinstance(wanted, slice) else c.filter(wanted) for c in self.columns]
        return Block(columns, self.lines[wanted], self.lengths[wanted])

    def without(self, dropped: Array) -> "Block":
        return self.take(~dropped) if dropped.any() else self


def blocks_of(rows: Iterable[Row]) -> list[Block]:
    """Blocks from rows of text, each with its line number."""
    blocks, remaining, total = [], iter(rows), 0
    while some := list(islice(remaining, _BLOCK_ROWS)):
        lines, records = zip(*some, strict=True)
        lengths = np.fromiter(map(len, records), np.int32)
        check_limit(int(lengths.max()), MAX_COLUMNS, "columns")
        check_table_size(total := total + len(some), int(np.median(lengths)))
        columns = [pa.array(cells, pa.string()) for cells in zip_longest(*records)]
        blocks.append(Block(columns or [pa.nulls(len(some), pa.string())], np.array(lines, np.int32), lengths))
        report()
    return blocks
