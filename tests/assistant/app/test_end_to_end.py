"""The whole product: a video as the camera, a virtual microphone, real models and a real voice."""

import os
import pty
import re
import termios
import time
from contextlib import closing

import numpy as np

from assistant.core import phrases
from tests.support.pictures import MEDICINE, SOUP, label, video
from tests.support.pulse import wait_until
from tests.support.running import SMALL, spy
from tests.support.stream import StreamCamera

ECHO_FADES = 0.6


def say(pulse, text):
    time.sleep(ECHO_FADES)
    pulse.say(text)


def test_a_spoken_question_gets_a_spoken_answer(launch, pulse, overhear, tmp_path):
    camera = video(tmp_path / "label.avi", [(label(MEDICINE), 3)])
    spied, report = spy(tmp_path)
    app = launch("--camera", camera, "--rate", 160, **spied)
    assert app.expect("speech_start")["text"] == phrases.STARTING
    app.expect("ready")
    app.spoken("description", "Velmarin 200 mg")

    say(pulse, "How many tablets should I take?")
    with pulse.recording() as recorded:
        assert "take" in app.expect("heard")["text"].lower()
        app.spoken("answer", "2 tablets every 6 hours")
        time.sleep(0.3)
        overheard = " ".join(re.findall(r"\w+", overhear(recorded()).lower()))
    assert re.search(r"(two|2) tablets? every (six|6) hours", overheard)

    say(pulse, "When does it expire?")
    answer = app.spoken("answer", "expiry")
    assert (answer["text"], answer["status"]) == ("The expiry date is 11/2028.", "answered")

    app.type("Remember this as my tablets\n")
    app.spoken("answer", "I'll know this")
    say(pulse, "Forget my tablets.")
    app.spoken("notice", "Shall I forget your tablets?")
    say(pulse, "Yes.")
    app.spoken("answer", "I've forgotten your tablets")
    app.type("undo that\n")
    app.spoken("notice", "I remember your tablets again")

    say(pulse, "Quit.")
    app.spoken("notice", phrases.CONFIRM_QUIT)
    say(pulse, "Yes.")
    assert app.ended_cleanly() == 0
    assert len(app.events("description")) == 1 and not app.events("error")
    assert [e["id"] for e in app.events("speech_start")] == [
        e["id"] for e in app.events("speech_end")
    ]
    assert not {"network", "stored"} & set(report())


def test_views_follow_ups_holding_and_look_alikes(launch, private_settings):
    with closing(StreamCamera(label(MEDICINE))) as camera:
        app = launch("--camera", camera.url)
        app.expect("description", "Velmarin")
        assert "take 2 tablets" in app.ask("What's the adult dose?")["text"]
        assert "take 1 tablet" in app.ask("and for children?")["text"]

        camera.show(label([*MEDICINE[:5], "EXP 11/2026"]))
        time.sleep(1.5)
        assert app.ask("When does it expire?")["text"] == "The expiry date is 11/2026."
        app.type("hold this\n")
        app.expect("notice", phrases.HOLDING)
        camera.show(label(SOUP))
        time.sleep(1.5)
        assert app.ask("When does it expire?")["text"].startswith("From the held picture")
        app.type("look again\n")
        app.expect("description", "Harlow Farm")
        assert app.ask("When does it expire?")["status"] == "declined"
        assert app.ask("read everything")["text"].endswith("Net weight 400 g")

        app.type("faster\n")
        wait_until(
            lambda: private_settings.exists() and "rate = 440" in private_settings.read_text()
        )
        for reply in (phrases.UNDONE.format(names="speed"), phrases.NOTHING_TO_UNDO):
            app.type("undo that\n")
            app.expect("notice", reply)
        assert "rate = 160" in private_settings.read_text()  # and not this run's flag
        camera.show(np.zeros((720, 960, 3), np.uint8))
        app.expect("hint", phrases.HINTS["dark"])


def test_it_never_answers_its_own_echo_and_a_voice_interrupts_it(
    launch, pulse, medicine_file, person
):
    pulse.furnish_room()
    app = launch("--camera", medicine_file, *SMALL, "--rate", 260)
    app.spoken("description")
    app.type("help\n")
    app.spoken("notice", phrases.HELP, stopped=False)
    pulse.play_samples(np.random.default_rng(0).normal(0, 0.1, 16000))
    assert len(app.events("heard")) == 1

    app.type("more help\n")
    app.expect("speech_start", phrases.MORE_HELP)
    pulse.play_samples(person("Tell me, when does it expire?"))
    app.expect("speech_end", phrases.MORE_HELP, stopped=True)
    app.expect("answer", "11/2028", anywhere=True)
    assert len(app.events("heard")) == 3 and len(app.events("answer")) == 1


def test_a_headset_lets_the_users_voice_interrupt(launch, pulse, medicine_file):
    app = launch("--camera", medicine_file, *SMALL, "--headset", "--rate", 180)
    app.expect("ready")
    app.type("help\n")
    app.expect("speech_start", phrases.HELP)
    pulse.say("When does it expire?")
    app.expect("speech_end", phrases.HELP, stopped=True)
    app.expect("answer", "11/2028", anywhere=True)


def test_keys_in_a_real_terminal_stop_speech_and_push_to_talk(launch, pulse, medicine_file):
    keys, terminal = pty.openpty()
    before = termios.tcgetattr(terminal)
    app = launch("--camera", medicine_file, "--push-to-talk", stdin=terminal)
    app.spoken("description")
    say(pulse, "What is the dose?")
    os.write(keys, b"help\n")
    app.expect("speech_start", phrases.HELP)
    os.write(keys, b"\x1b")
    app.expect("speech_end", phrases.HELP, stopped=True)

    os.write(keys, b"What colour is the label?\n\x1b\n")
    say(pulse, "When does it expire?")
    app.expect("answer", "11/2028")
    assert len(app.events("answer")) == 1 and len(app.events("heard")) == 3
    app.close()
    assert termios.tcgetattr(terminal) == before
