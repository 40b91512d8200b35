"""The picture in the export dialog, and the buttons that turn its pages."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gui.picture.files import as_image
from gui.picture.sheet import Printable
from gui.state.document import Document
from gui.widgets.appearance import current
from gui.widgets.basics import button, column, holding, label, row


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="Preview")
        self.image = QImage()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), current.theme.line)
            if not self.image.isNull():
                size = self.image.size().toSizeF()
                size.scale(self.width() - 24, self.height() - 24, Qt.AspectRatioMode.KeepAspectRatio)
                area = QRectF(0, 0, size.width(), size.height())
                area.moveCenter(QRectF(self.rect()).center())
                painter.fillRect(area, QBrush(current.theme.border, Qt.BrushStyle.Dense6Pattern))
                pixels = (size * self.devicePixelRatioF()).toSize()
                painter.drawImage(area, self.image.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation))


class PagedPreview(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.picture = document, Preview()
        self.pages: Sequence[Printable] = ()
        self._place = 0
        self.back, self.on = (
            button("Previous", lambda: self._turn(-1), flat=True),
            button("Next", lambda: self._turn(1), flat=True),
        )
        self.number = label(role="muted", wrap=False)
        self._turning = holding(row(None, self.back, self.number, self.on, None))
        layout = column(self.picture, self._turning, spacing=2)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def show_image(self, image: QImage) -> None:
        self.picture.image = image
        self.picture.update()
        self._turning.setVisible(len(self.pages) > 1)

    def show_alone(self, image: QImage) -> None:
        self.document.drop("page")
        self.pages = ()
        self.show_image(image)

    def show_pages(self, pages: Sequence[Printable]) -> None:
        self._place = self._place if len(pages) == len(self.pages) else 0
        self.pages = pages
        self._turn(0)

    def _turn(self, by: int) -> None:
        self._place = (self._place + by) % len(self.pages)
        page = self.pages[self._place]
        self.number.setText(f"{self._place + 1} of {len(self.pages)}")
        width = max(1, round(min(1400, 1100 * page.pixels[0] / page.pixels[1])))
        self.document.look_up("page", lambda: as_image(page, width), self.show_image)
