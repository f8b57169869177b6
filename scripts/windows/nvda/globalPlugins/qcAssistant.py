"""NVDA gestures for qc-assistant. The requests are described in docs/reference.md."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path

import api
import core
import globalPluginHandler
import globalVars
import speech
import ui
import wx
from scriptHandler import script

PATIENCE_MS, LOOK_EVERY_MS = 2500, 250
NOT_RUNNING = "qc-assistant is not running. Start it from the Start menu."
NOT_ON_SCREEN = "That is not on the screen."


def _folder() -> Path:
    return Path(os.environ["LOCALAPPDATA"], "qc-assistant")


def _send(action: str, **details: object) -> None:
    """Never waits, as all of NVDA would wait too."""
    if globalVars.appArgs.secure:  # the sign-in screen is not the user's to share
        return
    draft = _folder() / "requests" / str(time.time_ns())
    try:
        draft.write_text(json.dumps({"version": 1, "do": action, **details}))
        request = draft.replace(draft.with_suffix(".json"))
    except FileNotFoundError:
        ui.message(NOT_RUNNING)
    except OSError as error:
        ui.message(f"qc-assistant cannot be reached: {error.strerror}")
    else:
        core.callLater(PATIENCE_MS, _take_back, request)


def _take_back(request: Path) -> None:
    try:
        request.unlink()
    except OSError:  # it was taken
        return
    mode = speech.getState().speechMode
    if mode == speech.SpeechMode.onDemand:  # the gesture was a demand, but its script has ended
        speech.setSpeechMode(speech.SpeechMode.talk)
    try:
        ui.message(NOT_RUNNING)
    finally:
        speech.setSpeechMode(mode)


def _leave_word(quiet: bool) -> None:
    """In any mode but "talk", NVDA drops another program's speech, and tells it nothing."""
    if not globalVars.appArgs.secure:
        marker = _folder() / "nvda-is-quiet"
        with suppress(OSError):  # a virus scanner may have it open, and the next look tries again
            if not quiet:
                marker.unlink(missing_ok=True)
            elif not marker.exists():
                marker.parent.mkdir(parents=True, exist_ok=True)
                marker.touch()


def _show(action: str) -> None:
    """The navigator object follows the focus, and also a picture under the browse mode caret."""
    box = api.getNavigatorObject().location
    if box and min(box[2:]) > 0:
        _send(action, box=[round(value) for value in box])
    else:
        ui.message(NOT_ON_SCREEN)


class GlobalPlugin(globalPluginHandler.GlobalPlugin):
    scriptCategory = "qc-assistant"

    def __init__(self) -> None:
        super().__init__()
        self._timer = wx.PyTimer(self._pass_mode_on)
        self._timer.Start(LOOK_EVERY_MS)

    def terminate(self) -> None:
        self._timer.Stop()
        _leave_word(quiet=False)
        super().terminate()

    def _pass_mode_on(self) -> None:
        _leave_word(quiet=speech.getState().speechMode != speech.SpeechMode.talk)

    @script(
        description="Describes this control or picture, and holds it for your questions",
        gesture="kb:NVDA+alt+a",
        speakOnDemand=True,
    )
    def script_describe(self, gesture: object) -> None:
        _show("describe")

    @script(
        description="Reads the text in this control or picture",
        gesture="kb:NVDA+alt+shift+a",
        speakOnDemand=True,
    )
    def script_read(self, gesture: object) -> None:
        _show("read")

    @script(description="Listens for a question", gesture="kb:NVDA+alt+space", speakOnDemand=True)
    def script_listen(self, gesture: object) -> None:
        _send("listen")

    @script(
        description="Tells of the window in front, from its picture",
        gesture="kb:NVDA+alt+w",
        speakOnDemand=True,
    )
    def script_screen(self, gesture: object) -> None:
        _send("screen")

    @script(
        description="Lists what can be pressed in the window in front",
        gesture="kb:NVDA+alt+b",
        speakOnDemand=True,
    )
    def script_buttons(self, gesture: object) -> None:
        _send("buttons")

    @script(
        description="Lets you move through the window in front, and press with Enter",
        gesture="kb:NVDA+alt+p",
        speakOnDemand=True,
    )
    def script_choose(self, gesture: object) -> None:
        _send("choose")

    @script(
        description="Speaks this window's new text as it comes",
        gesture="kb:NVDA+alt+shift+w",
        speakOnDemand=True,
    )
    def script_watch(self, gesture: object) -> None:
        _send("watch")
