"""Dates as people write them, read as seconds since 1970; and times of day or durations, as plain seconds."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Array
from engine.data.attribute import CLOCK, MONTHS, NO_YEAR, SECONDS_A_DAY
from engine.data.conventions import YEARS_AHEAD, Conventions
from engine.data.numbers import Reading, matches
from engine.progress import report

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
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
# A date with all its parts, in lower case.
FULL_DATE = rf"{_WEEKDAY}(?:{'|'.join(_DATES)})(?:(?:t|,? )\d{{1,6}}:\d\d.*)?"
DATE_FIELDS = (
    rf"^{_WEEKDAY}(?P<a>\d+|[a-z]{{3}})[a-z]*(?P<mark>[-/. ])[ ]?(?P<b>\d+|[a-z]{{3}})[a-z]*[-/., ]+(?P<c>\d+)"
    r"(?:(?:t|,? )(?P<hour>\d+):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?P<zone_name>z|utc|gmt|[a-z]{2,3}t)?(?:(?P<zone>[-+]\d\d?):?(?P<zone_minute>\d\d)?)?)?$"
)
# Hours ahead of UTC. IST and the like are left out, since they name several zones.
ZONES = {
    "z": 0,
    "utc": 0,
    "gmt": 0,
    "wet": 0,
    "west": 1,
    "bst": 1,
    "cet": 1,
    "cest": 2,
    "eet": 2,
    "eest": 3,
    "est": -5,
    "edt": -4,
    "cst": -6,
    "cdt": -5,
    "mst": -7,
    "mdt": -6,
    "pst": -8,
    "pdt": -7,
    "akst": -9,
    "akdt": -8,
    "hst": -10,
    "sgt": 8,
    "hkt": 8,
    "jst": 9,
    "kst": 9,
    "aest": 10,
    "aedt": 11,
    "nzst": 12,
    "nzdt": 13,
}
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|(?:janu|febru)ary|march|april|june|july|august|[a-z]+ber)"
_CLOCK = r"^((?:\d{1,2}|\d{1,6}:[0-5]\d):[0-5]\d(?:\.\d+)?(?: ?[ap]m)?)$"
_DAY_OF_MONTH = r"(0?[1-9]|[12]\d|3[01])"
# Shorter forms, as patterns and the full dates that they are rewritten to; by the spelling of their column.
SHORT_FORMS = {
    "": (
        (r"^(\d{4})(\d\d)(\d\d)t(\d\d)(\d\d)(\d\d)", r"\1-\2-\3 \4:\5:\6"),
        (r"^(\d\d)([a-z]{3})(\d{4})", r"\1 \2 \3"),
        (rf"^{_MONTH}[-/ ](\d{{4}}|\d\d)$", r"1 \1 \2"),
    ),
    CLOCK: ((_CLOCK, r"1970-01-01 \1"),),
    # A leap year has every day.
    NO_YEAR: ((rf"^{_MONTH}[-/ ]{_DAY_OF_MONTH}$", r"\2 \1 2000"), (rf"^{_DAY_OF_MONTH}[-/ ]{_MONTH}$", r"\1 \2 2000")),
}
# Matches whatever might be a date or a time.
DATE_LIKE = "|".join([FULL_DATE, *(f"{form}.*" for forms in SHORT_FORMS.values() for form, _ in forms)])
# A run of years that ends further off than this is taken to lie in the past.
_FURTHEST_RUN = 25


def read_dates(texts: pa.Array, conventions: Conventions) -> Reading:
    """The conventions' order decides dates such as 01/02/2024 when no other date in the column does."""
    order = conventions.date_order
    if order not in (CLOCK, NO_YEAR) and (seconds := _iso_seconds(texts)) is not None:
        return Reading(seconds)
    texts = pc.utf8_lower(texts)
    if conventions.edition < 3:
        return _read_full_dates(texts, conventions)
    form = order if order in (CLOCK, NO_YEAR) else _form_of(texts, conventions)
    for pattern, full_date in SHORT_FORMS[form]:
        texts = pc.replace_substring_regex(texts, pattern, full_date)
    reading = _read_full_dates(texts, conventions)
    return Reading(reading.values, form) if form else reading


def _form_of(texts: pa.Array, conventions: Conventions) -> str:
    texts = texts.filter(matches(texts, r"\d"))
    if 2 * np.count_nonzero(matches(texts, _CLOCK)) > len(texts):
        # 58:10 beside 1:02:15 may be minutes or hours.
        is_unclear = matches(texts, r"^(?:2[4-9]|[3-9]\d):\d\d$").any() and matches(texts, ":.*:").any()
        return "" if is_unclear else CLOCK
    if not len(texts) or not matches(texts, "|".join(pattern for pattern, _ in SHORT_FORMS[NO_YEAR])).all():
        return ""
    return NO_YEAR if are_plainly_days(texts) or _are_days(texts, conventions) else ""


def are_plainly_days(texts: pa.Array) -> bool:
    """In 29-Jan and Jan-5, the number cannot be a year."""
    return bool(matches(texts, r"^\d|\D\d$").any())


def _are_days(texts: pa.Array, conventions: Conventions) -> bool:
    """Whether the numbers of Jan-29 and Dec-11 are days. A year would have many months, and a month many days."""
    numbers = np.unique(pc.replace_substring_regex(texts, r"\D", "").cast(pa.int64()))
    months = len(pc.utf8_slice_codeunits(texts, 0, 3).unique())
    is_a_run = numbers[-1] - numbers[0] < len(numbers)
    if is_a_run and len(texts) >= 4 * len(numbers) and months > len(numbers):
        return False
    is_in_the_future = 2000 + numbers[-1] > conventions.latest_year - YEARS_AHEAD
    return bool(is_in_the_future or (not is_a_run and months <= 3 and len(texts) >= 3 * months))


def latest_year_of(short_years: Array, conventions: Conventions) -> int:
    """The usual one, unless it would tear a run of years such as 28 to 36 a century apart."""
    usual = conventions.latest_year
    if conventions.own_latest_year:
        return conventions.own_latest_year
    if conventions.edition < 3 or not len(short_years):
        return usual
    years = np.unique(full_year(short_years, usual))
    # As on a dial of a hundred years: the last gap leads round from the latest year to the earliest.
    gaps = np.diff(years, append=years[0] + 100)
    if gaps[-1] > YEARS_AHEAD or gaps.max() <= YEARS_AHEAD:
        return usual
    last = int(years[gaps.argmax()])
    if last + 100 <= usual + _FURTHEST_RUN:
        last += 100
    # The century turns in the middle of the widest gap.
    return last + int(gaps.max()) // 2


def _read_full_dates(texts: pa.Array, conventions: Conventions) -> Reading:
    fields = pc.extract_regex(pc.if_else(matches(texts, f"^{FULL_DATE}$"), texts, None), DATE_FIELDS)

    def text(name: str) -> pa.Array:
        return pc.struct_field(fields, name)

    def field(name: str) -> Array:
        """A number, or the number of a named month; zero where there is neither."""
        report()
        digits = pc.if_else(matches(text(name), r"\d"), text(name), "0").cast(pa.float64()).to_numpy()
        return digits + np.asarray(pc.index_in(text(name), pa.array(MONTHS)).fill_null(-1)) + 1

    a, b, c = field("a"), field("b"), field("c")
    year_first = matches(text("a"), r"\d{4}")
    latest = latest_year_of(c[matches(text("c"), r"^\d\d$") & ~year_first], conventions)
    year = np.where(year_first, a, np.where(c > 99, c, full_year(c, latest)))
    always_month = matches(text("a"), "[a-z]")
    always_day = matches(text("b"), "[a-z]") | (matches(text("mark"), r"\.") & ~always_month)
    either = ~(year_first | always_month | always_day) & (a != b)
    proves_day, proves_month = (either & (a > 12)).any(), (either & (b > 12)).any()
    order = DAY_FIRST if proves_day else MONTH_FIRST if proves_month else conventions.date_order if either.any() else ""
    day_first = always_day | (either & (order == DAY_FIRST))
    month = np.where(year_first | day_first, b, a)
    day = np.where(year_first, c, np.where(day_first, a, b))

    hour = field("hour")
    hour = np.where(matches(text("half"), "m"), hour % 12 + 12 * matches(text("half"), "p"), hour)
    zone = field("zone") * 60 + np.copysign(field("zone_minute"), field("zone"))
    if conventions.edition > 2:
        zone = np.where(matches(text("zone"), "."), zone, 60 * _hours_ahead(text("zone_name").fill_null("")))
    seconds = (hour * 60 + field("minute") - zone) * 60 + field("second")
    doubtful = int(either.argmax()) if either.any() and not order else None
    return Reading(_midnight(year, month, day) + seconds, order, doubtful, latest_year=latest)


def full_year(last_two_digits: Any, latest: int) -> Any:
    return latest - (latest - last_two_digits) % 100


def _hours_ahead(zone_names: pa.Array) -> Array:
    """An unknown zone can be passed over only where there is no other."""
    encoded = zone_names.dictionary_encode()
    names = encoded.dictionary.to_pylist()
    unknown = 0.0 if len(set(names) - {""}) == 1 else np.nan
    return np.array([ZONES.get(name, unknown) if name else 0.0 for name in names])[encoded.indices.to_numpy()]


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
