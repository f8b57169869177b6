"""Times the running app, through real audio: python -m bench.live

Run it on an idle Linux machine, after scripts/test has set things up.
"""

import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil

from assistant.first_run import tour_marker
from model import phrases
from tests.support.pictures import MEDICINE, label, video
from tests.support.pulse import Pulse, wait_until
from tests.support.running import Live

RATE, LOUD, RUNS = 16000, 0.01, 3
QUESTIONS = {"captioner": "When does it expire?", "VLM": "What colour is it?"}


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


def measure(folder, pulse, recorded):
    camera = video(folder / "label.avi", [(label(MEDICINE), 3)])
    silent, launched = len(recorded()), time.time()
    env = {**pulse.env, "XDG_CONFIG_HOME": str(folder), "XDG_DATA_HOME": str(folder)}
    (folder / "qc-assistant").mkdir()
    (folder / "qc-assistant" / tour_marker().name).touch()
    with closing(Live(folder, "--camera", camera, env=env)) as app:
        ready = app.expect("ready")["t"]
        yield "launch to first sound, s", (np.abs(recorded()[silent:]) > LOUD).argmax() / RATE
        yield "launch to ready, s", ready - launched
        yield "ready to description, s", app.spoken("description")["t"] - ready
        time.sleep(10)
        processes = app.survivors()
        for process in processes:
            process.cpu_percent()
        time.sleep(5)
        yield "idle, percent of one core", sum(process.cpu_percent() for process in processes)
        for name, question in QUESTIONS.items():
            time.sleep(1)
            pulse.say(question)
            asked = time.time()
            answer = app.spoken("answer")
            yield f"end of question to answer by {name}, s", answer["t"] - asked
        for _ in range(3):
            yield "stop key to silence, s", stop_delay(app, recorded)
        resident = sum(psutil.Process(one.pid).memory_info().rss for one in app.survivors())
        yield "resident memory, GB", resident / 1e9


def main():
    figures = {}
    for _ in range(RUNS):
        with (
            tempfile.TemporaryDirectory() as folder,
            closing(Pulse()) as pulse,
            pulse.recording() as recorded,
        ):
            for name, value in measure(Path(folder), pulse, recorded):
                figures.setdefault(name, []).append(value)
    for name, values in figures.items():
        print(f"{name}: median {statistics.median(values):.2f}, worst {max(values):.2f}")


if __name__ == "__main__":
    main()
