"""Practice, lectures and handouts in the window."""

from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from engine.data.clipboard import cells_in
from engine.explain.marking import Asked, Blank
from engine.id3.naming import asked_at
from engine.reading.files import read_table
from tests.helpers import cells_of


def decide(app, panel, decision):
    app.choose(panel.choice, decision)
    app.click(panel.check)
    app.click(panel.go_on)


def test_practice_points_at_a_slip_gives_a_second_try_and_says_what_to_revise(app):
    app.press("Practise")
    panel = app.workspace.view("Practice")
    assert (app.canvas.scene.cards[0].content.impurity, app.inspector.isVisible()) == ("", False)
    assert not app.action("Step").isEnabled()
    app.enter(panel.impurity, "0.652")
    assert "natural log" in panel.wrong.text() and "0.940" not in panel.wrong.text()
    app.type(panel.impurity, "0,94")
    app.choose(panel.column, "Outlook")
    count = panel.sheet.fields[Blank(Asked.COUNT, 0, 0, 1)]
    app.enter(count, "3")
    assert "miscount" in panel.wrong.text() and count.hasFocus()
    app.type(count, "4")
    app.choose(panel.choice, "Split on Temperature")
    app.click(panel.check)
    assert "lowest gain" in panel.wrong.text() and "Outlook" not in panel.wrong.text()
    app.click(panel.check)
    assert "The answer is Outlook" in panel.wrong.text()
    app.key(Qt.Key.Key_Return)
    assert panel.impurity.hasFocus() and app.titles() == ["Outlook?", "next", "open", "open"]
    for decision in ("It is a leaf", "Split on Wind", "Split on Humidity", *["It is a leaf"] * 4):
        decide(app, panel, decision)
    assert (panel.title.text(), panel.tally.text()) == ("Finished", "7 of 10 right first time")
    assert all(topic in panel.prompt.text() for topic in ("Logarithms", "Counting", "Choosing"))
    app.press("Reset")
    assert (panel.tally.text(), app.titles()) == ("", ["next"])


def test_practice_keeps_the_threshold_secret_and_a_tie_unforced(app):
    app.sample("Iris")
    app.press("Practise")
    panel = app.workspace.view("Practice")
    assert "≤" not in "".join(map(panel.choice.itemText, range(panel.choice.count())))
    app.press("Regions")
    assert app.workspace.tree_views.regions.chart.regions.plane.names == ("Sepal length", "Sepal width")
    for wrong in ("0.5", "0.6", "0.7"):
        app.enter(panel.impurity, wrong)
    assert "Right" not in panel.right.text()
    decide(app, panel, "Split on Petal width")
    assert (asked_at(app.tree, 0), app.tree.is_forced.any()) == ("Petal width ≤ 0.8", False)


def test_in_a_lecture_the_gains_wait_for_the_next_key(app):
    app.press("Presentation mode", "When presenting, ask the class first")
    app.workspace.show_side(True)
    app.settle()

    def board():
        return [each.text() for each in app.workspace.quiz.options if each.isVisible()]

    assert board() == ["Outlook\n?", "Temperature\n?", "Humidity\n?", "Wind\n?"]
    assert not app.inspector.ranking.isVisible() and "Outlook" not in app.inspector.about.text()
    app.press("Step")
    assert (board()[0], len(app.tree), app.inspector.ranking.isVisible()) == ("Outlook\n0.247 ★", 1, True)
    app.press("Step")
    assert (len(app.tree), board()[0]) == (4, "Temperature\n?")
    app.press("Presentation mode")
    assert not app.workspace.quiz.isVisible()


def test_an_unstepped_tree_gives_a_worksheet_and_its_key_as_previewed(app):
    path = app.export("sheet.pdf", "PDF", subject="A worksheet")
    sheet, key = PdfReader(path).pages, PdfReader(app.folder / "sheet key.pdf").pages
    assert len(app.window.export_dialog.preview.pages) == len(sheet) + len(key)
    assert "0.247" in "".join(page.extract_text() for page in key) and len(app.tree) == 1


def test_the_decimals_and_the_weighted_gini_are_on_screen(app):
    settings = app.workspace.view("Settings")
    app.press("Step", "Settings")
    app.enter(settings.decimals, 4)
    assert app.canvas.scene.cards[0].content.verdict == "gain 0.2467"
    app.choose(settings.measure, "Gini")
    app.workspace.show_panel("Node")
    app.settle()
    assert app.inspector.ranking.cells.rows[0][2:] == ["0.3429", "0.1163"]


def test_a_typed_table_is_saved_and_copied_with_its_header(app):
    app.press("New table")
    app.type_keys("a\t1\t=1+1\t+\nb\t2\ty\t-\n")
    app.settle()
    app.key(Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    app.key(Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    wanted = [["Column 1", "Column 2", "Column 3", "Class"], ["a", "1", "=1+1", "+"], ["b", "2", "y", "-"]]
    assert cells_in(QGuiApplication.clipboard().text()) == wanted
    app.dialogs.files.append(app.folder / "mine.csv")
    app.press("Save the table as CSV")
    saved = read_table(app.folder / "mine.csv")
    assert [saved.names, *cells_of(saved)] == wanted


def test_the_colours_that_a_worksheet_is_drawn_in_can_be_chosen(app):
    app.press("Worksheet")
    dialog = app.window.export_dialog
    assert (dialog.picture.handout is not None, dialog.theme.isVisible()) == (True, True)
    dialog.reject()
