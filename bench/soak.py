"""Asks the running app 300 questions over changing views: python -m bench.soak

The camera and the microphone are dropped now and then. It fails if a question goes unanswered, an
answer belongs to another label, or memory, threads or open files grow after the first third.
"""

import argparse
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random

import numpy as np
import psutil

from assistant.core import phrases
from tests.support.pictures import MEDICINE, RECEIPT, SOUP, label
from tests.support.pulse import Pulse
from tests.support.running import Live, returning_user
from tests.support.stream import StreamCamera

QUESTIONS_A_VIEW, FAULT_EVERY, SPOKEN_EVERY = 10, 50, 5
ALLOWED = {"memory, MB": 100, "threads": 2, "open files": 4, "processes": 0}
"""How far the last third's median may be above the middle third's."""


def view(rng):
    """A new picture, and questions with what each answer must hold."""
    year, dose = rng.randint(2027, 2039), rng.randint(2, 9)
    medicine = [*MEDICINE[:2], f"Adults: take {dose} tablets a day.", f"EXP 11/{year}"]
    total = f"{rng.randint(10, 99)}.{rng.randint(10, 99)}"
    lines, asked = rng.choice(
        [
            (
                medicine,
                {"When does it expire?": f"11/{year}", "What's the dose?": f"take {dose} tablets"},
            ),
            ([*RECEIPT[:3], f"Total ${total}"], {"What's the total?": total, "read it": total}),
            ([*SOUP[:3], f"Net weight {dose}00 g"], {"What does it weigh?": f"{dose}00 g"}),
        ]
    )
    paper = tuple(rng.randint(215, 255) for _ in "rgb")
    picture = label(lines, left=rng.randint(80, 200), top=rng.randint(80, 200), paper=paper)
    return picture, [*asked.items(), *asked.items(), ("What colour is the label?", "")]


def usage(app):
    processes = [psutil.Process(one.pid) for one in app.survivors()]
    memory = (one.memory_full_info() for one in processes)
    return {
        "memory, MB": sum(one.rss + one.swap for one in memory) / 1e6,
        "threads": sum(one.num_threads() for one in processes),
        "open files": sum(one.num_fds() for one in processes),
        "processes": len(processes),
    }


def drop_devices(app, camera, pulse):
    camera.state = "unplugged"
    app.expect("error", phrases.CAMERA_LOST)
    pulse.unplug()
    app.expect("error", phrases.MICROPHONE_LOST)
    camera.state = "working"
    app.expect("notice", phrases.CAMERA_BACK)
    pulse.plug_in()
    app.expect("notice", phrases.MICROPHONE_BACK)


def ask_aloud(app, pulse):
    app.type("\n")
    time.sleep(0.6)
    pulse.say("What colour is it?")
    app.expect("answer")


def soak(app, camera, pulse, count, minutes):
    rng, samples, wrong = Random(0), [], 0
    app.expect("description")
    time.sleep(10)  # the models that load when it is idle
    began = time.monotonic()
    for number in range(count):
        time.sleep(max(began + 60 * minutes * number / count - time.monotonic(), 0))
        if number % FAULT_EVERY == FAULT_EVERY // 2:
            drop_devices(app, camera, pulse)
        if number % QUESTIONS_A_VIEW == 0:
            picture, questions = view(rng)
            camera.show(picture)
            time.sleep(1)
        if number % SPOKEN_EVERY == SPOKEN_EVERY - 1:
            ask_aloud(app, pulse)
        else:
            question, wanted = rng.choice(questions)
            reply = app.ask(question)
            if wanted.replace(" ", "") not in (text := reply["text"]).replace(" ", ""):
                wrong += 1
                print(f"Question {number} wanted {wanted!r}: {text!r}")
        if number % 5 == 4:
            samples.append(usage(app))
    return samples, wrong


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=300)
    parser.add_argument("--minutes", type=float, default=0, help="spreads them over this long")
    parser.add_argument("--device", default="cpu")
    given = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        pulse = stack.enter_context(closing(Pulse()))
        camera = stack.enter_context(closing(StreamCamera(label(MEDICINE))))
        options = "--camera", camera.url, "--device", given.device, "--rate", 400
        app = stack.enter_context(
            closing(Live(folder, *options, env=returning_user(folder, pulse)))
        )
        samples, wrong = soak(app, camera, pulse, given.questions, given.minutes)
    grown = []
    for name, allowed in ALLOWED.items():
        thirds = [np.median(x) for x in np.array_split([one[name] for one in samples], 3)]
        print(f"{name}, by thirds: {', '.join(f'{value:.0f}' for value in thirds)}")
        grown += [name] * bool(thirds[2] > thirds[1] + allowed)
    print(f"Wrong answers: {wrong}. Grown: {', '.join(grown) or 'nothing'}.")
    return 1 if wrong or grown else 0


if __name__ == "__main__":
    sys.exit(main())
