"""What the cells alone cannot say about how they are to be read."""

from dataclasses import dataclass
from datetime import date

# Edition 1 merges no spellings in a column of very many values, gives held-out rows a say, and knows no familiar
# orders. Edition 2 knows no units, zone names, short dates, times of day, thousands of euros or Turkish capitals,
# and one word makes categories of a column of numbers.
LATEST_EDITION = 3
# A year of two digits is at most so far in the future.
YEARS_AHEAD = 5
_SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NULL!")
_MARKS = (".", "..", "-", "--", "–", "—")


@dataclass(frozen=True)
class Conventions:
    missing: tuple[str, ...] = ("?",)
    missing_in_numbers: tuple[str, ...] = ("NA", "N/A", "NaN", "null", *_MARKS, *_SPREADSHEET_ERRORS)
    decimal_mark: str = ""
    date_order: str = ""
    # A project keeps these two as they were when it was made.
    latest_year: int = date.today().year + YEARS_AHEAD
    edition: int = LATEST_EDITION
    # While one column is read as another was: the unit after its numbers, and the latest of its two-digit years.
    unit: str = ""
    own_latest_year: int | None = None
