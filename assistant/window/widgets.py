"""The window's own controls. They show text as it is, and never as markup."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QImage,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPen,
    QTextCursor,
)
from PySide6.QtWidgets import QLabel, QLineEdit, QListWidget, QPlainTextEdit, QSizePolicy

MAX_LINES = 5000
_OURS_ON_X11 = (Qt.Key.Key_D, Qt.Key.Key_E, Qt.Key.Key_K, Qt.Key.Key_U)
"""With Control, a line edit would take these for editing, and keep them from the menus."""


class QuestionField(QLineEdit):
    def __init__(self, paste_picture: Callable[[], bool]) -> None:
        super().__init__()
        self._paste_picture = paste_picture
        self.setAcceptDrops(False)

    def event(self, event: QEvent) -> bool:
        overriding = event.type() == QEvent.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent) and event.key() in _OURS_ON_X11:
            control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if control and not event.modifiers() & Qt.KeyboardModifier.AltModifier:
                event.ignore()
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (event.matches(QKeySequence.StandardKey.Paste) and self._paste_picture()):
            super().keyPressEvent(event)


class Lines(QPlainTextEdit):
    """Read-only, but with a caret, which is how a screen reader goes line by line."""

    def __init__(self) -> None:
        super().__init__()
        self.setReadOnly(True)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByKeyboard | flags.TextSelectableByMouse)
        self.setTabChangesFocus(True)
        self.setAcceptDrops(False)
        self.setCursorWidth(3)

    def minimumSizeHint(self) -> QSize:
        return QSize(80, self.fontMetrics().lineSpacing() + 16)


class Transcript(Lines):
    def __init__(self) -> None:
        super().__init__()
        self.setMaximumBlockCount(MAX_LINES)
        self.verticalScrollBar().rangeChanged.connect(self._follow)

    def _follow(self, _: int, last: int) -> None:
        if not self.hasFocus():
            self.verticalScrollBar().setValue(last)

    def add(self, text: str) -> None:
        """The caret waits at the start of the newest entry, unless the user is reading."""
        end, reader = QTextCursor(self.document()), self.textCursor()
        reader.setKeepPositionOnInsert(True)
        end.movePosition(QTextCursor.MoveOperation.End)
        end.insertText(text if self.document().isEmpty() else "\n" + text)
        if not self.hasFocus():
            end.movePosition(QTextCursor.MoveOperation.StartOfBlock)
            end.movePosition(QTextCursor.MoveOperation.PreviousBlock, n=text.count("\n"))
            reader = end
        reader.setKeepPositionOnInsert(False)
        self.setTextCursor(reader)
        self._follow(0, self.verticalScrollBar().maximum())


class TextInView(Lines):
    """It is not replaced under a user who is reading it, unless they have asked for something."""

    def __init__(self) -> None:
        super().__init__()
        self._latest = ""
        self.expecting = False

    def show_text(self, text: str) -> None:
        self._latest = text
        if not self.hasFocus() or self.expecting or self.document().isEmpty():
            self.expecting = self.expecting and not text
            self._catch_up()

    def expect(self) -> None:
        self._catch_up()
        self.expecting = True

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.expecting = False
        super().focusInEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._catch_up()

    def _catch_up(self) -> None:
        if self.toPlainText() != self._latest:
            self.setPlainText(self._latest)


class Controls(QListWidget):
    """The print of another program's window. Enter presses the row that the user is on."""

    def __init__(self, pick: Callable[[str, int, int], None]) -> None:
        super().__init__()
        self._pick, self._look = pick, 0
        self.setAccessibleDescription(
            "Enter presses it. With Control that is a double-click, and with Shift a right-click."
        )

    def show_rows(self, look: int, rows: list[str]) -> None:
        """The user's place is kept while the rows keep their names."""
        names = [self.item(n).text().split(",")[0] for n in range(self.count())]
        row = self.currentRow() if names == [x.split(",")[0] for x in rows] else 0
        self._look = look
        self.clear()
        self.addItems(rows)
        self.setCurrentRow(row)
        self.setVisible(bool(rows))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.currentRow() >= 0 and not event.isAutoRepeat():
            held, keys = event.modifiers(), Qt.KeyboardModifier
            how = "double-click" if held & keys.ControlModifier else "press"
            how = "right-click" if held & keys.ShiftModifier else how
            self._pick(how, self._look, self.currentRow())


class Preview(QLabel):
    """The picture, with the evidence outlined in yellow on black so that it shows on anything."""

    def __init__(self) -> None:
        super().__init__()
        self._image = QImage()
        self._boxes: Sequence[tuple[float, ...]] = ()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(120, 90)

    def show_frame(self, width: int, height: int, rgb: bytes) -> None:
        self._image = QImage(rgb, width, height, 3 * width, QImage.Format.Format_RGB888).copy()
        self.update()

    def outline(self, boxes: Sequence[tuple[float, ...]]) -> None:
        self._boxes = boxes
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor("black"))
            if self._image.isNull():
                return
            size = self._image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
            area = QRectF(0, 0, size.width(), size.height())
            area.moveCenter(QRectF(self.rect()).center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(area, self._image)
            for colour, thickness in (("black", 7), ("yellow", 3)):
                painter.setPen(QPen(QColor(colour), thickness))
                for left, top, right, bottom in self._boxes:
                    x, y = area.x() + left * area.width(), area.y() + top * area.height()
                    box = QRectF(
                        x, y, (right - left) * area.width(), (bottom - top) * area.height()
                    )
                    painter.drawRect(box.adjusted(-3, -3, 3, 3))
