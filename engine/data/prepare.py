"""From a described table to a dataset: make the target, and pack the columns."""

from dataclasses import replace

import numpy as np

from engine.data.attribute import Attribute, Kind
from engine.data.bins import Binning, binned
from engine.data.dataset import Dataset
from engine.data.forms import MOST_NUMERIC_CLASSES, Predicted
from engine.data.schema import Field, Schema
from engine.data.subgroup import subgroup_text
from engine.data.target import Classes, Quantity, Target
from engine.data.weights import checked_weights
from engine.errors import MAX_CLASSES, InputError, check_limit
from engine.wording import quoted

# Its square must fit in a float.
_LARGEST_QUANTITY = 1e100


class NeedsBands(InputError):
    """The target has too many values to be classes, and cannot be a quantity."""


class EmptySubgroup(InputError):
    """The filters leave no rows."""


def prepare(schema: Schema) -> Dataset:
    settings, parts = schema.settings, schema.parts
    if len(schema.table) and not schema.is_in_subgroup.any():
        raise EmptySubgroup(f"There is no row where {subgroup_text(schema.filters)}.")
    if not len(parts.training):
        also = "" if schema.weight is None else ", and a weight above 0"
        _without_doubt(schema.fields[schema.target])
        raise InputError(f"No row has a value for {quoted(schema.target_name)}, the column to predict{also}.")
    if (settings.test_share and not len(parts.test)) or (settings.validation_share and not len(parts.validation)):
        raise InputError("There are too few rows to hold any out.")
    attributes = tuple(field.attribute for field in schema.used)
    dataset = Dataset(attributes, _target(schema), parts.training, parts.test, parts.validation, settings.binning)
    return replace(dataset, filters=schema.filters, decimals=settings.decimals).trained_on(parts.training)


def _target(schema: Schema) -> Target:
    column, rows, weights = _without_doubt(schema.fields[schema.target]), schema.parts.training, None
    if schema.weight is not None:
        weights = checked_weights(
            _without_doubt(schema.fields[schema.weight]),
            schema.table,
            np.flatnonzero(~column.missing & schema.is_in_subgroup),
        )
    if schema.form == Predicted.AS_QUANTITY:
        if np.nanmax(abs(column.values)) > _LARGEST_QUANTITY:
            raise InputError(f"{quoted(column.name)} holds numbers above 1e100, which are too large to average.")
        return Quantity(column, weights)
    if isinstance(schema.form, Binning):
        column = binned(column, schema.form, rows, weights.values[rows] if weights else None)
    elif column.numeric:
        column = _values_as_classes(column)
    check_limit(len(column.labels), MAX_CLASSES, f"different values of {quoted(column.name)} to predict")
    interest = schema.settings.interests.get(column.name)
    return Classes(column, weights, interest if interest and interest.label in column.labels else None)


def _without_doubt(field: Field) -> Attribute:
    if field.doubt:
        raise InputError(f"Column {quoted(field.attribute.name)}: {field.doubt}")
    return field.attribute


def _values_as_classes(target: Attribute) -> Attribute:
    what, most = ("dates", MOST_NUMERIC_CLASSES) if target.kind == Kind.DATE else ("numbers", MAX_CLASSES)
    if target.distinct_count > most:
        raise NeedsBands(
            f"{quoted(target.name)} holds {target.distinct_count:,} different {what}, too many to be classes."
        )
    values = np.unique(target.values[~target.missing])
    codes = np.searchsorted(values, target.values).astype(np.min_scalar_type(len(values) + 2))
    labels = tuple(map(target.show, values.tolist()))
    return Attribute(target.name, Kind.CATEGORICAL, codes, labels, source=target)
