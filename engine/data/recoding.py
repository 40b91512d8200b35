"""Changes to a table's values that are remembered, so that every other file gets them too."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import pyarrow as pa
import pyarrow.compute as pc

from engine.data.alike import codes_among
from engine.data.conventions import Conventions
from engine.data.interpret import Texts
from engine.data.table import Column, Table, without_empty
from engine.data.ticks import TICK_SEPARATORS, options_in

YES, NO = "yes", "no"
_DONE = " (recoded)"


@dataclass(frozen=True)
class Merge:
    """A new name for each of a column's values. Several may share one, and an empty one means missing."""

    column: str
    values: tuple[str, ...]
    names: tuple[str, ...]

    @property
    def changes(self) -> dict[str, str]:
        return {value: name for value, name in zip(self.values, self.names, strict=True) if value != name}

    def applied_to(self, table: Table, conventions: Conventions) -> Table:
        column = table.column(self.column)
        texts, changes = Texts(column, conventions), self.changes
        codes = codes_among(self.values, texts)[texts.of_row]
        # The two codes after the values' are for missing and unknown cells, which stay as they are.
        new_cells = pa.array([*map(changes.get, self.values), None, None], pa.string()).take(codes)
        cells = without_empty(pc.coalesce(new_cells, column.as_text()))
        merged = replace(column, cells=cells)
        return replace(table, columns=tuple(merged if each is column else each for each in table.columns))

    def renaming(self, named: Callable[[str], str]) -> "Merge":
        return replace(self, column=named(self.column))


@dataclass(frozen=True)
class Ticks:
    """A column of yes and no for each option of a tick-all-that-apply column."""

    column: str
    separator: str
    options: tuple[str, ...]
    names: tuple[str, ...]

    @property
    def separators(self) -> str:
        """Another file may use any mark that is in no option. This table's own comes first."""
        return self.separator + "".join(
            mark for mark in TICK_SEPARATORS if mark not in self.separator + "".join(self.options)
        )

    def applied_to(self, table: Table, conventions: Conventions) -> Table:
        column = table.column(self.column)
        texts = Texts(column, conventions)
        alike = str.maketrans(dict.fromkeys(self.separators, self.separator))
        ticked = [set(options_in(text.translate(alike), self.separator)) for text in texts.texts.to_pylist()]
        added = []
        for option, name in zip(self.options, self.names, strict=True):
            answers = pa.array([YES if option in each else NO for each in ticked], pa.string(), mask=texts.blank)
            if name not in table.names:
                added.append(Column(name, pa.chunked_array([answers.take(texts.of_row)])))
        after = table.columns.index(column) + 1
        return replace(table, columns=(*table.columns[:after], *added, *table.columns[after:]))

    def renaming(self, named: Callable[[str], str]) -> "Ticks":
        return replace(self, column=named(self.column), names=tuple(map(named, self.names)))


Recoding = Merge | Ticks


def recoded(table: Table, recodings: Sequence[Recoding], conventions: Conventions) -> Table:
    done = {name for name in _not_repeatable(recodings) if name + _DONE in table.names and name not in table.names}
    table = table.with_names({name + _DONE: name for name in done}) if done else table
    for recoding in recodings:
        if table.match(recoding.column) and recoding.column not in done:
            table = recoding.applied_to(table, conventions)
    return table


def marked_as_recoded(table: Table, recodings: Sequence[Recoding]) -> Table:
    """For a file that may be read again: a scale that has been reversed must not be reversed twice."""
    return table.with_names({name: name + _DONE for name in _not_repeatable(recodings)})


def with_ticks_renewed(before: Table, after: Table, recodings: Sequence[Recoding], conventions: Conventions) -> Table:
    """Once cells of a column that was split have been edited."""
    for place, ticks in enumerate(recodings):
        if not (isinstance(ticks, Ticks) and ticks.column in before.names and ticks.column in after.names):
            continue
        source = after.column(ticks.column)
        if source.cells is not before.column(ticks.column).cells and len(after) >= len(before):
            made = recoded(
                Table("", (source,)),
                [ticks, *(each for each in recodings[place:] if each.column in ticks.names)],
                conventions,
            )
            after = replace(
                after,
                columns=tuple(made.column(each.name) if each.name in ticks.names else each for each in after.columns),
            )
    return after


def _not_repeatable(recodings: Sequence[Recoding]) -> set[str]:
    merges = [each for each in recodings if isinstance(each, Merge)]
    return {
        first.column
        for place, first in enumerate(merges)
        for later in merges[place:]
        if later.column == first.column and first.changes.keys() & set(later.changes.values())
    }


def source_of(name: str, recodings: Sequence[Recoding]) -> str:
    """The column of a file that this one is made from."""
    for recoding in reversed(recodings):
        if isinstance(recoding, Ticks) and name in recoding.names:
            name = recoding.column
    return name
