"""Tries interrupting by voice, in a room that echoes: python -m bench.echo [FLAG...]

The app reads a document that is full of "stop" and questions, while its microphone hears it late
and ringing. A second voice then says "stop". Other flags go to the app.
"""

import argparse
import random
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np

from tests.support.documents import pdf
from tests.support.person import Person
from tests.support.pulse import Pulse
from tests.support.running import Live, returning_user

RATE, LOUD = 16000, 0.01
SENTENCES = """Stop. | Stop taking this if you feel dizzy. | What is the dose? | Read everything.
The bus will stop at the next corner. | When does it expire? | Who is this letter from? | Quit.
Is this the last stop? | Adults take two tablets every six hours with water. | Please stop now.
How much sugar is in it? | Can you read that again, a bit slower? | What colour is the label?
The doors open at nine, and close at half past five. | Are you sure? | Keep it in a cool dry place.
Stop listening. | We will write to you again when the work is finished. | Faster."""


def read_on(app):
    """Goes on if it was stopped, and starts the page again if that has ended."""
    if (last := app.events("speech_start", "speech_end")[-1])["event"] == "speech_end":
        app.type("continue\n" if last["stopped"] else "read everything\n")
        time.sleep(3)


def stop_delay(app, pulse, recorded, sound):
    """From the start of the word to the last sound. Infinite if it went on, or took up again."""
    time.sleep(random.uniform(4, 7))
    said = len(recorded())
    pulse.play_samples(sound)
    time.sleep(2.5)
    loud = np.flatnonzero(np.abs(recorded()[said:]) > LOUD)
    stopped = app.events("speech_start", "speech_end")[-1].get("stopped")
    return (loud[-1] / RATE if len(loud) else 0) if stopped else np.inf


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--tries", type=int, default=30)
    parser.add_argument("--delay", type=float, default=0.08, help="seconds, beyond the buffers'")
    parser.add_argument("--loudness", type=float, default=0.4, help="of the echo")
    given, flags = parser.parse_known_args()
    random.seed(0)
    person, lines = Person(), [x.strip() for x in SENTENCES.replace("\n", "|").split("|")]
    page = [(" ".join(random.sample(lines, 2)), 8) for _ in range(56)]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        pulse = stack.enter_context(closing(Pulse()))
        pulse.furnish_room(given.delay, loudness=given.loudness)
        options = ["--camera", pdf(folder / "text.pdf", [page]), *flags]
        app = stack.enter_context(
            closing(Live(folder, *options, env=returning_user(folder, pulse)))
        )
        app.expect("ready")
        app.expect("speech_start")
        until = time.monotonic() + 60 * given.minutes
        while time.monotonic() < until:
            time.sleep(1)
            read_on(app)
        taken = [x["text"] for x in app.events("heard") if not x["typed"]]
        print(f"Taken for the user in {given.minutes:g} minutes: {taken or 'nothing'}", flush=True)
        recorded, delays = stack.enter_context(pulse.recording()), []
        for n in range(given.tries):
            read_on(app)
            sound = person("Stop!", rate=(140, 165, 200)[n % 3])
            delays.append(stop_delay(app, pulse, recorded, sound))
        print("Seconds from the start of the word:", np.round(sorted(delays), 2))
        print(f"Silent within 0.5 s: {sum(x <= 0.5 for x in delays)} of {len(delays)}")


if __name__ == "__main__":
    main()
