"""CSV that is safe to open in a spreadsheet."""

import codecs
from collections.abc import Sequence
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from engine.data.table import Column, text_cells, without_empty
from engine.explain.columns import Overview
from engine.progress import in_parallel

_ROWS_AT_ONCE = 50_000
_FORMULA = r"^\s*[-=+@]|^[\t\r]"
_SIGNED_NUMBER = r"^\s*[-+][$€£]?[0-9.,]*([eE][-+]?[0-9]+)?%?\s*$"


def as_csv(columns: Sequence[Column]) -> bytes:
    """UTF-8 with the mark that Excel needs. A cell that would run as a formula gets an apostrophe."""

    def lines(cells: Sequence[pa.Array | pa.ChunkedArray]) -> bytes:
        rows = pc.binary_join_element_wise(*map(_field, cells), ",")
        return bytes(pc.binary_join(pa.ListArray.from_arrays([0, len(rows)], rows), "\r\n")[0].as_buffer()) + b"\r\n"

    starts = range(0, len(columns[0].cells), _ROWS_AT_ONCE)
    body = in_parallel(lambda start: lines([c.cells[start : start + _ROWS_AT_ONCE] for c in columns]), starts)
    return b"".join([codecs.BOM_UTF8, lines([text_cells([column.name]) for column in columns]), *body])


def overview_as_csv(overview: Overview, unit: float, unit_name: str) -> bytes:
    """A row for each column: its entropy, its gain, and what it shares with each other column."""
    profiles, unmapped = overview.profiles, [""] * (len(overview.profiles) - len(overview.shared))

    def figures(name: str, values: Sequence[float], more: Sequence[str] = ()) -> Column:
        return Column(f"{name} ({unit_name})", text_cells([*(f"{value * unit:.6f}" for value in values), *more]))

    return as_csv(
        [
            Column("column", text_cells([profile.name for profile in profiles])),
            Column(
                "binned into", text_cells([str(overview.binning) if profile.is_binned else "" for profile in profiles])
            ),
            figures("entropy", [profile.entropy for profile in profiles]),
            figures(f"gain about {profiles[0].name}", overview.gains),
            *(
                figures(f"shared with {p.name}", row, unmapped)
                for p, row in zip(profiles, overview.shared, strict=False)
            ),
        ]
    )


def without_formulas(texts: pa.Array) -> pa.Array:
    risky = pc.and_not(pc.match_substring_regex(texts, _FORMULA), pc.match_substring_regex(texts, _SIGNED_NUMBER))
    return pc.if_else(risky, pc.binary_join_element_wise("'", texts, ""), texts)


def _field(cells: pa.ChunkedArray) -> pa.Array:
    texts = cells.cast(pa.string()).fill_null("").combine_chunks()
    # One look at all the bytes spares plain columns the patterns below.
    raw = texts.buffers()[2].to_pybytes() if texts.buffers()[2] else b""
    if not raw.translate(None, b"0123456789.e-"):
        with suppress(pa.ArrowInvalid):
            without_empty(texts).cast(pa.float64())
            return texts
    if any(character in raw for character in b"-=+@\t\r"):
        texts = without_formulas(texts)
    if any(character in raw for character in b'",;\t\r\n'):
        wrapped = pc.binary_join_element_wise('"', pc.replace_substring(texts, '"', '""'), '"', "")
        texts = pc.if_else(pc.match_substring_regex(texts, '[",;\t\r\n]'), wrapped, texts)
    return texts
