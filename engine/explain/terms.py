"""The impurity of one group of rows, written out term by term."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Array
from engine.data.target import MEAN, WEIGHT
from engine.explain.digits import Figure, weight_figure, with_enough_digits
from engine.explain.formula import Answer, Fraction, Name, Term
from engine.id3.measures import ENTROPY, ERROR, GINI_INDEX, SPREAD, Impurity
from engine.id3.scores import deviation, entropy, error, gini, variance
from engine.wording import number, shortened, with_decimals

# Beyond this many terms, equal ones are written once with a multiplier.
_PLAIN_TERMS = 5
_MOST_TERMS = 30
MOST_VALUES = 16
# Prints a value with the user's decimals.
Show = Callable[[float], str]


class Group(NamedTuple):
    name: str
    statistics: Array
    # For a quantity with few rows: each value, with its weight.
    values: Sequence[tuple[float, float]] = ()
    is_weighted: bool = False


def impurity_lines(group: Group, impurity: Impurity, show: Show) -> list[list[Term]]:
    subject = _of(impurity.symbol, group)
    if not impurity.for_quantity:
        terms = {ENTROPY: entropy_terms, GINI_INDEX: _gini_terms, ERROR: _error_terms}[impurity]
        return [[subject, *terms(group.statistics, show)]]
    lines = [_mean_terms(group, show), _variance_terms(group, show)]
    if impurity is SPREAD:
        result = result_of(deviation(group.statistics), show)
        (spread,) = with_enough_digits(figures_of([variance(group.statistics)], show), lambda v: v[0] ** 0.5, result)
        lines.append([subject, (f"= √{spread}",), equals(result)])
    return lines


def entropy_terms(counts: Array, show: Show, *, nats: bool = False) -> list[Term]:
    """From the first equals sign: the fractions, the value of each term, and their sum."""
    log, log_name = (np.log, " ln ") if nats else (np.log2, " log₂ ")
    weights, times = _grouped(counts)

    def parts(shares: Array) -> Array:
        return abs(times * shares * log(shares))

    result = result_of(entropy(counts) * (np.log(2) if nats else 1), show)
    fractions = _shares(weights, counts.sum(), lambda shares: parts(shares).sum(), result)
    terms: list[Term] = [(_times(each), share, log_name, share) for each, share in zip(times, fractions, strict=True)]
    values = parts(weights / counts.sum()).tolist()
    if len(terms) > _MOST_TERMS:
        terms[_MOST_TERMS:] = [(f"{times[_MOST_TERMS:].sum()} more terms",)]
        values[_MOST_TERMS:] = [sum(values[_MOST_TERMS:])]
    return [*sum_of("= − ", "− ", terms), *added_up(figures_of(values, show), result)]


def figures_of(values: Iterable[Any], show: Show) -> list[Figure]:
    return [Figure(float(value), show(float(value))) for value in values]


def result_of(value: Any, show: Show) -> str:
    return Figure(float(value), show(float(value))).as_result


def equals(result: str) -> Term:
    return "= ", Answer(result.replace("-", "−", 1) if result.startswith("-") else result)


def sum_of(first: str, sign: str, terms: Sequence[Term]) -> list[Term]:
    return [(sign if index else first, *term) for index, term in enumerate(terms)]


def added_up(figures: Sequence[Figure], result: str) -> list[Term]:
    return sum_to(with_enough_digits(figures, np.sum, result), result)


def sum_to(texts: Sequence[str], result: str) -> list[Term]:
    return [*sum_of("= ", "+ ", [(text,) for text in texts] if len(texts) > 1 else []), equals(result)]


def subtracted(figures: Sequence[Figure], result: str) -> list[Term]:
    first, second = with_enough_digits(figures, lambda pair: pair[0] - pair[1], result)
    return [(f"= {first}",), (f"− {second}",), equals(result)]


def divided(top: Figure, bottom: Figure, result: str) -> list[Term]:
    above, below = with_enough_digits([top, bottom], lambda pair: pair[0] / pair[1], result)
    return [("= ", Fraction(above.replace("-", "−", 1) if above.startswith("-") else above, below)), equals(result)]


def _shares(parts: Array, whole: float, work_out: Callable[[Array], float], result: str) -> list[Fraction]:
    figures = [weight_figure(float(weight)) for weight in (whole, *parts)]
    bottom, *tops = with_enough_digits(figures, lambda weights: work_out(weights[1:] / weights[0]), result)
    return [Fraction(top, bottom) for top in tops]


def _gini_terms(counts: Array, show: Show) -> list[Term]:
    (weights, times), result = _grouped(counts), result_of(gini(counts), show)
    fractions = _shares(weights, counts.sum(), lambda shares: 1 - times @ shares**2, result)
    squares: list[Term] = [(f"{_times(each)}(", share, ")²") for each, share in zip(times, fractions, strict=True)]
    values = figures_of(times * (weights / counts.sum()) ** 2, show)
    texts = with_enough_digits(values, lambda parts: 1 - parts.sum(), result)
    return [("= 1",), *sum_of("− ", "− ", squares), ("= 1",), *((f"− {text}",) for text in texts), equals(result)]


def _error_terms(counts: Array, show: Show) -> list[Term]:
    result = result_of(error(counts), show)
    (share,) = _shares(counts.max(keepdims=True), counts.sum(), lambda shares: 1 - shares[0], result)
    return [("= 1",), ("− ", share), equals(result)]


def _mean_terms(group: Group, show: Show) -> list[Term]:
    weight, mean, _ = group.statistics.tolist()
    result = Figure(mean, mean_text(group, show)).as_result
    values = np.array([value for value, _ in group.values])
    whole, *times = with_enough_digits(
        _weights_in(group), lambda w: w[1:] @ values / w[0] if group.values else mean, result
    )
    terms: list[Term] = [(_times(each), _signed(number(value))) for each, value in zip(times, values, strict=True)]
    total = Figure(weight * mean, _near(weight * mean, group, show))
    return [
        _of("Mean", group),
        *_averaged(terms, whole, "w·y" if group.is_weighted else "y"),
        *divided(total, weight_figure(weight), result),
    ]


def _variance_terms(group: Group, show: Show) -> list[Term]:
    weight, mean, spread = group.statistics.tolist()
    result, values = result_of(spread, show), np.array([value for value, _ in group.values])

    def work_out(printed: Array) -> float:
        return printed[2:] @ (values - printed[0]) ** 2 / printed[1] if group.values else spread

    centre, whole, *times = with_enough_digits(
        [Figure(mean, mean_text(group, show)), *_weights_in(group)], work_out, result
    )
    squares: list[Term] = [
        (_times(each), f"({_signed(number(value))} − {_signed(centre)})²")
        for each, value in zip(times, values, strict=True)
    ]
    return [
        _of("Var", group),
        *_averaged(squares, whole, f"{'w·' if group.is_weighted else ''}(y − {_signed(centre)})²"),
        *divided(Figure(weight * spread, show(weight * spread)), weight_figure(weight), result),
    ]


def _weights_in(group: Group) -> list[Figure]:
    """The whole weight, and then that of each value."""
    return [weight_figure(weight) for weight in (float(group.statistics[WEIGHT]), *(each for _, each in group.values))]


def _averaged(terms: Sequence[Term], weight: str, general_term: str) -> list[Term]:
    """1/n times a sum: written out if it is short."""
    one_over_n = Fraction("1", weight)
    if not terms:
        return [("= ", one_over_n, f" Σ {general_term}")]
    *all_but_last, last = sum_of("(", "+ ", terms)
    return [("= ", one_over_n, " ×"), *all_but_last, (*last, ")")]


def mean_text(group: Group, show: Show) -> str:
    return _near(float(group.statistics[MEAN]), group, show)


def _near(value: float, group: Group, show: Show) -> str:
    """With as many decimals as the group's spread has, so that 1,000,000,000.5 keeps its half."""
    spread = float(deviation(group.statistics))
    if not spread:
        return f"{value:z,.12g}"
    if "e" in show(spread):
        return f"{value:.12g}"
    text = with_decimals(value, len(show(spread).partition(".")[2]))
    return text.rstrip("0").removesuffix(".") if "." in text else text


def _signed(text: str) -> str:
    return f"(−{text[1:]})" if text.startswith("-") else text


def _of(symbol: str, group: Group) -> Term:
    return f"{symbol}(", Name(shortened(group.name, 36)), ")"


def _grouped(counts: Array) -> tuple[Array, Array]:
    """The counts that are not zero, and how many times each is to be taken."""
    present = counts[counts > 0]
    if len(present) <= _PLAIN_TERMS:
        return present, np.ones(len(present), int)
    distinct, times = np.unique(present, return_counts=True)
    return distinct[::-1], times[::-1]


def _times(times: object) -> str:
    return "" if str(times) == "1" else f"{times} × "
