"""Delimited text. Arrow reads the regular bulk; the csv module reads the ends and all that is odd."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.csv

from engine.data.table import ReadOptions, Table
from engine.errors import MAX_COLUMNS, MAX_ROWS, InputError, check_limit, check_table_size
from engine.progress import in_parallel, monitor
from engine.reading.grid import Block, Row, blocks_of, count_of, regular_block
from engine.reading.quoting import (
    SWAPPED_QUOTES,
    has_single_quotes,
    with_quotes_swapped,
    without_bare_na,
    without_formula_guards,
)
from engine.reading.tabulate import HEAD_ROWS, TAIL_ROWS, tabulate

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "pipe", " ": "spaces"}

_SMALL_BYTES, _BLOCK_BYTES, _SAMPLE_BYTES = 1 << 17, 1 << 22, 1 << 14
_EXCEL_HINT = re.compile(rb'"?sep=(.)"?[ ,;\t]*(?=\r?\n)')

csv.field_size_limit(1 << 30)


def read_delimited(data: bytes, options: ReadOptions) -> Table:
    """`data` is UTF-8."""
    if b"\n" not in data[:_BLOCK_BYTES]:
        data = data.replace(b"\r", b"\n")
    separator = options.separator
    if hint := _EXCEL_HINT.match(data):
        separator, data = separator or hint[1].decode(), data[hint.end() :]
    separator = separator or find_separator(data)
    delimiter = separator
    if separator == " " and _is_aligned(data):
        data, delimiter = re.sub(rb"(?m)(?<=\S)  +(?=\S)", b"\t", data), "\t"
    cut_off = not data.endswith((b"\n", b"\r"))
    if has_single_quotes(data[:_SAMPLE_BYTES], delimiter):
        blocks = [*map(with_quotes_swapped, _read_blocks(data.translate(SWAPPED_QUOTES), delimiter, options))]
    else:
        blocks = _read_blocks(without_formula_guards(without_bare_na(data, delimiter)), delimiter, options)
    table = tabulate(blocks, options, cut_off=cut_off)
    return replace(table, options=replace(table.options, separator=separator))


def find_separator(data: bytes) -> str:
    lines = data[:_SAMPLE_BYTES].decode(errors="ignore").splitlines()
    lines = lines[: -1 if len(data) > _SAMPLE_BYTES and len(lines) > 1 else None]
    lines = [re.sub(" +", " ", line.strip(" ")) for line in lines if line.strip()]
    # Spaces are in most files, so they separate only where nothing else is on most lines.
    share = {s: sum(s in line for line in lines) / max(len(lines), 1) for s in SEPARATORS}
    common = [s for s in SEPARATORS if s != " " and share[s] >= 0.5]
    candidates = common or [s for s in SEPARATORS if share[s] > (0.7 if s == " " else 0)]
    if len(candidates) < 2:
        return candidates[0] if candidates else ","
    # Imported only when there is a choice to make: it takes longer than reading most files.
    import clevercsv

    dialect = clevercsv.Detector().detect("\n".join(lines[:100]), delimiters=candidates)
    return dialect.delimiter if dialect and dialect.delimiter in candidates else candidates[-1]


def _is_aligned(data: bytes) -> bool:
    """Whether wide gaps part the columns, which leaves single spaces to be part of the values."""
    lines = [line.strip() for line in data[:_SAMPLE_BYTES].splitlines()[:30] if line.strip()]
    gaps = {len(re.findall(b"  +", line)) for line in lines}
    return len(gaps) == 1 and gaps != {0} and len({len(line.split()) for line in lines}) > 1


def _read_blocks(data: bytes, separator: str, options: ReadOptions) -> list[Block]:
    bounds = _block_bounds(data, HEAD_ROWS + (options.header or 0))
    head = blocks_of(_records(data[: bounds[1]], separator, 1))
    if len(bounds) == 2:
        return head
    spans = list(pairwise(bounds))
    line_counts = in_parallel(lambda span: count_of(b"\n", data, *span), spans)
    first_lines = np.cumsum([1, *line_counts]).tolist()
    width = int(np.median([length for length in head[0].lengths if length] or 1))
    check_limit(width, MAX_COLUMNS, "columns")
    check_table_size(first_lines[-1] - HEAD_ROWS, width)
    watcher = monitor()

    def read(index: int) -> list[Block]:
        (start, end), first = spans[index], first_lines[index]
        watcher.report(index / len(spans))
        if index < len(spans) - 1 and not _has_spaces_to_skip(data, separator, start, end):
            piece = pa.py_buffer(data).slice(start, end - start)
            if block := regular_block(piece, width, range(first, first + line_counts[index]), separator):
                return [block]
        return blocks_of(_records(data[start:end], separator, first))

    return head + [block for blocks in in_parallel(read, range(1, len(spans))) for block in blocks]


def _has_spaces_to_skip(data: bytes, separator: str, start: int, end: int) -> bool:
    """Arrow cannot skip the spaces before a quote, or a run of them that parts two cells."""
    if data.find(b" ", start, end) < 0:
        return False
    if separator == " ":
        return any(data.find(run, start - 1, end) >= 0 for run in (b"  ", b"\n "))
    padded_quote = re.compile(rb' "(?<=[%b\n ] ")' % re.escape(separator.encode()))
    return data.find(b'"', start, end) >= 0 and bool(padded_quote.search(data, start - 1, end))


def _block_bounds(data: bytes, head_lines: int) -> list[int]:
    """Where to cut the text: a head, the bulk and a tail, each ending outside any quotes."""
    if len(data) < _SMALL_BYTES:
        return [0, len(data)]
    head, tail = 0, len(data)
    for _ in range(min(head_lines, MAX_ROWS)):
        head = data.find(b"\n", head) + 1 or len(data)
    for _ in range(TAIL_ROWS):
        tail = max(0, data.rfind(b"\n", 0, tail))
    bounds = [0]
    for wanted in (*range(head - 1, tail, _BLOCK_BYTES), tail) if head < tail else ():
        if wanted < bounds[-1]:
            continue
        first = end = data.find(b"\n", wanted) + 1
        quotes = count_of(b'"', data, bounds[-1], end) if end else 0
        while quotes % 2 and 0 < end < first + _SMALL_BYTES:
            start, end = end, data.find(b"\n", end) + 1
            quotes += data.count(b'"', start, end)
        # A quote that never closes is an inch mark, or an error that the reader will name.
        if 0 < (end := first if quotes % 2 else end) < len(data):
            bounds.append(end)
    return [*bounds, len(data)]


def _records(data: bytes, separator: str, first_line: int) -> Iterator[Row]:
    lines = io.StringIO(data.decode(), newline="").readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    for record in reader:
        end = reader.line_num
        if end - start > 1 or end == len(lines):
            _check_quotes(lines[start:end], separator, first_line + start)
        yield first_line + start, record
        start = end


def _check_quotes(lines: list[str], separator: str, line: int) -> None:
    """A quote that is left open swallows the rows after it without a word."""
    try:
        list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        if len(lines) > 1 or "end of data" in str(error):
            raise InputError(f"A quote opens on line {line} and is never closed; the file may be cut off.") from None
