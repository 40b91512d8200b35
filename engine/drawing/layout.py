"""A tidy layout for a tree of boxes of any size, in linear time.

It is Walker's algorithm as mended by Buchheim, Jünger and Leipert: each subtree is pushed against
the contour of those before it, and smaller subtrees in between are spread evenly. It speaks of
*across* (sibling to sibling) and *along* (parent to child), so it serves either orientation.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import networkx as nx


class Box(NamedTuple):
    breadth: float
    length: float
    # Room that the label of the incoming edge needs before the box.
    lead: float = 0.0


class Place(NamedTuple):
    """The middle of a box across the tree, and where it starts along it."""

    across: float
    along: float
    # The stretch, along the tree, that is free of all boxes and labels: edges turn there.
    turn_start: float
    turn_end: float


def lay_out(
    graph: "nx.DiGraph[int]", boxes: Mapping[int, Box], gap: float, turn: float, most_turn: float = math.inf
) -> dict[int, Place]:
    """`gap` parts neighbours, and `turn` is the least room for edges between layers."""
    layers = list(nx.bfs_layers(graph, graph.graph["root"]))
    order = [node for layer in layers for node in layer]
    index = {node: position for position, node in enumerate(order)}
    children = {index[node]: [index[child] for child in below] for node, below in graph.adjacency() if below}
    across = _across(children, [(boxes[node].breadth + gap) / 2 for node in order])

    places, end, reach = {}, 0.0, 0.0
    for depth, layer in enumerate(layers):
        # Edges that must travel far sideways get more room, or they would lie flat.
        turn_end = end + (min(turn + reach / 14, most_turn) if depth else 0)
        start = turn_end + max(boxes[node].lead for node in layer)
        reach = 0.0
        for position, node in enumerate(layer, index[layer[0]]):
            places[node] = Place(across[position], start, end, turn_end)
            if position in children:
                reach = max(reach, across[position] - across[children[position][0]])
        end = start + max(boxes[node].length for node in layer)
    return places


def _across(children: dict[int, list[int]], half: list[float]) -> list[float]:
    """Nodes are numbered breadth first, so going backwards finishes children before parents."""
    count = len(half)
    # `place` is relative to the siblings; `offset` is added to everything below a node.
    place, offset = [0.0] * count, [0.0] * count
    # The next node down each contour: a child, or a thread to a cousin. Zero is none.
    next_left, next_right = [0] * count, [0] * count
    owner = list(range(count))
    parents = sorted(children)

    for parent in reversed(parents):
        siblings = children[parent]
        first = fallback = siblings[0]
        shifts, changes = [0.0] * len(siblings), [0.0] * len(siblings)
        for node in siblings[1:]:
            start = place[node - 1] + half[node - 1] + half[node]
            offset[node], place[node] = start - place[node], start
            # Walk down the facing (inner) contours, and the outer ones with them.
            inner_left, outer_left, inner_right, outer_right = node - 1, first, node, node
            sum_il, sum_ol, sum_ir, sum_or = offset[node - 1], offset[first], offset[node], offset[node]
            while next_right[inner_left] and next_left[inner_right]:
                inner_left, inner_right = next_right[inner_left], next_left[inner_right]
                outer_left, outer_right = next_left[outer_left], next_right[outer_right]
                owner[outer_right] = node
                push = place[inner_left] + sum_il + half[inner_left] + half[inner_right] - place[inner_right] - sum_ir
                if push > 0:
                    blocker = owner[inner_left] if first <= owner[inner_left] < node else fallback
                    changes[node - first] -= push / (node - blocker)
                    changes[blocker - first] += push / (node - blocker)
                    shifts[node - first] += push
                    place[node], offset[node] = place[node] + push, offset[node] + push
                    sum_ir, sum_or = sum_ir + push, sum_or + push
                sum_il, sum_ir = sum_il + offset[inner_left], sum_ir + offset[inner_right]
                sum_ol, sum_or = sum_ol + offset[outer_left], sum_or + offset[outer_right]
            if next_right[inner_left] and not next_right[outer_right]:
                next_left[outer_right] = next_right[outer_right] = next_right[inner_left]
                offset[outer_right] += sum_il - sum_or
            if next_left[inner_right] and not next_left[outer_left]:
                next_left[outer_left] = next_right[outer_left] = next_left[inner_right]
                offset[outer_left] += sum_ir - sum_ol
                fallback = node
        shift = change = 0.0
        for node in reversed(siblings):
            place[node], offset[node] = place[node] + shift, offset[node] + shift
            change += changes[node - first]
            shift += shifts[node - first] + change
        place[parent] = (place[first] + place[siblings[-1]]) / 2
        next_left[parent], next_right[parent] = first, siblings[-1]

    offset[0], place[0] = -place[0], 0.0
    for parent in parents:
        for node in children[parent]:
            place[node] += offset[parent]
            offset[node] += offset[parent]
    return place


def indented(graph: "nx.DiGraph[int]", boxes: Mapping[int, Box], gap: float, indent: float) -> dict[int, Place]:
    """As in an outline: each box on a line of its own, a step further along than its parent."""
    places, end = {}, 0.0
    depths = nx.shortest_path_length(graph, graph.graph["root"])
    for node in nx.dfs_preorder_nodes(graph, graph.graph["root"]):
        along = depths[node] * indent
        places[node] = Place(end + boxes[node].breadth / 2, along, along, along)
        end += boxes[node].breadth + gap
    return places
