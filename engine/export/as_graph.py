"""The drawn tree for programs that draw graphs: Graphviz DOT and GraphML."""

import io
import re
from collections.abc import Sequence

import networkx as nx

from engine.data.target import Quantity
from engine.drawing.graph import Node, whole_tree
from engine.export.as_text import facts_of
from engine.id3.describing import prediction_text, statistics_text
from engine.id3.tree import Tree
from engine.progress import report
from engine.wording import NOT_IN_XML

_LONGEST_LINE = 500
_DOT_STYLES = {
    "split": "",
    "forced": ", peripheries=2",
    "leaf": ', style="rounded,filled", fillcolor="#eef2f7"',
    "empty": ', style="rounded,dashed"',
}


def as_dot(tree: Tree, *, titled: bool = False) -> str:
    graph = _described(tree)
    lines = [
        "digraph tree {",
        '  node [shape=box, style=rounded, fontname="Helvetica"];',
        '  edge [fontname="Helvetica"];',
    ]
    if titled:
        lines.append(f"  label={_dot_text(tree.target.name)};")
    for name, node in graph.nodes.items():
        report()
        lines.append(f"  {name} [label={_dot_text(node['label'], *node['details'])}{_DOT_STYLES[node['kind']]}];")
        for parent, edge in graph.pred[name].items():
            style = ", style=dashed" if node["kind"] == "empty" else ""
            lines.append(f"  {parent} -> {name} [label={_dot_text(edge['label'])}{style}];")
    return "\n".join([*lines, "}"]) + "\n"


def as_graphml(trees: Sequence[Tree]) -> bytes:
    """Most programs read only a file's first graph, so several trees share one."""
    graphs = [*map(_described, trees)]
    prefixes = [f"t{number}" for number in range(len(trees))]
    graph = nx.union_all(graphs, prefixes) if len(trees) > 1 else graphs[0]
    for _, node in graph.nodes.items():
        node["details"] = "\n".join(node["details"])
    for facts in (*graph.nodes.values(), *graph.edges.values()):
        facts.update({name: re.sub(NOT_IN_XML, "", text) for name, text in facts.items() if isinstance(text, str)})
    nx.write_graphml(graph, file := io.BytesIO(), named_key_ids=True)
    return file.getvalue()


def _described(tree: Tree) -> "nx.DiGraph[str]":
    """The whole drawn tree, with plain words and numbers on its nodes and edges."""
    drawn = whole_tree(tree)
    names = {node: f"{'e' if each.is_empty else 'n'}{each.source}" for node, each in drawn.nodes()}
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from((names[node], _description(tree, each)) for node, each in drawn.nodes())
    graph.add_edges_from(
        (names[branch.split.node], names[child], {"label": branch.label()}) for child, branch in drawn.branch_to.items()
    )
    return graph


def _description(tree: Tree, drawn: Node) -> dict[str, object]:
    report()
    node, answer = drawn.source, prediction_text(tree, drawn.source)
    facts: dict[str, object] = {"label": answer, "target": tree.target.name, "prediction": answer}
    if drawn.is_empty:
        return facts | {"kind": "empty", "rows": 0, "details": ["no rows"]}
    facts |= {"kind": "leaf", "rows": int(tree.sizes[node]), "impurity": float(tree.impurity[node])}
    if isinstance(tree.target, Quantity):
        facts["mean"] = float(tree.prediction[node])
    if drawn.split:
        kind = "forced" if tree.is_forced[node] else "split"
        facts |= {"kind": kind, "label": drawn.split.text, "score": float(tree.score[node])}
    return facts | {"details": [statistics_text(tree, node), *facts_of(tree, node)]}


def _dot_text(*lines: str) -> str:
    # Graphviz reads backslash escapes and HTML entities even in a quoted label.
    pieces = (
        line[start : start + _LONGEST_LINE] for line in lines for start in range(0, len(line) or 1, _LONGEST_LINE)
    )
    escaped = [
        re.sub(NOT_IN_XML, "", each).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for each in pieces
    ]
    # One string may hold 16,384 bytes, but several may be added together.
    between = '\\n" + "' if sum(map(len, escaped)) > _LONGEST_LINE else "\\n"
    return f'"{between.join(escaped)}"'
