"""Read a file of test rows, or of rows to predict, the way that the training table was read."""

from dataclasses import replace
from pathlib import Path

from engine.data.schema import Schema
from engine.data.table import ReadOptions, Table
from engine.errors import InputError
from engine.reading.files import read_table
from engine.wording import quoted


def read_companion(path: Path, schema: Schema, *, verbatim: bool = False) -> Table:
    """With the training file's layout if that finds its columns, and otherwise with whichever finds more."""
    training = schema.table.options
    is_unicode = training.encoding is None or training.encoding.startswith("utf")
    own_layout = ReadOptions(code_page=None if is_unicode else training.encoding, verbatim=verbatim)
    same_layout = replace(own_layout, sheet=training.sheet, separator=training.separator, header=training.header)
    same_separator = replace(own_layout, separator=training.separator)
    tables: list[Table] = []
    problem = None
    for options in dict.fromkeys([same_layout, same_separator, own_layout]):
        try:
            table = _lined_up(read_table(path, options), schema)
        except InputError as error:
            problem = error
            continue
        if _columns_found(table, schema) == len(schema.used):
            return table
        tables.append(table)
    if problem and not any(_columns_found(table, schema) for table in tables):
        raise problem
    return max(tables, key=lambda table: _columns_found(table, schema))


def _columns_found(table: Table, schema: Schema) -> int:
    return sum(table.match(field.attribute.name) is not None for field in schema.used)


def _lined_up(table: Table, schema: Schema) -> Table:
    """Where neither file has a header, columns go by position. A file that is one short lacks the target."""
    names = list(schema.table.names)
    if table.options.header != 0 or schema.table.options.header != 0:
        return table
    if table.columns[0].text(0) in names:
        raise InputError(f"{table.name} has a header, and {schema.table.name} has none.")
    notes = table.notes
    if len(table.columns) == len(names) - 1:
        target = names.pop(schema.target)
        notes = (*notes, f"It has one column fewer than {schema.table.name}, so it is taken to lack {quoted(target)}.")
    if len(table.columns) != len(names):
        return table
    columns = tuple(replace(column, name=name) for column, name in zip(table.columns, names, strict=True))
    return replace(table, columns=columns, notes=notes)
