"""One dialog for every export, with a live preview."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QStackedWidget, QWidget

from engine.data.forms import Predicted
from engine.drawing.options import Frames, Handout, HandoutKind, Picture, Size, Style, Subject, Versions
from engine.errors import MAX_VERSIONS, InputError
from engine.export.formats import preview_text
from engine.id3.tree import ROOT_KEY, Tree
from engine.project.work import Work
from gui.filing.export_kinds import FORMATS, STILL_FORMATS, Product
from gui.filing.filing import Filing
from gui.filing.preview import PagedPreview
from gui.picture.exports import pages_for, plot_of
from gui.picture.files import as_image
from gui.picture.plots import Plot, PlotSheet
from gui.picture.sheet import Printable
from gui.widgets.appearance import current
from gui.widgets.basics import (
    Choice,
    Count,
    button,
    check_box,
    column,
    configured,
    form,
    holding,
    label,
    line_edit,
    row,
)

_SIZES = {
    "Twice screen resolution": {"scale": 2.0},
    "Screen resolution": {"scale": 1.0},
    "Four times screen resolution": {"scale": 4.0},
    "A slide (16:9)": {"size": Size.SLIDE},
    "A slide (4:3)": {"size": Size.SLIDE_4_3},
    "A page (A4)": {"size": Size.PAGE},
}
# What a card can show, as it is called for classes and for a quantity.
_DETAILS = {
    "counts": ("Class counts", "Rows, mean and spread"),
    "bar": ("Class bar", "Distribution"),
    "entropy": ("Entropy", "Variance"),
    "gain": ("Gain", "Its fall"),
    "numbers": ("Node numbers", "Node numbers"),
}
_VIEWS = {Product.OVERVIEW: Subject.OVERVIEW, Product.REGIONS: Subject.REGIONS}


class ExportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        filing: Filing,
        plots_on_show: Callable[[], list[Plot]],
        columns_for: Callable[[Tree], Callable[[], tuple[str, str]]],
    ) -> None:
        """`columns_for` is that of the Regions."""
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.filing, self.document = filing, filing.document
        self._plots_on_show, self._columns_for = plots_on_show, columns_for

        def changed(_: object) -> None:
            self.refresh()

        self.subject, self.format = Choice("What to export", changed), Choice("Format", changed)
        self.frames = Choice("A slide for", changed, [("Each step", Frames.STEP), ("Each level", Frames.LEVEL)])
        self.look = Choice("Style", changed, [("With the working", False), ("Plain, for an audience", True)])
        self.whole = check_box("Larger, rather than folded", changed)
        self.part = Choice("Part of the tree", changed)
        self.levels = Count("Levels", 0, 999, changed, "All")
        self.title = line_edit("Title", "None")
        self.title.textChanged.connect(changed)
        self.size_choice = Choice("Size", changed, _SIZES.items())
        self.theme = Choice("Colours", changed, [("Light", "light"), ("Dark", "dark"), ("Black and white", "print")])
        self.direction = Choice(
            "Direction", changed, [("Whichever fits", None), ("Top down", False), ("Left to right", True)]
        )
        self.with_regions = check_box("With the regions", changed)
        self.versions = Count("Versions", 0, MAX_VERSIONS, changed, "This table itself")
        self.seed, self.ties = Count("Seed", 0, 9999, changed), check_box("Allow ties", changed)
        self.seed.show_value(1)
        self.transparent = check_box("Transparent background", changed)
        self.shows = {name: check_box("", changed, checked=True) for name in _DETAILS}
        self.details = holding(column(*self.shows.values(), spacing=3))
        self.form = form(
            ("Export", self.subject),
            ("Format", self.format),
            ("A slide for", self.frames),
            ("Title", self.title),
            ("Versions", self.versions),
            ("Seed", self.seed),
            ("", self.ties),
            ("", self.with_regions),
            ("Part", self.part),
            ("Levels", self.levels),
            ("Size", self.size_choice),
            ("", self.whole),
            ("Style", self.look),
            ("Direction", self.direction),
            ("Colours", self.theme),
            ("", self.transparent),
            ("Nodes show", self.details),
        )
        self.preview, self.text = (
            PagedPreview(self.document),
            configured(QPlainTextEdit(readOnly=True), accessibleName="Preview"),
        )
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.previews, self.notes = QStackedWidget(), label()
        self.previews.addWidget(self.preview)
        self.previews.addWidget(self.text)
        self.copy_button = button("Copy", self._copy)
        self.save_button = button("Export…", self._export, primary=True)
        self.save_button.setDefault(True)
        controls = holding(column(self.form, None))
        controls.setFixedWidth(round(310 * current.zoom))
        footer = row(self.notes, self.copy_button, button("Cancel", self.reject), self.save_button)
        footer.setStretch(0, 1)
        self.setLayout(column(row(controls, self.previews, spacing=14), footer, margin=14))
        self.resize(1040, 680)
        self._regions: tuple[str, ...] = ()
        self._plot: PlotSheet | None = None
        self.document.replaced.connect(self._forget_table)

    @property
    def suffix(self) -> str:
        return str(self.format.value)

    @property
    def _is_a_plot(self) -> bool:
        return isinstance(self.subject.value, Plot) or self.subject.value in _VIEWS

    @property
    def _handout(self) -> Handout | None:
        if self.subject.value != Product.WORKSHEET:
            return Handout() if self.subject.value == Product.SOLUTION else None
        count = self.versions.value()
        versions = Versions(count, self.seed.value(), self.ties.isChecked()) if count else None
        return Handout(HandoutKind.WORKSHEET_AND_KEY, versions)

    @property
    def picture(self) -> Picture:
        shown: dict[str, Any] = {name: box.isChecked() for name, box in self.shows.items()}
        style = Style(bool(self.direction.value), self.direction.value is None, plain=self.look.value, **shown)
        picture = Picture(
            style,
            self.theme.value,
            self.transparent.isChecked(),
            self.title.text().strip(),
            whole=self.whole.isChecked(),
            root=self.part.value,
            levels=self.levels.value() or None,
            frames=self.frames.value if self.subject.value == Product.SLIDES else None,
            handout=self._handout,
            view=_VIEWS.get(self.subject.value, Subject.CARDS),
            **self.size_choice.value,
        )
        has_regions = picture.is_a_deck(self.suffix) and self.with_regions.isChecked()
        return replace(picture, view=Subject.REGIONS, columns=self._regions) if has_regions else picture

    def _forget_table(self) -> None:
        """A title and a depth were meant for one table; the look of a picture carries over."""
        self.title.clear()
        self.levels.show_value(0)

    def _copy(self) -> None:
        self.filing.copy_picture(self.picture)
        self.accept()

    def _export(self) -> None:
        if self._is_a_plot:
            is_done = self._plot is not None and self.filing.export_plot(self.suffix, self._plot)
        else:
            is_done = self.filing.export(self.suffix, self.picture)
        if is_done:
            self.accept()

    def start(self, on_show: Product = Product.TREE) -> None:
        document = self.document
        products = [each for each in Product if each != Product.REGIONS or document.work.grown.dataset.attributes]
        self.subject.offer(
            [*((each.value, each) for each in products), *((plot.name, plot) for plot in self._plots_on_show())]
        )
        self.subject.show_value(on_show)
        self.with_regions.setChecked(on_show == Product.REGIONS)
        self.look.show_value(document.style.plain)
        below = [(f"From node {document.node} down", document.selected)] * bool(document.node)
        self.part.offer([("The whole tree", ROOT_KEY), *below])
        self.part.show_value(ROOT_KEY)
        self.direction.show_value(None if document.style.may_turn else document.style.sideways)
        is_quantity = document.work.schema.form == Predicted.AS_QUANTITY
        for name, texts in _DETAILS.items():
            self.shows[name].setText(texts[is_quantity])
        self.preview.show_alone(QImage())
        # First, so that the dialog is laid out just once.
        self._show_fields()
        self.open()
        self._preview()

    def refresh(self) -> None:
        if self.isVisible() and self.document.tree is not None:
            self._show_fields()
            self._preview()

    def _show_fields(self) -> None:
        product = self.subject.value
        self.format.offer(FORMATS.get(product, STILL_FORMATS).items())
        work, suffix, picture = self.document.work, self.suffix, self.picture
        is_drawn, is_deck = product != Product.CODE, picture.is_a_deck(suffix)
        has_cards, is_sheet = is_drawn and not self._is_a_plot, is_drawn and not (picture.handout or is_deck)
        wanted: list[tuple[tuple[QWidget, ...], bool]] = [
            ((self.part, self.levels, self.look), has_cards and not picture.handout),
            ((self.frames,), product == Product.SLIDES),
            ((self.size_choice,), is_sheet),
            ((self.whole,), suffix == ".png" and has_cards and not picture.size),
            ((self.title, self.theme), is_drawn),
            ((self.direction,), has_cards and not picture.handout),
            ((self.details,), has_cards and not (picture.style.plain or picture.handout)),
            ((self.transparent,), is_sheet and suffix != ".gif"),
            ((self.with_regions,), is_deck and bool(work.grown.dataset.attributes)),
            ((self.versions,), product == Product.WORKSHEET),
            ((self.seed, self.ties), product == Product.WORKSHEET and self.versions.value() > 0),
        ]
        for fields, is_wanted in wanted:
            for each in fields:
                self.form.setRowVisible(each, is_wanted)
        self.copy_button.setVisible(product == Product.TREE)
        self.previews.setCurrentWidget(self.preview if is_drawn else self.text)
        self.notes.setText("Working it out…" if is_drawn else "")

    def _preview(self) -> None:
        work, suffix, picture = self.document.work, self.suffix, self.picture
        if self._is_a_plot:
            self._preview_plot(work, picture)
        elif self.subject.value != Product.CODE:
            self._preview_pages(work, suffix, picture)
        else:
            self.document.look_up("export preview", lambda: preview_text(suffix, work), self.text.setPlainText)

    def _preview_pages(self, work: Work, suffix: str, picture: Picture) -> None:
        from engine.teaching.handouts import shortcomings

        find_columns = self._columns_for(work.grown)

        def draw() -> tuple[Sequence[Printable], list[str], tuple[str, ...]]:
            columns = find_columns() if picture.view == Subject.REGIONS else ()
            try:
                return *pages_for(suffix, work, replace(picture, columns=columns)), columns
            except InputError as error:
                return [], [str(error)], columns

        def show(pages: Sequence[Printable], told: list[str], columns: tuple[str, ...]) -> None:
            self._regions = columns
            if not pages:
                self.preview.show_alone(QImage())
                self.notes.setText(told[0])
                return
            self.preview.show_pages(pages)
            if suffix == ".png":
                told.insert(0, "{:,} × {:,} pixels.".format(*pages[0].pixels))
            if picture.frames and not picture.is_a_deck(suffix):
                told.append("The last picture of the series is shown.")
            if picture.handout:
                told += shortcomings(work, picture.handout)
            if self.subject.value == Product.WORKSHEET:
                told.append("The key goes in a second file.")
            if suffix in (".html", ".tex"):
                told.append("These are the pages as the PDF sets them.")
            self.notes.setText(" ".join(told))

        self.document.look_up("export preview", draw, lambda found: show(*found))

    def _preview_plot(self, work: Work, picture: Picture) -> None:
        chosen, columns, self._plot = self.subject.value, self._columns_for(work.grown), None

        def make() -> Plot:
            if isinstance(chosen, Plot):
                return chosen
            return plot_of(work, replace(picture, columns=columns()) if chosen == Product.REGIONS else picture)

        def show(plot: Plot) -> None:
            # A chart of the window's can be painted only on its thread.
            self._plot = PlotSheet(plot, picture)
            self.preview.show_alone(as_image(self._plot, 1_200))
            self.notes.setText("{:,} × {:,} pixels.".format(*self._plot.pixels) if self.suffix == ".png" else "")

        self.document.look_up("export preview", make, show)
