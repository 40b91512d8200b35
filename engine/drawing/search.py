"""Find nodes by a column that they ask about, a value that leads to them, or their class."""

from functools import cache

from engine.data.attribute import Attribute
from engine.drawing.graph import DrawnTree
from engine.id3.conditions import OneOf
from engine.id3.questions import Cuts


def find_nodes(drawn: DrawnTree, text: str) -> list[int]:
    wanted, tree = text.strip().casefold(), drawn.tree
    if not wanted:
        return []

    def matching(labels: tuple[str, ...]) -> set[int]:
        """Whole matches if there are any: "male" should not find "female"."""
        whole = {code for code, label in enumerate(labels) if label.casefold() == wanted}
        return whole or {code for code, label in enumerate(labels) if wanted in label.casefold()}

    @cache
    def values_in(attribute: Attribute) -> set[int]:
        return matching(attribute.labels)

    classes, predictions = matching(tree.dataset.classes), tree.prediction.tolist()
    may_be_threshold = any(map(str.isdigit, wanted))
    found = {int(wanted[1:])} if wanted.startswith("#") and wanted[1:].isdecimal() else set()
    for node, (_, split, _, is_empty) in drawn.nodes():
        if split is None:
            if not is_empty and predictions[node] in classes:
                found.add(node)
        elif wanted in split.attribute.name.casefold():
            found.add(node)
        elif split.attribute.numeric:
            question = split.question if may_be_threshold else None
            if isinstance(question, Cuts) and wanted in map(split.attribute.show, question.thresholds):
                found.add(node)
        elif codes := values_in(split.attribute):
            for child, branch in drawn.branches_of(node).items():
                if isinstance(condition := branch.condition, OneOf) and not codes.isdisjoint(condition.codes):
                    found.add(child)
    return sorted(node for node in found if 0 <= node < len(tree))
