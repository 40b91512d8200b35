"""The impurity of one group of rows, written out term by term."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.data.target import MEAN
from engine.explain.formula import Answer, Fraction, Name, Term
from engine.id3.measures import ENTROPY, ERROR, GINI_INDEX, SPREAD, Impurity
from engine.id3.scores import deviation, entropy, error, gini, variance
from engine.wording import amount, figure, number, shortened, weight_text, with_decimals

# Beyond this many terms, equal ones are written once with a multiplier.
_PLAIN_TERMS = 5
_MOST_TERMS = 30
MOST_VALUES = 16


class Group(NamedTuple):
    name: str
    statistics: Array
    # For a quantity with few rows: each value, with its weight.
    values: Sequence[tuple[float, float]] = ()
    is_weighted: bool = False


def impurity_lines(group: Group, impurity: Impurity) -> list[list[Term]]:
    subject = _of(impurity.symbol, group)
    if not impurity.for_quantity:
        terms = {ENTROPY: entropy_terms, GINI_INDEX: _gini_terms, ERROR: _error_terms}[impurity]
        return [[subject, *terms(group.statistics)]]
    lines = [_mean_terms(group), _variance_terms(group)]
    if impurity is SPREAD:
        spread, result = amount(float(variance(group.statistics))), amount(float(deviation(group.statistics)))
        lines.append([subject, (f"= √{spread}",), ("= ", Answer(result))])
    return lines


def entropy_terms(counts: Array, *, nats: bool = False) -> list[Term]:
    """From the first equals sign: the fractions, the value of each term, and their sum."""
    total, unit = float(counts.sum()), np.log(2) if nats else 1.0
    groups, terms, values = _grouped(counts), list[Term](), []
    for count, times in groups:
        share = share_of(count, total)
        terms.append((_times(times), share, " ln " if nats else " log₂ ", share))
        values.append(abs(times * count / total * np.log2(count / total)) * unit)
    if len(groups) > _MOST_TERMS:
        terms[_MOST_TERMS:] = [(f"{sum(times for _, times in groups[_MOST_TERMS:])} more terms",)]
        values[_MOST_TERMS:] = [sum(values[_MOST_TERMS:])]
    return [*sum_of("= − ", "− ", terms), *added_up([*map(figure, values)], figure(float(entropy(counts)) * unit))]


def share_of(part: float, whole: float) -> Fraction:
    return Fraction(plain_weight(part), plain_weight(whole))


def plain_weight(weight: float) -> str:
    return weight_text(weight).replace(",", "")


def sum_of(first: str, sign: str, terms: Sequence[Term]) -> list[Term]:
    return [(sign if index else first, *term) for index, term in enumerate(terms)]


def added_up(values: Sequence[str], result: str) -> list[Term]:
    parts = sum_of("= ", "+ ", [(value,) for value in values]) if len(values) > 1 else []
    return [*parts, ("= ", Answer(result))]


def _gini_terms(counts: Array) -> list[Term]:
    groups, total = _grouped(counts), float(counts.sum())
    squares: list[Term] = [(f"{_times(times)}(", share_of(count, total), ")²") for count, times in groups]
    values = [(f"− {figure(times * (count / total) ** 2)}",) for count, times in groups]
    return [("= 1",), *sum_of("− ", "− ", squares), ("= 1",), *values, ("= ", Answer(figure(float(gini(counts)))))]


def _error_terms(counts: Array) -> list[Term]:
    return [("= 1",), ("− ", share_of(counts.max(), counts.sum())), ("= ", Answer(figure(float(error(counts)))))]


def _mean_terms(group: Group) -> list[Term]:
    weight, mean, _ = group.statistics.tolist()
    listed_values: list[Term] = [(_times(times), _signed(number(value))) for value, times in group.values]
    fraction = Fraction(_near(weight * mean, group), plain_weight(weight))
    return [
        _of("Mean", group),
        *_averaged(listed_values, weight, "w·y" if group.is_weighted else "y"),
        ("= ", fraction),
        ("= ", Answer(mean_text(group))),
    ]


def _variance_terms(group: Group) -> list[Term]:
    weight, _, spread = group.statistics.tolist()
    mean, each = _signed(mean_text(group)), "w·" if group.is_weighted else ""
    squares: list[Term] = [(_times(times), f"({_signed(number(value))} − {mean})²") for value, times in group.values]
    fraction = Fraction(amount(weight * spread), plain_weight(weight))
    return [
        _of("Var", group),
        *_averaged(squares, weight, f"{each}(y − {mean})²"),
        ("= ", fraction),
        ("= ", Answer(amount(spread))),
    ]


def _averaged(terms: Sequence[Term], weight: float, general_term: str) -> list[Term]:
    """1/n times a sum: written out if it is short."""
    one_over_n = Fraction("1", plain_weight(weight))
    if not terms:
        return [("= ", one_over_n, f" Σ {general_term}")]
    *all_but_last, last = sum_of("(", "+ ", terms)
    return [("= ", one_over_n), *all_but_last, (*last, ")")]


def mean_text(group: Group) -> str:
    return _near(float(group.statistics[MEAN]), group)


def _near(value: float, group: Group) -> str:
    """With as many decimals as the group's spread has, so that 1,000,000,000.5 keeps its half."""
    spread = float(deviation(group.statistics))
    if not spread:
        return f"{value:z,.15g}"
    if "e" in amount(spread):
        return f"{value:.12g}"
    text = with_decimals(value, len(amount(spread).partition(".")[2]))
    return text.rstrip("0").removesuffix(".") if "." in text else text


def _signed(text: str) -> str:
    return f"(−{text[1:]})" if text.startswith("-") else text


def _of(symbol: str, group: Group) -> Term:
    return f"{symbol}(", Name(shortened(group.name, 36)), ")"


def _grouped(counts: Array) -> list[tuple[float, int]]:
    present = counts[counts > 0].tolist()
    return [(count, 1) for count in present] if len(present) <= _PLAIN_TERMS else sorted(Counter(present).items())[::-1]


def _times(times: float) -> str:
    return "" if times == 1 else f"{plain_weight(times)} × "
