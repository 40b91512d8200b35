"""The menu bar and the toolbar, built from the declared actions and kept in step with the document."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QSizePolicy, QToolButton, QWidget

from engine.data.target import with_interest
from engine.explain.narration import ROWS_OF_A_REAL_TABLE
from engine.project.changes import Change
from engine.project.interest import set_interest
from engine.resources import SAMPLES
from engine.wording import shortened
from gui.filing.filing import recent_files
from gui.shell.actions import Action, Shell, Submenu, menus
from gui.shell.target import TargetControls
from gui.state.document import Document
from gui.state.player import SPEEDS
from gui.widgets.appearance import current
from gui.widgets.basics import literal, tip
from gui.widgets.icons import icon

_WITH_ICONS = ("open", "samples", "reset", "back", "step", "level", "finish", "best-size", "play", "fit", "export")
# None is a separator.
_AT_NODE = ("split", "grow-subtree", "make-leaf", None, "name", "fold", "focus", None, "copy")
_LESS_PADDING = 'QToolButton[popupMode="DelayedPopup"] { padding: 4px 1px }'
_ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}


class Menus:
    def __init__(self, window: QMainWindow, shell: Shell) -> None:
        self.window, self.shell, document = window, shell, shell.document
        self.declared: list[Action] = []
        self.actions: dict[str, QAction] = {}
        self.submenus: dict[Submenu, QMenu] = {}
        for title, entries in menus(shell).items():
            menu = window.menuBar().addMenu(title)
            for entry in entries:
                if isinstance(entry, Action):
                    menu.addAction(self._make(entry))
                elif entry:
                    self._add_submenu(menu, entry)
                else:
                    menu.addSeparator()
        self.node_menu = QMenu(window)
        for name in _AT_NODE:
            self.node_menu.addAction(self.actions[name]) if name else self.node_menu.addSeparator()
        self.target = TargetControls(document, shell.choose_targets, shell.workspace.return_focus)
        shell.workspace.notice.target_wanted.connect(self.target.box.showPopup)
        self._build_toolbar()
        sources = document.changed, document.selection_changed, document.view_changed
        for signal in (*sources, shell.workspace.changed):
            signal.connect(self.refresh)
        document.busy_changed.connect(self._follow_work)
        shell.player.changed.connect(self._show_playing)
        shell.workspace.canvas.menu_wanted.connect(self.node_menu.popup)
        shell.workspace.canvas.step_wanted.connect(self.actions["step"].trigger)
        self.restyle()

    @property
    def keys(self) -> dict[str, str]:
        """The key of each action, by its name."""
        native = QKeySequence.SequenceFormat.NativeText
        return {action.name: self.actions[action.id].shortcut().toString(native) for action in self.declared}

    def refresh(self) -> None:
        document = self.shell.document
        for declared in self.declared:
            action = self.actions[declared.id]
            action.setEnabled(bool(declared.enabled is None or declared.enabled()))
            action.setChecked(bool(declared.checked and declared.checked()))
        for name, title, steps in (
            ("undo", "&Undo", document.history.past),
            ("redo", "&Redo", document.history.future),
        ):
            self.actions[name].setText(f"{title} {steps[-1].change.title.lower()}" if steps else title)
        is_real = document.tree is not None and bool(document.tree.sizes[0] >= ROWS_OF_A_REAL_TABLE)
        if is_real != (self.actions["best-size"] in self.toolbar.actions()):
            self._offer_best_size(is_real)
        self._follow_work()

    def _offer_best_size(self, is_wanted: bool) -> None:
        """A textbook table has it only in the menu."""
        if is_wanted:
            self.toolbar.insertAction(self.actions["play"], self.actions["best-size"])
            self.button("best-size").setFocusPolicy(Qt.FocusPolicy.TabFocus)
        else:
            self.toolbar.removeAction(self.actions["best-size"])
        self.fit_toolbar()

    def _follow_work(self) -> None:
        """Esc can cancel while there is work; when it ends, the target box shows what came of it."""
        document = self.shell.document
        self.actions["cancel"].setEnabled(self.shell.can_cancel)
        if document.awaited is None:
            had_forms = self.target.has_forms
            self.target.refresh()
            if self.target.has_forms != had_forms:
                self.fit_toolbar()

    def restyle(self) -> None:
        theme = current.theme
        for name in _WITH_ICONS:
            self.actions[name].setIcon(icon(name, theme.canvas if name == "step" else theme.text))
            self.actions[name].setIconVisibleInMenu(False)
        self._show_playing()
        self.fit_toolbar()

    def fit_toolbar(self) -> None:
        """Where room is short, titles go, then large type, then padding, so that no button drops off the end."""
        for zoom, padding in dict.fromkeys([(current.zoom, ""), (1.0, ""), (1.0, _LESS_PADDING)]):
            sheet = f"QToolBar QWidget {{ font-size: {round(13 * zoom)}px }} {padding}"
            if sheet != self.toolbar.styleSheet():
                self.toolbar.setStyleSheet(sheet)
                self.toolbar.setIconSize(QSize(18, 18) * zoom)
            shedding = ["fit", "reset", "open", "samples", "play", "export", "back", "level", "finish", "best-size"]
            shedding = [name for name in shedding if self.actions[name] in self.toolbar.actions()]
            for name in shedding:
                self.button(name).setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            while shedding and self.toolbar.sizeHint().width() > self.window.width():
                self.button(shedding.pop(0)).setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
            if self.toolbar.sizeHint().width() <= self.window.width():
                return

    def button(self, name: str) -> QToolButton:
        found = self.toolbar.widgetForAction(self.actions[name])
        assert isinstance(found, QToolButton)
        return found

    def _make(self, declared: Action) -> QAction:
        action = QAction(declared.title, self.window, checkable=declared.checked is not None)
        keys = [
            k
            for key in declared.keys
            for k in ([QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key))
        ]
        action.setShortcuts(list({key.toString(): key for key in keys}.values()))
        action.setIconText(declared.name)
        action.setMenuRole(_ROLES.get(declared.id, QAction.MenuRole.NoRole))
        action.setToolTip(f"{declared.tip} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
        action.triggered.connect(lambda: declared.run())
        action.triggered.connect(lambda: self.refresh())
        # On the window too, so that keys work while the menu bar is hidden.
        self.window.addAction(action)
        self.declared.append(declared)
        self.actions[declared.id] = action
        return action

    def _add_submenu(self, parent: QMenu, which: Submenu) -> None:
        menu = parent.addMenu(which.value)
        menu.setToolTipsVisible(True)
        self.submenus[which], self.actions[which.name.lower()] = menu, menu.menuAction()

        def fill() -> None:
            menu.clear()
            for text, about, run, checked in self._entries(which):
                action = menu.addAction(literal(text), run)
                action.setToolTip(tip(about))
                action.setCheckable(checked is not None)
                action.setChecked(bool(checked))
            if menu.isEmpty():
                menu.addAction("Nothing yet").setEnabled(False)

        menu.aboutToShow.connect(fill)
        fill()

    def _entries(self, submenu: Submenu) -> Iterable[tuple[str, str, Callable[[], object], bool | None]]:
        window = self.shell
        if submenu == Submenu.SAMPLES:
            return [(s.title, s.credit, partial(window.filing.open_sample, s), None) for s in SAMPLES.values()]
        if submenu == Submenu.SPEED:
            return [(name, "", partial(window.player.set_speed, name), name == window.player.speed) for name in SPEEDS]
        if submenu == Submenu.INTEREST:
            return _classes(window.document)
        if submenu == Submenu.THEME:
            themes = {"system": "As the system", "light": "Light", "dark": "Dark"}
            return [(text, "", partial(window.set_theme, name), name == window.theme) for name, text in themes.items()]
        return [(path.name, str(path), partial(window.filing.open, path), None) for path in recent_files()]

    def _build_toolbar(self) -> None:
        bar = self.toolbar = self.window.addToolBar("Tools")
        bar.setMovable(False)
        bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        spacer = QWidget()
        spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        growing = "reset", "back", "step", "level", "finish", "play"
        for item in (
            "open",
            "samples",
            "",
            self.target,
            "",
            *growing,
            spacer,
            "tree",
            "data",
            "columns",
            "results",
            "",
            "fit",
            "export",
        ):
            if isinstance(item, TargetControls):
                item.add_to(bar)
            elif isinstance(item, QWidget):
                bar.addWidget(item)
            elif item:
                bar.addAction(self.actions[item])
                self.button(item).setFocusPolicy(Qt.FocusPolicy.TabFocus)
            else:
                bar.addSeparator()
        self.button("step").setObjectName("primary")
        self.button("samples").setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.button("play").setMenu(self.submenus[Submenu.SPEED])
        self.button("play").setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)

    def _show_playing(self) -> None:
        name = "Pause" if self.shell.player.playing else "Play"
        self.actions["play"].setText(f"&{name}")
        self.actions["play"].setIconText(name)
        self.actions["play"].setIcon(icon(name.lower(), current.theme.text))
        self.refresh()


def _classes(document: Document) -> Iterable[tuple[str, str, Callable[[], object], bool]]:
    if document.tree and document.tree.dataset.classes:
        target = with_interest(document.tree.target)
        chosen = target.show(target.positive) if target else None
        for name in (None, *document.tree.dataset.classes):
            choose = partial(document.do, Change.INTEREST, partial(set_interest, label=name))
            yield shortened(name or "None"), "", choose, name == chosen
