"""Shows each dialog that it is given on a line of its input, in Qt, and says what is pressed."""

import json
import sys

from PySide6 import QtWidgets as w
from PySide6.QtCore import QSocketNotifier, Qt
from PySide6.QtGui import QColor, QFont, QPalette

FLAT = """
QPushButton { border: none; border-radius: 5px; padding: 7px 18px; background: %s }
QPushButton:default { background: #0067c0; color: white }
"""
application, shown = w.QApplication(["dialog"]), []


def dress(spec):
    application.setStyle("Windows" if spec["style"] == "classic" else "Fusion")
    palette = QPalette(QColor("#353535" if spec["dark"] else "#efefef"))
    palette.setColor(QPalette.Highlight, QColor("#308cc6"))
    palette.setColor(QPalette.Link, QColor("#5aa9ff" if spec["dark"] else "#0645ad"))
    for role in (QPalette.ButtonText, QPalette.WindowText, QPalette.Text):
        palette.setColor(QPalette.Disabled, role, QColor("#808080" if spec["dark"] else "#a0a0a0"))
    application.setPalette(palette)
    application.setFont(QFont(spec["font"], spec["size"]))
    flat = FLAT % ("#4a4a4a" if spec["dark"] else "#d8d8d8")
    application.setStyleSheet(flat * (spec["style"] == "flat"))


def show(spec):
    dress(spec)
    window = w.QDialog(windowTitle=spec["title"])
    column, row = w.QVBoxLayout(window), w.QHBoxLayout()
    message = w.QLabel(spec["message"], wordWrap=True, minimumWidth=300)

    def pressed(name):
        print("pressed", name, flush=True)
        message.setText(spec["then"].get(name, message.text()))

    if spec["menus"]:
        column.setMenuBar(bar := w.QMenuBar())
        for name, entries in spec["menus"].items():
            menu = bar.addMenu(name)
            menu.aboutToShow.connect(lambda name=name: pressed(name))
            for entry in entries:
                menu.addAction(entry, lambda entry=entry: pressed(entry))
    column.addWidget(message)
    for kind, name, chosen, greyed in spec["controls"]:
        if kind == "link":
            control = w.QLabel(f'<a href="#">{name}</a>')
            control.linkActivated.connect(lambda _, name=name: pressed(name))
        else:
            kinds = {"button": w.QPushButton, "tick box": w.QCheckBox, "option": w.QRadioButton}
            control = kinds[kind](name.replace("&", "&&"), enabled=not greyed)
            (control.setDefault if kind == "button" else control.setChecked)(chosen)
            control.clicked.connect(lambda _=False, name=name: pressed(name))
        (row if kind == "button" else column).addWidget(control)
    if spec["rows"]:
        column.addWidget(rows := w.QListWidget(maximumHeight=110))
        rows.addItems(spec["rows"])
        rows.setCurrentRow(spec["row"])
        rows.itemClicked.connect(lambda item: pressed(item.text()))
        rows.itemDoubleClicked.connect(lambda item: pressed(f"twice {item.text()}"))
        rows.setContextMenuPolicy(Qt.CustomContextMenu)
        rows.customContextMenuRequested.connect(
            lambda at: pressed(f"right {rows.itemAt(at).text()}")
        )
        rows.setFocus()
    row.insertStretch(0)
    column.addLayout(row)
    window.move(*spec["at"])
    window.show()
    shown[:] = window, message


def take():
    spec = json.loads(sys.stdin.readline())
    if "say" in spec:
        shown[1].setText(spec["say"])
    elif "rename" in spec:
        old, new = spec["rename"]
        next(x for x in shown[0].findChildren(w.QPushButton) if x.text() == old).setText(new)
    else:
        if shown:
            shown[0].hide()
        show(spec)


application.setQuitOnLastWindowClosed(False)
notifier = QSocketNotifier(0, QSocketNotifier.Read, activated=take)
application.exec()
