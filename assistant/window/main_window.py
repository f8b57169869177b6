"""The main window. Its buttons and menus give the same commands that can be spoken."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QEvent, QMimeData, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QImage, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QMainWindow,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from assistant.core import phrases
from assistant.core.settings import RANGES
from assistant.window.menus import MENUS
from assistant.window.settings_dialog import SettingsDialog
from assistant.window.theme import Theme
from assistant.window.widgets import Controls, Preview, QuestionField, TextInView, Transcript

TYPE_STEP = 25
PICTURES = (
    "Pictures and PDFs (*.jpg *.jpeg *.png *.webp *.heic *.heif *.avif *.tif *.tiff *.bmp *.gif"
    " *.pdf);;All files (*)"
)


def _labelled(text: str, widget: QWidget) -> QLabel:
    label = QLabel(text)
    label.setBuddy(widget)
    widget.setAccessibleName(text.replace("&", ""))
    return label


class MainWindow(QMainWindow):
    def __init__(self, send: Callable[..., None], settings: dict[str, Any]) -> None:
        super().__init__()
        self._send, self._settings, self._look = send, settings, Theme()
        self._dialog: SettingsDialog | None = None
        self._held = self._stepped_aside = False
        self._question = QuestionField(lambda: self._open(QApplication.clipboard().mimeData()))
        self._question.returnPressed.connect(self._ask)
        self._transcript, self._text, self._preview = Transcript(), TextInView(), Preview()
        self._controls = Controls(partial(send, "picked"))
        self._controls_label = _labelled("On the screen", self._controls)
        self._status = QLabel(phrases.STATES["starting"])
        self._status.setTextFormat(Qt.TextFormat.PlainText)
        self._status.setWordWrap(True)
        self._buttons = self._make_buttons()
        self.setWindowTitle("qc-assistant")
        self.setAcceptDrops(True)
        self._make_menus()
        self._lay_out()
        self._configure(settings)
        screen = self.screen().availableSize()
        self.resize(
            screen.boundedTo(screen.scaled(1400, 900, Qt.AspectRatioMode.KeepAspectRatio)) * 0.9
        )
        self._question.setFocus()
        send("frame")

    def _make_buttons(self) -> dict[str, QPushButton]:
        actions = {
            "&Ask": self._ask,
            "Tal&k": self.talk,
            "&Describe": partial(self._say, "describe"),
            "&Read": partial(self._say, "read everything"),
            "&Stop": self.stop,
            "&Hold": self.toggle_hold,
        }
        buttons = {}
        for label, action in actions.items():
            button = buttons[label.replace("&", "")] = QPushButton(label)
            button.setAutoDefault(True)  # so that Enter presses it, as Space does
            button.clicked.connect(lambda _=False, action=action: action())
        return buttons

    def _make_menus(self) -> None:
        for title, items in MENUS.items():
            menu = self.menuBar().addMenu(title)
            menu.setAccessibleName(title.replace("&", ""))
            for item in items:
                action = menu.addAction(item.label)
                keys = [item.keys, *(["Ctrl+="] if item.keys == "Ctrl++" else [])]
                action.setShortcuts([QKeySequence(one) for one in keys])
                work = partial(self._say, item.says) if item.says else getattr(self, item.calls)
                action.triggered.connect(lambda _=False, work=work: work())
                self.addAction(action)

    def _lay_out(self) -> None:
        self.setCentralWidget(centre := QWidget())
        page, asking, panes = QVBoxLayout(centre), QHBoxLayout(), QGridLayout()
        asking.addWidget(_labelled("&Question", self._question))
        asking.addWidget(self._question)
        self._button_grid = QGridLayout()
        panes.addWidget(_labelled("&Transcript", self._transcript), 0, 0)
        panes.addWidget(self._transcript, 1, 0, 3, 1)
        panes.addWidget(self._status, 0, 1)
        panes.addWidget(self._preview, 1, 1)
        panes.addWidget(_labelled("Te&xt in view", self._text), 2, 1)
        panes.addWidget(self._text, 3, 1)
        panes.addWidget(self._controls_label, 4, 0, 1, 2)
        panes.addWidget(self._controls, 5, 0, 1, 2)
        self._show_controls(0, [], False)
        for column in (0, 1):
            panes.setColumnStretch(column, 1)
        panes.setRowStretch(1, 3)
        panes.setRowStretch(3, 2)
        page.addLayout(asking)
        page.addLayout(self._button_grid)
        self._arrange_buttons()
        page.addLayout(panes, 1)
        self._preview.setAccessibleName("Camera preview")
        self._preview.setAccessibleDescription("The print behind the last answer is outlined.")
        self._question.setAccessibleDescription(
            "Press Enter to ask, or with nothing typed to talk."
        )
        order = [self._question, *self._buttons.values(), self._transcript, self._text]
        for first, second in pairwise([*order, self._controls]):
            self.setTabOrder(first, second)

    def _arrange_buttons(self) -> None:
        """In two rows once the type is too large for one."""
        widest = max(button.sizeHint().width() for button in self._buttons.values())
        columns = 6 if 7 * widest < self.screen().availableSize().width() else 3
        for number, button in enumerate(self._buttons.values()):
            self._button_grid.addWidget(button, *divmod(number, columns))

    def take(self, message: tuple[Any, ...]) -> None:
        match message:
            case ("line", text, asked):
                self._transcript.add(text)
                if asked:
                    self._text.expect()
            case ("text", text):
                self._text.show_text(text)
            case ("status", text, held, boxes):
                self._held = held
                self._status.setText(text)
                self._buttons["Hold"].setText("Release &hold" if held else "&Hold")
                self._preview.outline(boxes)
            case ("frame", width, height, rgb):
                self._preview.show_frame(width, height, rgb)
                if not self.isMinimized():
                    self._send("frame")
            case ("settings", settings):
                self._configure(settings)
            case ("devices", setting, names) if self._dialog:
                self._dialog.offer(setting, names)
            case ("controls", look, rows, focus):
                self._show_controls(look, rows, focus)
            case ("aside",):
                self._step_aside()
            case ("back", with_focus):
                self._come_back(with_focus)
            case ("forward",):
                self._come_forward()

    def _configure(self, settings: dict[str, Any]) -> None:
        self._settings = settings
        self._look.apply(settings["type_size"], settings["high_contrast"])
        self._arrange_buttons()

    def _step_aside(self) -> None:
        """Only if it is in front: showing it again would take the focus from another program."""
        self._stepped_aside = self.isActiveWindow()
        self.setVisible(not self._stepped_aside)
        self._send("aside", self._stepped_aside)

    def _come_back(self, with_focus: bool) -> None:
        """Minimised, if it would cover a window that is watched, or close a menu."""
        if self._stepped_aside and with_focus:
            self.show()
            self.activateWindow()
        elif self._stepped_aside:
            self.showMinimized()
        self._stepped_aside = False

    def _come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()

    def _show_controls(self, look: int, rows: list[str], focus: bool) -> None:
        self._controls.show_rows(look, rows)
        self._controls_label.setVisible(bool(rows))
        if focus and rows:
            self._come_forward()
            self._controls.setFocus()

    def _say(self, text: str) -> None:
        self._send("typed", text)

    def _ask(self) -> None:
        text = self._question.text().strip()
        self._question.clear()
        self._send(*(("typed", text) if text else ("talk",)))

    def _open(self, content: QMimeData) -> bool:
        """A link to the web is never followed."""
        if files := [url.toLocalFile() for url in content.urls() if url.isLocalFile()]:
            self._send("open", files[0])
        elif content.hasImage() and not (image := QImage(content.imageData())).isNull():
            image.convertTo(QImage.Format.Format_RGBA8888)
            self._send("open", (image.width(), image.height(), bytes(image.constBits())))
        else:
            return False
        self._text.expect()
        return True

    def _resize_type(self, size: int) -> None:
        least, most = RANGES["type_size"]
        self._configure({**self._settings, "type_size": min(max(size, least), most)})
        self._send("change", {"type_size": self._settings["type_size"]}, False)

    # What the menus call.

    def talk(self) -> None:
        self._send("talk")

    def stop(self) -> None:
        self._send("stop")

    def toggle_hold(self) -> None:
        self._say("look again" if self._held else "hold this")

    def start_search(self) -> None:
        self._question.setFocus()
        self._question.setText("find ")

    def start_pressing(self) -> None:
        self._question.setFocus()
        self._question.setText("press ")

    def start_waiting(self) -> None:
        self._question.setFocus()
        self._question.setText("tell me when it says ")

    def start_remembering(self) -> None:
        self._question.setFocus()
        self._question.setText("remember this as ")

    def choose_picture(self) -> None:
        path, _ = QFileDialog.getOpenFileName(self, "Open a picture", filter=PICTURES)
        if path:
            self._send("open", path)

    def paste_picture(self) -> None:
        if not self._open(QApplication.clipboard().mimeData()):
            self._send("fault", phrases.NO_PICTURE_TO_PASTE)

    def edit_settings(self) -> None:
        self._dialog = SettingsDialog(self, self._settings)
        self._send("devices")
        if self._dialog.exec() and (changes := self._dialog.changes()):
            self._send("change", changes, True)
        self._dialog.deleteLater()
        self._dialog = None

    def focus_question(self) -> None:
        self._question.setFocus()

    def focus_transcript(self) -> None:
        self._transcript.setFocus()

    def focus_text(self) -> None:
        self._text.setFocus()

    def larger_type(self) -> None:
        self._resize_type(self._settings["type_size"] + TYPE_STEP)

    def smaller_type(self) -> None:
        self._resize_type(self._settings["type_size"] - TYPE_STEP)

    def normal_type(self) -> None:
        self._resize_type(100)

    # What Qt calls.

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasImage():
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the user's file
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if not self._open(event.mimeData()):
            self._send("fault", phrases.NOT_A_PICTURE)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.WindowStateChange and not self.isMinimized():
            self._send("frame")
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._send("quit")
