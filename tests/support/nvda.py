"""Stands in for NVDA, as its developer guide describes it to a global plugin.

Run by itself, it presses one gesture: ADD-ON GESTURE [LEFT TOP WIDTH HEIGHT].
"""

import inspect
import sys
import time
import zipfile
from collections import namedtuple
from types import SimpleNamespace
from unittest.mock import patch

Location = namedtuple("Location", "left top width height")


def script(description="", category=None, gesture=None, gestures=(), speakOnDemand=False):
    def mark(method):
        assert method.__name__.startswith("script_")
        assert list(inspect.signature(method).parameters) == ["self", "gesture"]
        method.__doc__, method.gestures = description, [*gestures, *filter(None, [gesture])]
        return method

    return mark


class Nvda:
    def __init__(self, addon):
        self.said, self._later = [], []
        self.navigator, self.options = SimpleNamespace(location=None), SimpleNamespace(secure=False)
        self.speech, self._timers = SimpleNamespace(speechMode="talk"), []
        base = type("GlobalPlugin", (), {"terminate": lambda _: None})
        modules = {
            "api": SimpleNamespace(getNavigatorObject=lambda: self.navigator),
            "core": SimpleNamespace(callLater=lambda *call: self._later.append(call)),
            "globalPluginHandler": SimpleNamespace(GlobalPlugin=base),
            "globalVars": SimpleNamespace(appArgs=self.options),
            "scriptHandler": SimpleNamespace(script=script),
            "speech": SimpleNamespace(
                SpeechMode=SimpleNamespace(talk="talk", onDemand="onDemand"),
                getState=lambda: self.speech,
                setSpeechMode=lambda mode: setattr(self.speech, "speechMode", mode),
            ),
            "ui": SimpleNamespace(message=self._say),
            "wx": SimpleNamespace(PyTimer=self._timer),
        }
        with zipfile.ZipFile(addon) as archive, patch.dict(sys.modules, modules):
            (name,) = (x for x in archive.namelist() if x.startswith("globalPlugins/"))
            exec(archive.read(name), module := {})
        plugin = self.plugin = module["GlobalPlugin"]()
        assert isinstance(plugin, base)
        scripts = [getattr(plugin, x) for x in dir(plugin) if x.startswith("script_")]
        self.scripts = {gesture: one for one in scripts for gesture in one.gestures}

    def _say(self, text):
        if self.speech.speechMode == "talk":
            self.said.append(text)

    def _timer(self, call):
        return SimpleNamespace(Start=lambda _: self._timers.append(call), Stop=self._timers.clear)

    def set_speech_mode(self, mode):
        self.speech.speechMode = mode
        for call in self._timers:
            call()

    def press(self, keys, *location):
        self.navigator.location = Location(*location) if location else None
        self.scripts[f"kb:{keys}"](gesture=object())

    def run_timers(self, wait=False):
        while self._later:
            milliseconds, call, *arguments = self._later.pop(0)
            time.sleep(wait * milliseconds / 1000)
            call(*arguments)


if __name__ == "__main__":
    nvda = Nvda(sys.argv[1])
    nvda.press(sys.argv[2], *map(int, sys.argv[3:]))
    nvda.run_timers(wait=True)
    print(*nvda.said, sep="\n", end="")
