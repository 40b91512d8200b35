"""The questions of many nodes, held in two arrays so that a whole level of rows is routed at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from engine.arrays import Array, RowGroups, owners_of, ranges, runs_in, scrambled, starts_of
from engine.data.attribute import Attribute, values_in
from engine.id3.questions import Cuts, EachValue, Groups, OneValue, Question


class Shape(IntEnum):
    NO_QUESTION = 0
    CUTS = 1
    EACH_VALUE = 2
    ONE_VALUE = 3
    GROUPS = 4


HEAD = np.dtype(
    [
        ("attribute", np.int32),
        ("parameter_count", np.int32),
        ("sides", np.int32),  # the branches for values; missing cells have their own if missing_branch is this
        ("missing_branch", np.int32),
        ("shape", np.int8),
        ("chosen", bool),
    ]
)
# A threshold or a category, in rising order, with the branch that it belongs to.
PARAMETER = np.dtype([("value", float), ("branch", np.int32)])


@dataclass(frozen=True, eq=False)
class QuestionList:
    heads: Array
    # Those of each question in turn.
    parameters: Array

    @staticmethod
    def blank(count: int) -> "QuestionList":
        return QuestionList(np.zeros(count, HEAD), np.zeros(0, PARAMETER))

    @staticmethod
    def of(question: Question) -> "QuestionList":
        shape, sides, parameters = Shape.EACH_VALUE, 0, list[tuple[float, int]]()
        match question:
            case Cuts(thresholds=thresholds):
                shape, sides = Shape.CUTS, len(thresholds) + 1
                parameters = [(threshold, branch) for branch, threshold in enumerate(thresholds)]
            case OneValue(code=code):
                shape, sides, parameters = Shape.ONE_VALUE, 2, [(code, 0)]
            case Groups(groups=groups):
                shape, sides = Shape.GROUPS, len(groups)
                parameters = sorted((code, branch) for branch, group in enumerate(groups) for code in group)
        missing_branch = sides if question.missing_joins is None else question.missing_joins
        head = question.attribute, len(parameters), sides, missing_branch, shape, question.chosen
        return QuestionList(np.array([head], HEAD), np.array(parameters, PARAMETER))

    @staticmethod
    def simple(shapes: Array, attributes: Array, values: Array, missing_sides: Array) -> "QuestionList":
        """Questions with one threshold or category at most, as given in `values`."""
        has_value = (shapes == Shape.CUTS) | (shapes == Shape.ONE_VALUE)
        heads, parameters = np.zeros(len(shapes), HEAD), np.zeros(np.count_nonzero(has_value), PARAMETER)
        heads["shape"], heads["parameter_count"] = shapes, has_value
        heads["attribute"] = np.where(shapes == Shape.NO_QUESTION, 0, attributes)
        heads["sides"], heads["missing_branch"] = 2 * has_value, missing_sides * has_value
        parameters["value"] = values[has_value]
        return QuestionList(heads, parameters)

    @staticmethod
    def grouped(attributes: Array, counts: Array, codes: Array, sides: Array, missing_sides: Array) -> "QuestionList":
        """Questions with one or two groups. Each has so many of the `codes`, with their `sides`."""
        heads, parameters = np.zeros(len(counts), HEAD), np.zeros(len(codes), PARAMETER)
        heads["shape"], heads["attribute"], heads["parameter_count"] = Shape.GROUPS, attributes, counts
        heads["sides"] = np.maximum.reduceat(sides, starts_of(counts)) + 1
        heads["missing_branch"] = np.minimum(missing_sides, heads["sides"])
        parameters["value"], parameters["branch"] = codes, sides
        return QuestionList(heads, parameters)

    @staticmethod
    def joined(lists: Sequence["QuestionList"]) -> "QuestionList":
        return QuestionList(
            joined_records([each.heads for each in lists]), joined_records([each.parameters for each in lists])
        )

    def __len__(self) -> int:
        return len(self.heads)

    def __getitem__(self, index: int) -> Question:
        attribute, count, sides, missing_branch, shape, chosen = self.heads[index].item()
        parameters = self.parameters[self.starts[index] :][:count].tolist()
        common: dict[str, Any] = {"missing_joins": missing_branch if missing_branch < sides else None, "chosen": chosen}
        match shape:
            case Shape.CUTS:
                return Cuts(attribute, tuple(value for value, _ in parameters), **common)
            case Shape.EACH_VALUE:
                return EachValue(attribute, **common)
            case Shape.ONE_VALUE:
                return OneValue(attribute, int(parameters[0][0]), **common)
            case Shape.GROUPS:
                groups = [tuple(int(code) for code, branch in parameters if branch == side) for side in range(sides)]
                return Groups(attribute, tuple(groups), **common)
        raise LookupError("nothing is asked there")

    def take(self, places: Array) -> "QuestionList":
        heads = self.heads.take(places)
        return QuestionList(heads, self.parameters.take(ranges(self.starts[places], heads["parameter_count"])))

    def replacing(self, places: Array, others: "QuestionList") -> "QuestionList":
        order = np.arange(len(self))
        order[places] = len(self) + np.arange(len(others))
        return QuestionList.joined([self, others]).take(order)

    def spread_over(self, asks: Array) -> "QuestionList":
        """A longer list, with these questions where `asks` is true, and none elsewhere."""
        heads = np.zeros(len(asks), HEAD)
        heads.put(np.flatnonzero(asks), self.heads)
        return QuestionList(heads, self.parameters)

    @cached_property
    def starts(self) -> Array:
        return starts_of(self.heads["parameter_count"])

    @property
    def attributes(self) -> Array:
        return self.heads["attribute"]

    @property
    def shapes(self) -> Array:
        return self.heads["shape"]

    @cached_property
    def is_one_threshold(self) -> Array:
        return (self.shapes == Shape.CUTS) & (self.heads["parameter_count"] == 1)

    @cached_property
    def joins_missing(self) -> Array:
        return self.heads["missing_branch"] < self.heads["sides"]

    @cached_property
    def first_values(self) -> Array:
        """The first threshold or category of each question that has one."""
        return np.append(self.parameters["value"], np.nan)[self.starts]

    @cached_property
    def fingerprints(self) -> Array:
        """Equal for questions that are equal."""
        values = scrambled(np.ascontiguousarray(self.parameters["value"]).view(np.uint64))
        parts = scrambled(values + self.parameters["branch"].astype(np.uint64) + np.uint64(1))
        running = np.append(np.uint64(0), np.cumsum(parts))
        fingerprints = running[self.starts + self.heads["parameter_count"]] - running[self.starts]
        for name in ("attribute", "shape", "missing_branch"):
            fingerprints = scrambled(fingerprints + self.heads[name].astype(np.uint64))
        return fingerprints

    def alike_together(self) -> Array:
        """The order of the questions in which `route` is quickest."""
        return np.lexsort((self.attributes.astype(np.min_scalar_type(self.attributes.max())), self.shapes))

    def route(self, attributes: Sequence[Attribute], groups: RowGroups) -> Array:
        """The branch that each row takes, when each group of rows is asked its question."""
        spans = pairwise([*runs_in(self.shapes)[0].tolist(), len(self)])
        parts = [self._route_alike(slice(first, last), attributes, groups.span(first, last)) for first, last in spans]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def _route_alike(self, alike: slice, attributes: Sequence[Attribute], groups: RowGroups) -> Array:
        """For questions of one shape."""
        heads, shape = self.heads[alike], int(self.shapes[alike.start])
        asked, cells = zip(*values_in(attributes, heads["attribute"], groups), strict=True)
        values = cells[0] if len(cells) == 1 else np.concatenate(cells)

        def for_each_row(amounts: Array) -> Array:
            return amounts if len(amounts) == 1 else amounts.repeat(groups.sizes)

        if shape == Shape.EACH_VALUE:
            return values
        if shape == Shape.ONE_VALUE:
            branches = (values != for_each_row(self.first_values[alike])).view(np.uint8)
        elif shape == Shape.CUTS:
            branches = (values > for_each_row(self.first_values[alike])).view(np.uint8)
            counts = heads["parameter_count"]
            for further in range(1, counts.max()):
                thresholds = self.parameters["value"].take(self.starts[alike] + further, mode="clip")
                branches += values > for_each_row(np.where(further < counts, thresholds, np.inf))
        else:
            code_count = max(len(attribute.labels) for attribute in asked) + 2
            branches = self.take(np.arange(alike.start, alike.stop))._group_of(values, groups.owners, code_count)
        if any(attribute.missing_count for attribute in asked):
            is_missing = np.concatenate(list(map(Attribute.are_missing, asked, cells)))
            branches = np.where(is_missing, for_each_row(heads["missing_branch"]), branches)
        return branches

    def _group_of(self, codes: Array, questions: Array, code_count: int) -> Array:
        listed = owners_of(self.heads["parameter_count"]) * code_count + self.parameters["value"].astype(np.intp)
        wanted = questions * code_count + codes
        places = np.searchsorted(listed, wanted).clip(max=len(listed) - 1)
        no_branch = self.heads["sides"].max() + 1
        return np.where(listed[places] == wanted, self.parameters["branch"][places], no_branch)


def joined_records(arrays: Sequence[Array]) -> Array:
    """As plain bytes, which NumPy copies many times faster than field by field."""
    kind = arrays[0].dtype
    return np.concatenate([array.view(f"V{kind.itemsize}") for array in arrays]).view(kind)
