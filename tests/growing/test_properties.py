import json
from random import Random

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier

from engine.explain.curve import threshold_curve
from engine.export.as_json import as_json
from engine.id3 import moves, search
from engine.id3.candidates import branch_counts, candidates_at
from engine.id3.partition import rows_at
from engine.id3.scores import Criterion, score
from tests.growing.textbook import id3, nested
from tests.helpers import finished, random_rows, work_on


def grown(rows, **rules):
    return nested(json.loads(as_json(finished(rows, **rules)))["nodes"])


def random_rules(random):
    options = {"yes_no": True, "split_at_no_gain": True, "max_depth": 2, "min_rows": 6, "min_gain": 0.1}
    return {name: value for name, value in options.items() if random.random() < 0.25}


@pytest.mark.parametrize("criterion", Criterion)
@pytest.mark.parametrize("small_batches", [False, True])
def test_the_tree_is_the_textbooks(criterion, small_batches, monkeypatch):
    if small_batches:
        monkeypatch.setattr(search, "_BATCH_ROWS", 7)
        monkeypatch.setattr(search, "_PIECE_CELLS", 20)
    for seed in range(40):
        random = Random(f"{criterion}{small_batches}{seed}")
        rows, rules = random_rows(random), random_rules(random)
        assert grown(rows, criterion=criterion, **rules) == id3(rows[0], rows[1:], criterion, **rules), seed


def test_the_order_of_rows_never_changes_the_tree():
    for seed in range(25):
        random = Random(seed)
        header, *rows = random_rows(random)
        assert grown([header, *rows]) == grown([header, *random.sample(rows, len(rows))])


def test_steps_levels_and_finish_agree_and_back_undoes_each_step():
    for seed in range(15):
        start = work_on(random_rows(Random(seed), 30)).tree
        stepped, by_level = [start], start
        while len(stepped[-1].open_nodes):
            stepped.append(moves.step(stepped[-1]))
            assert moves.back(stepped[-1]).nodes.tobytes() == stepped[-2].nodes.tobytes()
        while len(by_level.open_nodes):
            by_level = moves.level(by_level)
        assert moves.finish(start).nodes.tobytes() == stepped[-1].nodes.tobytes() == by_level.nodes.tobytes()


@pytest.mark.parametrize("criterion", Criterion)
def test_the_search_the_working_and_the_curve_give_one_score(criterion):
    for seed in range(10):
        tree = finished(random_rows(Random(seed)), criterion=criterion, yes_no=seed % 2 == 0).tree
        for node in range(min(len(tree), 5)):
            rows = rows_at(tree, node)
            assert len(rows) == tree.sizes[node]
            for candidate in candidates_at(tree, node):
                assert candidate.score == pytest.approx(
                    score(branch_counts(tree, rows, candidate.question)[1], criterion), abs=1e-11
                )
                if tree.dataset.attributes[candidate.question.attribute].numeric:
                    curve = threshold_curve(tree, rows, candidate.question.attribute)
                    for gap, value in enumerate(curve.scores):
                        assert value == pytest.approx(
                            score(branch_counts(tree, rows, curve.question(gap))[1], curve.criterion), abs=1e-11
                        )


@pytest.mark.parametrize(("criterion", "theirs"), [(Criterion.GAIN, "entropy"), (Criterion.GINI, "gini")])
@pytest.mark.parametrize(("count", "classes"), [(300, 2), (2_000, 7), (40_000, 2), (40_000, 3)])
def test_the_top_of_the_tree_is_scikit_learns(criterion, theirs, count, classes):
    numbers, labels = make_classification(count, 6, n_informative=4, n_classes=classes, random_state=count)
    numbers = numbers.astype(np.float32)
    rows = [[*"abcdef", "class"], *([*row, f"k{label}"] for row, label in zip(numbers.tolist(), labels, strict=True))]
    tree = finished(rows, criterion=criterion, max_depth=2).tree
    peer = DecisionTreeClassifier(criterion=theirs, max_depth=2, random_state=0).fit(numbers, labels).tree_
    for ours, node in enumerate([0, peer.children_left[0], peer.children_right[0]]):
        below = [peer.children_left[node], peer.children_right[node]]
        after = peer.impurity[below] @ peer.n_node_samples[below] / peer.n_node_samples[node]
        assert tree.score[ours] == pytest.approx(peer.impurity[node] - after, abs=1e-9)
        assert tree.question(ours)[:2] == (peer.feature[node], pytest.approx(peer.threshold[node], abs=1e-6))


def test_a_tree_deeper_than_pythons_recursion_limit_grows():
    tree = finished([["x", "class"], *([2 * n + 5, "ab"[n % 2]] for n in range(1_100))]).tree
    assert len(tree.levels) == 1_100
    assert tree.leaf_count == 1_100


@pytest.mark.parametrize("criterion", Criterion)
def test_bounds_find_the_threshold_that_scoring_them_all_finds(criterion):
    random = np.random.default_rng(1)
    for count in (63, 64, 65, 128, 700, 5_000):
        labels = random.random(count) < random.choice([0.5, 0.03])
        columns = [
            np.round(random.normal(size=count) + labels * pull, digits) + 9
            for pull in (0, 0.4, 9)
            for digits in (0, 1, 6)
        ]
        rows = [[*"abcdefghi", "class"], *zip(*columns, np.where(labels, "Y", "N"), strict=True), [*[9.5] * 9, "Y"]]
        tree = work_on(rows, criterion=criterion).tree
        for candidate in candidates_at(tree, 0):
            curve = threshold_curve(tree, tree.dataset.rows, candidate.question.attribute)
            assert candidate.question.same_as(
                curve.question(int((curve.scores >= curve.scores.max() - 1e-12).argmax()))
            )
