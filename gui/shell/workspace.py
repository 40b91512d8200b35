"""The middle of the window: the canvas, and whichever pages and panels have been asked for."""

from typing import Any

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabBar, QTabWidget, QToolButton, QWidget

from engine.project.changes import Change
from engine.project.pruning import best_size
from gui.canvas.bands import BandsBar
from gui.canvas.bars import Breadcrumb, Notice, SearchBar
from gui.canvas.quiz import QuizBar
from gui.canvas.rows import RowsPanel
from gui.canvas.stage import Stage
from gui.canvas.tree_views import CARDS, TreeViews
from gui.canvas.warnings import GiveawayNotice, OverfitNotice
from gui.shell.views import (
    CELLS,
    COLUMNS,
    DATA,
    DATA_TABS,
    FIELDS,
    MODES,
    NODE,
    PRACTICE,
    PREDICT,
    PRUNE,
    READING,
    RESULTS,
    RESULTS_TABS,
    SETTINGS,
    SIZE,
    TREE,
    make_data_tab,
    make_page,
    make_panel,
    make_results_tab,
)
from gui.state.document import Document
from gui.widgets.appearance import current
from gui.widgets.basics import column, configured, finish_layouts, holding
from gui.widgets.dialogs import Dialogs
from gui.widgets.icons import icon

_SIDE_WIDTH = 392


class Workspace(QSplitter):
    changed = Signal()

    def __init__(self, document: Document, dialogs: Dialogs) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self.document, self.page = document, TREE
        self._dialogs = dialogs
        self.views: dict[str, Any] = {}
        self.tree_views = TreeViews(document)
        self.canvas = self.tree_views.canvas
        self.tree_views.changed.connect(self.changed)
        self.canvas.arranged.connect(self.changed)
        self.notice, self.breadcrumb = Notice(document, self.show_notes), Breadcrumb(document)
        self.search, self.rows = SearchBar(document, self.canvas), RowsPanel(document, lambda: self.show_rows(False))
        self.pages, self.side = (
            QStackedWidget(),
            configured(QTabWidget(), accessibleName="Panels", minimumWidth=330),
        )
        self.side.tabBar().setAccessibleName("Panels")
        # Tab would stop for good at the panel's own focus, which is passed to a bar that may be hidden.
        self.side.setFocusProxy(None)  # type: ignore[arg-type]
        self.side.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.middle = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        self.bands, self.overfit = BandsBar(document), OverfitNotice(document, self.find_best_size)
        self.giveaway = GiveawayNotice(document)
        self.quiz = QuizBar(document)
        stage = column(
            self.quiz,
            self.notice,
            self.giveaway,
            self.overfit,
            self.bands,
            self.breadcrumb,
            self.search,
            self.tree_views,
            spacing=0,
        )
        stage.setStretchFactor(self.tree_views, 1)
        self.middle.addWidget(holding(stage))
        self.middle.addWidget(self.rows)
        self.middle.setStretchFactor(0, 1)
        for part in (self.pages, self.middle, self.side):
            self.addWidget(part)
        self.setStretchFactor(1, 1)
        # The panel in each tab.
        self.panels = [NODE, SETTINGS]
        for name in self.panels:
            self.side.addTab(self.view(name), name)

        stored = QSettings()
        self._side_width = int(str(stored.value("side", _SIDE_WIDTH)))
        self._rows_height = int(str(stored.value("rows height", 150)))
        # Until the user has shown or hidden the rows, they open with the first click on a node.
        self._rows_wanted: bool | None = {"shown": True, "hidden": False}.get(str(stored.value("rows")))
        # They also open for particular rows, such as those to predict, and then only while those are on show.
        self._shows_row_set = False
        self.side_wanted = True
        self._put_away: tuple[bool, bool | None] | None = None
        self.canvas.node_picked.connect(lambda: self.show_rows(True) if self._rows_wanted is None else None)
        document.rows_changed.connect(self._follow_row_set)
        self.rows.table.clicked.connect(lambda index: self._predict_row(index.row()))
        document.replaced.connect(self._leave_modes)
        self.splitterMoved.connect(self._note_sizes)
        self.middle.splitterMoved.connect(self._note_sizes)
        self.show_page(TREE)

    def view(self, name: str) -> Any:
        """Each is made when it is first asked for."""
        if name not in self.views:
            self.document.make_way()
            self.views[name] = self._make(name)
        return self.views[name]

    def show_page(self, name: str) -> None:
        """Data sits beside the canvas, so that an edit can be watched; the others need the whole width."""
        self.document.make_way()
        turning, self.page = name != self.page, name
        if name != TREE:
            if self.pages.indexOf(self.view(name)) < 0:
                self.pages.addWidget(self.view(name))
            self.pages.setCurrentWidget(self.view(name))
        # A page in the background must not set the least width.
        self.pages.setMinimumWidth(420)
        self.pages.setVisible(name != TREE)
        self.notice.make_brief(name == DATA)
        self.middle.setVisible(name in (TREE, DATA))
        self.side.setVisible(name == TREE and self.side_wanted)
        self.rows.setVisible(name == TREE and (self._rows_wanted or self._shows_row_set))
        self.arrange()
        if turning:
            (self.tree_views.in_front if name == TREE else self.view(name)).setFocus()
        self.changed.emit()
        finish_layouts()

    def return_focus(self) -> None:
        """To the middle of the window, where keys do what the guide says."""
        (self.tree_views.in_front if self.tree_views.isVisible() else self.view(self.page)).setFocus()

    def arrange(self) -> None:
        width, side = max(self.width(), 1000), round(self._side_width * current.zoom)
        self.setSizes([round(width * 0.58), round(width * 0.42), 0] if self.page != TREE else [0, width - side, side])
        # A student who is counting needs more of the rows in sight.
        height = max(self.height(), 500)
        rows = max(self._rows_height, height // 2 if self.document.practising else 0)
        self.middle.setSizes([height - rows, rows])

    def fit(self) -> None:
        for stage in self.findChildren(Stage):
            stage.fit()
        self.tree_views.place_switch()
        self.canvas.choose_again()

    def show_results(self, name: str) -> None:
        self.view(RESULTS).show_tab(name)
        self.show_page(RESULTS)

    def show_tree_view(self, name: str) -> None:
        self.show_page(TREE)
        self.tree_views.show_view(name)

    def show_notes(self) -> None:
        self.show_page(DATA)
        work = self.document.work
        asks = any(field.doubt for field in work.schema.fields)
        # One note covers all the columns that are set aside.
        other_notes = len(work.notes) - (1 if work.schema.set_aside else 0)
        self.view(DATA).show_tab(READING if asks or other_notes > 0 else FIELDS)

    def find_best_size(self) -> None:
        self.document.do(Change.BEST_SIZE, best_size)
        self.show_panel(SIZE)
        self.canvas.fitted = True

    def start_typing(self) -> None:
        self.show_page(DATA)
        self.view(DATA).show_tab(CELLS)
        self.view(CELLS).setFocus()

    def show_rows(self, shown: bool) -> None:
        self._rows_wanted, self._shows_row_set = shown, False
        self.show_page(TREE if shown else self.page)

    def _follow_row_set(self) -> None:
        shows = self.document.row_set is not None and self.page == TREE
        if shows != self._shows_row_set:
            self._shows_row_set = shows
            if not self._rows_wanted:
                self.show_page(self.page)

    def make_room(self, for_tree: bool) -> None:
        """Put the panels away, or bring back those that were put away."""
        if for_tree and not self.document.practising:
            self._put_away = self.side_wanted, self._rows_wanted
            self.side_wanted = self._rows_wanted = self._shows_row_set = False
        elif self._put_away:
            self.side_wanted, self._rows_wanted = self._put_away
            self._put_away = None
        self.show_page(self.page)

    def show_side(self, shown: bool) -> None:
        self.side_wanted = shown
        self.show_page(TREE if shown else self.page)

    def show_panel(self, name: str) -> None:
        if name not in self.panels:
            for other in self.panels[2:]:
                self.close_panel(other)
            self._add_panel(name)
        self.side.setCurrentWidget(self.view(name))
        self.show_side(True)
        if name == PRACTICE and not self.document.practising:
            self.view(PRACTICE).start()
            self._hide_answers()
            self.show_rows(True)

    def close_panel(self, name: str) -> None:
        if name in MODES and name in self.panels:
            self.side.removeTab(self.panels.index(name))
            self.panels.remove(name)
        if name == PRACTICE and self.document.practising:
            self.view(PRACTICE).stop()
            self._hide_answers()
            self.arrange()
        self.side.setCurrentIndex(0 if not self.document.practising else self.panels.index(PRACTICE))
        self.return_focus()
        self.changed.emit()

    def remember(self) -> None:
        rows = {None: "", True: "shown", False: "hidden"}[self._rows_wanted]
        kept = {
            "side": self._side_width,
            "rows height": self._rows_height,
            "rows": rows,
        }
        for key, value in kept.items():
            QSettings().setValue(key, value)

    def _make(self, name: str) -> QWidget:
        if name in (DATA, COLUMNS, RESULTS):
            return make_page(name, self.document, self._dialogs, self.view)
        if name in DATA_TABS:
            return make_data_tab(name, self.document, self._dialogs)
        if name in RESULTS_TABS:
            return make_results_tab(name, self.document, self._dialogs, self._go_to)
        return make_panel(name, self.document, self._dialogs)

    def _leave_modes(self) -> None:
        """They were entered for the last table. Practice goes on with the next."""
        for name in {SIZE, PRUNE, PREDICT}.intersection(self.panels):
            self.close_panel(name)

    def _go_to(self, key: int) -> None:
        self.show_tree_view(CARDS)
        self.canvas.go_to(key)

    def _add_panel(self, name: str) -> None:
        close = configured(
            QToolButton(),
            accessibleName=f"Close {name}",
            icon=icon("close", current.theme.border),
            styleSheet="padding: 0",
        )
        close.clicked.connect(lambda: self.close_panel(name))
        self.panels.append(name)
        self.side.tabBar().setTabButton(
            self.side.addTab(self.view(name), name), QTabBar.ButtonPosition.RightSide, close
        )

    def _hide_answers(self) -> None:
        for index, name in enumerate(self.panels):
            self.side.setTabEnabled(index, name in (PRACTICE, SETTINGS) or not self.document.practising)

    def _predict_row(self, position: int) -> None:
        predicting, shown = self.views.get(PREDICT), self.rows.shown
        if predicting and predicting.isVisible() and shown and shown.table is self.document.work.table:
            predicting.fill_from(int(shown.rows[position]))

    def _note_sizes(self) -> None:
        if self.side.isVisible():
            self._side_width = round(self.side.width() / current.zoom)
        if self.rows.isVisible():
            self._rows_height = self.rows.height()
