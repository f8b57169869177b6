"""Type size and contrast. Unless asked for, no colour is set, and the system's theme shows."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

LEAST_POINTS = 12
_COLOURS = {
    "white": "WindowText Text ButtonText PlaceholderText Light Mid Dark",
    "black": "Base AlternateBase HighlightedText",
    "yellow": "Highlight",
}
_SIZES = "QCheckBox::indicator { width: 0.8em; height: 0.8em; }"
_OUTLINES = """
QPushButton, QLineEdit, QPlainTextEdit, QComboBox, QMenu {
    background: black; color: white; border: 2px solid white; padding: 0.2em;
}
QPushButton:focus, QLineEdit:focus, QPlainTextEdit:focus, QComboBox:focus {
    border: 4px solid yellow;
}
QMenu::item:selected, QMenuBar::item:selected {
    background: yellow; color: black;
}
QCheckBox::indicator { border: 2px solid white; }
QCheckBox::indicator:checked { background: yellow; }
QCheckBox:focus { color: yellow; }
"""


class Theme:
    def __init__(self) -> None:
        self._font = QApplication.font()
        self._size, self._chosen = 100, False
        self._applied = 0, False
        hints = self._hints = QGuiApplication.styleHints()  # its parts die with this wrapper
        self._system = hints.accessibility() if hasattr(hints, "accessibility") else None
        if self._system:
            self._system.contrastPreferenceChanged.connect(lambda _: self._refresh())

    def apply(self, type_size: int, high_contrast: bool) -> None:
        self._size, self._chosen = type_size, high_contrast
        self._refresh()

    def _refresh(self) -> None:
        """Windows hands Qt its contrast theme's colours. Other systems only say that one is on."""
        system = self._system if sys.platform != "win32" else None
        asked = system and system.contrastPreference() == Qt.ContrastPreference.HighContrast
        contrast, application = self._chosen or bool(asked), QApplication.instance()
        if (self._size, contrast) == self._applied or not isinstance(application, QApplication):
            return
        if contrast != self._applied[1]:
            application.setPalette(_white_on_black() if contrast else QPalette())
        self._applied = self._size, contrast
        font = QFont(self._font)
        font.setPointSizeF(max(self._font.pointSizeF(), LEAST_POINTS) * self._size / 100)
        application.setFont(font)
        application.setStyleSheet(_SIZES + (_OUTLINES if contrast else ""))
        for widget in application.allWidgets():  # a style sheet stops a font being inherited
            widget.setFont(font)


def _white_on_black() -> QPalette:
    palette = QPalette(QColor("black"), QColor("black"))
    for colour, roles in _COLOURS.items():
        for role in roles.split():
            palette.setColor(QPalette.ColorRole[role], QColor(colour))
    return palette
