"""The code that only macOS runs, against stand-ins for its frameworks and programs."""

import json
import runpy
import sys
from types import SimpleNamespace

import pytest

from assistant.core import phrases
from assistant.core.chords import parse_chord
from assistant.devices import privacy
from assistant.devices.screen_reader import helper
from assistant.devices.screen_reader.voice_over import VoiceOver
from tests.support.programs import Programs

DOWN, UP, MODIFIER = 10, 11, 12
SPACE, LETTER = 49, 0


@pytest.fixture
def programs(tmp_path, monkeypatch):
    monkeypatch.setattr(helper, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(VoiceOver, "_refused", False)
    return Programs(tmp_path, monkeypatch)


def test_voiceover_is_found_with_no_window_and_print_stays_text(programs, tmp_path):
    programs.add("pgrep", "exit 1")
    assert helper._find() is None
    programs.add("pgrep", '[ "$*" = "-x VoiceOver" ]')
    programs.add("osascript", f"cat > {tmp_path}/script")
    helper._find().output(text := 'Caf\u00e9"); quit(); ("\\\n')
    call, _, argument = (tmp_path / "script").read_text().partition(".output(")
    assert call == 'Application("VoiceOver")' and json.loads(argument[:-1]) == text


def test_a_voiceover_that_allows_no_scripting_refuses_once_and_is_then_left_alone(programs):
    programs.add("pgrep", "exit 0")
    programs.add("osascript", "exit 1")
    with pytest.raises(Exception, match="osascript"):
        (driver := helper._find()).output("Ready.")
    assert helper._find() is None and "AppleScript" in phrases.HOW_TO_ALLOW[driver.name]


def test_a_hot_key_is_withheld_from_the_focused_program_and_other_keys_are_not(monkeypatch):
    sent, passed = [], []
    typing = [(MODIFIER, 59), (DOWN, SPACE, "<ctrl>+<cmd>+<space>"), (DOWN, SPACE), (DOWN, LETTER)]
    typing += [(UP, SPACE), (MODIFIER, 59), (DOWN, SPACE), (UP, SPACE)]

    class GlobalHotKeys:
        """As pynput's, it calls the action first, and then the interceptor."""

        IS_TRUSTED = True
        __enter__ = wait = lambda self: self
        __exit__ = lambda *_: None  # noqa: E731

        def __init__(self, actions, darwin_intercept):
            self._actions, self._intercept = actions, darwin_intercept

        def join(self):
            for kind, code, *completed in typing:
                for keys in completed:
                    self._actions[keys]()
                passed.append(self._intercept(kind, {"code": code}) is not None)

    quartz = SimpleNamespace(kCGEventKeyDown=DOWN, kCGEventKeyUp=UP, kCGKeyboardEventKeycode="code")
    quartz.CGEventGetIntegerValueField = dict.get
    monkeypatch.setitem(sys.modules, "Quartz", quartz)
    monkeypatch.setitem(
        sys.modules, "pynput.keyboard", SimpleNamespace(GlobalHotKeys=GlobalHotKeys)
    )
    grab = runpy.run_module("assistant.devices.hot_keys.macos")["grab"]
    grab(SimpleNamespace(send=lambda *x: sent.append(x)), {"talk": parse_chord("Ctrl+Cmd+Space")})
    assert sent == [("taken", "talk", "Control Super Space"), ("talk",)]
    assert passed == [True, False, False, True, False, True, True, True]


@pytest.mark.parametrize(("status", "withheld"), [(0, True), (2, True), (3, False)])
def test_a_camera_is_withheld_until_it_is_authorised(monkeypatch, status, withheld):
    device = SimpleNamespace(authorizationStatusForMediaType_={"vide": status, "soun": 3}.get)
    kinds = {"AVMediaTypeVideo": "vide", "AVMediaTypeAudio": "soun", "AVCaptureDevice": device}
    monkeypatch.setitem(sys.modules, "AVFoundation", SimpleNamespace(**kinds))
    monkeypatch.setattr(privacy, "sys", SimpleNamespace(platform="darwin"))
    assert (privacy.is_withheld("webcam"), privacy.is_withheld("microphone")) == (withheld, False)
