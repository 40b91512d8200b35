"""The toolbar's choice of what to predict and, for a column of numbers, of how."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolBar

from engine.data.attribute import Kind
from engine.data.bins import Binning
from engine.data.forms import USUAL_BANDS, Form, Predicted
from engine.project.changes import Change
from engine.project.roles import set_form, set_target
from engine.wording import shortened
from gui.state.document import Document
from gui.widgets.basics import Choice, label, tip

_FORMS: dict[str, tuple[Form, str]] = {
    "Quantity": (Predicted.AS_QUANTITY, "Predict the number itself: each leaf gives a mean"),
    "Classes": (Predicted.AS_CLASSES, "Treat each different number as a class"),
    "Bands": (USUAL_BANDS, "Cut the numbers into bands, and predict the band"),
}


class TargetControls:
    def __init__(self, document: Document, choose_several: Callable[[], object], done: Callable[[], object]) -> None:
        self.document, self._choose_several = document, choose_several
        self.box = Choice("The column to predict", self._choose)
        self.box.setMinimumContentsLength(9)
        self.box.activated.connect(lambda: done())
        self.forms: dict[str, QAction] = {}
        self._last_bands: dict[str, Binning] = {}
        document.replaced.connect(self._last_bands.clear)
        for title, (form, about) in _FORMS.items():
            action = self.forms[title] = QAction(title, self.box, checkable=True, toolTip=about)
            action.triggered.connect(lambda _=False, form=form: self._set_form(form))

    def add_to(self, bar: QToolBar) -> None:
        bar.addWidget(label(" Target ", "muted", wrap=False))
        bar.addWidget(self.box)
        for action in self.forms.values():
            bar.addAction(action)
            bar.widgetForAction(action).setFocusPolicy(Qt.FocusPolicy.TabFocus)

    @property
    def has_forms(self) -> bool:
        return self.forms["Bands"].isVisible()

    def refresh(self) -> None:
        schema = self.document.work.schema
        targets, column = schema.target_names, schema.fields[schema.target].attribute
        options: list[tuple[str, str | None]] = [(shortened(name, 90), name) for name in schema.table.names]
        if len(targets) > 1:
            options = [(f"{place}/{len(targets)} {shortened(name, 90)}", name) for place, name in enumerate(targets, 1)]
        self.box.offer([*options, ("Choose targets…" if len(targets) > 1 else "Several targets…", None)])
        self.box.show_value(schema.target_name)
        self.box.setToolTip(tip(f"The column to predict: {schema.target_name}"))
        for title, (form, _) in _FORMS.items():
            is_date_as_quantity = column.kind == Kind.DATE and form == Predicted.AS_QUANTITY
            self.forms[title].setVisible(column.numeric and not is_date_as_quantity)
            self.forms[title].setChecked(self._is_in_use(form))

    def _is_in_use(self, form: Form) -> bool:
        in_use = self.document.work.schema.form
        return isinstance(in_use, Binning) if isinstance(form, Binning) else form == in_use

    def _set_form(self, form: Form) -> None:
        if self._is_in_use(form):
            self.refresh()
        else:
            schema = self.document.work.schema
            if isinstance(schema.form, Binning):
                self._last_bands[schema.target_name] = schema.form
            form = self._last_bands.get(schema.target_name, form) if isinstance(form, Binning) else form
            self.document.do(Change.TARGET, partial(set_form, form=form))

    def _choose(self, name: str | None) -> None:
        if name is None:
            self.refresh()
            self._choose_several()
        elif self.document.work.others:
            self.document.show_target(name)
        else:
            self.document.do(Change.TARGET, partial(set_target, name=name))
