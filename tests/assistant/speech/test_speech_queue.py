"""The speech queue, with the real voice and real audio."""

import json
import re
import time
from contextlib import closing

import numpy as np
import pytest

from assistant.core import phrases
from assistant.core.cues import Cue
from assistant.core.event_log import EventLog
from assistant.core.messages import Priority
from assistant.devices import piper
from assistant.devices.speaker import Speaker
from assistant.devices.voice import Voice
from assistant.speech.pronunciation import speakable
from assistant.speech.sounds import tones
from assistant.speech.speech_queue import SpeechQueue
from tests.support.pulse import wait_until


class Rig:
    def __init__(self, folder, **names):
        self._log, self.faults = folder / "events.jsonl", []
        self.voice = Voice(names.get("voice", ""))
        self.speech = SpeechQueue(
            self.voice, Speaker(), 300, EventLog(self._log), self.faults.append
        )
        self.close = self.speech.close

    def events(self, kind=None):
        rows = map(json.loads, self._log.read_text().split("\n")[:-1])
        return [row for row in rows if kind in (None, row["event"])]

    def heard(self):
        assert self.speech.wait(60)
        return [row["text"] for row in self.events("speech_start")]


@pytest.fixture
def rig(tmp_path, pulse):
    with closing(Rig(tmp_path)) as rig:
        yield rig


def loud_seconds(samples):
    return np.count_nonzero(np.abs(samples) > 0.01) / 16000


def test_events_bracket_a_whole_message_and_not_a_cue(rig):
    rig.speech.cue(Cue.READY)
    rig.speech.say("One. Two. Three.", identity=7)
    rig.heard()
    assert [(row["event"], row["id"]) for row in rig.events()] == [
        ("speech_start", 7),
        ("speech_end", 7),
    ]


def test_errors_go_first_and_hints_are_dropped_not_queued(rig):
    rig.speech.say("The first answer is a fairly long one.")
    wait_until(rig.events)
    rig.speech.say("Second.")
    rig.speech.say("A hint.", Priority.HINT)
    rig.speech.say("An error.", Priority.ERROR)
    assert rig.heard()[1:] == ["An error.", "Second."]


def test_stop_cuts_the_sound_and_drops_the_queue_but_not_an_error(rig, pulse):
    with pulse.recording() as recorded:
        rig.speech.say("This goes on and on " * 40)
        rig.speech.say("Never said.")
        wait_until(lambda: loud_seconds(recorded()) > 0.1)
        rig.speech.say("Fault.", Priority.ERROR)
        rig.speech.stop()
        assert rig.heard()[1:] == ["Fault."]
        assert rig.events("speech_end")[0]["stopped"] and loud_seconds(recorded()) < 5


def test_a_pause_falls_silent_and_the_sentence_is_said_afresh(rig, pulse):
    with pulse.recording() as recorded:
        rig.speech.say("First. Take two tablets with a glass of water every six hours.")
        wait_until(lambda: rig.speech.playback.words(0, time.time()).count(" ") > 3)
        rig.speech.pause()
        wait_until(lambda: not loud_seconds(recorded()[-8000:]))
        assert rig.speech.talking and not rig.events("speech_end")
        rig.speech.resume()
        rig.heard()
    said = rig.speech.playback.words(0, time.time())
    assert (said.count("First"), said.count("Take two")) == (1, 2) and said.endswith("hours.")
    assert not rig.events("speech_end")[0]["stopped"]


def test_a_dozing_speaker_wakes_for_a_message(rig, pulse):
    rig.speech.say("Before.")
    rig.heard()
    rig.speech.doze(True)
    time.sleep(0.5)
    with pulse.recording() as recorded:
        rig.speech.say("After.")
        assert (rig.heard(), rig.faults) == (["Before.", "After."], [])
        wait_until(lambda: loud_seconds(recorded()) > 0.1)


def test_pipers_voice_says_a_dose_and_a_date_and_keeps_the_rate(tmp_path, pulse, overhear):
    text = "Take 2 tablets of 250 mg every 6 hours, until 14 March 2031."
    with closing(Rig(tmp_path, voice=piper.VOICES[0])) as rig, pulse.recording() as recorded:
        rig.speech.rate = 160
        rig.speech.say(text)
        assert (rig.heard(), rig.faults) == ([text], [])
        heard = overhear(recorded()).lower()
        slow, fast = (rig.voice.synthesise(speakable(text), x).seconds for x in (160, 400))
        assert rig.voice.synthesise(speakable(text), 160).seconds == slow
        assert piper.VOICES[0] in rig.voice.names()
    assert re.search(
        r"(2|two) tablets of 250 ?(mg|milligrams),? every (6|six) hours.* march", heard
    )
    assert slow / fast == pytest.approx(2.5, rel=0.2)


def test_speech_reaches_500_words_a_minute():
    text = "the quick brown fox jumps over the lazy dog and runs to the old red barn " * 3
    with closing(Voice()) as voice:
        slow, fast = (voice.synthesise(text, rate).seconds for rate in (180, 500))
    assert len(text.split()) / fast * 60 >= 500 and slow > 2.3 * fast


def test_markup_in_print_is_read_not_obeyed():
    with closing(Voice()) as voice:
        marked = voice.synthesise(speakable('<break time="9s"/> [[slnc 9000]] \x0180S end'), 180)
    silent = np.convolve(np.abs(marked.samples) > 0.01, np.ones(marked.rate), "valid") == 0
    assert not silent.any()


def test_a_helper_that_dies_is_replaced_without_losing_the_message(rig):
    rig.speech.say("Before.")
    rig.heard()
    rig.voice.start()._process.kill()
    rig.speech.say("After.")
    assert (rig.heard(), rig.faults) == (["Before.", "After."], [])


@pytest.mark.parametrize("name", ["no such voice", "en_US-nobody-medium", "missing.onnx"])
def test_an_unknown_voice_falls_back_and_says_so(tmp_path, pulse, name):
    with closing(Rig(tmp_path, voice=name)) as rig:
        rig.speech.say("Hello.")
        assert rig.heard() == ["Hello.", phrases.OTHER_VOICE]


def test_each_cue_sounds_different():
    pitches = {int(np.abs(np.fft.rfft(tones(cue).samples, 22050)).argmax()) // 20 for cue in Cue}
    assert len(pitches) == len(Cue)
