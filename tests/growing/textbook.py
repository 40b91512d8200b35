"""ID3 as a textbook gives it, with no arrays and no cleverness, to check the real one against."""

import math
from collections import Counter
from itertools import pairwise
from statistics import fmean

TIE = 1e-12
FOR_QUANTITY = ("variance", "deviation")


def impurity(labels, criterion):
    if criterion in FOR_QUANTITY:
        mean = fmean(map(float, labels))
        variance = fmean((float(label) - mean) ** 2 for label in labels)
        return variance if criterion == "variance" else math.sqrt(variance)
    shares = [count / len(labels) for count in Counter(labels).values()]
    if criterion == "gini":
        return 1 - sum(share**2 for share in shares)
    return 1 - max(shares) if criterion == "accuracy" else -sum(share * math.log2(share) for share in shares)


def rounded(value):
    """Nudged, so that an exact half is not rounded by its noise."""
    return round(value + 1.234e-9, 7)


def reduction(rows, groups, criterion):
    after = sum(len(group) / len(rows) * impurity([row[-1] for row in group], criterion) for group in groups.values())
    return impurity([row[-1] for row in rows], criterion) - after


def grouped(rows, column, branch_of):
    groups = {}
    for row in rows:
        groups.setdefault(None if row[column] == "" else branch_of(row[column]), []).append(row)
    return groups


def splits(rows, column, yes_no):
    """Every way to split on a column, as (threshold or value, groups), in the order that wins ties."""
    values = {row[column] for row in rows} - {""}
    if values and not min(values).startswith("v"):
        thresholds = [(low + high) / 2 for low, high in pairwise(sorted(map(float, values)))]
        return [(t, grouped(rows, column, lambda cell, t=t: "<=" if float(cell) <= t else ">")) for t in thresholds]
    if yes_no:
        ordered = sorted(values, key=lambda value: int(value[1:]))
        return [(v, grouped(rows, column, lambda cell, v=v: "=" if cell == v else "!=")) for v in ordered]
    return [(None, grouped(rows, column, str))]


def first_best(options, tie):
    best = max(option[0] for option in options)
    return next(option for option in options if option[0] >= best - tie)


def id3(header, rows, criterion="gain", yes_no=False, split_at_no_gain=False, max_depth=None, min_rows=2, min_gain=0):
    def grow(rows, depth):
        counts = Counter(row[-1] for row in rows)
        leaf = {"counts": dict(counts), "prediction": max(sorted(counts), key=counts.get)}
        tie, usual = TIE, "gain"
        if criterion in FOR_QUANTITY:
            values = [float(row[-1]) for row in rows]
            leaf = {"prediction": rounded(fmean(values)), "deviation": rounded(impurity(values, "deviation"))}
            tie, usual = TIE * impurity(values, criterion), "variance"
        candidates = []
        for column, name in enumerate(header[:-1]):
            if ways := [(reduction(rows, g, criterion), t, g) for t, g in splits(rows, column, yes_no) if len(g) > 1]:
                score, threshold, groups = first_best(ways, tie)
                if criterion == "gain-ratio":
                    score /= impurity([branch for branch, group in groups.items() for _ in group], "gain")
                candidates.append((score, name, threshold, groups))
        if len(counts) == 1 or not candidates or depth == max_depth or len(rows) < min_rows:
            return leaf
        score, name, threshold, groups = first_best(candidates, tie)
        if (score <= tie and not split_at_no_gain) or score < min_gain - tie:
            return leaf
        asked = name, round(threshold, 9) if isinstance(threshold, float) else threshold
        children = {branch: grow(group, depth + 1) for branch, group in groups.items()}
        return {**leaf, "asks": asked, "gain": rounded(reduction(rows, groups, usual)), "children": children}

    return grow(rows, 0)


def nested(nodes):
    """TreeStep's flat JSON in the shape that `id3` gives."""
    built = []
    for node in nodes:
        if "counts" in node:
            made = {"counts": {name: n for name, n in node["counts"].items() if n}, "prediction": node["prediction"]}
        else:
            made = {"prediction": rounded(node["prediction"]), "deviation": rounded(node["deviation"])}
        if node["attribute"]:
            threshold = node.get("value") if node["threshold"] is None else round(node["threshold"], 9)
            made |= {"asks": (node["attribute"], threshold), "gain": rounded(node["gain"]), "children": {}}
        if node["parent"] is not None:
            built[node["parent"]]["children"][node["branch"]] = made
        built.append(made)
    return built[0]
