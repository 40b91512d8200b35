"""The pages, tabs and panels, by name. Each is imported as it is made, so that nothing waits for the others."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from gui.panels.growth import GrowthPanel
from gui.panels.inspector import Inspector
from gui.state.document import Document
from gui.widgets.dialogs import Dialogs

TREE, DATA, COLUMNS, RESULTS = "Tree", "Data", "Columns", "Results"
DATA_TABS = CELLS, FIELDS, READING = "Table", "Kinds and roles", "How it was read"
RESULTS_TABS = SEGMENTS, TEST, CUTOFF, COMPARE = "Segments", "Test", "Cut-off", "Compare"
NODE, SETTINGS = "Node", "Settings"
# The user enters one of these at a time, and leaves it again.
MODES = SIZE, PRUNE, PREDICT, PRACTICE = "Size", "Prune", "Predict", "Practice"


def make_page(name: str, document: Document, dialogs: Dialogs, view_named: Callable[[str], QWidget]) -> QWidget:
    if name == DATA:
        from gui.pages.data import DataPage

        return DataPage(DATA, DATA_TABS, view_named)
    if name == RESULTS:
        from gui.widgets.lazy_tabs import LazyTabs

        return LazyTabs(RESULTS, RESULTS_TABS, view_named)
    from gui.pages.columns import ColumnsPage

    return ColumnsPage(document, dialogs)


def make_data_tab(name: str, document: Document, dialogs: Dialogs) -> QWidget:
    if name == CELLS:
        from gui.pages.data_cells import CellsTab

        return CellsTab(document, dialogs)
    if name == FIELDS:
        from gui.pages.data_fields import FieldsTab

        return FieldsTab(document, dialogs)
    from gui.pages.data_reading import ReadingTab

    return ReadingTab(document)


def make_results_tab(name: str, document: Document, dialogs: Dialogs, go_to_node: Callable[[int], None]) -> QWidget:
    if name == SEGMENTS:
        from gui.pages.segments import SegmentsPage

        segments = SegmentsPage(document, dialogs)
        segments.node_chosen.connect(go_to_node)
        return segments
    if name == TEST:
        from gui.pages.testing import TestingPage

        return TestingPage(document, dialogs)
    if name == CUTOFF:
        from gui.pages.cutoff import CutoffPage

        return CutoffPage(document)
    from gui.pages.compare import ComparePage

    return ComparePage(document, dialogs)


def make_panel(name: str, document: Document, dialogs: Dialogs) -> QWidget:
    if name == NODE:
        return Inspector(document)
    if name == SETTINGS:
        return GrowthPanel(document)
    if name == SIZE:
        from gui.panels.sizing import SizePanel

        return SizePanel(document)
    if name == PRUNE:
        from gui.panels.pruning import PruningPanel

        return PruningPanel(document, dialogs)
    if name == PREDICT:
        from gui.panels.predicting import PredictingPanel

        return PredictingPanel(document, dialogs)
    from gui.panels.practising import PractisingPanel

    return PractisingPanel(document)
