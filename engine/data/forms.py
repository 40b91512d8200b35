"""The forms that a target of numbers can be predicted in: a quantity, classes, or bands."""

from enum import StrEnum

import numpy as np

from engine.arrays import Array
from engine.data.attribute import Attribute, Kind
from engine.data.bins import Binning

# More values than this are many, however many rows there are.
MOST_NUMERIC_CLASSES = 20
# Bands of equal width would put nearly every house price in the first.
USUAL_BANDS = Binning(3, equal_count=True)


class Predicted(StrEnum):
    AS_QUANTITY = "quantity"
    AS_CLASSES = "classes"


Form = Predicted | Binning


def usual_form(target: Attribute, counts: Array | None = None) -> Predicted:
    """A quantity has many values, or many for so few rows. `counts` says how often each row is repeated."""
    if target.kind != Kind.NUMERIC:
        return Predicted.AS_CLASSES
    if target.distinct_count > MOST_NUMERIC_CLASSES:
        return Predicted.AS_QUANTITY
    values = np.unique(target.values[~target.missing])
    is_rating = not (values % 1).any() and (not len(values) or values[-1] - values[0] <= 4)
    rows = len(target.values) - target.missing_count if counts is None else counts[~target.missing].sum()
    is_many = len(values) >= 3 and 2 * len(values) > rows
    return Predicted.AS_QUANTITY if is_many and not is_rating else Predicted.AS_CLASSES
