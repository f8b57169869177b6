"""Watches a film's subtitles, and then a still window: python -m bench.watching PICTURE...

The running app watches a real player under Xvfb, which pans over the pictures and cuts between
them. A subtitle is timed from its painting to the first sound of its speech.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random

import numpy as np
from rapidfuzz import fuzz

from assistant.app.wiring import DOZE_AFTER_SECONDS
from model.core.words import squashed
from tests.support.desktop import Desktop
from tests.support.dialogs import TOOLKITS, Dialogs, buttons
from tests.support.pictures import MEDICINE, label, save
from tests.support.pulse import Pulse
from tests.support.running import Live, returning_user
from train.data.utterances import written


def script(seconds, rng):
    """Overheard talk, at a film's pace. Half follow the last with no gap."""
    talk = [x for x, kind in written("speech/household") if kind == "overheard" and 8 < len(x) < 80]
    subtitles, now = [], 1.0
    for text in rng.sample(talk, len(talk)):
        if (end := now + 1 + len(text) / 17) > seconds:
            return subtitles
        subtitles.append((now, end, text))
        now = end + rng.choice((0, 0, 0.3, 1.5))
    return subtitles


def busy(app, seconds=15):
    time.sleep(DOZE_AFTER_SECONDS + 3)
    processes = app.survivors()
    for process in processes:
        process.cpu_percent()
    time.sleep(seconds)
    return sum(process.cpu_percent() for process in processes)


def score(shown, app):
    began = {x["id"]: x["t"] for x in app.events("speech_start")}
    said = [(began.get(x["id"], np.inf), squashed(x["text"])) for x in app.events("answer")]
    delays, missed, twice, used = [], 0, 0, set()
    for at, text in shown:
        near = [x for x in said if at < x[0] < at + 8]
        parts = [x for x in near if len(x[1]) > 3 and fuzz.partial_ratio(x[1], squashed(text)) > 90]
        heard, used = "".join(words for _, words in parts), used | set(parts)
        missed += len(heard) < 0.9 * len(squashed(text))
        twice += len(heard) > 1.3 * len(squashed(text))
        delays += [parts[0][0] - at] if parts else []
    print(f"Subtitles: {len(shown)}, missed: {missed}, said twice or with other print: {twice}")
    print(f"Other things that were said: {len(set(said) - used)}")
    median, worse = statistics.median(delays), np.percentile(delays, 90)
    print(f"To first sound: median {median:.2f} s, 90th percentile {worse:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", nargs="+")
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        pulse, desktop = (stack.enter_context(closing(kind())) for kind in (Pulse, Desktop))
        options = ["--camera", save(label(MEDICINE), folder / "label.png"), "--rate", 280]
        env = {**desktop.env, **returning_user(folder, pulse)}
        app = stack.enter_context(closing(Live(folder, *options, env=env)))
        app.spoken("description")
        (path := folder / "script").write_text(
            json.dumps(script(given.seconds, Random(given.seed)))
        )
        player = desktop.start(sys.executable, TOOLKITS / "player.py", path, *given.pictures)
        desktop.wait_for_window("Film")
        app.type("watch this window\n")
        app.spoken("notice", "Watching")
        desktop.press("space")
        time.sleep(given.seconds + 2)
        app.type("stop\n")
        player.kill()
        score([(float(x[0]), x[2]) for x in (row.partition(" ") for row in player.stdout)], app)
        Dialogs(desktop).show(message="Please wait.", controls=buttons("Cancel"), size=24)
        idle = busy(app)
        app.type("watch this window\n")
        print(f"Percent of one core: {idle:.1f} idle, and {busy(app):.1f} watching a still window")


if __name__ == "__main__":
    main()
