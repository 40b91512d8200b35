"""At a large node, rule out most numeric columns without sorting them.

Add the rows up in buckets of neighbouring ranks. A threshold between two buckets can be scored from
those sums. One inside a bucket can do no better than if that bucket's rows cost nothing, since more rows
never lower a branch's disorder. A column whose best case loses to a real threshold cannot win.
"""

import numpy as np

from engine.arrays import Array
from engine.data.packing import Pack
from engine.id3.fast.batch import Batch
from engine.id3.fast.disorder import disorder, weight_in
from engine.id3.measures import SQUARED_SPREAD
from engine.progress import in_parallel

# Far more than any rounding.
_MARGIN = 1e-6


def may_win(batch: Batch, pack: Pack, cells: Array) -> Array:
    """The columns of a pack that are worth searching, at the one node of a batch."""
    bucket_bits = min(max(cells.shape[1].bit_length() - 5, 7), 11)
    shifts = np.maximum(pack.rank_bits - bucket_bits, 0) + pack.class_bits
    # One more holds the missing cells.
    buckets = (1 << bucket_bits) + 1
    class_slots = batch.classes.astype(np.uint32) * buckets
    amounts = [None] if batch.only_counts else batch.amounts
    if batch.impurity is SQUARED_SPREAD:
        amounts = [*batch.amounts, batch.amounts[1] ** 2 / batch.amounts[0]]

    def add_up(column: int) -> Array:
        slots = (cells[column] >> int(shifts[column])).astype(np.uint32, copy=False)
        if pack.has_missing:
            np.putmask(slots, pack.is_missing(cells[column]), buckets - 1)
        slots += class_slots
        slots = slots.astype(np.intp)
        return np.concatenate([np.bincount(slots, each, batch.class_count * buckets) for each in amounts])

    tables = in_parallel(add_up, range(len(cells)), worthwhile=cells.shape[1] > 50_000)
    sums = np.stack([table.reshape(-1, buckets) for table in tables], axis=1)
    # A variance's disorder leaves out Σw·y², so a bucket that costs nothing must give its own back.
    sums, left_out = (sums[:2], sums[2, :, :-1]) if batch.impurity is SQUARED_SPREAD else (sums, 0.0)
    sums, of_missing = sums[..., :-1], disorder(sums[..., -1:], batch.impurity)
    through = np.cumsum(sums, axis=2)
    after = through[..., -1:] - through
    on_left, on_right = disorder(through, batch.impurity), disorder(after, batch.impurity) + of_missing
    parts_rows = (weight_in(through, batch.impurity) > 0) & (weight_in(after, batch.impurity) > 0)
    real = np.where(parts_rows, on_left + on_right, np.inf).min(1)
    inside = on_right - left_out
    inside[:, 1:] += on_left[:, :-1]
    # A column of few numbers has a bucket for each, and so no thresholds inside them.
    best_cases = np.where(pack.rank_bits <= bucket_bits, real, inside.min(1))
    return np.flatnonzero(best_cases <= real.min() + _MARGIN * batch.weights[0])
