"""How the file was read, and reading it another way."""

from dataclasses import replace
from typing import Any

from engine.data.dates import DAY_FIRST, MONTH_FIRST
from engine.data.table import ReadOptions
from engine.project import commands
from engine.project.changes import Change
from engine.reading.delimited import SEPARATORS
from engine.reading.text import all_encodings
from gui.state.document import Document
from gui.state.view import View
from gui.widgets.basics import Choice, Count, column, form, label, line_edit, scrolling

_SCRIPTS = {
    "utf-8": "Unicode",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "cp874": "Thai",
    "mac-roman": "old Macs",
}


class ReadingTab(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document, document.changed, document.reverted)
        self.sheet = Choice("Sheet", lambda name: self._read_again(ReadOptions(sheet=name)))
        self.header = Count("Header row", 0, 10_000, lambda line: self._change_option(header=line), "No header")
        separators = [(name, character) for character, name in SEPARATORS.items()]
        self.separator = Choice(
            "Separator", lambda value: self._change_option(separator=value, header=None), separators
        )
        self.encoding = Choice("Encoding", lambda value: self._change_option(encoding=value))
        self.missing, self.missing_in_numbers = (
            line_edit("Values that mean missing"),
            line_edit("Missing among numbers"),
        )
        for field in (self.missing, self.missing_in_numbers):
            field.editingFinished.connect(self._set_conventions)
        unsaid = ("Ask when the table does not show", "")
        marks = [unsaid, ("Point: 1,234 is over a thousand", "."), ("Comma: 1,234 is just over one", ",")]
        orders = [
            unsaid,
            ("Day first: 01/02 is in February", DAY_FIRST),
            ("Month first: 01/02 is in January", MONTH_FIRST),
        ]
        self.decimal = Choice("Decimal mark", lambda _: self._set_conventions(), marks)
        self.dates = Choice("Order of dates", lambda _: self._set_conventions(), orders)
        self.form = form(
            ("Sheet", self.sheet),
            ("Header row", self.header),
            ("Separator", self.separator),
            ("Encoding", self.encoding),
            ("Means missing", self.missing),
            ("Also, among numbers", self.missing_in_numbers),
            ("Decimal mark", self.decimal),
            ("Dates", self.dates),
        )
        self.notes = label()
        hint = label("Put commas between the values that mean missing. An empty cell always does.", "muted")
        self.setLayout(column(scrolling(self.form, hint, label("What was left out or decided", "heading"), self.notes)))

    def refresh(self) -> None:
        work = self.document.work
        table, options, conventions = work.table, work.table.options, work.settings.conventions
        self.sheet.offer((name, name) for name in table.sheets)
        names = dict.fromkeys([*all_encodings(), options.encoding or "utf-8"])
        self.encoding.offer((f"{name} ({_SCRIPTS[name]})" if name in _SCRIPTS else name, name) for name in names)
        for field, value in (
            (self.sheet, options.sheet),
            (self.header, options.header),
            (self.separator, options.separator),
            (self.encoding, options.encoding),
        ):
            self.form.setRowVisible(field, table.source is not None and value is not None)
            if value is not None:
                field.show_value(value)  # type: ignore[arg-type]
        self.missing.setText(", ".join(conventions.missing))
        self.missing_in_numbers.setText(", ".join(conventions.missing_in_numbers))
        self.decimal.show_value(conventions.decimal_mark)
        self.dates.show_value(conventions.date_order)
        self.notes.setText(
            "\n".join(f"• {note}" for note in work.notes[:100]) or "Nothing: every row and cell is used as it stands."
        )

    def _change_option(self, **change: Any) -> None:
        self._read_again(replace(self.document.work.table.options, **change))

    def _read_again(self, options: ReadOptions) -> None:
        self.document.do(Change.READ_AGAIN, lambda work: commands.read_again(work, options))

    def _set_conventions(self) -> None:
        missing, in_numbers = (
            tuple(filter(None, map(str.strip, field.text().split(","))))
            for field in (self.missing, self.missing_in_numbers)
        )
        conventions = replace(
            self.document.work.settings.conventions,
            missing=missing,
            missing_in_numbers=in_numbers,
            decimal_mark=self.decimal.value,
            date_order=self.dates.value,
        )
        self.document.set("Read the cells again.", conventions=conventions)
