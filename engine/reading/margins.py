"""Tell the rows of a table from its titles, its header and the notes below it.

The evidence is how each cell sits among the others in its column: a word above numbers is a
name, and a value that comes again further down is data. A few rows prove little, so in a small
table a row is data unless it plainly is not.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise
from string import ascii_uppercase

from engine.data.conventions import Conventions
from engine.data.dates import DATE_LIKE
from engine.data.numbers import NUMBER_LIKE

Rows = Sequence[Sequence[str]]

_MEASURE = re.compile(f"{NUMBER_LIKE}|{DATE_LIKE}", re.IGNORECASE)
_NOTHING = {"", *(word.casefold() for word in Conventions().missing + Conventions().missing_in_numbers)}
_ANSWERS = {"yes", "no", "maybe", "true", "false"}
_CLASS_NAMES = {"class", "target", "label", "decision", "outcome", "result"}
_SURVEY_WORDS = {"Response", "Open-Ended Response"}
_SUBHEADING = re.compile(r"(?i)\(.+\)|\[.+\]|[mck]?m|[mk]?g|ml|%|°[cf]|years")
_IMPORT_ID = re.compile(r"""\{ ?['"]ImportId""")
_QUALTRICS_NAME = re.compile("(?i)StartDate|EndDate|ResponseId|RecordedDate|UserLanguage")
_TOTAL = re.compile(r"(?i)(?:grand )?(?:totals?|sum|summe|gesamt):?")
_AVERAGE = re.compile(r"(?i)(?:average|mean):?")
_REMARK = re.compile(r"(?:#+|//|\*+) ?[^\W\d]|```|[-=+_]{4}|\(.* .*\)$|[^\W\d]+(?: \w+)*(?::$|: | ?= ?\d)")
_COMMENT = re.compile(r"#+ (?!of )|//")
_YEAR = re.compile(r"(?:19|20)\d\d")
_COLUMNS_WEIGHED = 60
_MOST_TITLES = 30
_MOST_HEADER_ROWS = 3
_ENOUGH_ROWS = 20


class Fit(Enum):
    """How a cell sits in its column."""

    NUMBER = auto()  # a number among numbers
    ANSWER = auto()  # a yes or a no among its like
    REPEAT = auto()  # a word that the column has elsewhere, or D1 among D2 and D3
    MISFIT = auto()  # a word among numbers
    NOVEL = auto()  # a new word in a column that seldom has one
    UNCLEAR = auto()  # a new word in a column of new words


@dataclass(frozen=True)
class Votes:
    number: int
    answer: int
    repeat: int
    misfit: int
    novel: int
    unclear: int

    @property
    def known_words(self) -> int:
        return self.answer + self.repeat

    @property
    def for_data(self) -> int:
        return self.number + self.known_words

    @property
    def for_names(self) -> int:
        return self.misfit + self.novel


class Profile:
    """What one column looks like in rows that are taken to be data."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.words = Counter(word for cell in cells if (word := cell.casefold()) not in _NOTHING)
        total = self.words.total()
        self.measured = sum(count for word, count in self.words.items() if _MEASURE.fullmatch(word)) > 0.7 * total
        # The share of words seen only once estimates the chance that the next one is new.
        singles = sum(count == 1 for count in self.words.values())
        self.closed = (singles + 1) * 7 <= total + 1 or (total > 1 and self.words.keys() <= _ANSWERS)

    def fit(self, cell: str) -> Fit | None:
        if (word := cell.casefold()) in _NOTHING or not self.words:
            return None
        if self.measured and _MEASURE.fullmatch(word):
            return Fit.NUMBER
        if word in _ANSWERS and not _ANSWERS.isdisjoint(self.words):
            return Fit.ANSWER
        if word in self.words or all(_shape(other) == _shape(word) for other in self.words):
            return Fit.REPEAT
        return Fit.MISFIT if self.measured else Fit.NOVEL if self.closed else Fit.UNCLEAR


class Body:
    def __init__(self, rows: Rows) -> None:
        self.size = sum(map(any, rows))
        self.columns = [Profile(cells) for cells in zip(*(row[:_COLUMNS_WEIGHED] for row in rows), strict=False)]

    def votes(self, row: Sequence[str]) -> Votes:
        fits = Counter(column.fit(cell) for cell, column in zip(row, self.columns, strict=False))
        return Votes(*(fits[fit] for fit in Fit))


def filled(row: Sequence[str]) -> int:
    return len(row) - row.count("")


def find_header(rows: Rows) -> range:
    """The rows that name the columns. Data starts where the range stops, even if it is empty."""
    for index, (above, row) in enumerate(pairwise(rows[:_MOST_HEADER_ROWS])):
        if _is_qualtrics(above, row):
            has_ids = len(rows) > index + 2 and any(map(_IMPORT_ID.match, rows[index + 2]))
            return range(index + 2 + has_ids)
        if _is_survey_choices(above, row, rows[index + 2 :]):
            return range(index, index + 2)
    start = _first_row_of_table(rows)
    if not _names_columns(rows[start], rows[start + 1 :]):
        # Sparse rows of data can come before the first full one.
        while start and filled(rows[start - 1]) and _is_sparse_data(rows[start - 1], Body(rows[start:])):
            start -= 1
        return range(start - (start > 0 and _is_sparse_header(rows[start - 1], rows[start:])), start)
    stop = start + 1
    if start and _is_upper_header(rows[start - 1], rows[start]):
        start -= 1
    while stop < min(start + _MOST_HEADER_ROWS, len(rows) - 2) and _is_more_header(rows[stop - 1 :]):
        stop += 1
    return range(start, stop)


def header_names(header: Rows) -> list[str]:
    """The first row's names; the rows below fill its gaps and tell its repeats apart."""
    uses, names, group = Counter(header[0]), [], ""
    for index, (first, *others) in enumerate(zip(*header, strict=True)):
        spans = index + 1 < len(header[0]) and not header[0][index + 1] and header[-1][index + 1]
        group = first or group
        unclear = others and others[0] and (not first or spans or uses[first] > 1)
        names.append(": ".join(filter(None, (group, others[0]))) if unclear else first)
    return names


def count_notes(last: Rows, first: Rows) -> int:
    """How many of the last rows are notes or totals. `first` are the first rows of data."""
    width = max(map(filled, first), default=0)
    for kept in range(len(last), 0, -1):
        if filled(row := last[kept - 1]):
            # Where every other line is empty, a gap sets nothing apart.
            gaps = [not filled(above) for above in last[:kept]]
            after_gap = any(gaps[-6:]) and sum(b > a for a, b in pairwise(gaps[-12:])) < 3
            if not _is_note(row, [other for other in (*first, *last[:kept]) if other != row], width, after_gap):
                return len(last) - kept
    return 0


def could_be_data(header: Sequence[str], rows: Rows) -> bool:
    """Whether a row that was taken for the header of a small table of words would do as a row of it too."""
    body = Body(rows)
    votes, pairs = body.votes(header), list(zip(header, body.columns, strict=False))
    if body.size >= 2 * _ENOUGH_ROWS or votes.misfit or (votes.novel > 2 and not votes.known_words) or not all(header):
        return False
    if any(
        cell.casefold() in _CLASS_NAMES or (own.words.keys() <= _ANSWERS and own.fit(cell) == Fit.NOVEL)
        for cell, own in pairs
    ):
        return False
    if any(
        not re.search(r"\d", cell) and all(re.search(r"\d", row[place]) for row in rows)
        for place, cell in enumerate(header)
    ):
        return False
    # Names with capitals above words with none are plainly names.
    return all(any(cell[0].isupper() == row[place][:1].isupper() for row in rows) for place, cell in enumerate(header))


def may_be_data(header: Sequence[str], rows: Rows) -> bool:
    """Whether a row just like the header could be a real one, as when Smoker is a name and a value."""
    return Body([row for row in rows if row != header]).votes(header).known_words * 2 >= filled(header)


def _shape(word: str) -> str:
    return re.sub(r"\d+", "0", word)


def _lead(row: Sequence[str]) -> str:
    return next(filter(None, row), "")


def _extent(row: Sequence[str]) -> int:
    return max((index for index, cell in enumerate(row) if cell), default=0)


def _first_row_of_table(rows: Rows) -> int:
    sizes = sorted(size for row in rows if (size := filled(row)))
    usual = sizes[len(sizes) * 3 // 4]
    start = next(index for index, row in enumerate(rows) if filled(row) * 2 > usual)
    # Titles can be wordy too. A row of names just below them is the real header.
    for index in range(start + 1, min(start + _MOST_TITLES, len(rows) - 1)):
        fuller, after_gap = filled(rows[index]) > filled(rows[start]), not filled(rows[index - 1])
        after_remarks = all(_REMARK.match(_lead(row)) for row in rows[start:index] if filled(row))
        set_off = after_gap or all(_COMMENT.match(_lead(row)) for row in rows[start:index] if filled(row))
        if filled(rows[index]) * 2 <= usual or _REMARK.match(_lead(rows[index])):
            continue
        votes = Body(rows[index + 1 :]).votes(rows[index])
        # A row that is wider than all below it has surplus cells; it is no header.
        if votes.for_data or (not after_gap and _extent(rows[index]) > max(map(_extent, rows[index + 1 :]))):
            break
        if not (fuller or set_off):
            continue
        # A header that lacks only the name of an index is no title.
        wordy = filled(rows[start]) + 1 < filled(rows[index]) or rows[start][0]
        titled = (fuller and wordy and (after_gap or votes.misfit)) or (after_gap and after_remarks)
        if not (titled or votes.for_names > (0 if set_off else max(1, votes.unclear))):
            break
        start = index
    return start


def _names_columns(row: Sequence[str], below: Rows) -> bool:
    # Joined files repeat their header, which then seems to be at home in its columns.
    if row in below and (apart := Body([o for o in below if o != row]).votes(row)).misfit and not apart.for_data:
        return True
    body = Body(below)
    votes = body.votes(row)
    pairs = list(zip(row, body.columns, strict=False))
    if any(cell.casefold() in _CLASS_NAMES - column.words.keys() for cell, column in pairs):
        return True
    if len(row) > 2 and list(row) == [*ascii_uppercase[: len(row)]]:
        return True
    numbered = [(int(cell), column) for cell, column in pairs if cell.isdecimal() and len(cell) < 5]
    numbers, values = [number for number, _ in numbered], [word for _, column in numbered for word in column.words]
    # Columns named 0, 1, 2 or 2019, 2020, above cells that are nothing like them.
    if len(numbers) >= max(2, votes.number) and all(b == a + 1 for a, b in pairwise(numbers)):
        years = _YEAR.fullmatch(str(numbers[0])) and not any(map(_YEAR.fullmatch, values))
        unlike = len(numbers) > 4 or votes.for_names or not all(map(str.isdecimal, values))
        if not votes.known_words and (years or (numbers[0] < 2 < len(numbers) and unlike)):
            return True
    if votes.number and not votes.misfit:
        return False
    return votes.for_names + votes.misfit + votes.unclear >= votes.for_data + votes.number + 2 * votes.answer


def _is_sparse_data(row: Sequence[str], body: Body) -> bool:
    votes = body.votes(row)
    return votes.for_data > votes.for_names


def _is_sparse_header(row: Sequence[str], below: Rows) -> bool:
    """Names for only some columns, or for the one beside an index."""
    return filled(row) > 1 or (filled(row) == 1 == filled(below[0]) - 1 and not row[0] and bool(below[0][0]))


def _is_upper_header(above: Sequence[str], row: Sequence[str]) -> bool:
    """A row of group names, which also names the columns that the row below it leaves blank."""
    return sum(bool(upper) and not lower for upper, lower in zip(above, row, strict=True)) > 1


def _is_qualtrics(above: Sequence[str], row: Sequence[str]) -> bool:
    """Under its codes it has the questions, and says StartDate again as Start Date. A row of ImportIds may follow."""
    again = [upper for upper, lower in zip(above, row, strict=True) if upper.lower() == lower.replace(" ", "").lower()]
    is_reworded = list(above) != list(row) and any(_QUALTRICS_NAME.fullmatch(name) for name in again)
    return is_reworded or any(map(_IMPORT_ID.match, row)) or (above[0] == "V1" and row[0] == "ResponseID")


def _is_survey_choices(above: Sequence[str], row: Sequence[str], below: Rows) -> bool:
    """SurveyMonkey puts Response, or the choices of a question, in a row under the questions."""
    marked = [index for index, cell in enumerate(row) if cell in _SURVEY_WORDS and above[index]]
    if not marked or filled(above) < 2 or any(other[i] == row[i] for other in below for i in marked):
        return False
    return (len(marked) > 1 or filled(row) < len(row)) and not Body(below).votes(row).number


def _is_more_header(rows: Rows) -> bool:
    """Whether the second of these rows is a survey's second header row, or a row of units."""
    above, row, body = rows[0], rows[1], Body(rows[2:])
    votes = body.votes(row)
    if votes.for_data:
        return False
    if body.size >= _ENOUGH_ROWS:
        return votes.misfit > 1 or (not votes.unclear and (votes.misfit > votes.novel or votes.for_names > 2))
    only_over_numbers = not (votes.novel or votes.unclear) and filled(row) < filled(above)
    under_groups = votes.misfit > 1 and len({*above} - {""}) < filled(row)
    worded = any(map(_SUBHEADING.fullmatch, row))
    return bool(votes.misfit) and (only_over_numbers or under_groups or worded)


def _is_note(row: Sequence[str], others: Rows, width: int, after_gap: bool) -> bool:
    lead, sparse = _lead(row), filled(row) <= max(1, width // 2) < width
    summary, remark = _TOTAL.fullmatch(lead) or _AVERAGE.fullmatch(lead), _REMARK.match(lead)
    if not (sparse or summary or (remark and after_gap)):
        return False
    body, position = Body(others), row.index(lead)
    votes, lead_votes = body.votes(row), body.votes(row[: position + 1])
    if lead_votes.for_data or not body.size:
        return False
    if summary:
        figures = all(not cell or _MEASURE.fullmatch(cell) for cell in row[position + 1 :])
        # Average is also a grade, between good and bad.
        plain = _TOTAL.fullmatch(lead) or filled(row) < width or lead_votes.misfit or body.size >= _ENOUGH_ROWS
        return after_gap or (figures and bool(plain))
    if after_gap:
        return sparse or not votes.known_words
    longest = max(len(other[position].split()) if position < len(other) else 0 for other in others)
    wordy, lone = len(lead.split()) > longest + 1, filled(row) * 4 <= width
    return not votes.for_data and bool(remark or lead_votes.misfit or wordy or lone)
