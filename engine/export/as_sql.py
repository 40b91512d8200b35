"""The tree as one SQL query on a table called `data`.

Each leaf is a WHEN with its whole rule, since databases limit how deeply CASE may nest.
"""

import math
from collections.abc import Sequence

import numpy as np

from engine.data.attribute import CLOCK, Attribute, Kind
from engine.data.schema import Schema
from engine.data.table import unique_names
from engine.data.target import Quantity, with_interest
from engine.export.as_text import depth_first
from engine.export.sql_cells import cell_of, sql_list, sql_name, sql_text
from engine.id3.questions import Cuts
from engine.id3.shortest import Limits, Paths
from engine.id3.tree import Tree
from engine.judge.predict import asked_attributes
from engine.wording import number

_ABOUT = """  -- A decision tree from TreeStep. Each inner SELECT reads the cells as they are written in the file.
  -- The first WHEN that fits wins; a row that finds no branch gets the answer of the node that it has reached."""
_ABOUT_DATES = "  -- Dates must be of a date type, or written as 2024-03-31 or 17:30. A row with any other gets NULL."


def as_sql(trees: Sequence[Tree], schema: Schema) -> str:
    outputs: dict[str, str] = {}
    for tree in trees:
        prefix = f"{tree.target.name} " if len(trees) > 1 else ""
        query = _Query(tree, schema)
        if isinstance(tree.target, Quantity):
            answers = [*map(number, tree.prediction.tolist())]
        else:
            answers = [sql_text(tree.dataset.classes[code]) for code in tree.prediction.tolist()]
        outputs[f"{prefix}prediction"] = query.giving(answers)
        if target := with_interest(tree.target):
            rates = [*map(repr, np.round(target.rate(tree.statistics), 10).tolist())]
            outputs[f"{prefix}share of {target.show(target.positive)}"] = query.giving(rates)
        outputs[f"{prefix}node"] = query.giving([*map(str, range(len(tree)))])
    names = unique_names([*schema.table.names, *outputs])[len(schema.fields) :]
    names = [name if name in ("prediction", "node") else sql_name(name) for name in names]
    columns = ",\n".join(f"  {value} AS {name}" for name, value in zip(names, outputs.values(), strict=True))
    about = f"{_ABOUT}\n{_ABOUT_DATES}" if any(map(asked_dates, trees)) else _ABOUT
    return f"SELECT *,\n{about}\n{columns}\nFROM data;\n"


def asked_dates(tree: Tree) -> list[Attribute]:
    asked = (tree.dataset.attributes[index] for index in asked_attributes(tree))
    return [attribute for attribute in asked if (attribute.source or attribute).kind == Kind.DATE]


def _form_of(dates: Attribute) -> str:
    return "__:__:__" if (dates.source or dates).spelling == CLOCK else "____-__-__%"


class _Query:
    def __init__(self, tree: Tree, schema: Schema) -> None:
        attributes, paths = tree.dataset.attributes, Paths(tree)
        self._cells = [
            f"{cell_of(attributes[index], schema)} AS {sql_name(attributes[index].name)}"
            for index in asked_attributes(tree)
        ]
        self._guards = [f"{sql_name(each.name)} NOT LIKE '{_form_of(each)}'" for each in asked_dates(tree)]
        # A split comes after all that is below it, and so catches only the rows that its branches do not.
        self._whens: dict[int, str] = {}
        for node in reversed([*depth_first(tree)][1:]):
            if not tree.is_split[node] or _may_have_no_branch(tree, node):
                tests = (_test(attributes[index], limits) for index, limits in paths.limits(node).items())
                self._whens[node] = " AND ".join(tests)

    def giving(self, answers: Sequence[str]) -> str:
        """`answers` has one for each node."""
        if not self._cells:
            return answers[0]
        whens = [f"WHEN {guard} THEN NULL" for guard in self._guards]
        whens += [f"WHEN {test} THEN {answers[node]}" for node, test in self._whens.items()]
        cases = "\n    ".join([*whens, f"ELSE {answers[0]} END"])
        cells = ",\n    ".join(self._cells)
        return f"(SELECT CASE\n    {cases}\n  FROM (SELECT\n    {cells}\n  ) AS cells)"


def _may_have_no_branch(tree: Tree, node: int) -> bool:
    question = tree.question(node)
    if not isinstance(question, Cuts):
        return True
    return tree.child_count[node] < len(question.thresholds) + (2 if question.missing_joins is None else 1)


def _test(attribute: Attribute, limits: Limits) -> str:
    name = sql_name(attribute.name)
    if not limits.allows_values:
        return f"{name} IS NULL"
    if attribute.numeric:
        test = _between(attribute, limits.low, limits.high)
    elif attribute.source is not None and attribute.edges is not None:
        ends = (-math.inf, *attribute.edges, math.inf)
        codes = set(range(len(attribute.labels))) - limits.excluded if limits.codes is None else limits.codes
        bins = [_between(attribute.source, ends[code], ends[code + 1]) for code in sorted(codes)]
        test = f"({' OR '.join(bins or ['1 = 0'])})"
    elif limits.codes is None:
        test = f"{name} NOT IN {sql_list(attribute.labels[code] for code in sorted(limits.excluded))}"
    elif len(limits.codes) == 1:
        test = f"{name} = {sql_text(attribute.labels[min(limits.codes)])}"
    else:
        test = f"{name} IN {sql_list(attribute.labels[code] for code in sorted(limits.codes))}"
    return f"({test} OR {name} IS NULL)" if limits.allows_missing else test


def _between(attribute: Attribute, low: float, high: float) -> str:
    def written(value: float) -> str:
        if attribute.kind == Kind.NUMERIC:
            return number(value)
        moment = str(np.datetime64(math.floor(value), "s")).replace("T", " ")
        if attribute.spelling == CLOCK:
            return sql_text(f"{min(int(value // 3_600), 99):02}{moment[-6:]}")
        return sql_text(moment if attribute.has_times else moment[:10])

    name = sql_name(attribute.name)
    tests = [f"{name} {sign} {written(end)}" for sign, end in ((">", low), ("<=", high)) if math.isfinite(end)]
    return " AND ".join(tests) or f"{name} IS NOT NULL"
