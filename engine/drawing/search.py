"""Find nodes by a column that they ask about, a value that leads to them, or their class."""

import numpy as np

from engine.arrays import Array
from engine.id3.conditions import OneOf
from engine.id3.naming import way_in
from engine.id3.tree import Tree


def find_nodes(tree: Tree, text: str) -> Array:
    wanted = text.strip().casefold()
    found = np.zeros(len(tree), bool)

    def matching(labels: tuple[str, ...]) -> list[int]:
        """Whole matches if there are any: "male" should not find "female"."""
        whole = [code for code, label in enumerate(labels) if label.casefold() == wanted]
        return whole or [code for code, label in enumerate(labels) if wanted in label.casefold()]

    if not wanted:
        return np.flatnonzero(found)
    if wanted.startswith("#") and wanted[1:].isdecimal() and int(wanted[1:]) < len(tree):
        found[int(wanted[1:])] = True
    found |= ~tree.is_split & np.isin(tree.prediction, matching(tree.dataset.classes))
    asked = np.where(tree.is_split, tree.questions.attributes, -1)
    for index in np.unique(asked[tree.is_split]).tolist():
        attribute, asking = tree.dataset.attributes[index], np.flatnonzero(asked == index)
        if wanted in attribute.name.casefold():
            found[asking] = True
        elif attribute.numeric:
            questions = tree.questions.take(asking)
            thresholds = questions.parameters["value"]
            shown = [t for t in np.unique(thresholds)[:5_000].tolist() if attribute.show(t) == wanted]
            found[np.repeat(asking, questions.heads["parameter_count"])[np.isin(thresholds, shown)]] = True
        elif codes := matching(attribute.labels):
            children = tree.children_of(asking)
            _, examples, way_of = np.unique(tree.ways_in[children], return_index=True, return_inverse=True)
            conditions, looked_for = [way_in(tree, child)[1] for child in children[examples].tolist()], set(codes)
            is_match = np.array(
                [isinstance(each, OneOf) and not looked_for.isdisjoint(each.codes) for each in conditions]
            )
            found[children[is_match[way_of]]] = True
    return np.flatnonzero(found)
