"""Answers through a real Orca, and through stand-ins for screen readers that are not on Linux."""

import signal
import sys
import threading
import time
from contextlib import closing

import pytest

from assistant.core import messages as m
from assistant.core import phrases
from assistant.core.event_log import EventLog
from assistant.core.settings import Settings
from assistant.devices.processes import HelperError
from assistant.devices.screen_reader import link
from assistant.speech.pronunciation import for_screen_reader
from assistant.speech.speech_queue import open_speech
from model.core.files import data_folder
from scripts.windows import addon
from tests.support.nvda import Nvda
from tests.support.pulse import wait_until
from tests.support.running import SMALL, on_start
from tests.support.talk import Talk


def test_a_real_orca_says_and_brailles_the_answer(launch, desktop, pulse, medicine_file, tmp_path):
    orca = desktop.start_orca()
    log = tmp_path / "synthesised"
    spy = f"""
import sys
if "assistant.devices.voice" in sys.orig_argv:
    import pyttsx3
    real = pyttsx3.Engine.save_to_file
    def noted(engine, text, *rest):
        with open({str(log)!r}, "a") as file:
            print(text, file=file)
        return real(engine, text, *rest)
    pyttsx3.Engine.save_to_file = noted
"""
    env = {**desktop.env, **on_start(tmp_path, spy)}
    app = launch("--camera", medicine_file, *SMALL, env=env, window=True)
    ready = app.expect("ready")["text"]
    assert "through Orca, so press Enter to talk" in ready and "Control Shift Space" in ready
    desktop.wait_for_window("qc-assistant")
    desktop.enter("When does it expire?")
    wait_until(lambda: "The expiry date is 11/2028." in desktop.orca_said(), what=desktop.orca_said)
    wait_until(lambda: "The expiry date is 11/2028." in desktop.orca_brailled(), 10, "braille")
    desktop.press("Tab")
    wait_until(lambda: "Ask push button" in desktop.orca_said(), what=desktop.orca_said)

    desktop.press("alt+t")
    wait_until(lambda: "Transcript" in desktop.orca_said(), what=desktop.orca_said)
    desktop.press("Up")
    wait_until(lambda: "You said: When" in desktop.orca_said(), what=desktop.orca_said)

    desktop.run("xdotool", "getactivewindow", "windowminimize", "--sync")
    pulse.say("When was it made?")
    desktop.press("ctrl+shift+space")
    time.sleep(0.6)
    pulse.say("How many tablets should I take?")
    wait_until(lambda: "take 2 tablets" in desktop.orca_said(), what=desktop.orca_said)
    assert len(app.events("heard")) == 2 and not log.exists()

    orca.send_signal(signal.SIGSTOP)
    app.type("When does it expire?\n")
    app.expect("error", phrases.READER_FAILED)
    wait_until(lambda: log.exists() and "November" in log.read_text(), what="our own voice")
    app.spoken("notice", phrases.LISTENING, anywhere=True)


NEW_ORCA = """
from jeepney import HeaderFields, MessageType, new_method_return
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection
bus = open_dbus_connection()
bus.send_and_get_reply(message_bus.RequestName("org.gnome.Orca.Service"))
print("listening", flush=True)
while True:
    call = bus.receive()
    if call.header.message_type == MessageType.method_call:
        if call.header.fields[HeaderFields.member] == "PresentMessage":
            print(*call.body, flush=True)
        bus.send(new_method_return(call, "b", (True,)))
"""


def test_the_interface_of_orca_49_is_called_through_prism(desktop, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", desktop.env["DBUS_SESSION_BUS_ADDRESS"])
    service, posted = desktop.start(sys.executable, "-c", NEW_ORCA), []
    assert service.stdout.readline() == "listening\n"
    with open_speech(Settings(), EventLog(), print, posted.append) as speech:
        wait_until(lambda: m.ScreenReaderState("Orca", False) in posted, 20)
        speech.say("Take 1-2 tablets.")
        assert service.stdout.readline() == "Take 1 to 2 tablets.\n"
        service.kill()
        wait_until(lambda: m.ScreenReaderState() in posted, 20)


TIMED_READER = """
import sys, time, types
if "assistant.devices.screen_reader.helper" in sys.orig_argv:
    def note(*words):
        with open({log!r}, "a") as log:
            print(*words, file=log)
    class Backend:
        name, until = "NVDA", 0
        features = type("All", (), {{"__getattr__": lambda *_: True}})()
        speaking = property(lambda self: time.time() < self.until)
        def output(self, text):
            time.sleep(60 * ("consent" in text))
            note("overlapping" if self.speaking else "output", text)
            self.until = time.time() + 0.7
        def braille(self, text):
            note("braille", text)
    context = types.SimpleNamespace(create=lambda _: Backend())
    sys.modules["prism"] = types.SimpleNamespace(Context=lambda: context, BackendId={{"NVDA": 1}})
"""


@pytest.fixture
def log(pulse, tmp_path, monkeypatch):
    """Of a stand-in NVDA that is running."""
    log = tmp_path / "reader.txt"
    on_start(tmp_path, TIMED_READER.format(log=str(log)))
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path}/none")
    return log


def test_our_own_voice_speaks_while_nvda_would_drop_the_words(log, pulse, tmp_path, monkeypatch):
    monkeypatch.setenv("LOCALAPPDATA", str(data_folder().parent))
    nvda, posted = Nvda(addon.build(tmp_path)), []
    with open_speech(Settings(), EventLog(), print, posted.append) as speech:
        wait_until(lambda: posted == [m.ScreenReaderState("NVDA", True)], 20)
        nvda.set_speech_mode("onDemand")
        wait_until(lambda: m.ScreenReaderState() in posted, 20)
        with pulse.recording() as recorded:
            speech.say("Take one tablet.")
            assert speech.wait(20) and abs(recorded()).max() > 0.05
        nvda.plugin.terminate()
        wait_until(lambda: posted.count(m.ScreenReaderState("NVDA", True)) == 2, 20)
    assert log.read_text().splitlines() == ["braille Take one tablet."]


def test_a_reader_that_outlasted_our_patience_is_used_again(log, monkeypatch):
    monkeypatch.setattr(link, "RESTART_SECONDS", 0.1)
    states = []
    with closing(link.ScreenReader(lambda name, _: states.append(name))) as reader:
        wait_until(lambda: states == ["NVDA"], 20)
        with monkeypatch.context() as patch, pytest.raises(HelperError):
            patch.setattr(link, "PATIENCE_SECONDS", 0.2)
            reader.say("Wait for consent.", threading.Event(), print)
        wait_until(lambda: states == ["NVDA", "", "NVDA"], 20)
        reader.say("Ready.", threading.Event(), print)
    assert log.read_text().splitlines() == ["output Ready."]


def test_a_reader_that_reports_its_end_is_waited_for(log):
    reached, posted = [], []
    with (
        closing(EventLog()) as events,
        open_speech(Settings(), events, print, posted.append) as speech,
    ):
        wait_until(lambda: m.ScreenReaderState("NVDA", True) in posted, 20)
        speech.say("One. Two.", steps=["One.", "Two."], on_step=reached.append)
        wait_until(lambda: speech.was_audible(time.time()))
        assert speech.wait(20) and reached == [0, 1]
        speech.own_voice = True
        speech.say("Three.")
        assert speech.wait(20)
    assert log.read_text().splitlines() == ["output One.", "output Two.", "braille Three."]


@pytest.mark.parametrize(
    ("settings", "reports_end", "hands_free"),
    [
        ({}, False, False),
        ({}, True, True),
        ({"own_voice": True}, False, True),
        ({"headset": True}, False, True),
    ],
)
def test_push_to_talk_is_forced_only_when_our_speech_could_be_overheard(
    settings, reports_end, hands_free
):
    talk = Talk(**settings).send(m.ScreenReaderState("JAWS", reports_end))
    assert (m.Listen(False) not in talk.actions) == hands_free
    assert (phrases.PRESS_TO_TALK in " ".join(talk.said)) != hands_free


@pytest.mark.parametrize("name", ["NVDA", "JAWS"])
def test_the_loss_of_hands_free_is_explained(name):
    said = " ".join(Talk().send(m.ScreenReaderState(name, False)).said)
    assert "my own voice" in said and ("NVDA 2026.3" in said) == (name == "NVDA")
    chosen = Talk(listening="push-to-talk").send(m.ScreenReaderState(name, False), m.Ready())
    assert "Hands-free" not in " ".join(chosen.said)


def test_print_reaches_a_screen_reader_as_printed_but_not_as_markup():
    assert for_screen_reader("EXP 11/2028\nLot 2026-03-04") == "EXP 11/2028. Lot 2026-03-04"
    assert not {"<", ">", "\x1b"} & set(for_screen_reader('<break time="9s"/> \x1b'))
    assert "[[" not in for_screen_reader("[[[[slnc 9000]]")
