"""Files that are read beside the table: rows to test or predict, and next month's data."""

from collections.abc import Callable, Iterable
from pathlib import Path

from engine.data.table import Table
from engine.project.changes import Change
from engine.project.matching import Unmatched, asked_columns, unmatched
from engine.project.preparing import compare_with, grow_on, indispensable_columns
from engine.project.work import Work
from engine.reading.companion import read_companion
from engine.wording import quoted
from gui.state.document import Document
from gui.state.jobs import Purpose
from gui.widgets.dialogs import Dialogs

_NO_MATCH = "None of them"
_KEEP, _GROW = "Keep the tree, and compare", "Grow again"


def read_other(
    document: Document,
    dialogs: Dialogs,
    path: Path,
    wanted: Callable[[Work], Iterable[str]],
    then: Callable[[Table, dict[str, str]], object],
    *,
    verbatim: bool = False,
) -> None:
    """Ask about each `wanted` column that the file lacks. `then` gets it, and our names for the user's matches."""

    def read() -> tuple[Table, list[Unmatched]]:
        table = read_companion(path, document.work.schema, verbatim=verbatim)
        return table, unmatched(document.work, table, wanted(document.work))

    def match(table: Table, lacking: list[Unmatched]) -> None:
        matches: dict[str, str] = {}
        for name, candidates in lacking:
            if not (spare := [each for each in candidates if each not in matches]):
                break
            text = f"{table.name} has no column {quoted(name)}. Is it one of these, under another name?"
            answer = dialogs.choose_one("Match a column", text, [*spare, _NO_MATCH])
            if answer is None:
                document.reverted.emit()
                return
            if answer != _NO_MATCH:
                matches[answer] = name
        then(table, matches)

    document.run(Purpose.ANSWER, "Open", read, lambda found: match(*found))


def load_rows(
    document: Document, dialogs: Dialogs, path: Path, change: Change, command: Callable[[Work, Table], Work]
) -> None:
    """For a file of rows whose target is known."""

    def wanted(work: Work) -> list[str]:
        return [*indispensable_columns(work), *asked_columns(work)]

    def use(table: Table, matches: dict[str, str]) -> None:
        document.do(change, lambda work: command(work, table.with_names(matches)))

    read_other(document, dialogs, path, wanted, use)


def replace_data(document: Document, dialogs: Dialogs, show_segments: Callable[[], object]) -> None:
    def wanted(work: Work) -> list[str]:
        return [*indispensable_columns(work), *(field.attribute.name for field in work.schema.used)]

    def use(table: Table, matches: dict[str, str]) -> None:
        table = table.with_names(matches)
        text = f"Your settings, filters, names and forced splits carry over to {table.name}. And the tree?"
        answer = dialogs.ask(text, [_KEEP, _GROW])
        if answer == _KEEP:
            document.do(Change.TEST_FILE, lambda work: compare_with(work, table))
            show_segments()
        elif answer == _GROW:
            document.do(Change.NEW_DATA, lambda work: grow_on(work, work.prepared(table)))

    if path := dialogs.file_to_open("Open the newer table"):
        read_other(document, dialogs, path, wanted, use)


def predict_file(document: Document, dialogs: Dialogs) -> None:
    def write(table: Table, matches: dict[str, str]) -> None:
        from engine.export.tables import export_predictions

        if path := dialogs.file_to_save("Save the predictions", f"{Path(table.name).stem} predicted.csv", [".xlsx"]):
            document.run(
                Purpose.WRITE,
                "Predict",
                lambda: export_predictions(path, document.history, table, matches),
                lambda told: dialogs.tell(" ".join(told)),
            )

    if source := dialogs.file_to_open("Open the rows to predict"):
        read_other(document, dialogs, source, asked_columns, write, verbatim=True)
