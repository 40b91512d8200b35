"""The tree as a Python function that needs nothing but the standard library."""

from collections.abc import Iterator, Sequence

from engine.data.alike import matching_for
from engine.data.attribute import MONTHS, Attribute, Kind
from engine.data.categories import SHORT_WORDS, TURKISH_I, WHOLE_ENDING, WORD
from engine.data.conventions import Conventions
from engine.data.dates import DATE_FIELDS, FULL_DATE, SHORT_FORMS, ZONES
from engine.data.interpret import spellings_of
from engine.data.numbers import DRESSING, LONG_NUMBER, spelled_pattern
from engine.data.recoding import Merge, Recoding
from engine.data.target import Quantity
from engine.data.units import unit_pattern
from engine.id3.conditions import AnyBut, Condition, Interval, Missing, OneOf
from engine.id3.describing import prediction_text
from engine.id3.naming import way_in
from engine.id3.tree import Tree
from engine.judge.predict import asked_attributes
from engine.progress import report
from engine.resources import RESOURCES

# Python limits indentation, so a deeper subtree goes on in a function of its own.
_DEEPEST = 24

_HEAD = '''"""A decision tree exported from TreeStep.

predict(row) takes a dict from column names to cells, as text or numbers, and returns the class,
or the mean of a quantity. With several targets it returns a dict of them, by name.
A missing or unseen value with no branch of its own gets the answer of the node that it has reached.
A column that the tree asks about and the row lacks raises KeyError; pass None for a missing cell.
"""

import bisect
import datetime
import math
import re
import unicodedata

'''


def as_python(trees: Sequence[Tree], conventions: Conventions, recodings: Sequence[Recoding] = ()) -> str:
    asked = [tree.dataset.attributes[index] for tree in trees for index in asked_attributes(tree)]
    written = [attribute.source or attribute for attribute in asked]
    missing = ["", *spellings_of(conventions.missing)]
    constants = {
        "_CATEGORIES": {
            a.name: (a.labels, matching_for(a.labels).value) for a in asked if not a.numeric and a.source is None
        },
        "_RECODINGS": [_recoding(each) for each in recodings],
        "_MISSING": missing,
        "_MISSING_IN_NUMBERS": missing + spellings_of(conventions.missing_in_numbers),
        "_SHORT_WORDS": sorted(SHORT_WORDS),
        "_WORD": WORD,
        "_WHOLE_ENDING": WHOLE_ENDING,
        "_LONG_NUMBER": LONG_NUMBER,
        "_DRESSING": DRESSING,
        "_SPELLED": {".": spelled_pattern(".", ","), ",": spelled_pattern(",", ".")},
        "_UNITS": {a.name: unit_pattern(a.unit) for a in written if a.unit},
        "_TURKISH_I": TURKISH_I if conventions.edition > 2 else "i",
        "_SHORT_FORMS": SHORT_FORMS,
        "_ZONES": ZONES if conventions.edition > 2 else {},
        "_LATEST_YEARS": {a.name: a.latest_year or conventions.latest_year for a in written if a.kind == Kind.DATE},
        "_FULL_DATE": FULL_DATE,
        "_DATE_FIELDS": DATE_FIELDS,
        "_MONTHS": MONTHS,
        "_WHOLE_DAYS": [a.name for a in written if a.kind == Kind.DATE and not a.has_times],
        "_OTHER_CELLS_ARE_MISSING": [a.name for a in written if a.lenient],
    }
    lines, names = [], ["predict"]
    if len(trees) > 1:
        names = [f"_target_{index}" for index in range(len(trees))]
        answers = [f"        {tree.target.name!r}: {name}(row)," for tree, name in zip(trees, names, strict=True)]
        lines = ["", "def predict(row):", "    return {", *answers, "    }", ""]
    for tree, name in zip(trees, names, strict=True):
        roots = [0]
        for root in roots:
            lines += ["", f"def {_function(name, root)}(row):", *_body(tree, name, root, roots), ""]
    lines += ["", *(f"{name} = {value!r}" for name, value in constants.items()), "", ""]
    return _HEAD + "\n".join([*lines, (RESOURCES / "export" / "cells.py.txt").read_text("utf-8")])


def _recoding(recoding: Recoding) -> tuple[object, ...]:
    if isinstance(recoding, Merge):
        return "merge", recoding.column, matching_for(recoding.values).value, recoding.values, recoding.names
    return "ticks", recoding.column, recoding.separators, recoding.options, recoding.names


def _function(name: str, root: int) -> str:
    return f"_{name.lstrip('_')}_node_{root}" if root else name


def _body(tree: Tree, name: str, root: int, roots: list[int]) -> Iterator[str]:
    stack = [(root, 1, False)]
    while stack:
        report()
        node, depth, closing = stack.pop()
        indent = "    " * depth
        if node != root and not closing:
            yield f"{indent[4:]}if {_test(*way_in(tree, node))}:"
        if closing or not tree.is_split[node]:
            answer = float(tree.prediction[node]) if isinstance(tree.target, Quantity) else prediction_text(tree, node)
            yield f"{indent}return {answer!r}"
        elif depth > _DEEPEST:
            roots.append(node)
            yield f"{indent}return {_function(name, node)}(row)"
        else:
            yield f"{indent}value = {_reader(tree.dataset.attributes[tree.question(node).attribute])}"
            stack += [(node, depth, True), *((child, depth + 1, False) for child in reversed(tree.children(node)))]


def _reader(attribute: Attribute) -> str:
    if attribute.source is not None:
        return f"_bin({_reader(attribute.source)}, {attribute.edges!r}, {attribute.labels!r})"
    if not attribute.numeric:
        return f"_category(row, {attribute.name!r})"
    return f"{'_date' if attribute.kind == Kind.DATE else '_number'}(row, {attribute.name!r}, {attribute.spelling!r})"


def _test(attribute: Attribute, condition: Condition) -> str:
    match condition:
        case Missing():
            return "value is None"
        case Interval(low, high):
            test = f"value > {low!r}" if condition.has_low else f"value <= {high!r}"
            test = f"{low!r} < value <= {high!r}" if condition.has_low and condition.has_high else test
            return f"value is None or {test}" if condition.or_missing else f"value is not None and {test}"
        case AnyBut(code):
            label = attribute.labels[code]
            return f"value != {label!r}" if condition.or_missing else f"value not in (None, {label!r})"
        case OneOf(codes):
            labels = [*(attribute.labels[code] for code in codes), *([None] if condition.or_missing else [])]
            return f"value == {labels[0]!r}" if len(labels) == 1 else f"value in {tuple(labels)!r}"
