"""The window's process."""

import os
import sys
import threading
from typing import Any

from assistant.devices.processes import Parent, serve
from model.core.errors import first_line


def _show(parent: Parent) -> None:
    from PySide6.QtCore import QObject, Qt, QtMsgType, Signal, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    from assistant.window.main_window import MainWindow

    def report(kind: QtMsgType, _: Any, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:  # Qt would abort next, and leave a core dump
            parent.send("error", "Qt cannot reach the display, or lacks a library")
            os._exit(1)

    class Postbox(QObject):
        arrived = Signal(object)

    qInstallMessageHandler(report)
    sys.excepthook = lambda _, error, __: parent.send("failed", first_line(error))
    application = QApplication(["qc-assistant"])
    application.setQuitOnLastWindowClosed(False)
    parent.send("open", os.getpid())
    window = MainWindow(parent.send, parent.inbox.get()[1])
    postbox = Postbox()
    postbox.arrived.connect(window.take, Qt.ConnectionType.QueuedConnection)

    def forward() -> None:
        while True:
            postbox.arrived.emit(parent.inbox.get())

    threading.Thread(target=forward, daemon=True).start()
    window.show()
    application.exec()


if __name__ == "__main__":
    serve(_show)
