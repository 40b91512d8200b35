"""Nodes as the lists of a project file."""

from typing import Any

import numpy as np

from engine.arrays import Array
from engine.id3.tree import node_type
from engine.project.patches import TreePatch

_FIELDS = ("status", "branches", "branch", "attribute", "threshold", "chosen", "best", "forced", "step", "counts")


def stored_nodes(nodes: Array) -> dict[str, Any]:
    return {"classes": nodes["counts"].shape[1], **{name: nodes[name].reshape(-1) for name in _FIELDS}}


def nodes_from(stored: dict[str, Any]) -> Array:
    nodes = np.zeros(len(stored["status"]), node_type(stored["classes"]))
    for name in _FIELDS:
        nodes[name] = np.array(stored[name], nodes[name].dtype).reshape(nodes[name].shape)
    return nodes


def stored_tree(patch: TreePatch) -> dict[str, Any]:
    return {"removed": patch.removed, "added": patch.added, "nodes": stored_nodes(patch.nodes)}


def tree_from(stored: dict[str, Any]) -> TreePatch:
    return TreePatch(
        np.array(stored["removed"], np.intp), np.array(stored["added"], np.intp), nodes_from(stored["nodes"])
    )
