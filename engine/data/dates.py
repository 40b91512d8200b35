"""Dates as people write them, read as seconds since 1970."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Array
from engine.data.attribute import SECONDS_A_DAY
from engine.data.numbers import Reading, matches
from engine.progress import report

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAME = f"(?:{'|'.join(MONTHS)})[a-z]*"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_YEAR = r"(?:\d{4}|\d\d)"
_DATES = (
    r"\d{4}[-/.]\d{1,2}[-/.]\d{1,2}",
    rf"\d{{1,2}}[-/]\d{{1,2}}[-/]{_YEAR}",
    r"\d{1,2}\. ?\d{1,2}\. ?\d{4}|\d\d\.\d\d\.\d\d",
    rf"{_DAY}[-/. ]+{_NAME}[-/., ]+{_YEAR}",
    rf"{_NAME}[-/. ]+{_DAY}[-/, ]+{_YEAR}",
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
# Matches whatever might be a date, in lower case.
DATE_LIKE = rf"{_WEEKDAY}(?:{'|'.join(_DATES)})(?:(?:t|,? )\d{{1,2}}:\d\d.*)?"
DATE_FIELDS = (
    rf"^{_WEEKDAY}(?P<a>\d+|[a-z]{{3}})[a-z]*(?P<mark>[-/. ])[ ]?(?P<b>\d+|[a-z]{{3}})[a-z]*[-/., ]+(?P<c>\d+)"
    r"(?:(?:t|,? )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt|[a-z]{2,3}t)?(?:(?P<zone>[-+]\d\d?):?(?P<zone_minute>\d\d)?)?)?$"
)


def read_dates(texts: pa.Array, order: str = "") -> Reading:
    """`order` decides dates such as 01/02/2024 when no other date in the column does."""
    if (seconds := _iso_seconds(texts)) is not None:
        return Reading(seconds)
    texts = pc.utf8_lower(texts)
    fields = pc.extract_regex(pc.if_else(matches(texts, f"^{DATE_LIKE}$"), texts, None), DATE_FIELDS)

    def text(name: str) -> pa.Array:
        return pc.struct_field(fields, name)

    def field(name: str) -> Array:
        """A number, or the number of a named month; zero where there is neither."""
        report()
        digits = pc.if_else(matches(text(name), r"\d"), text(name), "0").cast(pa.float64()).to_numpy()
        return digits + np.asarray(pc.index_in(text(name), pa.array(MONTHS)).fill_null(-1)) + 1

    a, b, c = field("a"), field("b"), field("c")
    year_first = matches(text("a"), r"\d{4}")
    year = np.where(year_first, a, np.where(c > 99, c, c + np.where(c < 69, 2000, 1900)))
    always_month = matches(text("a"), "[a-z]")
    always_day = matches(text("b"), "[a-z]") | (matches(text("mark"), r"\.") & ~always_month)
    either = ~(year_first | always_month | always_day) & (a != b)
    proves_day, proves_month = (either & (a > 12)).any(), (either & (b > 12)).any()
    order = DAY_FIRST if proves_day else MONTH_FIRST if proves_month else order if either.any() else ""
    day_first = always_day | (either & (order == DAY_FIRST))
    month = np.where(year_first | day_first, b, a)
    day = np.where(year_first, c, np.where(day_first, a, b))

    hour = field("hour")
    hour = np.where(matches(text("half"), "m"), hour % 12 + 12 * matches(text("half"), "p"), hour)
    zone = field("zone") * 60 + np.copysign(field("zone_minute"), field("zone"))
    seconds = (hour * 60 + field("minute") - zone) * 60 + field("second")
    doubtful = int(either.argmax()) if either.any() and not order else None
    return Reading(_midnight(year, month, day) + seconds, order, doubtful)


def _iso_seconds(texts: pa.Array) -> Array | None:
    """Most large files write every date as 2024-01-31 12:00:00, which Arrow reads many times faster."""
    iso = matches(texts, r"^[1-9]\d{3}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d)?)?$")
    if matches(texts.filter(~iso), r"\d").any():
        return None
    try:
        moments = pc.if_else(iso, texts, None).cast(pa.timestamp("s"))
    except pa.ArrowInvalid:
        return None
    return np.array(moments.cast(pa.int64()), float)


def _midnight(year: Array, month: Array, day: Array) -> Array:
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    exists = (year >= 1) & (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    return np.where(exists, days.astype(np.int64) * float(SECONDS_A_DAY), np.nan)
