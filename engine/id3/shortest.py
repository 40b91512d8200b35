"""A node's rule in its shortest form: one condition for each column, however often the path asks about it."""

import math
from dataclasses import dataclass, replace

from engine.id3.conditions import AnyBut, Condition, Interval, Missing, OneOf
from engine.id3.naming import text_of, way_in
from engine.id3.tree import Tree
from engine.progress import report
from engine.wording import listed


@dataclass(frozen=True)
class Limits:
    """What a path leaves open of one column."""

    low: float = -math.inf
    high: float = math.inf
    # None is any category that is not `excluded`, even one that was never seen.
    codes: frozenset[int] | None = None
    excluded: frozenset[int] = frozenset()
    allows_values: bool = True
    allows_missing: bool = True

    def within(self, condition: Condition) -> "Limits":
        if isinstance(condition, Missing):
            return replace(self, allows_values=False)
        limits = replace(self, allows_missing=self.allows_missing and condition.or_missing)
        match condition:
            case Interval(low, high):
                limits = replace(limits, low=max(self.low, low), high=min(self.high, high))
            case OneOf(codes):
                limits = replace(limits, codes=frozenset(codes) if self.codes is None else self.codes & set(codes))
            case AnyBut(code):
                limits = replace(limits, excluded=self.excluded | {code})
        if limits.codes is not None:
            limits = replace(limits, codes=limits.codes - limits.excluded)
        is_empty = limits.low >= limits.high or limits.codes == frozenset()
        return replace(limits, allows_values=False) if is_empty else limits


class Paths:
    """The limits on the way to each node, by column. Nodes share the work of their common ancestors."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._limits: dict[int, dict[int, Limits]] = {0: {}}
        self._texts: dict[tuple[int, Limits], str] = {}

    def limits(self, node: int) -> dict[int, Limits]:
        unknown = []
        while node not in self._limits:
            unknown.append(node)
            node = int(self.tree.parent[node])
        limits = self._limits[node]
        for child in reversed(unknown):
            attribute, condition = way_in(self.tree, child)
            index = self.tree.dataset.index_of[attribute.name]
            limits = self._limits[child] = {**limits, index: limits.get(index, Limits()).within(condition)}
        return limits

    def rule(self, node: int) -> str:
        report()
        for each in self.limits(node).items():
            if each not in self._texts:
                self._texts[each] = self._text(*each)
        return " and ".join(self._texts[each] for each in self.limits(node).items()) or "all rows"

    def _text(self, index: int, limits: Limits) -> str:
        attribute = self.tree.dataset.attributes[index]
        # Where no cell is missing, "or is missing" is true of no row.
        or_missing = limits.allows_missing and attribute.missing_count > 0
        if not limits.allows_values:
            return text_of(attribute, Missing())
        if attribute.numeric:
            return text_of(attribute, Interval(limits.low, limits.high, or_missing))
        seen = set(self.tree.dataset.seen(index).tolist())
        codes = seen - limits.excluded if limits.codes is None else limits.codes
        others = [attribute.labels[code] for code in sorted(seen - codes)]
        if len(others) >= len(codes) or len(codes) == 1:
            return text_of(attribute, OneOf(tuple(sorted(codes)), or_missing))
        if not others:
            return f"{attribute.name} is not missing"
        text = f"{attribute.name} is not {listed(others, len(others) + 1, 'or')}"
        return f"({text} or is missing)" if or_missing else text
