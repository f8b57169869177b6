"""Pages from a webcam and from a PDF: python -m bench.pages {merge,sweep,pdf}

The letters are drawn, and the camera is simulated. See tests/support/letters.py.
"""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

from model import answering
from model.answering.models import Models
from model.core.catalogue import ModelChoice
from model.core.documents import open_document
from model.core.errors import never_cancelled
from model.perception.merging import merged
from model.perception.mosaic import Mosaic
from model.perception.pages import Pages
from model.perception.perceiver import read_scene
from tests.support.documents import pdf
from tests.support.letters import filmed, letter, wrong_characters, wrong_words

FIRST_SEED = 100
"""The design was tried on lower ones."""


def merge(models, count):
    """The best frame is the one that reads best, which the app could not know."""
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        page, text = letter(seed)
        frames = filmed(page, (1920, 1080), 1, seed=seed)
        *single, together = (
            wrong_characters(answering.page_text(read_scene(models, one)), text)
            for one in (*frames, merged(frames))
        )
        print(f"{len(text)} characters: best frame {min(single)} wrong, merged {together}")


def sweep(models, count):
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        (page, text), mosaic = letter(seed), Mosaic()
        for part, (middle, height) in enumerate(((0.19, 2.4), (0.5, 2.47), (0.81, 2.35))):
            mosaic.add(merged(filmed(page, (1280, 720), height, middle, 10 * seed + part, 4)))
        wrong = wrong_words(answering.page_text(read_scene(models, mosaic.picture())), text)
        print(f"{len(text.split())} words: {wrong} wrong, from {len(mosaic)} parts")


def typeset(models, count):
    with tempfile.TemporaryDirectory() as folder:
        words = letter(FIRST_SEED)[1].split()
        rows = [(" ".join(words[n : n + 11]), 11) for n in range(0, len(words), 11)]
        path = pdf(Path(folder, "long.pdf"), [[f"Page {n + 1}", *rows] for n in range(count)])
        pages, seconds = Pages(models, open_document(path)), []
        for number in range(count):
            started = time.perf_counter()
            assert pages.scene(number, never_cancelled).exact
            seconds.append(time.perf_counter() - started)
            if number + 1 in (count // 10, count):
                print(f"page {number + 1}: {psutil.Process().memory_info().rss / 1e6:.0f} MB")
    print(f"{len(words)} words a page: first {seconds[0]:.2f} s, median {median(seconds):.3f} s")


if __name__ == "__main__":
    runs = {"merge": (merge, 5), "sweep": (sweep, 10), "pdf": (typeset, 1000)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=runs)
    parser.add_argument("--count", type=int)
    given, models = parser.parse_args(), Models(ModelChoice(), print)
    run, usual = runs[given.what]
    assert models.ocr
    run(models, given.count or usual)
