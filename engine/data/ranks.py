"""A number's rank is how many different numbers of its column are lower."""

import numpy as np

from engine.arrays import Array
from engine.data.attribute import Attribute

_LARGEST = np.finfo(float).max
_ROWS_WORTH_CHECKING = 2_000


def fill_in_ranks(attribute: Attribute, ranks: Array, examples: Array) -> int:
    """Of the rows that have a number, with a row for each rank in `examples`. Gives the highest rank."""
    rows = np.flatnonzero(~attribute.missing) if attribute.missing_count else np.arange(len(ranks))
    values = attribute.values.take(rows) if attribute.missing_count else attribute.values
    if _are_close_whole_numbers(values):
        return _rank_by_marking(values, rows, ranks, examples)
    order, ordered = _in_order(values)
    if attribute.missing_count:
        order = rows.take(order)
    rising = np.zeros(len(order), ranks.dtype)
    np.not_equal(ordered[1:], ordered[:-1], out=rising[1:])
    np.cumsum(rising, out=rising, dtype=ranks.dtype)
    ranks[order], examples[rising] = rising, order
    return int(rising[-1]) if len(rising) else 0


def _are_close_whole_numbers(values: Array) -> bool:
    if len(values) < _ROWS_WORTH_CHECKING or not _are_whole(values[:100]):
        return False
    return float(values.max()) - float(values.min()) < len(values) and _are_whole(values)


def _are_whole(values: Array) -> bool:
    return bool((values == np.rint(values)).all())


def _rank_by_marking(values: Array, rows: Array, ranks: Array, examples: Array) -> int:
    """No sort is needed: mark the numbers that occur, and count along the marks."""
    steps = (values - values.min()).astype(np.intp)
    row_at = np.full(steps.max() + 1, -1)
    row_at[steps] = rows
    rank_at = (row_at >= 0).cumsum() - 1
    ranks[rows] = rank_at.astype(ranks.dtype).take(steps)
    examples[: rank_at[-1] + 1] = row_at[row_at >= 0]
    return int(rank_at[-1])


def _in_order(values: Array) -> tuple[Array, Array]:
    """The rows in the order of their numbers, and those numbers.

    Sorting is three times as quick as `argsort`, so each number carries its row in place of its last few digits.
    """
    row_mask = (1 << len(values).bit_length()) - 1
    # With other digits, infinity would be no number at all.
    order = np.clip(values, -_LARGEST, _LARGEST, dtype=float).view(np.int64)
    order &= ~row_mask
    order |= np.arange(len(values))
    order.view(float).sort()
    order &= row_mask
    ordered = values.take(order)
    if (ordered[1:] < ordered[:-1]).any():
        # Some differ only in those digits. A stable sort is quick on what is nearly in order.
        again = ordered.argsort(kind="stable")
        return order.take(again), ordered.take(again)
    return order, ordered
