"""The cards on a real screen, the Overview, the Regions, and the window around them."""

from itertools import groupby
from random import Random

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QAbstractSpinBox, QApplication, QComboBox, QWidget

from engine.data import edits
from engine.drawing.regions import plane_of, regions_of, usual_columns
from engine.id3.rules import Categories
from engine.judge.examples import held_out
from engine.judge.predict import end_nodes
from engine.project import commands
from engine.project.work import revise
from engine.wording import figure, told_apart
from gui.canvas.stage import Stage
from gui.picture.fonts import TITLE, in_lines
from gui.picture.overview import box_of
from gui.picture.regions import point_at
from gui.picture.theme import THEMES
from tests.driver import LEFT
from tests.helpers import finished, reopened, shared, table_for, table_of


def smallest_text(app):
    return min(run.face.size for card in app.canvas.scene.cards for run in card.runs) * app.canvas.camera.zoom


def assert_readable(app):
    canvas, scene = app.canvas, app.canvas.scene
    assert smallest_text(app) >= 10
    rects = [canvas.rect_of(item) for item in range(len(scene.nodes))]
    assert all(canvas.frame.adjusted(-1, -1, 1, 1).contains(rect) for rect in rects)
    outlines = [QRectF(*outline) for outline in scene.outlines.tolist()]
    assert not any(a.intersects(b) for place, a in enumerate(outlines) for b in outlines[:place])
    for node, card in zip(scene.nodes, scene.cards, strict=True):
        if node >= 0:
            words = " ".join(run.text for run in card.runs)
            figures = [
                *(f"{count:,}" for count in app.tree.statistics[node] if count),
                figure(app.tree.impurity[node]),
                "% of all",
            ]
            figures += [f"gain {figure(app.tree.gain[node])}"] if app.tree.is_split[node] else []
            assert all(each in words for each in figures), words
            assert all(run.x + run.face.width(run.text) <= card.width and run.y <= card.height for run in card.runs)


@pytest.mark.parametrize(
    ("source", "presses"),
    [
        ("real/Telco-Customer-Churn.csv", ["Level"] * 3),
        ("Iris", ["Finish"]),
        ("real/Telco-Customer-Churn.csv", ["Best size"]),
        ("real/titanic-train.csv", ["Best size"]),
        ("bench/titanic.csv", ["Best size"]),
        ("Titanic", ["Best size"]),
    ],
)
def test_every_node_of_a_real_tree_can_be_read_on_a_small_screen(source, presses, app):
    # What a title bar and a task bar leave of 1366 by 768.
    app.window.resize(1366, 700)
    app.open(shared(source)) if "/" in source else app.sample(source)
    if "train" in source:
        app.target("Survived")
    app.press(*presses)
    assert (app.workspace.side.isVisible(), app.canvas.scene.folded) == (True, set())
    assert_readable(app)


def test_stepping_past_what_fits_folds_the_smallest_and_keeps_the_last_split_in_view(app):
    app.sample("Loans, easy to overfit")
    styles = []
    for _ in range(28):
        app.press("Step")
        styles.append(app.canvas.scene.style)
        assert set(app.tree.children(app.tree.steps[-1])) <= set(app.canvas.scene.nodes)
        assert_readable(app)
    changes = [style for style, _ in groupby(styles)]
    assert len(changes) <= 6
    app.press("Finish")
    assert_readable(app)
    scene, tree = app.canvas.scene, app.tree
    opened = [node for node in scene.nodes if node >= 0 and tree.is_split[node] and node not in scene.folded]
    assert min(tree.sizes[opened]) >= max(tree.sizes[node] for node in scene.folded if tree.child_count[node] == 2)
    folded = max(scene.folded)
    app.click_node(folded)
    app.press("Fold or unfold this node")
    assert (folded in app.canvas.scene.folded, smallest_text(app) >= 10) == (False, True)


def test_a_card_gives_shares_before_its_question_and_is_shaded_by_its_majority(app):
    app.press("Finish")
    root, pure, mixed = app.canvas.scene.cards[:3]
    assert [run.text for run in root.runs] == [
        "14 rows",
        "· 100% of all",
        "No:",
        "5",
        "(36%)",
        "Yes:",
        "9",
        "(64%)",
        "entropy 0.940",
        "Outlook?",
        "gain 0.247",
    ]
    assert root.runs[-3].y < root.rule_at < root.runs[-2].y
    fills = [
        THEMES["light"].fill(card.content.hue, card.content.summary.strength).lightness()
        for card in (pure, root, mixed)
    ]
    assert fills[0] + 20 < fills[1] <= fills[2]


def test_long_names_wrap_at_words_and_stay_apart():
    start = "Thinking about the last twelve months and all that has happened since, how would you describe "
    names = [
        f"{start}the {word} on the days when you were asked to fill in this very long form?" for word in ("sky", "wind")
    ]
    names += [f"{start}the sky on the days when you were paid to fill in this very long form?", "short"]
    for most in (20, 56, 140):
        assert len(set(told_apart(names, most).values())) == 4
    assert " ".join(in_lines(TITLE, names[0], 150)) == names[0]
    assert in_lines(TITLE, "Petal length ≤ 2.45?", 100) == ("Petal length", "≤ 2.45?")


def test_the_minimap_keeps_clear_of_the_selection(app):
    app.sample("Loans, easy to overfit")
    app.press("Finish", "Unfold all")
    canvas = app.canvas
    canvas.zoom_by(1 / canvas.camera.zoom)
    canvas.pan_by(canvas.frame.bottomRight() - canvas.rect_of(0).bottomRight())
    canvas.grab()
    assert not canvas.minimap.rect.isNull()
    assert not canvas.minimap.rect.intersects(canvas.rect_of(0))


def test_the_overview_has_every_node_as_wide_as_its_rows_and_a_click_goes_there(app):
    app.sample("Loans, easy to overfit")
    app.press("Finish")
    app.click(app.workspace.tree_views.buttons["Overview"])
    chart, tree = app.workspace.tree_views.overview, app.tree
    boxes = [box_of(chart.icicle, item, chart.area) for item in range(len(tree))]
    assert [box.width() / chart.area.width() for box in boxes] == pytest.approx(tree.sizes / 600)
    assert all(
        boxes[up].left() - 1e-6 <= box.left() and box.right() <= boxes[up].right() + 1e-6
        for box, up in zip(boxes[1:], tree.parent[1:], strict=True)
    )
    deep = int(tree.levels[5].start + tree.sizes[tree.levels[5]].argmax())
    app.click(chart, boxes[deep].center().toPoint())
    assert (app.document.node, app.canvas.isVisible(), deep in app.canvas.scene.nodes) == (deep, True, True)


@pytest.mark.parametrize("criterion", ["gain", "variance"])
def test_every_point_lies_in_the_region_of_its_own_node(criterion):
    for seed in range(25):
        random = Random(seed)
        rows, settings = table_for(criterion, random)
        tree = finished(rows, settings, categories=random.choice(list(Categories)), join_missing=seed % 2 == 0).tree
        plane = plane_of(tree.dataset, *usual_columns(tree))
        regions = regions_of(tree, plane).regions
        ends = end_nodes(tree, held_out(table_of(rows), tree.dataset, plane.rows))
        for point, end in zip(plane.points.tolist(), ends.tolist(), strict=True):
            holding_it = [region.node for region in regions if region.holds(point)]
            assert holding_it == [region.node for region in regions if region.node in tree.path(end)], seed


def test_regions_follow_the_steps_and_the_selection_and_a_boundary_can_be_dragged(app):
    app.sample("Iris")
    app.press("Regions", "Step", "Step")
    view = app.workspace.tree_views.regions
    chart = view.chart
    assert (chart.regions.plane.names, len(chart.regions.regions), view.note.isVisible()) == (
        ("Petal length", "Petal width"),
        5,
        False,
    )
    app.click(chart, point_at(chart.area, 0.9, 0.95).toPoint())
    assert app.document.node == chart.selected.node == 4
    app.click_node(1)
    assert chart.selected.node == 1
    across = chart.regions.plane.scales[0]
    start, end = (point_at(chart.area, across.place(value), 0.3).toPoint() for value in (2.45, 4.75))
    QTest.mousePress(chart, LEFT, pos=start)
    QTest.mouseMove(chart, end)
    QTest.mouseRelease(chart, LEFT, pos=end)
    app.settle()
    assert "you forced Petal length ≤ 4.75" in app.sentence
    app.press("Finish")
    app.choose(view.up, "Sepal width")
    assert 'goes on to ask about "Petal width"' in view.note.text()
    app.click(view.just_these)
    assert (list(app.tree.dataset.index_of), view.just_these.isVisible()) == (["Sepal width", "Petal length"], False)


@pytest.mark.parametrize(("format", "mark"), [("PNG", b"PNG"), ("SVG", b"<svg"), ("PDF", b"%PDF")])
def test_every_plot_goes_through_the_export_dialog(format, mark, app):
    app.sample("Diabetes, a quantity")
    app.press("Best size")
    subjects = {
        "The overview": None,
        "The regions": None,
        "Error against leaves": None,
        "Fit by level": "Test",
        "Predicted against": "Test",
        "What each pair": "Columns",
    }
    for subject, page in subjects.items():
        app.press(page or "Tree", "Export")
        app.choose(app.window.export_dialog.subject, subject)
        app.choose(app.window.export_dialog.format, format)
        app.dialogs.files.append(path := app.folder / f"{subject}.{format.lower()}")
        app.click(app.window.export_dialog.save_button)
        assert mark in path.read_bytes()[:400]
        assert format != "PNG" or len(Image.open(path).getcolors(10**6)) > 50
        assert format != "SVG" or "<text" in path.read_text("utf-8")


def test_a_plain_picture_has_the_users_names_and_nothing_of_the_working(app, tmp_path):
    app.force("Wind")
    app.click_node(1)
    app.dialogs.answers.append("Windy <days>")
    app.press("Name this node")
    svg = app.export("plain.svg", "SVG", look="Plain").read_text("utf-8")
    assert [word for word in ("entropy", "gain", "#1<", "next", "open", "forced") if f">{word}" in svg] == []
    assert all(words in svg for words in ("Windy &lt;days&gt;", "6 rows", "(75%)", "43% of all"))
    work = reopened(app.document.history, tmp_path).now
    renamed = commands.rename_column(work, edits.renamed(work.table, 3, "Breeze"))
    assert revise(renamed, "", edits.without_rows(renamed.table, range(1))).node_names == {1: "Windy <days>"}


def test_results_have_the_whole_width_and_the_side_one_mode_at_a_time(app):
    app.sample("Penguins")
    app.press("Finish", "Prune", "Predict", "Best size")
    assert app.workspace.panels == ["Node", "Settings", "Size"]
    app.window.resize(1024, 700)
    app.press("Test")
    page = app.workspace.view("Test")
    app.choose(page.source, "Rows held out")
    assert not page.results.confusion.horizontalScrollBar().isVisible()


@pytest.mark.parametrize("sample", ["Play tennis", "Diabetes, a quantity"])
def test_presenting_on_a_projector_makes_the_tree_larger_and_loses_no_button(sample, app, monkeypatch):
    monkeypatch.setattr(app.window, "setWindowState", lambda state: None)
    app.window.resize(1024, 768)
    app.sample(sample)
    app.press("Level", "Level")
    usual = smallest_text(app)
    app.press("Presentation mode")
    bar = app.window.menus.toolbar
    controls = [bar.widgetForAction(action) for action in bar.actions() if action.isVisible()]
    assert (app.window.width(), smallest_text(app) > max(usual, 13.4), app.canvas.scene.folded) == (1024, True, set())
    assert [each for each in controls if not each.isVisible() or each.width() < each.sizeHint().width()] == []
    app.press("Presentation mode")
    assert app.workspace.side.isVisible()


@pytest.mark.parametrize(
    "view",
    [
        "Tree",
        "Settings",
        "Regions",
        "Overview",
        "Prune",
        "Predict",
        "Best size",
        "Data",
        "Columns",
        "Test",
        "Compare",
    ],
)
def test_tab_reaches_every_control_once_and_each_has_a_name(view, app):
    app.sample("Penguins")
    app.press("Level", view)
    expected = [
        each
        for each in app.window.findChildren(QWidget)
        if each.isVisible()
        and each.isEnabled()
        and isinstance(each, QAbstractButton | QComboBox | QAbstractSpinBox | QAbstractItemView | Stage)
        and each.focusPolicy() != Qt.FocusPolicy.NoFocus
    ]
    app.window.menus.button("open").setFocus()
    visited = []
    while not visited or QApplication.focusWidget() is not visited[0]:
        visited.append(QApplication.focusWidget())
        assert len(visited) < 80
        app.window.focusNextPrevChild(True)
    assert [each for each in expected if each not in visited] == []
    assert all(each.accessibleName() or each.text() for each in visited)
    on_toolbar = [each.x() for each in visited if each.parent() is app.window.menus.toolbar]
    assert on_toolbar == sorted(on_toolbar) == [each.x() for each in visited[: len(on_toolbar)]]


@pytest.mark.parametrize(("sample", "press"), [("Play tennis", "Finish"), ("Iris", "Finish")])
def test_the_first_click_on_a_node_opens_its_rows_and_moves_no_card(sample, press, app):
    app.sample(sample)
    app.press(press)
    before = app.canvas.scene
    app.click_node(2)
    assert (app.workspace.rows.isVisible(), app.canvas.scene.style) == (True, before.style)
    assert (smallest_text(app) >= 10, app.canvas.frame.contains(app.canvas.selected_rect())) == (True, True)


@pytest.mark.parametrize(("button", "pixels"), [(LEFT, 2), (Qt.MouseButton.RightButton, 60)])
def test_a_wobbly_click_or_another_button_on_a_boundary_forces_nothing(button, pixels, app):
    app.sample("Iris")
    app.press("Regions", "Finish")
    tree, chart = app.tree, app.workspace.tree_views.regions.chart
    start = point_at(chart.area, chart.regions.plane.scales[0].place(2.45), 0.3).toPoint()
    QTest.mousePress(chart, button, pos=start)
    QTest.mouseMove(chart, start + QPoint(pixels, 0))
    QTest.mouseRelease(chart, button, pos=start + QPoint(pixels, 0))
    app.settle()
    assert (app.tree is tree, app.document.node > 0) == (True, True)


def test_walking_down_a_folded_tree_never_turns_it(app):
    app.sample("Loans, easy to overfit")
    app.press("Finish")
    sideways = app.canvas.is_sideways
    for node in app.tree.path(len(app.tree) - 1):
        app.document.select(app.tree.key(node))
        app.settle()
        assert (app.canvas.is_sideways, app.canvas.selected_item is not None) == (sideways, True)
    app.press("Find node")
    assert app.canvas.is_sideways == sideways


def test_fit_shows_all_that_was_unfolded_and_then_folds_around_the_selection(app):
    app.sample("Loans, easy to overfit")
    app.press("Finish")
    app.document.select(app.tree.key(len(app.tree) - 1))
    app.press("Unfold all", "Zoom in", "Fit")
    assert app.canvas.scene.folded == set()
    app.press("Fit")
    assert (len(app.canvas.scene.folded) > 0, app.canvas.selected_item is not None) == (True, True)


def test_dates_are_marked_at_years_or_months_and_large_numbers_have_commas():
    rows = [
        ["day", "price", "class"],
        *([f"{2018 + n % 4}-0{1 + n % 9}-17", n * 9_001, "ab"[n % 2]] for n in range(90)),
    ]
    days, prices = plane_of(finished(rows).tree.dataset, "day", "price").scales
    assert [text for _, text in days.ticks(4)] == ["2018", "2019", "2020", "2021"]
    assert [text for _, text in days.ticks(9)][:3] == ["2018-01", "2018-07", "2019-01"]
    assert "400,000" in [text for _, text in prices.ticks(5)]


def test_the_message_about_a_folded_png_names_the_box_that_shows_more(app):
    app.sample("Loans, easy to overfit")
    app.press("Finish")
    app.export("tree.png")
    assert f'tick "{app.window.export_dialog.whole.text()}"' in app.sentence
