"""Every action, declared once: its menu, title, keys, when it is enabled, and what it does."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from typing import Protocol

from PySide6.QtGui import QKeySequence

from engine.drawing.folding import MOST_NODES, Folding
from engine.id3.nodes import Status
from engine.id3.tree import ROOT_KEY
from engine.project import commands
from engine.project.changes import Change
from engine.project.work import Work
from gui.canvas.tree_views import CARDS, OVERVIEW, REGIONS
from gui.filing.export_kinds import Product
from gui.filing.filing import Filing
from gui.shell.views import COLUMNS, COMPARE, DATA, PRACTICE, PREDICT, PRUNE, RESULTS, SEGMENTS, SETTINGS, TEST, TREE
from gui.shell.workspace import Workspace
from gui.state.document import Document
from gui.state.player import Player

Standard = QKeySequence.StandardKey


class Shell(Protocol):
    """What the actions ask of the main window."""

    document: Document
    workspace: Workspace
    filing: Filing
    player: Player
    theme: str
    presenting: bool
    asks_first: bool

    @property
    def can_cancel(self) -> bool: ...
    def cancel(self) -> None: ...
    def close(self) -> bool: ...
    def show_export(self, product: Product | None = None) -> None: ...
    def show_guide(self) -> None: ...
    def show_about(self) -> None: ...
    def add_to_menu(self) -> None: ...
    def copy_picture(self) -> None: ...
    def find_node(self) -> None: ...
    def choose_targets(self) -> None: ...
    def name_node(self) -> None: ...
    def replace_data(self) -> None: ...
    def toggle_practice(self) -> None: ...
    def toggle_presenting(self) -> None: ...
    def toggle_asking_first(self) -> None: ...
    def set_theme(self, name: str) -> None: ...


class Submenu(Enum):
    """The menus that are filled as they open, with their titles."""

    RECENT = "Open &recent"
    SAMPLES = "Sa&mples"
    SPEED = "Sp&eed"
    THEME = "The&me"
    INTEREST = "C&lass of interest"


@dataclass(frozen=True)
class Action:
    # Code knows an action by this, never by its title.
    id: str

    title: str
    run: Callable[[], object]
    keys: Sequence[str | Standard] = ()
    enabled: Callable[[], object] | None = None
    checked: Callable[[], bool] | None = None
    tip: str = ""

    @property
    def name(self) -> str:
        """The title as a button shows it."""
        return self.title.replace("&", "").removesuffix("…")


# None is a separator.
Entry = Action | Submenu | None


def menus(window: Shell) -> dict[str, list[Entry]]:
    return {
        "&File": _file(window),
        "&Edit": _edit(window),
        "&Grow": _grow(window),
        "&Judge": _judge(window),
        "&View": _view(window),
        "&Teach": _teach(window),
        "&Help": _help(window),
    }


def _teach(window: Shell) -> list[Entry]:
    document = window.document
    return [
        Action("practise", "&Practise", window.toggle_practice, ["Ctrl+Shift+P"], checked=lambda: document.practising),
        None,
        Action("present", "Presentation &mode", window.toggle_presenting, ["F5"], checked=lambda: window.presenting),
        Action(
            "ask-first",
            "When presenting, as&k the class first",
            window.toggle_asking_first,
            ["A"],
            checked=lambda: window.asks_first,
            tip="The gains stay hidden until the next key",
        ),
        None,
        Action("slides", "&Slides…", partial(window.show_export, Product.SLIDES), (), lambda: document.tree),
        Action("worksheet", "&Worksheet…", partial(window.show_export, Product.WORKSHEET), (), lambda: document.tree),
    ]


def _help(window: Shell) -> list[Entry]:
    # The installer and the disk image have seen to the menu.
    is_installed = getattr(sys, "frozen", False) and sys.platform != "linux"
    return [
        Action("guide", "&Guide", window.show_guide, ["F1"]),
        *([] if is_installed else [Action("add-to-menu", "Add to the application &menu", window.add_to_menu)]),
        Action("about", "&About TreeStep", window.show_about),
    ]


def _file(window: Shell) -> list[Entry]:
    filing, document = window.filing, window.document
    return [
        Action("new", "&New table", lambda: filing.new_table(window.workspace.start_typing), [Standard.New]),
        Action("open", "&Open…", filing.open, [Standard.Open], tip="Open a table or a project"),
        Submenu.RECENT,
        Submenu.SAMPLES,
        Action("replace", "Replace the &data…", window.replace_data, (), lambda: document.tree),
        None,
        Action("save", "&Save", filing.save, [Standard.Save]),
        Action("save-as", "Save &as…", lambda: filing.save(ask_where=True), ["Ctrl+Shift+S"]),
        Action("save-table", "Save the &table as CSV…", filing.save_table),
        Action(
            "export",
            "&Export…",
            window.show_export,
            ["Ctrl+E"],
            lambda: document.tree,
            tip="Pictures, slides, worksheets and code",
        ),
        None,
        Action("quit", "&Quit", window.close, ["Ctrl+Q", Standard.Close]),
    ]


def _edit(window: Shell) -> list[Entry]:
    document = window.document
    return [
        Action("undo", "&Undo", document.undo, [Standard.Undo], lambda: document.history.past),
        Action(
            "redo", "&Redo", document.redo, [Standard.Redo, "Ctrl+Y", "Ctrl+Shift+Z"], lambda: document.history.future
        ),
        Action(
            "forget",
            "Forget &history and pins…",
            window.filing.forget_history,
            (),
            lambda: document.history.past or document.history.future or document.history.pins,
        ),
        Action(
            "cancel",
            "Cancel &work",
            window.cancel,
            ["Esc"],
            lambda: window.can_cancel,
        ),
        None,
        Action("copy", "&Copy picture", window.copy_picture, [Standard.Copy], lambda: document.tree),
        Action(
            "paste",
            "&Paste a table",
            window.filing.paste,
            [Standard.Paste],
        ),
        None,
        Action("name", "&Name this node…", window.name_node, ["Ctrl+M"], lambda: document.tree),
        Action("find", "&Find node…", window.find_node, [Standard.Find], lambda: document.tree),
    ]


def _grow(window: Shell) -> list[Entry]:
    document = window.document

    def free() -> bool:
        """In practice it is the student who grows the tree."""
        return document.tree is not None and not window.document.practising

    def ahead() -> bool:
        return free() and commands.can_grow(document.work)

    def behind() -> bool:
        return document.tree is not None and (len(document.tree) > 1 or document.tree.status(0) >= Status.BY_USER)

    def can_reset() -> bool:
        return behind() or bool(document.practice and document.practice.attempts)

    def at(*statuses: Status) -> Callable[[], bool]:
        return lambda: free() and document.work.grown.status(document.node) in statuses

    def move(
        change: Change, command: Callable[[Work], Work], keys: list[str], enabled: Callable[[], bool], tip: str
    ) -> Action:
        def run() -> None:
            window.player.stop()
            if change == Change.RESET and document.practising:
                window.workspace.view(PRACTICE).start()
            elif not (change == Change.STEP and document.reveal()):
                document.do(change, command)

        return Action(change.name.lower(), f"&{change.title}", run, keys, enabled, tip=tip)

    def best_size() -> None:
        window.player.stop()
        window.workspace.find_best_size()

    return [
        move(Change.STEP, commands.step, ["S", "PgDown"], ahead, "Make one split"),
        move(Change.LEVEL, commands.level, ["L"], ahead, "Split every node of the next level"),
        move(Change.FINISH, commands.finish, ["F"], ahead, "Grow the whole tree"),
        Action(
            "best-size",
            "Best si&ze",
            best_size,
            ["Shift+B"],
            free,
            tip="The smallest tree that does as well as any on new rows",
        ),
        move(Change.BACK, commands.back, ["B", "PgUp"], behind, "Take back the last split"),
        move(Change.RESET, commands.reset, ["R"], can_reset, "Go back to the root"),
        Action("play", "&Play", window.player.toggle, ["P"], ahead, tip="Step by itself; the arrow sets the speed"),
        Submenu.SPEED,
        None,
        Action(
            "split",
            "Split this &node",
            partial(document.do_at, Change.SPLIT, commands.split),
            ["N"],
            at(Status.OPEN, Status.BY_USER, Status.PRUNED),
        ),
        Action(
            "grow-subtree",
            "&Grow this subtree",
            partial(document.do_at, Change.GROW_SUBTREE, commands.finish_below),
            ["G"],
            lambda: free() and commands.can_grow_below(document.work.grown, document.node),
        ),
        Action(
            "make-leaf",
            "&Make it a leaf",
            partial(document.do_at, Change.MAKE_LEAF, commands.make_leaf),
            ["M"],
            at(Status.OPEN, Status.SPLIT),
        ),
        None,
        Action(
            "finish-all",
            "Finish e&very target",
            partial(document.do, Change.FINISH_ALL, commands.finish_all),
            ["Shift+F"],
            lambda: free() and document.work.others,
        ),
        Action("settings", "Sett&ings", partial(window.workspace.show_panel, SETTINGS), ["Ctrl+,"]),
    ]


def _judge(window: Shell) -> list[Entry]:
    document, workspace = window.document, window.workspace

    def free() -> bool:
        return document.tree is not None and not document.practising

    return [
        Submenu.INTEREST,
        Action("segments", "&Segments", partial(workspace.show_results, SEGMENTS), ["Ctrl+G"], free),
        Action("test", "&Test", partial(workspace.show_results, TEST), ["Ctrl+T"], free),
        None,
        Action("prune", "P&rune…", partial(workspace.show_panel, PRUNE), ["Ctrl+R"], free),
        Action("predict", "&Predict…", partial(workspace.show_panel, PREDICT), ["Ctrl+D"], free),
        None,
        Action(
            "compare",
            "&Compare",
            partial(workspace.show_results, COMPARE),
            ["Ctrl+5"],
            free,
        ),
        Action("pin", "P&in this tree to compare later", document.pin, ["Ctrl+K"], free),
    ]


def _view(window: Shell) -> list[Entry]:
    document, workspace, canvas = window.document, window.workspace, window.workspace.canvas

    def page(name: str, key: str, tip: str) -> Action:
        def allowed() -> bool:
            return name not in (COLUMNS, RESULTS) or not document.keeps_answers_back

        return Action(
            name.lower(),
            f"&{name}",
            partial(workspace.show_page, name),
            [key],
            allowed,
            lambda: workspace.page == name,
            tip,
        )

    def tree_view(name: str, title: str, key: str) -> Action:
        return Action(
            name.lower(),
            title,
            partial(workspace.show_tree_view, name),
            [key],
            checked=lambda: workspace.tree_views.view == name,
        )

    def toggle_plain() -> None:
        document.look(style=replace(document.style, plain=not document.style.plain))

    def fit() -> None:
        if document.folding.budget is not None and not canvas.fitted:
            # All is unfolded: show that first.
            canvas.fit()
            return
        document.look(replace(document.folding, budget=None), replace(document.style, sideways=False, may_turn=True))
        workspace.fit()

    def is_split() -> bool:
        return document.tree is not None and bool(document.tree.is_split[document.node])

    def may_focus() -> bool:
        return is_split() and document.selected not in (ROOT_KEY, document.folding.root)

    def toggle_focus() -> None:
        document.look(replace(document.folding, root=document.selected if may_focus() else ROOT_KEY))

    return [
        page(TREE, "Ctrl+1", "The tree and its working"),
        page(DATA, "Ctrl+2", "See, correct and edit the table"),
        page(COLUMNS, "Ctrl+3", "Entropy and mutual information of the columns"),
        page(RESULTS, "Ctrl+4", "The tree's segments, and how it does on new rows"),
        None,
        tree_view(CARDS, "Car&ds", "C"),
        tree_view(OVERVIEW, "O&verview", "O"),
        tree_view(REGIONS, "Re&gions", "E"),
        None,
        Action("fit", "&Fit", fit, ["0", "Ctrl+0"], tip="Show as much of the tree as can be read"),
        Action("zoom-in", "Zoom &in", partial(canvas.zoom_by, 1.3), ["+", "=", Standard.ZoomIn]),
        Action("zoom-out", "Zoom &out", partial(canvas.zoom_by, 1 / 1.3), ["-", Standard.ZoomOut]),
        Action("turn", "&Left to right", canvas.turn, ["H"], checked=lambda: canvas.is_sideways),
        Action("plain", "Plai&n cards, for an audience", toggle_plain, checked=lambda: document.style.plain),
        None,
        Action("fold", "Fold or &unfold this node", canvas.toggle_fold, ["X"], is_split),
        Action(
            "unfold-all",
            "Unfold &all",
            lambda: document.look(Folding(document.folding.root, budget=MOST_NODES, kept=document.selected)),
            ["Shift+X"],
        ),
        Action(
            "focus",
            "Focus on this su&btree",
            toggle_focus,
            ["Z"],
            lambda: may_focus() or document.folding.root != ROOT_KEY,
            lambda: document.folding.root != ROOT_KEY and not may_focus(),
        ),
        None,
        Action(
            "rows",
            "&Rows of the node",
            lambda: workspace.show_rows(workspace.rows.isHidden()),
            ["Ctrl+Shift+R"],
            checked=lambda: not workspace.rows.isHidden(),
        ),
        Action(
            "side",
            "&Side panel",
            lambda: workspace.show_side(workspace.side.isHidden()),
            ["Ctrl+B"],
            checked=lambda: not workspace.side.isHidden(),
        ),
        Submenu.THEME,
    ]
