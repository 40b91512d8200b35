from tests.helpers import write_csv


def test_compare_with_plain_id3_and_with_a_pin(app, tmp_path):
    app.force("Humidity")
    app.press("Finish", "Compare")
    page = app.workspace.view("Compare")
    assert [text.text() for text in page.summaries] == [
        f"{n} leaves, depth {d}, training accuracy 100.0%" for n, d in ((8, 3), (5, 2))
    ]
    assert 0 in page.stages[0].scene.marked
    app.dialogs.files.append(tmp_path / "pair.png")
    app.click(page.export_button)
    assert (tmp_path / "pair.png").read_bytes().startswith(b"\x89PNG")
    app.press("Pin this tree to compare later", "Back")
    assert page.rival.currentText().startswith("Pin 1")
    assert len(page.stages[0].scene.marked) == 1


def test_holding_rows_out(app):
    app.sample("Penguins")
    app.press("Test")
    panel = app.workspace.view("Test")
    app.choose(panel.source, "Rows held out")
    app.press("Level", "Level")
    assert [row[0] for row in panel.results.figures.cells.rows] == ["Test (103 rows)", "Training (241 rows)"]
    assert (len(panel.results.plot.test), "of 103 right" in app.canvas.scene.cards[0].content.extras[0][0]) == (3, True)
    app.click_cell(panel.results.confusion, 2, 3)
    assert panel.rows.table.cells.rowCount() == int(panel.results.confusion.cells.rows[2][3]) > 30
    assert {app.titles()[item] for item in app.canvas.lit_items()} <= {"Gentoo", "open", "next"}
    app.click(panel.run)
    assert "over 10 folds" in panel.estimate.text()


def test_a_test_file_and_its_faults(app, tmp_path):
    app.sample("Six app users, with ages")
    app.press("Finish", "Test")
    panel = app.workspace.view("Test")
    for age in ("young", 13):
        rows = [["App", "Age", "Platform"], ["Atom Count", 11, "iPhone"], ["Beehive Finder", age, "Android"]]
        app.dialogs.files.append(write_csv(tmp_path / "test.csv", rows))
        app.choose(panel.source, "Another file")
    assert '"young" on line 3 is not a number' in app.dialogs.told[0]
    assert panel.results.figures.cells.rows[0] == ["Test (2 rows)", "50.0%", "50.0%"]


def test_pruning_by_steps_and_undo(app):
    app.sample("Titanic")
    app.press("Finish", "Prune")
    panel, whole = app.workspace.view("Prune"), len(app.tree)
    cuts = len(panel.cuts.cells.rows)
    app.click(panel.next_cut)
    assert ("is expected to make" in app.sentence, len(panel.cuts.cells.rows)) == (True, cuts - 1)
    app.press("Undo")
    assert len(app.tree) == whole
    app.choose(panel.method, "Reduced-error")
    app.click(panel.hold_out)
    app.click(panel.next_cut)
    assert "on the validation rows" in app.sentence


def test_pruning_asks_before_it_cuts_a_forced_split(app):
    app.force("Temperature")
    app.press("Prune")
    for answer, nodes in (("Keep my splits", 4), (None, 4), ("Prune them too", 1)):
        app.dialogs.answers.append(answer)
        app.click(app.workspace.view("Prune").all_cuts)
        assert (len(app.tree), "Temperature" in app.dialogs.asked.pop()) == (nodes, True)


def test_predicting_a_row_a_form_and_a_file(app, tmp_path):
    app.press("Finish", "Predict")
    panel = app.workspace.view("Predict")
    app.click_cell(app.workspace.rows.table, 3)
    assert (panel.answer.text(), panel.rule.text()) == ("Play: Yes", "Because Outlook = Rain and Wind = Weak.")
    assert app.canvas.lit_items() == {0, 2, 5}
    app.type(panel.fields["Wind"], "Gale")
    assert ("never seen" in panel.flags.text(), panel.shares.cells.rows) == (True, [["Yes", "60.0%"], ["No", "40.0%"]])
    app.dialogs.files += [
        write_csv(tmp_path / "new.csv", [["Outlook", "Humidity", "Wind"], ["Sunny", "High", "Weak"]]),
        tmp_path / "out.csv",
    ]
    app.click(panel.file_button)
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[1] == "Sunny,High,Weak,No,1,6,,1,0"
