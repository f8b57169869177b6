"""The code that only macOS runs, against stand-ins for its frameworks and programs."""

import json
import runpy
import sys
import threading
from contextlib import closing
from runpy import run_module
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
import pyttsx3
from PIL import Image, ImageGrab

from assistant.core import phrases
from assistant.core.chords import parse_chord
from assistant.core.cues import Cue
from assistant.devices import audio, privacy, voice
from assistant.devices.desktop.system import DesktopError
from assistant.devices.processes import HelperError
from assistant.devices.screen_reader import helper
from assistant.devices.screen_reader.voice_over import VoiceOver
from assistant.devices.speaker import Speaker
from assistant.sight.opening import grab_screen
from assistant.speech.sounds import tones
from tests.support import appkit
from tests.support.programs import Programs
from tests.support.running import on_start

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


@pytest.mark.parametrize("allowed", [False, True])
def test_the_wallpaper_is_not_passed_off_as_the_screen(monkeypatch, allowed):
    asked = []
    quartz = SimpleNamespace(
        CGPreflightScreenCaptureAccess=lambda: allowed,
        CGRequestScreenCaptureAccess=lambda: asked.append(True),
    )
    monkeypatch.setitem(sys.modules, "Quartz", quartz)
    monkeypatch.setattr(privacy, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(ImageGrab, "grab", lambda *_, **__: Image.new("RGB", (64, 48), "teal"))
    if allowed:
        assert grab_screen(None).shape == (48, 64, 3)
    else:
        with pytest.raises(DesktopError, match="allow Screen Recording"):
            grab_screen(None)
    assert bool(asked) != allowed


@pytest.mark.parametrize("allowed", [False, True])
def test_a_click_reaches_only_the_window_that_was_read(monkeypatch, allowed):
    def info(number, layer, x):
        bounds = {"X": x, "Y": 0, "Width": 100, "Height": 100}
        facts = {"Number": number, "Layer": layer, "Bounds": bounds, "Alpha": 1, "OwnerPID": 7}
        return {
            f"kCGWindow{name}": value for name, value in {**facts, "OwnerName": "Setup"}.items()
        }

    quartz = MagicMock(CGPreflightPostEventAccess=lambda: allowed, CGRequestPostEventAccess=bool)
    quartz.CGWindowListCopyWindowInfo.return_value = [info(1, 25, 0), info(2, 0, 50), info(3, 0, 0)]
    monkeypatch.setitem(sys.modules, "Quartz", quartz)
    monkeypatch.setitem(sys.modules, "AppKit", MagicMock())
    desktop = run_module("assistant.devices.desktop.macos")["Desktop"]()
    front, behind = desktop.windows()
    assert (front.id, front.active, behind.active, behind.title) == (2, True, False, "Setup")
    with pytest.raises(DesktopError, match="in the way" if allowed else "allow Accessibility"):
        desktop.click(behind, 60, 10, "left", 1)
    assert not quartz.CGEventPost.called
    if allowed:
        desktop.click(behind, 10, 10, "left", 2)
        assert quartz.CGEventPost.call_count == 4


def test_the_device_is_opened_afresh_when_headphones_become_the_output(pulse, monkeypatch):
    chosen = [41]

    def get_property(thing, address, _, __, size, result):
        assert (thing, list(address)) == (1, [0x644F7574, 0x676C6F62, 0])
        result._obj.value = chosen[0]

    library = SimpleNamespace(AudioObjectGetPropertyData=get_property)
    monkeypatch.setattr(audio, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(audio.ctypes, "CDLL", lambda _: library)
    with closing(Speaker()) as speaker:
        helpers = []
        for chosen[0] in (41, 41, 57):
            speaker.play(tones(Cue.READY), threading.Event())
            helpers.append(speaker._child)
    assert helpers[0] is helpers[1] is not helpers[2]


def test_every_sentence_is_made_and_not_only_the_first(monkeypatch):
    """The real pyttsx3 and its real driver for macOS, over a stand-in for AppKit."""
    for name, module in appkit.modules().items():
        monkeypatch.setitem(sys.modules, name, module)
    monkeypatch.setattr(pyttsx3, "init", lambda: pyttsx3.Engine("nsss"))
    monkeypatch.setattr(voice, "sys", SimpleNamespace(platform="darwin"))
    synthesise, *_ = voice._system_voice("")
    texts = ["One.", "And two.", "Then the third."]
    assert [len(synthesise(text, 200).samples) for text in texts] == [100 * len(x) for x in texts]


def test_empty_audio_is_a_failure(tmp_path, monkeypatch):
    mute = "import soundfile, numpy; soundfile.read = lambda *_, **__: (numpy.zeros((0, 1)), 8000)"
    on_start(tmp_path, mute)
    monkeypatch.syspath_prepend(tmp_path / "site")
    with closing(voice.Voice()) as speaking, pytest.raises(HelperError, match="no sound"):
        speaking.synthesise("Take one tablet.", 200)
