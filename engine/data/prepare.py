"""From a described table to a dataset: make the classes, and pack the columns."""

import numpy as np

from engine.data.attribute import Attribute, Kind
from engine.data.bins import binned
from engine.data.dataset import Dataset
from engine.data.schema import Schema
from engine.errors import MAX_CLASSES, InputError, check_limit
from engine.wording import quoted

# A numeric target with more values than this is a quantity, not a set of classes.
MAX_NUMERIC_CLASSES = 20


class NeedsBins(InputError):
    """The target is a quantity, and must be cut into bins to be predicted."""


def prepare(schema: Schema) -> Dataset:
    settings, field, parts = schema.settings, schema.fields[schema.target], schema.parts
    target, name = field.attribute, quoted(field.attribute.name)
    if field.doubt:
        raise InputError(f"Column {name}: {field.doubt}")
    if not len(parts.training):
        raise InputError(f"No row has a value for {name}, the column to predict.")
    if (settings.test_share and not len(parts.test)) or (settings.validation_share and not len(parts.validation)):
        raise InputError("There are too few rows to hold any out.")
    if target.numeric and settings.target_binning:
        target = binned(target, settings.target_binning, parts.training)
    elif target.numeric:
        target = _values_as_classes(target)
    check_limit(len(target.labels), MAX_CLASSES, f"different values of {name} to predict")
    attributes = tuple(field.attribute for field in schema.used)
    dataset = Dataset(attributes, target, parts.training, parts.test, parts.validation, settings.binning)
    return dataset.trained_on(parts.training)


def _values_as_classes(target: Attribute) -> Attribute:
    if target.distinct_count > MAX_NUMERIC_CLASSES:
        what = "dates" if target.kind == Kind.DATE else "numbers"
        raise NeedsBins(
            f"{quoted(target.name)} holds {target.distinct_count:,} different {what}, too many to be classes."
        )
    values = np.unique(target.values[~target.missing])
    codes = np.searchsorted(values, target.values).astype(np.uint8)
    labels = tuple(map(target.show, values.tolist()))
    return Attribute(target.name, Kind.CATEGORICAL, codes, labels, source=target)
