"""At large nodes, rule out most numeric columns without sorting them.

Add the rows up in buckets of neighbouring ranks. A threshold between two buckets can be scored from
those sums. One inside a bucket can do no better than if that bucket's rows cost nothing, since more rows
never lower a branch's disorder. A column whose best case loses to a real threshold cannot win.
"""

import math
from collections.abc import Sequence

import numpy as np

from engine.arrays import Array, slices_of
from engine.data.packing import Pack
from engine.id3.fast.batch import Batch
from engine.id3.fast.disorder import disorder, weight_in
from engine.id3.measures import SQUARED_SPREAD, Impurity
from engine.progress import THREADS, in_parallel

# Far more than any rounding.
_MARGIN = 1e-6
_SUMS_AT_ONCE = 1 << 19


def may_win(batch: Batch, pack: Pack) -> Array:
    """Whether each column of a pack (axis 0) is worth searching at each node (axis 1)."""
    rows = batch.groups.rows
    bucket_bits = min(max((len(rows) // batch.node_count).bit_length() - 5, 7), 11)
    shifts = (np.maximum(pack.rank_bits - bucket_bits, 0) + pack.class_bits).astype(pack.cells.dtype)
    # One more holds the missing cells.
    buckets = (1 << bucket_bits) + 1
    table_size = batch.class_count * batch.node_count * buckets
    row_slots = ((batch.groups.owners * batch.class_count + batch.classes) * buckets).astype(np.uint32)
    amounts: Sequence[Array | int] = [1] if batch.only_counts else batch.amounts
    if batch.impurity is SQUARED_SPREAD:
        amounts = [*batch.amounts, batch.amounts[1] ** 2 / batch.amounts[0]]

    def slots_in(column: int) -> Array:
        cells = np.empty(len(rows), pack.cells.dtype)
        pack.gather(slice(column, column + 1), rows, cells[np.newaxis])
        slots = (cells >> shifts[column]).astype(np.uint32, copy=False)
        if pack.has_missing:
            np.putmask(slots, pack.is_missing(cells), buckets - 1)
        slots += row_slots
        return slots.astype(np.intp)

    def screen(columns: slice) -> tuple[Array, Array]:
        tables = np.zeros((len(amounts), columns.stop - columns.start, table_size), np.result_type(amounts[0]))
        for place, slots in enumerate(map(slots_in, range(columns.start, columns.stop))):
            for table, each in zip(tables[:, place], amounts, strict=True):
                np.add.at(table, slots, each)
        # `disorder` takes the sums along the first axis. After it come the column, the node and the bucket.
        tables = tables.reshape(len(amounts), -1, batch.node_count, batch.class_count, buckets)
        sums = tables.transpose(0, 3, 1, 2, 4).reshape(-1, tables.shape[1], batch.node_count, buckets)
        return _real_and_best_case(sums, batch.impurity)

    piece_count = max(THREADS, math.ceil(len(pack.cells) * table_size / _SUMS_AT_ONCE))
    found = in_parallel(screen, slices_of(len(pack.cells), piece_count))
    real, inside = (np.concatenate(each) for each in zip(*found, strict=True))
    # A column of few numbers has a bucket for each, and so no thresholds inside them.
    best_cases = np.where(pack.rank_bits[:, np.newaxis] <= bucket_bits, real, inside)
    return best_cases <= real.min(0) + _MARGIN * batch.weights


def _real_and_best_case(sums: Array, impurity: Impurity) -> tuple[Array, Array]:
    """The least disorder of a threshold between buckets, and the least that one inside a bucket could have."""
    # A variance's disorder leaves out Σw·y², so a bucket that costs nothing must give its own back.
    sums, left_out = (sums[:2], sums[2, ..., :-1]) if impurity is SQUARED_SPREAD else (sums, 0.0)
    sums, of_missing = sums[..., :-1], disorder(sums[..., -1:], impurity)
    through = np.cumsum(sums, axis=-1)
    after = through[..., -1:] - through
    on_left, on_right = disorder(through, impurity), disorder(after, impurity) + of_missing
    parts_rows = (weight_in(through, impurity) > 0) & (weight_in(after, impurity) > 0)
    real = np.where(parts_rows, on_left + on_right, np.inf).min(-1)
    inside = on_right - left_out
    inside[..., 1:] += on_left[..., :-1]
    return real, inside.min(-1)
