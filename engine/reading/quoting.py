"""What the quotes of a delimited file tell: that they are single ones, or that an NA without them is missing."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from engine.reading.grid import Block

SWAPPED_QUOTES = bytes.maketrans(b"'\"", b"\"'")
_GUARD = re.compile(rb"""'(?:(?<=^')|(?<=[,\n]')|(?<=[,\n]"'))(?=[-=+@][^'\n])""")
_SAMPLE_BYTES = 1 << 14
_BARE_WORDS_OF_R = re.compile(rb"(?:NA|NaN|-?Inf|TRUE|FALSE|[-+.,:\deE ]*)")


def has_single_quotes(sample: bytes, separator: str) -> bool:
    """Whether every cell that opens with one also closes with one, and none opens with a double quote."""
    sample, mark = sample[: sample.rfind(b"\n") + 1] or sample, re.escape(separator.encode())
    opening = rb"(?m)(?:^|(?<=%b)) *" % mark
    if b"'" not in sample or re.search(opening + b'"', sample):
        return False
    rest, count = re.subn(opening + rb"'(?:[^'\n]|'')*' *(?=%b|\r?$)" % mark, b"", sample)
    return count > 1 and not re.search(opening + b"'", rest)


def with_quotes_swapped(block: Block) -> Block:
    def swapped(cells: pa.Array) -> pa.Array:
        validity, offsets, text = cells.buffers()
        text = pa.py_buffer(text.to_pybytes().translate(SWAPPED_QUOTES))
        return pa.Array.from_buffers(pa.string(), len(cells), [validity, offsets, text], offset=cells.offset)

    return replace(block, columns=[*map(swapped, block.columns)])


def without_formula_guards(data: bytes) -> bytes:
    """TreeStep and other careful programs write '=1+1, so that a spreadsheet does not run it."""
    return _GUARD.sub(b"", data) if b"'" in data else data


def without_bare_na(data: bytes, separator: str) -> bytes:
    """R puts quotes round every word, and none round the NA of a missing value."""
    if not data.startswith(b'"') or not _is_from_r(data[:_SAMPLE_BYTES], separator) or b"NA" not in data:
        return data
    text = np.frombuffer(data + b"\n", np.uint8)
    starts = np.flatnonzero(text[:-2] == ord("N"))
    ends = np.frombuffer(separator.encode() + b"\r\n", np.uint8)
    starts = starts[(text[starts + 1] == ord("A")) & np.isin(text[starts - 1], ends) & np.isin(text[starts + 2], ends)]
    starts = starts[np.searchsorted(np.flatnonzero(text == ord('"')), starts) % 2 == 0]
    # Empty quotes keep a cell in its place even where spaces part the cells.
    changed = text[:-1].copy()
    changed[starts] = changed[starts + 1] = ord('"')
    return changed.tobytes()


def _is_from_r(sample: bytes, separator: str) -> bool:
    rows = sample[sample.find(b"\n") + 1 : sample.rfind(b"\n")]
    # The sample may end inside a quoted cell.
    outside = b"".join(rows.split(b'"')[::2])
    return b'"' in rows and all(
        map(_BARE_WORDS_OF_R.fullmatch, re.split(rb"[\r\n%b]" % re.escape(separator.encode()), outside))
    )
