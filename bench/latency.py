"""Times spoken questions about real photos: python -m bench.latency QUESTIONS.jsonl [FLAG...]

Each photo is streamed to the running app. Once it has been described, one question is spoken, and
timed from its last sound to the answer's first. Other flags go to the app.
"""

import argparse
import json
import random
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import numpy as np

from model.core.pictures import load_picture, shrink
from tests.support.person import Person
from tests.support.pulse import Pulse, wait_until
from tests.support.running import Live, of_checkout, returning_user
from tests.support.stream import StreamCamera


def chosen(path, count):
    """One question for each of so many photos, drawn evenly."""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    random.Random(0).shuffle(rows)
    rows = [row for row in rows if Path(row["image"]).suffix.lower() in (".jpg", ".jpeg", ".png")]
    return list({row["image"]: row for row in rows}.values())[:count]


def fall_quiet(app):
    def is_quiet():
        events = app.events()
        return events[-1]["event"] == "speech_end" and time.time() - events[-1]["t"] > 1

    wait_until(is_quiet)


def timed(app, pulse, sound):
    """The seconds until the words were taken, and until the answer began."""
    pulse.play_samples(sound)
    asked = time.time()
    heard = app.expect("heard", timeout=6)
    answer = app.expect("answer", timeout=40)
    began = app.expect("speech_start", id=answer["id"])["t"]
    app.type("\x1b")
    return heard["t"] - asked, began - asked, answer["source"], heard["text"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--checkout", type=Path, help="time the code in this folder instead")
    given, flags = parser.parse_known_args()
    rows, person, times = chosen(given.questions, given.count), Person(), []
    sounds = [person(row["question"]) for row in rows]
    pictures = (shrink(load_picture(given.questions.parent / x["image"]), 1280) for x in rows)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        pulse = stack.enter_context(closing(Pulse()))
        camera = stack.enter_context(closing(StreamCamera(np.zeros((480, 640, 3), np.uint8))))
        options = ["--camera", camera.url, "--rate", 260, *flags]
        program, env = of_checkout(given.checkout)
        env |= returning_user(folder, pulse)
        app = stack.enter_context(closing(Live(folder, *options, env=env, program=program)))
        app.expect("ready")
        time.sleep(12)
        for row, picture, sound in zip(rows, pictures, sounds, strict=True):
            camera.show(picture)
            with suppress(AssertionError):  # a poor picture gets only a hint
                app.expect("description", timeout=15)
            fall_quiet(app)
            try:
                taken, seconds, source, words = timed(app, pulse, sound)
            except AssertionError:
                taken, seconds, source, words = np.inf, np.inf, "no answer", row["question"]
            times.append((taken, seconds))
            print(f"{taken:.2f} {seconds:.2f} {source}: {words}", flush=True)
    for name, values in zip(("words taken", "first sound"), np.transpose(times), strict=True):
        median, worse = np.percentile(values, [50, 90], method="higher")
        print(f"End of question to {name}: median {median:.2f} s, 90th percentile {worse:.2f} s")


if __name__ == "__main__":
    main()
