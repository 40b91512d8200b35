"""The strip that sets the bands of a target, there only while it is in bands."""

from functools import partial

from engine.data.bins import MAX_BINS, Binning
from engine.data.typed import as_typed_list
from engine.project.changes import Change
from engine.project.roles import set_band_edges, set_form
from gui.canvas.bars import Strip
from gui.state.document import Document
from gui.widgets.basics import Choice, Count, label, line_edit, row


class BandsBar(Strip):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.count = Count("Number of bands", 2, MAX_BINS, lambda _: self._cut())
        self.kind = Choice("Kind of bands", lambda _: self._cut())
        self.kind.setMinimumContentsLength(12)
        self.edges = line_edit("Edges of the bands", "such as 10; 20; 50")
        self.edges.setToolTip("Type your own edges, and press Enter")
        self.edges.returnPressed.connect(self._cut_as_typed)
        parts = self.count, label("bands", wrap=False), self.kind, label("cut at", wrap=False), self.edges
        self.setLayout(row(*parts, margin=6))
        document.changed.connect(self.refresh)
        document.reverted.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        schema, tree = self.document.work.schema, self.document.tree
        self.setVisible(isinstance(schema.form, Binning))
        if isinstance(schema.form, Binning):
            own = [("of your own", None)] if schema.form.edges else []
            self.kind.offer([*own, ("of equal count", True), ("of equal width", False)])
            self.kind.show_value(None if own else schema.form.equal_count)
            self.count.show_value(schema.form.count)
            edges = (tree.target.attribute.edges or ()) if tree else schema.form.edges
            self.edges.setText(as_typed_list(edges, schema.fields[schema.target].attribute, schema))

    def _cut(self) -> None:
        form = self.document.work.schema.form
        if self.kind.value is not None or (isinstance(form, Binning) and form.count != self.count.value()):
            bands = Binning(self.count.value(), equal_count=self.kind.value is not False)
            self.document.do(Change.TARGET, partial(set_form, form=bands))

    def _cut_as_typed(self) -> None:
        self.document.do(Change.TARGET, partial(set_band_edges, text=self.edges.text()))
