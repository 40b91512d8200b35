"""Sorting and searching a table for the eye. The table itself stays in its order."""

import numpy as np
import pyarrow.compute as pc

from engine.arrays import Array
from engine.data.attribute import Attribute
from engine.data.table import Column, Table
from engine.progress import in_parallel


def rows_holding(table: Table, text: str) -> Array:
    """Whether any cell of each row has the text in it, in either case."""

    def holds(column: Column) -> Array:
        encoded = column.as_text().fill_null("").dictionary_encode().combine_chunks()
        return np.asarray(pc.match_substring(encoded.dictionary, text, ignore_case=True))[encoded.indices.to_numpy()]

    return np.logical_or.reduce(in_parallel(holds, table.columns))


def sorted_rows(attribute: Attribute, *, descending: bool) -> Array:
    """Numbers and dates by value, and categories in their own order. Missing cells come last."""
    values = np.where(attribute.missing, np.nan, attribute.values)
    return np.argsort(-values if descending else values, kind="stable")
