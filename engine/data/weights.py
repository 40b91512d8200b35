"""How much each row counts: a number of repeats, or a survey weight."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Array
from engine.data.attribute import Attribute, Kind
from engine.data.table import Table
from engine.errors import InputError
from engine.wording import counted, quoted

# Sums of weights must stay far from the ends of a float.
_LIGHTEST, _HEAVIEST = 1e-100, 1e100
_COUNT_NAME = re.compile(
    r"(?i)n|counts?|cases|freq(?:uency)?|(?:number|no\.?)[ _]of[ _](?:cases|rows|people|respondents)"
)
_WEIGHT_NAME = re.compile(
    r"(?i)fnlwgt|(?:(?:survey|sampl\w*|case|row|final|design|person|p|f)[ _.]?)?(?:weights?|wt|wgtp?|wght)"
)


class BadWeights(InputError):
    """Some row has no weight that it could count for."""


@dataclass(frozen=True, eq=False)
class Weights:
    attribute: Attribute

    @property
    def name(self) -> str:
        return self.attribute.name

    @property
    def values(self) -> Array:
        return self.attribute.values

    @cached_property
    def are_counts(self) -> bool:
        """Whole numbers stand for repeated rows, so limits and pruning count them as rows."""
        return not (self.values % 1 > 0).any()

    @cached_property
    def are_frequencies(self) -> bool:
        """Whether each repeat is evidence of its own. One respondent who stands for 1,500 people is still one."""
        if not self.are_counts or _WEIGHT_NAME.fullmatch(self.name):
            return False
        return bool(_COUNT_NAME.fullmatch(self.name) or self.values[self.values > 0].min(initial=1_000) <= 10)


def checked_weights(attribute: Attribute, table: Table, rows: Array) -> Weights:
    """The column as weights. Each of `rows` must have one."""
    values = attribute.values[rows]
    is_out_of_range = (values > _HEAVIEST) | ((values > 0) & (values < _LIGHTEST))
    for is_wrong, fault in (
        (np.isnan(values), "no weight"),
        (values < 0, "a negative weight"),
        (is_out_of_range, "a weight too large or small to add up"),
    ):
        if is_wrong.any():
            first = int(rows[is_wrong.argmax()])
            cell = table.column(attribute.name).text(first)
            found = f"{table.place(first)} has {quoted(cell)}" if cell else f"{table.place(first)} is empty"
            have = counted(int(is_wrong.sum()), "row has", "rows have")
            raise BadWeights(
                f"In {quoted(attribute.name)} of {table.name}, {have} {fault}: {found}. Each needs 0 or more."
            )
    return Weights(replace(attribute, values=np.nan_to_num(attribute.values)))


def looks_like_weights(attribute: Attribute) -> bool:
    """Only ever a suggestion: a column called weight may hold kilograms."""
    name = attribute.name.partition(": ")[0]
    if attribute.kind != Kind.NUMERIC or not (_WEIGHT_NAME.fullmatch(name) or _COUNT_NAME.fullmatch(name)):
        return False
    return not (attribute.unit or (attribute.values < 0).any())
