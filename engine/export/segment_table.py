"""The table of segments in words and columns: to show, to copy and to export."""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.data.clipboard import as_copied
from engine.data.table import Column, text_cells
from engine.export.as_csv import without_formulas
from engine.id3.shortest import Paths
from engine.id3.tree import Tree
from engine.wording import percent, weight_text, with_decimals

if TYPE_CHECKING:
    from engine.judge.segments import Segments


class FigureColumn(NamedTuple):
    # Its name in the segments' frame.
    figure: str
    title: str
    is_share: bool = False


def headings(segments: "Segments") -> list[FigureColumn]:
    """The figures that an export has, after the words."""
    tree, name = segments.tree, segments.value_name
    is_rate = name == "rate"
    own = [
        FigureColumn("rows", "rows"),
        *([FigureColumn("weight", "weight")] if tree.target.weights else []),
        FigureColumn("share", "share of rows", is_share=True),
        FigureColumn("value", name, is_rate),
        FigureColumn("low", "95% low", is_rate),
        FigureColumn("high", "95% high", is_rate),
        FigureColumn("lift", "lift"),
        FigureColumn("running rows", "running share of rows", is_share=True),
        FigureColumn("running part", f"running share of {'positives' if is_rate else 'total'}", is_share=True),
    ]
    each = [FigureColumn(prefix + a, prefix + b, c) for prefix in segments.prefixes for a, b, c in own]
    return [heading for heading in each if heading.figure in segments.frame]


def segment_columns(segments: "Segments") -> list[Column]:
    tree, frame = segments.tree, segments.frame
    nodes, paths = frame.index.tolist(), Paths(tree)
    columns = [
        Column("node", pa.chunked_array([np.array(nodes, float)])),
        Column("name", text_cells(frame["name"].fillna("").tolist())),
        Column("rule", text_cells(map(paths.rule, nodes))),
    ]
    if tree.dataset.classes:
        columns.append(Column("prediction", text_cells(tree.dataset.classes[code] for code in tree.prediction[nodes])))
    for heading in headings(segments):
        values = pa.array(frame[heading.figure].to_numpy(float), from_pandas=True)
        columns.append(Column(heading.title, pa.chunked_array([pc.round(values, 12) if heading.is_share else values])))
    return columns


def segments_as_text(segments: "Segments") -> str:
    """For the clipboard, rounded as a reader wants them."""
    columns, figures = segment_columns(segments), headings(segments)
    cells = [without_formulas(column.as_text().combine_chunks()).to_pylist() for column in columns[: -len(figures)]]
    for heading in figures:
        cells.append([figure_text(segments.tree, heading, value) for value in segments.frame[heading.figure].tolist()])
    return as_copied([[column.name for column in columns], *zip(*cells, strict=True)])


def figure_text(tree: Tree, heading: FigureColumn, value: float) -> str:
    if math.isnan(value):
        return ""
    if heading.is_share:
        return "<0.1%" if 0 < value < 0.0005 else percent(round(value, 12))
    if heading.figure.endswith("lift"):
        return with_decimals(value, 2)
    return weight_text(value) if heading.figure.endswith(("rows", "weight")) else tree.target.show(value)
