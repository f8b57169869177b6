from contextlib import closing

import pytest

from assistant.core.messages import Press
from assistant.devices.desktop.screen import Screen
from assistant.screen import telling
from assistant.screen.looking import front_shot, look_at
from assistant.screen.pressing import Presser
from model.core.errors import never_cancelled
from tests.support.desktop import Desktop
from tests.support.dialogs import Dialogs


@pytest.fixture(scope="package")
def monitors():
    """Two, side by side."""
    with closing(Desktop("1600x700")) as desktop:
        desktop.split(800, 700)
        yield desktop


@pytest.fixture
def program(monitors):
    started = []

    def start(*arguments):
        started.append(Dialogs(monitors, *arguments))
        return started[-1]

    yield start
    for one in started:
        one.close()


class User:
    """Stands where the conversation does."""

    def __init__(self, engine):
        self.engine, self.screen, self.told, self.last = engine, Screen(), [], None
        self._presser = Presser(engine, self.told.append)

    def look(self):
        self.last = look_at(front_shot(self.screen), self.engine, never_cancelled)
        return telling.summary(self.last)

    def press(self, name, how="press", sure=True, check=never_cancelled):
        return self._order(Press(how, name, sure), check)

    def choose(self, number=0):
        offer = self.offer
        return self._order(Press(offer.how, look=offer.look, choice=offer.items[number]))

    def _order(self, order, check=never_cancelled):
        text, self.last, self.offer = self._presser.press(self.screen, order, self.last, check)
        return text


@pytest.fixture
def user(models, monitors, monkeypatch):
    monkeypatch.setenv("DISPLAY", monitors.env["DISPLAY"])
    user = User(models.ocr)
    yield user
    user.screen.close()
