"""A column along one side of a plot. Places on it run from 0 to 1."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.arrays import Array
from engine.data.attribute import CLOCK, NO_YEAR, SECONDS_A_DAY, Attribute, Kind
from engine.id3.conditions import AnyBut, Condition, Interval, Missing, OneOf

# Stretches of a scale, each with its start and its end.
Spans = list[tuple[float, float]]
_MISSING_BAND, _MARGIN = 0.07, 0.025


@dataclass(frozen=True, eq=False)
class Scale:
    """Missing cells, if there are any, have a band of their own at the start."""

    attribute: Attribute
    low: float
    high: float
    has_missing: bool

    @staticmethod
    def of(attribute: Attribute, rows: Array) -> "Scale":
        values = attribute.values[rows]
        if not attribute.numeric:
            return Scale(attribute, 0, max(len(attribute.labels), 1), bool((values == len(attribute.labels)).any()))
        known = values[~np.isnan(values)]
        low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
        margin = _MARGIN * high - _MARGIN * low or max(abs(low) * _MARGIN, 0.5)
        return Scale(attribute, low - margin, high + margin, len(known) < len(values))

    @property
    def start(self) -> float:
        return _MISSING_BAND if self.has_missing else 0.0

    def place(self, value: Any) -> Any:
        share = (value / 2 - self.low / 2) / (self.high / 2 - self.low / 2)
        return self.start + (1 - self.start) * np.clip(share, 0, 1)

    def value_at(self, place: float) -> float:
        share = (place - self.start) / (1 - self.start)
        return self.low * (1 - share) + self.high * share

    def places_of(self, rows: Array, scatter: Array) -> Array:
        """Rows that share a category, or have no value, are spread over its band by `scatter`, from 0 to 1."""
        values, within = self.attribute.values[rows], 0.15 + 0.7 * scatter
        is_missing = np.isnan(values) if self.attribute.numeric else values >= len(self.attribute.labels)
        return np.where(
            is_missing, self.start * within, self.place(values if self.attribute.numeric else values + within)
        )

    def spans_of(self, condition: Condition) -> Spans:
        missing = [(0.0, self.start)] if self.has_missing else []
        match condition:
            case Missing():
                return missing
            case Interval(low, high):
                ends = [(low, high)]
            case AnyBut(code):
                ends = [(0, code), (code + 1, self.high)]
            case OneOf(codes):
                ends = [(code, code + 1) for code in codes]
        spans = missing if condition.or_missing else []
        for low, high in ((float(self.place(low)), float(self.place(high))) for low, high in ends):
            if spans and math.isclose(spans[-1][1], low):
                spans[-1] = spans[-1][0], high
            elif low < high:
                spans.append((low, high))
        return spans

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """Up to about so many places, with their labels."""
        attribute, missing = self.attribute, [(self.start / 2, "missing")] if self.has_missing else []
        if not attribute.numeric:
            codes = range(0, len(attribute.labels), max(math.ceil(len(attribute.labels) / most), 1))
            return missing + [(float(self.place(code + 0.5)), attribute.labels[code]) for code in codes]
        if (
            attribute.kind == Kind.DATE
            and attribute.spelling not in (CLOCK, NO_YEAR)
            and self.high - self.low > most * 20 * SECONDS_A_DAY
        ):
            return missing + self._months(most)
        unit = SECONDS_A_DAY if attribute.kind == Kind.DATE and self.high - self.low > most * SECONDS_A_DAY else 1
        if attribute.spelling == CLOCK:
            unit = next((size for size in (3_600, 60) if self.high - self.low > most * size), 1)
        rough = (self.high / most - self.low / most) / unit
        power = 10.0 ** math.floor(math.log10(rough))
        step = unit * next(multiple * power for multiple in (1, 2, 5, 10) if multiple * power >= rough)
        values = [
            float(f"{count * step:.14g}")
            for count in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        ]
        return missing + [(float(self.place(value)), self._label(value)) for value in values]

    def _label(self, value: float) -> str:
        is_large = self.attribute.kind == Kind.NUMERIC and 10_000 <= abs(value) < 1e14
        return f"{value:,.14g}" if is_large else self.attribute.show(value)

    def _months(self, most: int) -> list[tuple[float, str]]:
        """The first days of months, or of years."""
        first, last = np.array([self.low, self.high]).astype("datetime64[s]").astype("datetime64[M]").astype(int)
        steps = (1, 2, 3, 6, *(12 * years * power for power in (1, 10, 100, 1_000) for years in (1, 2, 5)))
        step = next((each for each in steps if each * most >= last - first), steps[-1])
        # NumPy counts months from January 1970.
        months = np.arange(first + 1, last + 1)
        starts = months[(months + 1970 * 12) % step == 0].astype("datetime64[M]")
        places = self.place(starts.astype("datetime64[s]").astype(float))
        return list(
            zip(places.tolist(), np.datetime_as_string(starts, "Y" if step >= 12 else "M").tolist(), strict=True)
        )


def overlap(first: Spans, second: Spans) -> Spans:
    shared = ((max(a[0], b[0]), min(a[1], b[1])) for a in first for b in second)
    return [(start, end) for start, end in shared if start < end]
