"""Our own voice, heard again."""

import numpy as np
from scipy.signal import fftconvolve

from assistant.devices.microphone import BLOCK, AudioBlock
from assistant.devices.playback import RATE, Playback, SampleClock
from assistant.hearing.echo import Canceller, is_echo
from assistant.hearing.endpointing import SPEECH, VoiceDetector
from bench.hearing import read_sound
from tests.support.pulse import spoken_wav

RINGING = np.random.default_rng(0).normal(size=4000) * np.geomspace(0.04, 4e-5, 4000)


def test_our_own_words_are_an_echo_and_one_of_them_only_while_we_say_it():
    ours = "You can also say: describe, repeat, stop, hold this"
    assert is_echo("can also say describe, repeat", ours) and is_echo("Stop.", ours, over_us=True)
    assert not is_echo("stop", ours) and not is_echo("what is the dose", ours, over_us=True)


def test_playback_knows_what_sounded_when():
    playback = Playback()
    playback.add(100, np.arange(10.0 * RATE), "a b c d e f g h i j").end = 106
    assert playback.samples(100 - 2 / RATE, 5).tolist() == [0, 0, 0, 1, 2]
    assert playback.words(102.5, 103.5) == "b c d e" and playback.words(105.5, 109) == "e f g"
    assert playback.samples(106.5, 5) is None and not playback.samples(106.5, 5, linger=1).any()


def test_the_clock_ignores_jitter_and_follows_a_slip():
    clock, random, times = SampleClock(100), np.random.default_rng(0), []
    for n in range(1, 101):
        clock.moved(10, n / 10 + random.uniform(0, 0.02) + 0.5 * (n > 50))
        times.append(clock.now - n / 10)
    assert np.ptp(times[:50]) < 1e-9 and abs(times[-1] - 0.5) < 0.02


def test_the_canceller_is_trusted_only_where_it_works(tmp_path):
    text = "Stop taking this if you feel dizzy, and ask your doctor what the dose should be. " * 2
    far = read_sound(spoken_wav(text, tmp_path / "far.wav"))
    for delay, works in ((0.15, True), (1.5, False)):
        near = 0.4 * fftconvolve(far, np.r_[np.zeros(int(delay * RATE)), 1, RINGING])
        playback, detector = Playback(), VoiceDetector()
        playback.add(0, far, text)
        canceller = Canceller(playback)
        assert not canceller.works
        for at in range(0, len(far) - BLOCK, BLOCK):
            block = AudioBlock(near[at : at + BLOCK].astype(np.float32), at / RATE)
            canceller.note(detector(canceller.clean(block)) > SPEECH and not canceller.only_echo)
        assert canceller.works == works


def test_an_echo_that_a_glitch_lets_through_is_known_and_a_user_is_not(tmp_path, person):
    text = "Stop taking this if you feel dizzy and ask your doctor what the dose should be " * 2
    far, at = read_sound(spoken_wav(text, tmp_path / "far.wav")), 4 * RATE
    far[at + RATE // 4 :] = 0  # either makes us pause
    echo, word = 0.3 * fftconvolve(far, np.r_[np.zeros(2400), 1, RINGING]), person("Stop!")
    glitched = np.r_[echo[:at], np.zeros(1500), echo[at:]]
    interrupted = echo + np.pad(word, (at, len(echo) - at - len(word)))
    for near, ours in ((glitched, True), (interrupted, False)):
        playback = Playback()
        playback.add(0, far, text)
        canceller = Canceller(playback)
        for n in range(0, 5 * RATE, BLOCK):
            canceller.clean(AudioBlock(near[n : n + BLOCK].astype(np.float32), n / RATE))
        assert canceller.is_ours(4.15, 4.45) == ours
