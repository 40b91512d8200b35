import gc
import weakref
from itertools import pairwise
from random import Random

import networkx as nx
import pytest
from PySide6.QtCore import QRectF

from engine.drawing.folding import Folding
from engine.drawing.graph import drawn_tree, whole_tree
from engine.drawing.layout import Box, lay_out
from engine.drawing.options import CardSize, Style
from engine.drawing.search import find_nodes
from engine.id3.moves import as_of_step
from engine.project.pruning import best_size
from gui.picture.exports import start_painting
from gui.picture.scene import build_scene
from tests.helpers import finished

QUESTION = "Thinking about the last twelve months, how would you describe the sky on the days that you played: "


def random_tree(random):
    graph, reach = nx.DiGraph(root=0), random.choice([2, 8, 1000])
    graph.add_node(0)
    graph.add_edges_from(
        (random.randrange(max(0, node - reach), node), node) for node in range(1, random.randint(1, 120))
    )
    return graph, {node: Box(random.uniform(5, 200), random.uniform(10, 90), random.uniform(0, 30)) for node in graph}


def test_no_overlap_no_crossing_parents_centred_and_deterministic():
    for seed in range(300):
        graph, boxes = random_tree(Random(seed))
        places = lay_out(graph, boxes, gap=10, turn=20)
        assert places == lay_out(graph.copy(), dict(boxes), gap=10, turn=20)
        # A layer in breadth-first order that is also in left-to-right order has no crossing edges.
        for layer in nx.bfs_layers(graph, 0):
            for left, right in pairwise(layer):
                assert (
                    places[right].across - places[left].across
                    >= (boxes[left].breadth + boxes[right].breadth) / 2 + 10 - 1e-6
                )
        for parent in graph:
            if children := list(graph[parent]):
                assert places[parent].across == pytest.approx(
                    (places[children[0]].across + places[children[-1]].across) / 2
                )
                for child in children:
                    assert (
                        places[child].along - boxes[child].lead
                        >= places[parent].along + boxes[parent].length + 20 - 1e-6
                    )


def test_a_very_deep_tree_needs_no_recursion():
    graph = nx.path_graph(5_000, nx.DiGraph(root=0))
    graph.graph["root"] = 0
    assert len(lay_out(graph, dict.fromkeys(graph, Box(10, 10)), 5, 5)) == 5_000


@pytest.mark.parametrize("sideways", [False, True])
def test_long_names_15_classes_and_30_branches_do_not_overlap_or_spill(sideways, qapp):
    start_painting()
    random = Random(1)
    cells = (
        [f"{QUESTION}{n % 30}", f"{'W' * 90}{random.randrange(3)}", f"genre {random.randrange(15)}"] for n in range(400)
    )
    scene = build_scene(
        finished([[f"{QUESTION}outlook", f"{QUESTION}humidity", "genre"], *cells]).tree, Folding(), Style(sideways)
    )
    outlines = [QRectF(*outline) for outline in scene.outlines.tolist()]
    assert not any(a.intersects(b) for index, a in enumerate(outlines) for b in outlines[:index])
    for card in scene.cards:
        assert all(run.x + run.face.width(run.text) <= card.width and run.y <= card.height for run in card.runs)
    assert len({label.lines for label in scene.labels[1:31]}) == 30
    assert any(run.text.endswith("outlook?") for run in scene.cards[0].runs)


def test_folding_focus_and_the_budget():
    tree = finished("tennis").tree
    assert list(drawn_tree(tree, Folding().folding(tree.key(2))).graph) == [0, 1, 2, 3, 6, 7]
    assert list(drawn_tree(tree, Folding(tree.key(3))).graph) == [3, 6, 7]
    assert list(drawn_tree(tree, Folding(budget=5)).graph) == [0, 1, 2, 3]
    assert list(drawn_tree(tree, Folding(tree.key(3), budget=1).revealing(tree, 4)).graph) == [0, 1, 2, 3, 4, 5]


def test_search_by_column_value_class_and_number():
    tree = finished("tennis").tree
    found = {text: find_nodes(whole_tree(tree), text) for text in ("wind", "sunny", "yes", "#5", "")}
    assert found == {"wind": [2], "sunny": [3], "yes": [1, 5, 7], "#5": [5], "": []}


def test_a_long_group_of_values_is_counted_and_no_value_is_cut():
    lands = [f"Country number {n}" for n in range(30)]
    rows = [["land", "y"], *([land, "ab"[place % 30 < 15]] for place, land in enumerate(lands * 6))]
    drawn = whole_tree(best_size(finished(rows)).tree)
    assert drawn.branch_to[1].label(80) == "Country number 0, Country number 1 or 13 more"


def test_a_scene_lets_go_of_its_tree_without_the_collector(qapp):
    start_painting()
    tree = finished("tennis").tree
    gc.disable()
    scene, held = build_scene(tree, Folding(), Style()), weakref.ref(tree)
    del scene, tree
    is_gone = held() is None
    gc.enable()
    assert is_gone


@pytest.mark.parametrize("size", [size for size in CardSize if size != CardSize.FULL])
def test_a_compact_leaf_reads_as_a_sentence_with_its_share_set_apart(size, qapp):
    scene = build_scene(finished("tennis").tree, Folding(), Style(cards=size))
    runs = scene.cards[1].runs
    assert {"if Overcast", "→ Yes"} <= {run.text for run in runs}
    for card in scene.cards:
        (share,) = (run for run in card.runs if run.text.endswith("of all"))
        assert share.text.startswith("·") == any(run.y == share.y and run.x < share.x for run in card.runs)


def test_an_open_compact_card_does_not_read_as_a_prediction(qapp):
    scene = build_scene(as_of_step(finished("tennis").tree, 1), Folding(), Style(cards=CardSize.WIDE))
    assert {"Rain", "next"} <= {run.text for run in scene.cards[2].runs}
    assert {"Sunny", "open"} <= {run.text for run in scene.cards[3].runs}
