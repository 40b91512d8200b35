"""Working, or a key, that stands beside a table on the far side of an empty column."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import runs_in


def columns_of_table(rows: Sequence[Sequence[str]]) -> range:
    """The columns to keep, judged by the first rows. What runs down the whole table with it is part of it."""
    is_filled = np.array([[bool(cell) for cell in row] for row in rows])
    used = is_filled.sum(0) > 0
    starts, sizes = runs_in(used)
    parts = [
        range(start, start + size) for start, size in zip(starts.tolist(), sizes.tolist(), strict=True) if used[start]
    ]
    main = max(parts, key=lambda part: int(is_filled[:, part].sum()))
    own = np.flatnonzero(2 * is_filled[:, main].sum(1) > len(main))
    if len(parts) == 1 or len(main) < 2 or len(own) < 4:
        return range(len(used))

    def belongs(part: range) -> bool:
        cells = is_filled[own[0] : own[-1] + 1, part]
        is_named = cells[:3].all(1).any()
        reaches_the_end = cells[-max(len(cells) // 5, 1) :].any()
        is_mostly_filled = cells[0].all() and cells.all(1).mean() > 0.65
        goes_on_below = is_filled[own[-1] + 1 :, part].any(1).sum() > is_filled[own[-1] + 1 :, main].any(1).sum()
        return bool(is_named and (reaches_the_end or is_mostly_filled) and not goes_on_below)

    kept = [part for part in parts if part is main or belongs(part)]
    return range(0 if kept[0] is parts[0] else kept[0].start, len(used) if kept[-1] is parts[-1] else kept[-1].stop)
