"""The kinds of step in the undo history. A project file stores their names, and menus show their titles."""

from enum import Enum


class Change(Enum):
    STEP = "Step"
    LEVEL = "Level"
    FINISH = "Finish"
    FINISH_ALL = "Finish every target"
    BACK = "Back"
    RESET = "Reset"
    SPLIT = "Split"
    GROW_SUBTREE = "Grow subtree"
    FORCE = "Force"
    MAKE_LEAF = "Make leaf"
    PRUNE = "Prune"
    BEST_SIZE = "Best size"
    RESIZE = "Change size"
    ORDER = "Change order"
    VALIDATION_FILE = "Load validation file"
    NAME = "Name node"
    SETTINGS = "Change settings"
    TARGET = "Change target"
    KIND = "Change kind"
    ROLE = "Change role"
    INTEREST = "Change class of interest"
    CUTOFF = "Change cut-off"
    FILTER = "Filter rows"
    MERGE = "Merge values"
    SPLIT_TICKS = "Split ticks"
    NEW_DATA = "Replace data"
    HOLD_OUT = "Hold out rows"
    TEST_FILE = "Load test file"
    STOP_TESTING = "Stop testing"
    READ_AGAIN = "Read again"
    EDIT_CELL = "Edit cell"
    CLEAR_CELLS = "Clear cells"
    PASTE = "Paste"
    ADD_COLUMN = "Add column"
    DELETE_COLUMN = "Delete column"
    RENAME_COLUMN = "Rename column"
    DELETE_ROWS = "Delete rows"

    @property
    def title(self) -> str:
        return self.value

    @property
    def is_stepping(self) -> bool:
        """Whether it only moves through the tree that ID3 gives, and so holds nothing of the user's own."""
        return self in _STEPPING


_STEPPING = {
    Change.STEP,
    Change.LEVEL,
    Change.FINISH,
    Change.FINISH_ALL,
    Change.BACK,
    Change.RESET,
    Change.SPLIT,
    Change.GROW_SUBTREE,
}
