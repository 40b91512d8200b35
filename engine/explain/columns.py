"""The columns before any tree: the entropy of each, and the information that pairs share."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.arrays import Array, cross_count
from engine.data.attribute import Attribute, Kind
from engine.data.bins import Binning, binned
from engine.data.dataset import Dataset
from engine.explain.digits import plain_weight
from engine.explain.formula import Line, Term
from engine.explain.terms import entropy_terms, figures_of, result_of, subtracted
from engine.id3.scores import TOLERANCE, entropy
from engine.progress import in_parallel, monitor
from engine.wording import figure, weight_text

DEFAULT_BINNING = Binning(5, equal_count=True)
MOST_MAPPED = 250
_MOST_TABLE_CELLS = 1 << 20


@dataclass(frozen=True, eq=False)
class Profile:
    """A column as categories, on the training rows. Missing is a category of its own."""

    name: str
    labels: list[str]
    codes: Array
    # Of each row, if there are any; `counts` then adds them up.
    weights: Array | None
    counts: Array
    entropy: float
    is_binned: bool


@dataclass(frozen=True, eq=False)
class Overview:
    # The target, then the other columns by what they tell about it.
    profiles: list[Profile]
    gains: list[float]
    # Mutual information between the first MOST_MAPPED columns, in bits.
    shared: Array
    binning: Binning

    def shared_between(self, first: int, second: int) -> float:
        return float(self.shared[first, second]) if second else self.gains[first]

    @property
    def method(self) -> str:
        target = self.profiles[0]
        weight = "" if target.weights is None else f" with a weight of {weight_text(target.counts.sum())}"
        sentences = [f"From {len(target.codes):,} training rows{weight}; missing counts as a value."]
        if any(profile.is_binned for profile in self.profiles):
            also = ", the target too," if target.is_binned else ""
            sentences.append(
                f"Numeric columns with more than {self.binning.count} values{also} are cut into {self.binning}."
            )
        if len(self.profiles) > MOST_MAPPED:
            sentences.append(f"The map shows the top {MOST_MAPPED} columns.")
        return " ".join(sentences)


def overview(dataset: Dataset, binning: Binning) -> Overview:
    columns = [dataset.target.attribute, *(attribute.source or attribute for attribute in dataset.attributes)]
    weights = dataset.target.weights_of(dataset.rows)
    target, *others = in_parallel(lambda column: _profile(column, dataset.rows, weights, binning), columns)
    gains = in_parallel(lambda profile: mutual_information(profile, target), others)
    order = np.argsort(-np.round(gains, 12), kind="stable").tolist()
    profiles = [target, *(others[index] for index in order)]
    mapped, watcher = profiles[:MOST_MAPPED], monitor()
    shared = np.zeros((len(mapped), len(mapped)))

    def fill(row: int) -> None:
        for column in range(row + 1):
            watcher.report((row / len(mapped)) ** 2)
            shared[row, column] = shared[column, row] = mutual_information(mapped[row], mapped[column])

    in_parallel(fill, range(len(mapped)), worthwhile=len(dataset.rows) > 20_000)
    return Overview(profiles, [target.entropy, *(gains[index] for index in order)], shared, binning)


def mutual_information(x: Profile, y: Profile) -> float:
    """I(X;Y) = H(X) + H(Y) - H(X,Y), in bits."""
    shared = x.entropy + y.entropy - float(entropy(_joint_counts(x, y)))
    return shared if shared > TOLERANCE else 0.0


def contingency(x: Profile, y: Profile, most: int = 60) -> list[list[str]]:
    """The counts of each pair of values, with totals. Values past `most` are pooled."""
    rows, columns = ([*p.labels[:most], "(others)"] if len(p.labels) > most else p.labels for p in (x, y))
    pooled = (np.minimum(profile.codes, most) for profile in (x, y))
    counts = cross_count(next(pooled), next(pooled), len(rows), len(columns), x.weights)
    counts = np.vstack([counts, counts.sum(0)])
    body = [
        [name, *map(plain_weight, row), plain_weight(sum(row))]
        for name, row in zip([*rows, "all"], counts.tolist(), strict=True)
    ]
    return [["", *columns, "all"], *body]


def pair_working(x: Profile, y: Profile, decimals: int, *, nats: bool) -> list[Line]:
    joint, unit, show = _joint_counts(x, y), np.log(2) if nats else 1.0, partial(figure, decimals=decimals)
    h_x, h_y, h_xy = (float(entropy(counts)) * unit for counts in (x.counts, y.counts, joint))
    left = max(h_xy - h_x, 0.0)

    def difference(name: str, formula: str, first: float, second: float, result: float) -> list[Term]:
        return [(name,), (f"= {formula}",), *subtracted(figures_of([first, second], show), result_of(result, show))]

    shared = difference("I(X;Y)", "H(Y) − H(Y|X)", h_y, left, mutual_information(x, y) * unit)
    return [
        Line([("H(X)",), *entropy_terms(x.counts, show, nats=nats)], "Each column alone"),
        Line([("H(Y)",), *entropy_terms(y.counts, show, nats=nats)]),
        Line([("H(X,Y)",), *entropy_terms(joint, show, nats=nats)], "The two together"),
        Line(difference("H(Y|X)", "H(X,Y) − H(X)", h_xy, h_x, left), "What is left of Y once X is known"),
        Line(shared, "What X tells about Y"),
    ]


def _joint_counts(x: Profile, y: Profile) -> Array:
    cells = len(x.labels) * len(y.labels)
    pairs = np.multiply(x.codes, len(y.labels), dtype=np.min_scalar_type(cells)) + y.codes
    return np.bincount(pairs if cells <= _MOST_TABLE_CELLS else np.unique(pairs, return_inverse=True)[1], x.weights)


def _profile(attribute: Attribute, rows: Array, weights: Array | None, binning: Binning) -> Profile:
    is_binned = attribute.kind != Kind.CATEGORICAL and attribute.distinct_count > binning.count
    if is_binned:
        attribute = binned(attribute, binning, rows, weights)
    values = attribute.values.take(rows)
    distinct = np.unique(values) if attribute.numeric else np.flatnonzero(np.bincount(values))
    codes = np.searchsorted(distinct, values).astype(np.min_scalar_type(len(distinct)))
    counts = np.bincount(codes, weights)
    labels = [attribute.show(value) for value in distinct.tolist()]
    return Profile(attribute.name, labels, codes, weights, counts, float(entropy(counts)), is_binned)
