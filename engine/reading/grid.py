"""Cells as they lie in a file, titles and notes included, in blocks of rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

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

    @cached_property
    def _nothing(self) -> pa.Array:
        return pa.nulls(len(self), pa.string())

    def column(self, index: int) -> pa.Array:
        return self.columns[index] if index < len(self.columns) else self._nothing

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


def numbers_as_text(numbers: pa.Array) -> pa.Array:
    """Whole numbers are written out in full, since they may be codes."""
    values = numbers.to_numpy(zero_copy_only=False)
    is_whole = (abs(values) < 1e15) & (values == np.floor(values))
    wholes = pa.array(np.where(is_whole, values, 0).astype(np.int64), mask=~is_whole).cast(pa.string())
    if wholes.null_count == numbers.null_count:
        return wholes
    return (
        pc.coalesce(wholes, numbers.cast(pa.string()))
        if (abs(values[is_whole]) >= 1e9).any()
        else numbers.cast(pa.string())
    )


def count_of(byte: bytes, data: bytes, start: int, end: int) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8, end - start, start) == ord(byte)))


def regular_block(piece: pa.Buffer, width: int, lines: range, separator: str, quote: str = '"') -> Block | None:
    """None unless each line is one row of so many cells."""
    names = [str(index) for index in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(piece),
            pyarrow.csv.ReadOptions(use_threads=False, block_size=piece.size + 1, column_names=names),
            pyarrow.csv.ParseOptions(delimiter=separator, quote_char=quote, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    if len(table) != len(lines):
        return None
    columns = [column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns]
    return Block(columns, np.arange(lines.start, lines.stop, dtype=np.int32), np.full(len(lines), width, np.int16))
