from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from engine.arrays import RowGroups
from engine.data import packing
from engine.data.attribute import Attribute, Kind
from engine.data.bins import Binning
from engine.data.dataset import Dataset
from engine.data.packing import pack
from engine.data.settings import Settings
from engine.data.target import Classes
from engine.explain.curve import threshold_curve
from engine.explain.working import work_out
from engine.id3 import candidates, moves
from engine.id3.candidates import candidates_at
from engine.id3.fast import leaders, pieces, search, stretches, thresholds, ways
from engine.id3.fast.best_cuts import Wanted
from engine.id3.grow import plant
from engine.id3.measures import MEASURES
from engine.id3.moves import finish
from engine.id3.partition import rows_at
from engine.id3.rules import Rules
from engine.id3.scores import deviation
from engine.judge.examples import held_out
from engine.judge.predict import end_nodes
from engine.project import commands
from tests.growing.textbook import id3, nested
from tests.helpers import (
    CRITERIA,
    bytes_of,
    finished,
    nodes_in,
    random_rows,
    table_for,
    table_of,
    with_weights,
    work_on,
)


def grown(rows, settings=None, **rules):
    return nested(nodes_in(finished(rows, settings, **rules)))


def random_rules(random):
    options = {"yes_no": True, "split_at_no_gain": True, "max_depth": 2, "min_rows": 6, "min_gain": 0.1}
    return {name: value for name, value in options.items() if random.random() < 0.25}


@pytest.mark.parametrize("criterion", MEASURES)
@pytest.mark.parametrize("small_batches", [False, True])
def test_the_tree_is_the_textbooks(criterion, small_batches, monkeypatch):
    if small_batches:
        monkeypatch.setattr(pieces, "_BATCH_ROWS", 7)
        monkeypatch.setattr(pieces, "_PIECE_CELLS", 20)
        monkeypatch.setattr(pieces, "_CELLS_WORTH_THREADS", 20)
        monkeypatch.setattr(pieces, "_JOINED_ROWS", 12)
        monkeypatch.setattr(leaders, "_CELLS_WORTH_SHARING", 0)
        monkeypatch.setattr(leaders, "_CELLS_IN_CACHE", 10)
        monkeypatch.setattr(search, "_ROWS_AT_ONCE", 20)
    for seed in range(40):
        random = Random(f"{criterion}{small_batches}{seed}")
        (rows, settings), rules = table_for(criterion, random), random_rules(random)
        assert grown(rows, settings, criterion=criterion, **rules) == id3(rows[0], rows[1:], criterion, **rules), seed


@pytest.mark.parametrize("criterion", MEASURES)
def test_whole_weights_give_the_tree_of_the_repeated_rows(criterion, monkeypatch):
    monkeypatch.setattr(pieces, "_BATCH_ROWS", 24)
    for seed in range(30):
        random = Random(f"{criterion}{seed}")
        (rows, settings), rules = table_for(criterion, random), random_rules(random)
        settings = replace(settings, binning=Binning(3, equal_count=True) if seed % 5 == 0 else None)
        weights = [random.choice([0, 1, 1, 2, 7]) for _ in rows[2:]] + [1]
        repeated = [rows[0], *(row for row, weight in zip(rows[1:], weights, strict=True) for _ in range(weight))]
        expected = grown(repeated, settings, criterion=criterion, **rules)
        assert grown(*with_weights(rows, settings, weights), criterion=criterion, **rules) == expected, seed


@pytest.mark.parametrize("criterion", ["variance", "deviation"])
@pytest.mark.parametrize(("shift", "scale"), [(1e9, 1), (0, 2**-40), (0, 2**40)])
def test_the_unit_and_origin_of_a_quantity_never_change_the_tree(criterion, shift, scale):
    for seed in range(12):
        rows, settings = table_for(criterion, Random(seed))
        moved = [rows[0], *([*row[:-1], repr(shift + float(row[-1]) * scale)] for row in rows[1:])]
        plain, other = (finished(each, settings, criterion=criterion).tree for each in (rows, moved))
        assert other.keys.tolist() == plain.keys.tolist()
        assert other.prediction == pytest.approx(shift + plain.prediction * scale, rel=1e-15)
        assert deviation(other.statistics) == pytest.approx(deviation(plain.statistics) * scale, rel=1e-12, abs=0)


@pytest.mark.parametrize("count", [900, 40_000])
@pytest.mark.parametrize(("classes", "weighted"), [(None, False), (None, True), (2, True), (5, True)])
def test_regression_and_weighted_trees_are_scikit_learns(count, classes, weighted):
    numbers, labels = make_classification(count, 6, n_informative=4, n_classes=classes or 2, random_state=count)
    numbers, random = numbers.astype(np.float32), np.random.default_rng(count)
    values = labels if classes else numbers[:, 0] * numbers[:, 1] + labels + random.normal(size=count)
    weights = random.random(count) + 0.05 if weighted else None
    rows = [[*"abcdef", "y"], *([*row, value] for row, value in zip(numbers.tolist(), values.tolist(), strict=True))]
    tree = finished(*(with_weights(rows, Settings(), weights) if weighted else [rows]), max_depth=3).tree
    peer = DecisionTreeClassifier(criterion="entropy", max_depth=3) if classes else DecisionTreeRegressor(max_depth=3)
    peer.set_params(random_state=0).fit(numbers, values, weights)
    ends = end_nodes(tree, held_out(table_of(rows), tree.dataset, tree.dataset.rows))
    assert tree.prediction[ends] == pytest.approx(peer.predict(numbers), abs=1e-9)
    assert sorted(tree.impurity) == pytest.approx(sorted(peer.tree_.impurity), abs=1e-9)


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
            assert bytes_of(moves.back(stepped[-1])) == bytes_of(stepped[-2])
        while len(by_level.open_nodes):
            by_level = moves.level(by_level)
        assert bytes_of(moves.finish(start)) == bytes_of(stepped[-1]) == bytes_of(by_level)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("criterion", MEASURES)
def test_the_search_the_working_and_the_curve_give_one_score(criterion, weighted):
    for seed in range(6):
        rows, settings = table_for(criterion, Random(seed))
        if weighted:
            rows, settings = with_weights(rows, settings, [Random(row).random() + 0.1 for row in range(len(rows) - 1)])
        tree = finished(rows, settings, criterion=criterion, yes_no=seed % 2 == 0).tree
        for node in range(min(len(tree), 5)):
            rows = rows_at(tree, node)
            assert len(rows) == tree.sizes[node]
            for candidate in candidates_at(tree, node):
                assert candidate.score == pytest.approx(
                    work_out(tree, rows, candidate.question).score, rel=1e-9, abs=1e-10
                )
                if tree.dataset.attributes[candidate.question.attribute].numeric:
                    curve = threshold_curve(tree, rows, candidate.question.attribute)
                    for gap, value in enumerate(curve.scores):
                        assert value == pytest.approx(
                            work_out(tree, rows, curve.question(gap)).score_by(curve.measure), rel=1e-9, abs=1e-10
                        )


@pytest.mark.parametrize(("criterion", "theirs"), [("gain", "entropy"), ("gini", "gini")])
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
        assert tree.question(ours).attribute == peer.feature[node]
        assert tree.question(ours).thresholds == pytest.approx([peer.threshold[node]], abs=1e-6)


def test_a_tree_deeper_than_pythons_recursion_limit_grows():
    tree = finished([["x", "class"], *([2 * n + 5, "ab"[n % 2]] for n in range(1_100))]).tree
    assert len(tree.levels) == 1_100
    assert tree.leaf_count == 1_100


@pytest.mark.parametrize("criterion", CRITERIA)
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
            assert candidate.question == (curve.question(int((curve.scores >= curve.scores.max() - 1e-12).argmax())))


@pytest.mark.parametrize("criterion", MEASURES)
@pytest.mark.parametrize("gaps", [0, 0.1])
def test_screening_never_rules_out_the_winner(criterion, gaps, monkeypatch):
    random = np.random.default_rng(3)
    columns = [np.round(random.normal(size=900), digits) for digits in (0, 1, 3, 3, 3)]
    noise = random.standard_t(2, size=900) + 0.3 * columns[2]
    target = [f"k{n}" for n in np.digitize(noise, [-1, 0.5])] if criterion in CRITERIA else noise
    columns = [np.where(random.random(900) < gaps, "", column) for column in (*columns, -columns[2])]
    rows = [[*"abcdef", "y"], *zip(*columns, target, strict=True)]
    rows, settings = with_weights(rows, Settings(), random.random(900) + 0.1)
    expected = finished(rows, settings, criterion=criterion, max_depth=5).tree
    monkeypatch.setattr(ways, "_LARGE_ROWS", 2)
    assert bytes_of(finished(rows, settings, criterion=criterion, max_depth=5).tree) == bytes_of(expected)


@pytest.mark.parametrize("criterion", ["gain", "gain-ratio", "gini"])
@pytest.mark.parametrize("rare_classes", ["Y", "XYZ"])
def test_every_shortcut_grows_the_tree_that_scoring_all_thresholds_grows(criterion, rare_classes, monkeypatch):
    random = np.random.default_rng(5)
    monkeypatch.setattr(thresholds, "_RARE_SHARE", 1)
    monkeypatch.setattr(stretches, "_CELLS_IN_A_SORT", 0)
    monkeypatch.setattr(stretches, "_SHORTEST_SORT", 50)
    for share, gaps in product((0.02, 0.2, 0.5, 0.95), (0, 0.3)):
        labels = random.random(400) < share
        columns = [np.round(random.normal(size=400) + labels / 2, digits) + 9 for digits in (0, 0, 1, 2, 6)]
        columns = [np.where(random.random(400) < gaps, "", column) for column in (*columns, np.full(400, 2.5))]
        classes = np.where(labels, random.choice(list(rare_classes), 400), "N")
        rows = [[*"abcdef", "class"], *zip(*columns, classes, strict=True)]
        trees = [finished(rows, criterion=criterion).tree]
        with monkeypatch.context() as patch:
            patch.setattr(ways, "_LARGE_COUNTED_ROWS", 70)
            patch.setattr(thresholds, "_BOUNDED_ROWS", 70)
            trees.append(finished(rows, criterion=criterion).tree)
        with monkeypatch.context() as patch:
            patch.setattr(search, "way_for", lambda batch, pack: ways.Way.SORTED)
            patch.setattr(thresholds, "_best_cuts", thresholds._best_of_all)
            expected = finished(rows, criterion=criterion).tree
        for tree in trees:
            assert tree.keys.tolist() == expected.keys.tolist()
            assert tree.best_score == pytest.approx(expected.best_score, abs=1e-13)


@pytest.mark.parametrize("criterion", ["gain", "gini"])
@pytest.mark.parametrize("min_leaf", [1, 2, 7, 150])
def test_the_leaders_win_where_scoring_every_column_does(criterion, min_leaf, monkeypatch):
    random = np.random.default_rng(min_leaf)
    for share in (0.03, 0.5, 0.9):
        labels = random.random(400) < share
        columns = [np.round(random.normal(size=400) + labels / 3, digits) for digits in (0, 0, 1, 6)]
        rows = [[*"abcde", "class"], *zip(*columns, -columns[2], np.where(labels, "Y", "N"), strict=True)]
        rules = {"criterion": criterion, "min_leaf": min_leaf, "split_at_no_gain": True}
        tree = finished(rows, **rules).tree
        with monkeypatch.context() as patch:
            patch.setattr(search, "way_for", lambda batch, pack: ways.Way.SORTED)
            expected = finished(rows, **rules).tree
        assert tree.keys.tolist() == expected.keys.tolist()
        assert tree.best_score == pytest.approx(expected.best_score, abs=1e-12)


def test_all_the_winners_are_found_in_more_rows_than_16_bits_can_count():
    random, rows = np.random.default_rng(1), np.arange(500_000)
    numbers = random.random(len(rows))
    columns = Attribute("x", Kind.NUMERIC, numbers), Attribute("-x", Kind.NUMERIC, -numbers)
    classes = Classes(Attribute("y", Kind.CATEGORICAL, (random.random(len(rows)) < 0.99).astype(np.uint8), ("N", "Y")))
    dataset, groups = Dataset(columns, classes, rows).trained_on(rows), RowGroups(rows, np.full(50, 10_000))
    (found,), (expected,) = (
        search.search(dataset, Rules(), groups, classes.statistics(groups), wanted)
        for wanted in (Wanted.ALL_WINNERS, Wanted.EVERY_COLUMN)
    )
    assert found.scores == pytest.approx(expected.scores, abs=1e-12)
    assert found.splits.low.tolist() == expected.splits.low.tolist()


def test_at_a_pure_node_all_thresholds_tie_and_the_first_is_offered():
    rows, classes = np.arange(6), Classes(Attribute("y", Kind.CATEGORICAL, np.zeros(6, np.uint8), ("N", "Y")))
    dataset = Dataset((Attribute("x", Kind.NUMERIC, rows * 1.0),), classes, rows).trained_on(rows)
    questions, _ = search.best_questions(dataset, Rules(), RowGroups.single(rows), np.array([[6, 0]]))
    assert questions[0].thresholds == (0.5,)


NEAR_NUMBERS = [*(1 + np.arange(300) * 2.0**-52), *(-1e300 * (1 + np.arange(300) * 2.0**-51))]


@pytest.mark.parametrize(
    "numbers",
    [
        [*NEAR_NUMBERS, 0.0, -0.0, 5e-324, np.finfo(float).max, np.inf, -np.inf, np.nan],
        [-3.0, -0.0, 0.0, 1.0, 900.0, np.nan],
        [2.0**60, 2.0**60 + 256, 2.0**60 + 1024],
        [*[-1_000.0, 0.0] * 300, 1e-20],
        [1.0, 2.0, np.inf],
        [np.inf],
    ],
    ids=["last digits", "whole", "huge", "nearly whole", "infinite", "only infinite"],
)
def test_ranks_tell_every_two_numbers_apart(numbers):
    values = np.random.default_rng(2).choice(numbers, 4_000)
    column, target = Attribute("x", Kind.NUMERIC, values), Attribute("y", Kind.NUMERIC, np.zeros(4_000))
    (packed,), has_number = pack([column], target), ~np.isnan(values)
    ranks = packed.cells[0, has_number]
    assert ranks.tolist() == np.unique(values[has_number], return_inverse=True)[1].tolist()
    assert values[packed.examples[0, ranks]].tolist() == values[has_number].tolist()


@pytest.mark.parametrize("criterion", MEASURES)
@pytest.mark.parametrize("weighted", [False, True])
def test_tallied_scales_grow_the_tree_that_sorted_ones_grow(criterion, weighted, monkeypatch):
    random = np.random.default_rng(8)
    columns = [random.integers(1, most + 1, 700) for most in (1, 2, 4, 5, 16, 40)]
    noise = random.normal(size=700) + columns[3] / 3
    target = [f"k{n}" for n in np.digitize(noise, [0.5, 2])] if criterion in CRITERIA else noise.round(1)
    columns += [np.where(random.random(700) < 0.2, "", column) for column in columns]
    rows, settings = [[*"abcdefghijkl", "y"], *zip(*columns, target, strict=True)], Settings()
    if weighted:
        rows, settings = with_weights(rows, settings, random.random(700) + 0.1)
    expected = finished(rows, settings, criterion=criterion, max_depth=6).tree
    monkeypatch.setattr(packing, "_ROWS_WORTH_ANOTHER_PACK", 100)
    monkeypatch.setattr(ways, "_LARGE_ROWS", 200)
    tree = finished(rows, settings, criterion=criterion, max_depth=6).tree
    assert sum(each.are_scales for each in tree.dataset.packs) == 2
    assert tree.keys.tolist() == expected.keys.tolist()
    assert tree.best_score == pytest.approx(expected.best_score, abs=1e-12)


def test_cells_of_64_bits_give_the_same_tree():
    """Millions of rows with hundreds of classes need them."""
    tree = finished("iris").tree
    wide = [replace(each, cells=each.cells.astype(np.uint64), code_bits=33) for each in tree.dataset.packs]
    assert finish(plant(replace(tree.dataset, packs=tuple(wide)), tree.rules)).keys.tolist() == tree.keys.tolist()


def test_a_force_searches_its_node_once(monkeypatch):
    searches, real = [], candidates.search
    monkeypatch.setattr(candidates, "search", lambda *arguments: searches.append(1) or real(*arguments))
    work = work_on("iris")
    candidates_at(work.tree, 0)
    commands.force(work, work.tree.key(0), candidates.best_question(work.tree, 0, 1))
    assert len(searches) == 1
