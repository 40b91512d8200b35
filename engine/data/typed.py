"""One number or date that the user types, such as a threshold. A lone value proves nothing of how it is written."""

import math
import re
from collections.abc import Iterable

import pyarrow as pa

from engine.data.alike import conventions_of
from engine.data.attribute import CLOCK, NO_YEAR, Attribute, Kind
from engine.data.bins import MAX_BINS
from engine.data.dates import read_dates
from engine.data.numbers import read_numbers
from engine.data.schema import Schema
from engine.data.units import without_unit
from engine.errors import InputError, check_limit
from engine.wording import number, quoted


def read_typed(text: str, attribute: Attribute, schema: Schema) -> float:
    """The value, if the text is written as the table's are, or as TreeStep shows them."""
    texts, mark = without_unit(pa.array([text.strip()]), attribute.unit), decimal_mark_for(attribute, schema)
    if attribute.kind == Kind.DATE:
        reading = read_dates(texts, conventions_of(attribute, schema.settings.conventions))
        if math.isnan(reading.values[0]) or reading.doubtful is not None:
            example = {CLOCK: "17:30", NO_YEAR: "31 Mar"}.get(attribute.spelling, "2024-03-31")
            raise InputError(f"{quoted(text)} is not a plain date or time. Write it like {example}.")
        return float(attribute.to_its_precision(reading.values)[0])
    with_point, with_comma = read_numbers(texts, "."), read_numbers(texts, ",")
    value, other = float(with_point.values[0]), float(with_comma.values[0])
    if math.isnan(value):
        raise InputError(f"{quoted(text)} is not a number.")
    if mark == "." and with_point.spelling == ",":
        raise InputError(f"{quoted(text)} is not one number here: this table's decimals have a point.")
    if value == other or mark == "." or (not mark and "." in text):
        return value
    if mark == ",":
        return other
    raise InputError(f"{quoted(text)} can be read in two ways. Write {number(value)} or {number(other)}.")


def as_typed(value: float, attribute: Attribute, schema: Schema) -> str:
    """The text that `read_typed` reads as this value."""
    has_commas = attribute.kind == Kind.NUMERIC and decimal_mark_for(attribute, schema) == ","
    return attribute.show(value).replace(".", ",") if has_commas else attribute.show(value)


def decimal_mark_for(attribute: Attribute, schema: Schema) -> str:
    """The column's own mark, or else the table's; nothing if no cell has one."""
    marks = {field.attribute.spelling for field in schema.fields} & {".", ","}
    return attribute.spelling or schema.settings.conventions.decimal_mark or (min(marks) if len(marks) == 1 else "")


def read_typed_list(text: str, attribute: Attribute, schema: Schema) -> tuple[float, ...]:
    """Several values, in rising order. They are parted by semicolons, spaces, or commas that cannot be in a number."""
    separator = r";|,\s*(?=\d{4}-)" if attribute.kind == Kind.DATE else r";|,?\s"
    values: set[float] = set()
    for piece in filter(None, (piece.strip().removesuffix(",") for piece in re.split(separator, text))):
        values.update(read_typed(each, attribute, schema) for each in _parted_at_commas(piece, attribute, schema))
    if not values:
        raise InputError("Type one value or more, with a semicolon between them.")
    check_limit(len(values), MAX_BINS - 1, "values")
    return tuple(sorted(values))


def _parted_at_commas(text: str, attribute: Attribute, schema: Schema) -> list[str]:
    has_thousands = re.fullmatch(r"\D*\d{1,3}(,\d{3})+(\.\d*)?", text)
    if "," not in text or attribute.kind == Kind.DATE or has_thousands or decimal_mark_for(attribute, schema) == ",":
        return [text]
    if re.fullmatch(r"\D*\d+,\d{1,2}", text):
        two, one = text.replace(",", "; "), text.replace(",", ".")
        raise InputError(f"{quoted(text)} is not one number here. Write {one}, with a point, or {two} for two values.")
    return text.split(",")


def as_typed_list(values: Iterable[float], attribute: Attribute, schema: Schema) -> str:
    return "; ".join(as_typed(value, attribute, schema) for value in values)
