"""Times the running app, through real audio: python -m bench.live

Run it on an idle Linux machine, after scripts/test has set things up.
"""

import argparse
import statistics
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
import psutil
import soundfile

from assistant.app.wiring import DOZE_AFTER_SECONDS
from assistant.core import phrases
from tests.support.desktop import Desktop
from tests.support.person import Person
from tests.support.pictures import MEDICINE, label, video
from tests.support.pulse import Pulse, wait_until
from tests.support.running import Live, of_checkout, returning_user

RATE, LOUD = 16000, 0.01
QUESTIONS = (
    "When does it expire?",
    "What colour is it?",
    "How many tablets should I take?",
    "Is it round?",
)


def stop_delay(app, recorded):
    """From the key to the last sound, on the recording's own clock, with the VLM at work."""
    app.type("What colour is the label?\nhelp\n")
    app.expect("speech_start", phrases.HELP)
    time.sleep(0.6)
    wait_until(lambda: np.abs(recorded()[-160:]).max() > LOUD)
    pressed = len(recorded())
    app.type("\x1b")
    time.sleep(1)
    return np.flatnonzero(np.abs(recorded()[pressed - 160 :]) > LOUD)[-1] / RATE


def answer_delay(app, pulse, question, path):
    """From the question's last loud sample to the answer's first. Cues do not count."""
    soundfile.write(path, Person()(question), RATE)
    time.sleep(1)
    pulse.play(path)
    asked = time.time()
    answer = app.spoken("answer")
    return answer["source"], app.expect("speech_start", id=answer["id"], anywhere=True)["t"] - asked


def measure(folder, pulse, recorded, device, desktop, checkout):
    camera = video(folder / "label.avi", [(label(MEDICINE), 3)])
    silent, launched = len(recorded()), time.time()
    program, env = of_checkout(checkout)
    env |= {**(desktop.env if desktop else {}), **returning_user(folder, pulse)}
    options = ["--camera", camera, "--device", device]
    with closing(Live(folder, *options, env=env, window=bool(desktop), program=program)) as app:
        ready = app.expect("ready")["t"]
        yield "launch to first sound, s", (np.abs(recorded()[silent:]) > LOUD).argmax() / RATE
        yield "launch to ready, s", ready - launched
        yield "ready to description, s", app.spoken("description")["t"] - ready
        time.sleep(DOZE_AFTER_SECONDS + 3)
        processes = app.survivors()
        for process in processes:
            process.cpu_percent()
        time.sleep(10)
        yield "idle, percent of one core", sum(process.cpu_percent() for process in processes)
        for question in QUESTIONS:
            source, seconds = answer_delay(app, pulse, question, folder / "asked.wav")
            yield f"end of question to first sound of the answer, {source}, s", seconds
        for _ in range(3):
            yield "stop key to silence, s", stop_delay(app, recorded)
        resident = sum(psutil.Process(one.pid).memory_info().rss for one in app.survivors())
        yield "resident memory, GB", resident / 1e9


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--window", action="store_true", help="with the window, under Xvfb")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--checkout", type=Path, help="time the code in this folder instead")
    given, figures = parser.parse_args(), {}
    for _ in range(given.runs):
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            pulse = stack.enter_context(closing(Pulse()))
            desktop = stack.enter_context(closing(Desktop())) if given.window else None
            recorded = stack.enter_context(pulse.recording())
            for name, value in measure(
                folder, pulse, recorded, given.device, desktop, given.checkout
            ):
                figures.setdefault(name, []).append(value)
    for name, values in figures.items():
        print(f"{name}: median {statistics.median(values):.2f}, worst {max(values):.2f}")


if __name__ == "__main__":
    main()
