"""Asking the user what to call a node."""

from engine.project import commands
from engine.project.changes import Change
from gui.state.document import Document
from gui.widgets.dialogs import Dialogs


def ask_for_name(document: Document, dialogs: Dialogs, key: int) -> None:
    if document.tree is None or (node := document.tree.find(key)) is None:
        return
    name = document.work.node_names.get(node, "")
    answer = dialogs.ask_text("Name", f"A name for node {node}, to show on its card:", name)
    if answer is not None:
        document.do(Change.NAME, lambda work: commands.name_node(work, key, answer))
