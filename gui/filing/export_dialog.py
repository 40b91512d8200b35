"""One dialog for every export, with a live preview."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QStackedWidget, QWidget

from engine.data.forms import Predicted
from engine.drawing.options import Picture, Style
from engine.export.as_html import MOST_STEPS
from engine.export.formats import preview_text
from engine.id3.tree import ROOT_KEY, Tree
from engine.project.work import Work
from gui.filing.filing import Filing
from gui.picture.exports import STILLS, plot_of, sheet_for
from gui.picture.files import as_image
from gui.picture.plots import Plot, PlotSheet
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

# Each format's suffix, and what it changes about the picture.
FORMATS: dict[str, tuple[str, dict[str, Any]]] = {
    "PNG picture": (".png", {}),
    "SVG picture": (".svg", {}),
    "PDF page": (".pdf", {}),
    "A PNG for each step": (".png", {"frames": "step"}),
    "A PNG for each level": (".png", {"frames": "level"}),
    "Animated GIF, by step": (".gif", {"frames": "step"}),
    "Animated GIF, by level": (".gif", {"frames": "level"}),
    "Worked solution (HTML)": (".html", {}),
    "Worksheet with key (HTML)": (".html", {"worksheet": True}),
    "If-then rules (text)": (".txt", {}),
    "Python function": (".py", {}),
    "SQL query": (".sql", {}),
    "Graphviz DOT": (".dot", {}),
    "JSON": (".json", {}),
}
_SIZES = {
    "Twice screen resolution": {"scale": 2.0},
    "Screen resolution": {"scale": 1.0},
    "Four times screen resolution": {"scale": 4.0},
    "A slide (16:9)": {"size": "slide"},
    "A slide (4:3)": {"size": "slide-4-3"},
    "A page (A4)": {"size": "page"},
}
# What a card can show, as it is called for classes and for a quantity.
_DETAILS = {
    "counts": ("Class counts", "Rows, mean and spread"),
    "bar": ("Class bar", "Distribution"),
    "entropy": ("Entropy", "Variance"),
    "gain": ("Gain", "Its fall"),
    "numbers": ("Node numbers", "Node numbers"),
}
_DRAWN = (".png", ".svg", ".pdf", ".gif")


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="Preview")
        self.image = QImage()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), current.theme.line)
            if not self.image.isNull():
                size = (
                    self.image.size()
                    .toSizeF()
                    .scaled(self.width() - 24, self.height() - 24, Qt.AspectRatioMode.KeepAspectRatio)
                )
                area = QRectF(0, 0, size.width(), size.height())
                area.moveCenter(QRectF(self.rect()).center())
                painter.fillRect(area, QBrush(current.theme.border, Qt.BrushStyle.Dense6Pattern))
                pixels = (size * self.devicePixelRatioF()).toSize()
                painter.drawImage(area, self.image.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation))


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

        self.subject, self.format = Choice("What to export", changed), Choice("Format", changed, FORMATS.items())
        self.look = Choice("Style", changed, [("With the working", False), ("Plain, for an audience", True)])
        self.whole = check_box("As much of the tree as can be drawn", changed)
        self.part = Choice("Part of the tree", changed)
        self.levels = Count("Levels", 0, 999, changed, "All")
        self.title = line_edit("Title", "None")
        self.title.textChanged.connect(changed)
        self.size_choice = Choice("Size", changed, _SIZES.items())
        self.theme = Choice("Colours", changed, [("Light", "light"), ("Dark", "dark"), ("Black and white", "print")])
        self.direction = Choice(
            "Direction", changed, [("Whichever fits", None), ("Top down", False), ("Left to right", True)]
        )
        self.transparent = check_box("Transparent background", changed)
        self.shows = {name: check_box("", changed, checked=True) for name in _DETAILS}
        self.details = holding(column(*self.shows.values(), spacing=3))
        self.form = form(
            ("Export", self.subject),
            ("Format", self.format),
            ("Title", self.title),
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
        self.preview, self.text = Preview(), configured(QPlainTextEdit(readOnly=True), accessibleName="Preview")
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
        self.resize(1000, 640)
        self._plot: PlotSheet | None = None
        self.document.replaced.connect(self._forget_table)

    @property
    def suffix(self) -> str:
        return str(self.format.value[0])

    @property
    def picture(self) -> Picture:
        shown: dict[str, Any] = {name: box.isChecked() for name, box in self.shows.items()}
        style = Style(bool(self.direction.value), self.direction.value is None, plain=self.look.value, **shown)
        picture = Picture(style, self.theme.value, self.transparent.isChecked(), self.title.text().strip())
        return replace(
            picture,
            whole=self.whole.isChecked(),
            view=self.subject.value if isinstance(self.subject.value, str) else "plot",
            root=self.part.value,
            levels=self.levels.value() or None,
            **self.size_choice.value,
            **self.format.value[1],
        )

    def _forget_table(self) -> None:
        """A title and a depth were meant for one table; the look of a picture carries over."""
        self.title.clear()
        self.levels.show_value(0)

    def _copy(self) -> None:
        self.filing.copy_picture(self.picture)
        self.accept()

    def _export(self) -> None:
        is_cards = self.subject.value == "cards"
        if (
            self.filing.export(self.suffix, self.picture)
            if is_cards
            else self._plot and self.filing.export_plot(self.suffix, self._plot)
        ):
            self.accept()

    def start(self, view: str = "cards") -> None:
        document = self.document
        views = [("The tree", "cards"), ("The overview", "overview")]
        if document.work.grown.dataset.attributes:
            views.append(("The regions", "regions"))
        self.subject.offer([*views, *((plot.name, plot) for plot in self._plots_on_show())])
        self.subject.show_value(view)
        self.look.show_value(document.style.plain)
        below = [(f"From node {document.node} down", document.selected)] * bool(document.node)
        self.part.offer([("The whole tree", ROOT_KEY), *below])
        self.part.show_value(ROOT_KEY)
        self.direction.show_value(None if document.style.may_turn else document.style.sideways)
        is_quantity = document.work.schema.form == Predicted.AS_QUANTITY
        for name, texts in _DETAILS.items():
            self.shows[name].setText(texts[is_quantity])
        self.preview.image = QImage()
        self.open()
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible() or self.document.tree is None:
            return
        is_cards = self.subject.value == "cards"
        self.format.offer(list(FORMATS.items())[: None if is_cards else len(STILLS)])
        work, suffix, picture = self.document.work, self.suffix, self.picture
        drawn, page = suffix in _DRAWN, suffix == ".html"
        wanted: list[tuple[tuple[QWidget, ...], bool]] = [
            ((self.part, self.levels, self.look), drawn and is_cards),
            ((self.size_choice,), drawn),
            ((self.whole,), suffix == ".png" and is_cards and not picture.size),
            ((self.title, self.theme), drawn or page),
            ((self.direction,), (drawn or page) and is_cards),
            ((self.details,), (drawn or page) and is_cards and not picture.style.plain),
            ((self.transparent,), drawn and suffix != ".gif"),
        ]
        for fields, is_wanted in wanted:
            for field in fields:
                self.form.setRowVisible(field, is_wanted)
        self.copy_button.setVisible(drawn and is_cards and not picture.frames)
        self.previews.setCurrentIndex(not (drawn or page))
        if not is_cards:
            self._preview_plot(work, picture)
            return

        def draw() -> tuple[QImage, str]:
            sheet, told = sheet_for(suffix, work, picture)
            width, height = sheet.pixels
            size = [f"{width:,} × {height:,} pixels."] if suffix == ".png" else []
            size += ["The last picture of the series is shown."] if picture.frames else []
            holds = "blanks for each step, then a key with" if picture.worksheet else "each step's"
            about = [f"The page has the table, {holds} pictures and arithmetic, for up to {MOST_STEPS} steps."]
            about.append("Its last picture is shown.")
            return as_image(sheet, max(1, round(min(1400, 1100 * width / height)))), " ".join(
                about if page else size + told
            )

        def show(drawing: tuple[QImage, str]) -> None:
            self.preview.image = drawing[0]
            self.preview.update()
            self.notes.setText(drawing[1])

        if drawn or page:
            self.document.look_up("export preview", draw, show)
        else:
            self.notes.clear()
            self.document.look_up("export preview", lambda: preview_text(suffix, work), self.text.setPlainText)

    def _preview_plot(self, work: Work, picture: Picture) -> None:
        chosen, columns, self._plot = self.subject.value, self._columns_for(work.grown), None

        def make() -> Plot:
            if isinstance(chosen, Plot):
                return chosen
            return plot_of(work, replace(picture, columns=columns()) if chosen == "regions" else picture)

        def show(plot: Plot) -> None:
            # A chart of the window's can be painted only on its thread.
            self._plot = PlotSheet(plot, picture)
            self.preview.image = as_image(self._plot, 1_200)
            self.preview.update()
            self.notes.setText("{:,} × {:,} pixels.".format(*self._plot.pixels) if self.suffix == ".png" else "")

        self.document.look_up("export preview", make, show)
