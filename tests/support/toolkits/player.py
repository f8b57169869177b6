"""Plays pictures that pan and cut, with subtitles, and says when each is first painted.

Its arguments are a JSON file of [start, end, text] and then the pictures.
"""

import json
import sys
import time
from pathlib import Path

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QPainter, QPixmap
from PySide6.QtWidgets import QApplication, QWidget

SHOT_SECONDS, WIDTH, HEIGHT = 7, 854, 480
application = QApplication(["player"])
subtitles = json.loads(Path(sys.argv[1]).read_text())
pictures = [QPixmap(path).scaled(WIDTH + 300, HEIGHT + 150) for path in sys.argv[2:]]


class Player(QWidget):
    began, last = None, None

    def keyPressEvent(self, _):
        self.began = time.monotonic()

    def paintEvent(self, _):
        now = time.monotonic() - self.began if self.began else 0
        shot, within = divmod(now, SHOT_SECONDS)
        pan = int(within * 40) * (shot % 3 > 0)  # the camera is still in one shot of three
        text = next((words for start, end, words in subtitles if start <= now < end), "")
        with QPainter(self) as painter:
            painter.drawPixmap(-pan, -pan // 2, pictures[int(shot) % len(pictures)])
            painter.setFont(QFont("DejaVu Sans", 18))
            place = QRect(60, 0, WIDTH - 120, HEIGHT - 30)
            where = Qt.AlignHCenter | Qt.AlignBottom | Qt.TextWordWrap
            for x, y in [(x, y) for x in (-2, 0, 2) for y in (-2, 0, 2) if x or y] + [(0, 0)]:
                painter.setPen(QColor("black" if x or y else "white"))
                painter.drawText(place.translated(x, y), where, text)
        if text and text != self.last:
            print(time.time(), text, flush=True)
        self.last = text


player = Player(windowTitle="Film")
player.setFixedSize(WIDTH, HEIGHT)
player.show()
(timer := QTimer(timeout=player.update)).start(40)
application.exec()
