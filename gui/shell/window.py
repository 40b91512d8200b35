"""The main window: it wires the document to the workspace, the menus and the status bar."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QMainWindow

from engine.drawing.options import Picture
from engine.errors import InputError
from engine.project.changes import Change
from engine.project.roles import set_targets
from gui.canvas.naming import ask_for_name
from gui.canvas.tree_views import CARDS, OVERVIEW, REGIONS
from gui.filing.export_kinds import Product
from gui.filing.filing import Filing
from gui.filing.other_files import replace_data
from gui.picture.plots import Plot
from gui.shell.about import About
from gui.shell.guide import Guide
from gui.shell.keys import Keys
from gui.shell.menus import Menus
from gui.shell.status import StatusBar
from gui.shell.views import PRACTICE, SEGMENTS, TREE
from gui.shell.workspace import Workspace
from gui.state.document import Document
from gui.state.player import Player
from gui.widgets import appearance
from gui.widgets.basics import column, holding
from gui.widgets.chart import Chart
from gui.widgets.dialogs import Dialogs
from gui.widgets.tab_order import controls_in

if TYPE_CHECKING:
    from gui.filing.export_dialog import ExportDialog

_USUAL_SIZE = QSize(1400, 860)
_ROOM_FOR_PANELS = 1_600


class Window(QMainWindow):
    def __init__(self, document: Document, dialogs: Dialogs) -> None:
        self.theme, self.presenting = str(QSettings().value("theme", "system")), False
        self.asks_first = False
        with appearance.applying(self.theme):
            super().__init__()
            self.setAcceptDrops(True)
            self.document, self.dialogs, self._may_close = document, dialogs, False
            document.setParent(self)
            dialogs.parent = self
            self.filing, self.player = Filing(document, dialogs), Player(document)
            self.workspace = Workspace(document, dialogs)
            self.status = StatusBar(document, self.workspace.show_notes, self.cancel)
            layout = column(self.workspace, self.status, spacing=0)
            layout.setStretch(0, 1)
            self.setCentralWidget(holding(layout))
        self.menus = Menus(self, self)
        Keys(self, self.workspace.return_focus)
        document.failed.connect(lambda message: dialogs.tell(message, problem=True))
        document.changed.connect(self._show_title)
        document.saved.connect(self._show_title)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        self._show_title()
        geometry = QSettings().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize()
            self.resize(_USUAL_SIZE.boundedTo(room * 0.92))
            if self.size() != _USUAL_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self.workspace.canvas.setFocus()

    @cached_property
    def export_dialog(self) -> "ExportDialog":
        from gui.filing.export_dialog import ExportDialog

        return ExportDialog(self, self.filing, self._plots, self.workspace.tree_views.regions.columns_for)

    @cached_property
    def guide(self) -> Guide:
        return Guide(self, self.menus.keys)

    def show_export(self, product: Product | None = None) -> None:
        self.document.make_way()
        self.player.stop()
        view = self.workspace.tree_views.view if self.workspace.page == TREE else CARDS
        on_show = {OVERVIEW: Product.OVERVIEW, REGIONS: Product.REGIONS}.get(view, Product.TREE)
        self.export_dialog.start(product or on_show)

    def _plots(self) -> list[Plot]:
        return [plot for chart in self.workspace.findChildren(Chart) if (plot := chart.plot())]

    def show_guide(self) -> None:
        self.guide.show()
        self.guide.raise_()

    def show_about(self) -> None:
        about = About(self)
        about.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        about.show()

    def add_to_menu(self) -> None:
        from engine.command.menu_entry import add_to_menu

        try:
            self.dialogs.tell(add_to_menu())
        except InputError as error:
            self.dialogs.tell(str(error), problem=True)

    def copy_picture(self) -> None:
        self.filing.copy_picture(Picture(self.document.style))

    def choose_targets(self) -> None:
        schema = self.document.work.schema
        text = "Tick each column to predict. Each gets a tree of its own, and no tree asks about another target."
        if names := self.dialogs.choose_several("Targets", text, schema.table.names, schema.target_names):
            self.document.do(Change.TARGET, partial(set_targets, names=names))

    def name_node(self) -> None:
        ask_for_name(self.document, self.dialogs, self.document.selected)

    def replace_data(self) -> None:
        replace_data(self.document, self.dialogs, partial(self.workspace.show_results, SEGMENTS))

    def focusNextPrevChild(self, next: bool) -> bool:
        """Views are made as they are asked for, so the order of their making will not do."""
        controls, focused = list(controls_in(self)), self.focusWidget()
        own = [place for place, control in enumerate(controls) if control is focused or control.isAncestorOf(focused)]
        if not own:
            return super().focusNextPrevChild(next)
        reason = Qt.FocusReason.TabFocusReason if next else Qt.FocusReason.BacktabFocusReason
        controls[(own[-1] + (1 if next else -1)) % len(controls)].setFocus(reason)
        return True

    def find_node(self) -> None:
        self.workspace.show_page(TREE)
        self.workspace.search.open_search()

    @property
    def can_cancel(self) -> bool:
        return bool(self.document.awaited or self.player.playing or self.presenting)

    def cancel(self) -> None:
        """Escape stops whatever is going on, and only then leaves presentation mode."""
        if self.document.awaited:
            self.document.cancel()
        elif self.presenting and not self.player.playing:
            self.toggle_presenting()
        self.player.stop()

    def toggle_practice(self) -> None:
        self.player.stop()
        (self.workspace.close_panel if self.document.practising else self.workspace.show_panel)(PRACTICE)

    def toggle_presenting(self) -> None:
        self.presenting = not self.presenting
        self.menuBar().setVisible(not self.presenting)
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        # On a small screen the panels would leave the tree no room.
        self.workspace.make_room(self.presenting and self.screen().size().width() < _ROOM_FOR_PANELS)
        self._restyle()
        self.document.ask_first(self.presenting and self.asks_first)
        self.document.told.emit(
            "Presentation mode. Esc leaves it, A hides the gains until the next key, and Ctrl+B shows the side panel."
            if self.presenting
            else self.document.work.said
        )

    def toggle_asking_first(self) -> None:
        self.asks_first = not self.asks_first
        self.document.ask_first(self.presenting and self.asks_first)
        when = "" if self.presenting else "In presentation mode (F5), "
        said = f"{when}Step first shows the gains, and then makes the split."
        self.document.told.emit(said if self.asks_first else "The gains are no longer hidden.")

    def set_theme(self, name: str) -> None:
        self.theme = name
        QSettings().setValue("theme", name)
        self._restyle()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.menus.fit_toolbar()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        if any(url.isLocalFile() for url in data.urls()) or "\n" in data.text().strip():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.filing.open_dropped(event.mimeData())
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.player.stop()
        asking = True

        def agree() -> None:
            self._may_close = True
            # After a save, the answer comes long after this event was refused.
            if not asking:
                QTimer.singleShot(0, self, self.close)

        if not self._may_close:
            self.filing.when_safe(agree)
        asking = False
        if not self._may_close:
            event.ignore()
            return
        if not self.presenting:
            QSettings().setValue("geometry", self.saveGeometry())
        self.workspace.remember()
        self.document.close()

    def _restyle(self) -> None:
        appearance.apply(self.theme, presenting=self.presenting)
        self.menus.restyle()
        self.workspace.arrange()
        self.workspace.fit()

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.filing.name.replace('[*]', '[*][*]')}[*] – TreeStep")
        self.setWindowModified(self.document.modified)
