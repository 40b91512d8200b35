"""How one tree or table differs from another. The undo history keeps these in place of whole copies."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Array
from engine.data.edits import spliced
from engine.data.table import Column, Table
from engine.id3.nodes import Nodes
from engine.id3.tree import Tree


@dataclass(frozen=True, eq=False)
class TreePatch:
    """Drop the nodes at `removed`; then `nodes` take the places `added`, and the rest keep their order."""

    removed: Array
    added: Array
    nodes: Nodes

    @staticmethod
    def between(start: Tree | None, end: Tree) -> "TreePatch":
        if start is None or not start.nodes.is_like(end.nodes):
            return TreePatch(np.arange(len(start) if start else 0), np.arange(len(end)), end.nodes)
        if start.nodes is end.nodes:
            nothing = np.zeros(0, np.intp)
            return TreePatch(nothing, nothing, end.nodes.take(nothing))
        order = np.argsort(start.keys)
        twins = order[np.searchsorted(start.keys, end.keys, sorter=order).clip(max=len(start) - 1)]
        same = (start.keys[twins] == end.keys) & start.nodes.equals_at(twins, end.nodes)
        # Kept nodes must stay in their order, which they may not once columns or categories have moved.
        same[same] = twins[same] == np.maximum.accumulate(twins[same])
        kept = np.zeros(len(start), bool)
        kept[twins[same]] = True
        return TreePatch(np.flatnonzero(~kept), np.flatnonzero(~same), end.nodes.take(np.flatnonzero(~same)))

    def applied_to(self, nodes: Nodes) -> Nodes:
        if len(self.removed) == len(nodes):
            return self.nodes
        kept = np.delete(np.arange(len(nodes)), self.removed)
        new = np.arange(len(self.added))
        return Nodes.joined([nodes, self.nodes]).take(np.insert(kept, self.added - new, len(nodes) + new))

    @property
    def size(self) -> int:
        return self.removed.nbytes + self.added.nbytes + self.nodes.byte_count


@dataclass(frozen=True, eq=False)
class ColumnPatch:
    """The column at `base`, with the cells of `column` in place of its `rows`. With no base, `column` is all."""

    column: Column
    base: int | None = None
    rows: range = range(0)

    @staticmethod
    def between(start: Column, base: int, end: Column) -> "ColumnPatch":
        if start.cells.type != end.cells.type:
            return ColumnPatch(end)
        before, after = len(start.cells), len(end.cells)
        most = head = min(before, after)
        if start.cells is not end.cells:
            head = int(np.append(_differing(start.cells[:most], end.cells[:most]), True).argmax())
        most -= head
        tail = int(np.append(_differing(start.cells[before - most :], end.cells[after - most :])[::-1], True).argmax())
        return ColumnPatch(replace(end, cells=end.cells[head : after - tail]), base, range(head, before - tail))

    def applied_to(self, table: Table | None) -> Column:
        if self.base is None or table is None:
            return self.column
        start = table.columns[self.base]
        if not self.rows and not len(self.column.cells):
            return replace(self.column, cells=start.cells)
        return replace(self.column, cells=spliced(start, self.rows, self.column.cells).cells)


@dataclass(frozen=True, eq=False)
class TablePatch:
    # The table without its columns.
    outline: Table
    # A column that has not changed is given by its position in the other table.
    columns: tuple[ColumnPatch | int, ...]
    is_empty: bool = False

    @staticmethod
    def between(start: Table | None, end: Table) -> "TablePatch":
        others = start.columns if start is not None else ()
        by_name = {column.name: index for index, column in enumerate(others)}
        by_cells = {id(column.cells): index for index, column in enumerate(others)}

        def patch(column: Column) -> ColumnPatch | int:
            base = by_cells.get(id(column.cells), by_name.get(column.name))
            if base is None:
                return ColumnPatch(column)
            return base if others[base] is column else ColumnPatch.between(others[base], base, column)

        outline = replace(end, columns=())
        return (
            TablePatch(outline, (), is_empty=True)
            if start is end
            else TablePatch(outline, tuple(map(patch, end.columns)))
        )

    def applied_to(self, table: Table | None) -> Table:
        if self.is_empty and table is not None:
            return table
        others = table.columns if table is not None else ()
        columns = tuple(others[patch] if isinstance(patch, int) else patch.applied_to(table) for patch in self.columns)
        return replace(self.outline, columns=columns)

    @cached_property
    def size(self) -> int:
        return sum(patch.column.cells.nbytes for patch in self.columns if isinstance(patch, ColumnPatch))


def _differing(ours: pa.ChunkedArray, theirs: pa.ChunkedArray) -> Array:
    unequal = np.asarray(pc.not_equal(ours, theirs).fill_null(False), bool)
    return unequal | (np.asarray(ours.is_null(), bool) != np.asarray(theirs.is_null(), bool))
