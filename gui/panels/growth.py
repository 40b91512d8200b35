"""The settings of growth: the measure, the kind of question, and the limits."""

from engine.data.bins import MAX_BINS, Binning
from engine.id3.measures import CLASS_MEASURES, measures_for
from engine.id3.rules import Categories
from engine.wording import counted
from gui.state.document import Document
from gui.state.view import View
from gui.widgets.basics import Amount, Choice, Count, check_box, column, form, label, scrolling


class GrowthPanel(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document, document.changed, document.reverted)
        change = document.set
        self.measure = Choice(
            "Measure",
            lambda value: change(f"Splits are now scored by {value.score_name}.", measure=value),
        )
        self.categories = Choice(
            "Questions about categories",
            lambda value: change("Changed the questions about categories.", categories=value),
            [
                ("One branch for each value", Categories.EACH_VALUE),
                ("Yes or no: one value against the rest", Categories.YES_NO),
                ("The best two groups", Categories.TWO_GROUPS),
            ],
        )
        kinds = [("A threshold", None), ("Bins of equal width", False), ("Bins of equal count", True)]
        self.numbers = Choice("Questions about numbers", lambda _: self._bin(), kinds)
        self.bins = Count("Number of bins", 2, MAX_BINS, lambda _: self._bin())
        self.bins.show_value(5)
        limited = "Changed a limit."
        self.levels = Count("Most levels", 0, 999, lambda value: change(limited, max_depth=value or None), "No limit")
        self.rows = Count("Fewest rows", 2, 10**7, lambda value: change(limited, min_rows=value), "No limit")
        self.leaf_rows = Count(
            "Fewest rows in a leaf", 1, 10**7, lambda value: change(limited, min_leaf=value), "No limit"
        )
        self.leaves = Count(
            "Most leaves", 0, 10**6, lambda value: change(limited, max_leaves=value or None), "No limit"
        )
        self.missing = Choice(
            "Missing numbers",
            lambda value: change("Changed where missing numbers go.", join_missing=value),
            [("A branch of their own", False), ("The better side", True)],
        )
        self.order = Choice(
            "What Step takes",
            lambda value: change("Changed the order of the splits.", best_first=value),
            [("The next node of the level", False), ("The most useful split anywhere", True)],
        )
        self.charge = check_box(
            "Charge columns that offer many splits", lambda on: change("Changed the charge on columns.", charge=on)
        )
        self.gain = Amount("Least gain", 0, 1e15, lambda value: change(limited, min_gain=value), decimals=3)
        self.gain.setSingleStep(0.01)
        self.gain.setSpecialValueText("No limit")
        self.no_gain = check_box(
            "Keep splitting when nothing is gained", lambda on: change(limited, split_at_no_gain=on)
        )
        self.decimals = Count(
            "Decimals", 1, 8, lambda value: change(f"Figures now have {counted(value, 'decimal')}.", decimals=value)
        )
        self.questions = form(
            ("Measure", self.measure),
            ("Categories", self.categories),
            ("Numbers", self.numbers),
            ("Bins", self.bins),
            ("Missing numbers", self.missing),
            ("Step takes", self.order),
        )
        page = scrolling(
            label("Questions", "heading"),
            self.questions,
            self.charge,
            label("When to stop", "heading"),
            form(
                ("Most levels", self.levels),
                ("Most leaves", self.leaves),
                ("Fewest rows to split", self.rows),
                ("Fewest rows in a leaf", self.leaf_rows),
                ("Least gain", self.gain),
            ),
            self.no_gain,
            label("The textbook algorithm does so, which lets it solve XOR.", "muted"),
            label("Figures", "heading"),
            form(("Decimals", self.decimals)),
            label(
                "A change grows the tree again as far as it was, with your forced splits. Undo takes it back.", "muted"
            ),
        )
        self.setLayout(column(page))

    def refresh(self) -> None:
        rules, binning = self.document.work.rules, self.document.work.settings.binning
        tree = self.document.tree
        self.measure.offer((each.title, each) for each in (measures_for(tree.target) if tree else CLASS_MEASURES))
        self.measure.show_value(rules.measure)
        self.categories.show_value(rules.categories)
        self.numbers.show_value(binning.equal_count if binning else None)
        self.questions.setRowVisible(self.bins, binning is not None)
        self.bins.show_value(binning.count if binning else self.bins.value())
        self.decimals.show_value(self.document.work.settings.decimals)
        self.levels.show_value(rules.max_depth or 0)
        self.rows.show_value(rules.min_rows)
        self.leaf_rows.show_value(rules.min_leaf)
        self.leaves.show_value(rules.max_leaves or 0)
        self.missing.show_value(rules.join_missing)
        self.order.show_value(rules.takes_most_useful)
        self.order.setEnabled(rules.max_leaves is None)
        self.charge.setChecked(rules.charge)
        self.gain.show_value(rules.min_gain)
        self.no_gain.setChecked(rules.split_at_no_gain)

    def _bin(self) -> None:
        binning = None if self.numbers.value is None else Binning(self.bins.value(), self.numbers.value)
        self.document.set(f"Numbers are now split by {binning or 'a threshold'}.", binning=binning)
