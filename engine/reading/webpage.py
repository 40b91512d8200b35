"""The largest table of a web page, or of what was copied from one."""

import re
from html.parser import HTMLParser

from engine.data.table import ReadOptions, Table
from engine.errors import MAX_COLUMNS, InputError, check_limit
from engine.reading.grid import blocks_of
from engine.reading.tabulate import tabulate

# A whole page, or a copied part of one that may begin with any tag.
SIGNATURE = re.compile(rb"(?is)\s*<(?:!doctype|html|[!?a-z].{0,100000}?<t[rdh])\b")


_MOST_SPANNED = 1_000_000
# So much of a table inside a cell counts as that cell's text.
_MOST_INNER_ROWS = 20


class _Tables(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        # Each cell is a list of its pieces of text, which the rows that it spans all share.
        self.tables: list[list[dict[int, list[str]]]] = [[]]
        self.row = -1
        self.cell: list[str] | None = None
        self.hidden = False
        # The table that is being read, and those around it with the row and cell that each had reached.
        self.rows = self.tables[0]
        self.outer: list[tuple[list[dict[int, list[str]]], int, list[str] | None]] = []
        self.size = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        rows = self.rows
        if tag == "table":
            self.outer.append((rows, self.row, self.cell))
            self.rows = []
            self.tables.append(self.rows)
            self.row, self.cell = -1, None
        elif tag == "tr":
            self.row += 1
        elif tag in ("td", "th"):
            self.row = max(self.row, 0)
            down, across = (_span(dict(attrs).get(name)) for name in ("rowspan", "colspan"))
            self.size += down * across - 1
            check_limit(self.size, _MOST_SPANNED, "cells that are spanned by others")
            rows += [{} for _ in range(self.row + down - len(rows))]
            column = next(index for index in range(len(rows[self.row]) + 1) if index not in rows[self.row])
            self.cell = []
            for row in rows[self.row : self.row + down]:
                row.update({column + extra: [] if extra else self.cell for extra in range(across)})
        elif tag in ("br", "p", "div", "li"):
            self.handle_data(" ")
        self.hidden = tag in ("style", "script")

    def handle_endtag(self, tag: str) -> None:
        self.hidden = False
        if tag in ("td", "th"):
            self.cell = None
        elif tag == "table" and self.outer:
            inner = [piece for row in self.rows[:_MOST_INNER_ROWS] for cell in row.values() for piece in (*cell, " ")]
            self.rows, self.row, self.cell = self.outer.pop()
            self.handle_data(" " + "".join(inner)[:1_000])

    def handle_data(self, data: str) -> None:
        if self.cell is not None and not self.hidden:
            self.cell.append(data)


def _span(written: str | None) -> int:
    return max(1, min(int(written), MAX_COLUMNS // 10)) if written and written.isdecimal() else 1


def read_webpage(text: str, options: ReadOptions) -> Table:
    parser = _Tables()
    parser.feed(text)
    rows = max(parser.tables, key=lambda rows: sum(map(len, rows)))
    if not rows:
        raise InputError("It is a web page with no table in it.")
    width = max(max(row, default=0) for row in rows) + 1
    cells = ([" ".join("".join(row.get(index, ())).split()) for index in range(width)] for row in rows)
    return tabulate(blocks_of(enumerate(cells, 1)), options, unit="row")
