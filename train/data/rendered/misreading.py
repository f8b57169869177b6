"""Reads a staged scene without painting it, making the mistakes that real OCR made on others."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from model.core.scene import Orientation, Quality, Scene
from model.perception.ocr.engines import Reading
from model.perception.ocr.lines import TextRegion, lay_out
from train.core.scene_cache import no_pixels
from train.data.rendered import inventing
from train.data.rendered.staging import Stage, visible

MATCHED = 60


@dataclass(frozen=True)
class Noise:
    """Chances for a line, a space or a character, and samples to draw from."""

    line_lost: float
    far_line_lost: float
    space_lost: float
    letter_lost: float
    letter_changed: float
    confusions: dict[str, str]
    right_confidences: list[float]
    wrong_confidences: list[float]
    heights: list[float]
    """Of a line's box, over that of its print."""


def measure(pairs: Iterable[tuple[Stage, Scene]]) -> Noise:
    """Compares what was printed with what was read."""
    printed, lost = Counter[str](), Counter[str]()
    confusions: dict[str, str] = {}
    right, wrong, heights = [1.0], [0.6], [1.2]
    for staged, scene in pairs:
        read = [line.text for line in scene.lines]
        for one, surface in visible(staged):
            kind = "line" if surface is staged.surfaces[-1] else "far line"
            printed[kind] += 1
            match = process.extractOne(one.text, read, scorer=fuzz.ratio, score_cutoff=MATCHED)
            if match is None:
                lost[kind] += fuzz.partial_ratio(one.text, scene.text) < 90
                continue
            line = scene.lines[match[2]]
            printed.update(space=one.text.count(" "), letter=len(one.text))
            for edit in Levenshtein.editops(one.text, line.text):
                if edit.tag == "delete":
                    lost["space" if one.text[edit.src_pos] == " " else "letter"] += 1
                elif edit.tag == "replace":
                    was = one.text[edit.src_pos]
                    confusions[was] = confusions.get(was, "") + line.text[edit.dest_pos]
            for word in line.words:
                (right if word.text in one.text else wrong).append(word.confidence)
            height = float(np.linalg.norm(one.quad[3] - one.quad[0]))
            heights.append(line.page.height * max(staged.size) / height)
    rates = [lost[kind] / (printed[kind] + 1) for kind in ("line", "far line", "space", "letter")]
    changed = sum(map(len, confusions.values())) / (printed["letter"] + 1)
    heights = [one for one in heights if 0.6 < one < 2]
    return Noise(rates[0], rates[1], rates[2], rates[3], changed, confusions, right, wrong, heights)


def misread(staged: Stage, noise: Noise, rng: Random, scraps: int = 0) -> Scene:
    """`scraps` is how many bits of words to add, as the background of a real photo yields."""
    harshness = rng.choice((0.3, 1, 2, 5))  # real photos are often worse than painted ones
    found = [_scrap(staged, noise, rng) for _ in range(scraps)]
    for one, surface in visible(staged):
        reading = _reading(one.text, noise, harshness, rng)
        lost = (
            noise.line_lost * harshness if surface is staged.surfaces[-1] else noise.far_line_lost
        )
        if rng.random() > lost and any(map(str.isalnum, reading.text)):
            grown = (one.quad[3] - one.quad[0]) * (rng.choice(noise.heights) - 1) / 2
            quad = one.quad + grown * np.array([[-1], [-1], [1], [1]])
            found.append(TextRegion(np.clip(quad, 0, staged.size).astype(np.float32), reading))
    image = no_pixels(*staged.size[::-1])
    return Scene(image, Quality(0.5, 0.5, 0.5), lay_out(found, image, Orientation()))


def _scrap(staged: Stage, noise: Noise, rng: Random) -> TextRegion:
    whole = rng.choice((inventing.word(rng), inventing.everyday(rng, 1), inventing.code(rng)))
    text = whole.replace(" ", "").replace("-", "")[: rng.randint(2, 7)]
    text = text.upper() if rng.random() < 0.5 else text
    height = rng.choice((12, 18, 25, 40, 70)) * rng.uniform(0.8, 1.2)
    size = np.array([0.6 * height * len(text), height])
    corner = np.array([rng.betavariate(0.4, 0.4) for _ in "xy"]) * (staged.size - size)
    quad = corner + size * [[0, 0], [1, 0], [1, 1], [0, 1]]
    confidence = max(rng.choice(noise.wrong_confidences), 0.6)
    return TextRegion(quad.astype(np.float32), Reading(text, (confidence,) * len(text)))


def _reading(text: str, noise: Noise, harshness: float, rng: Random) -> Reading:
    read, confidences = "", list[float]()
    for word in text.split():
        seen = ""
        for character in word:
            draw = rng.random() / harshness
            if draw > noise.letter_lost + noise.letter_changed:
                seen += character
            elif draw > noise.letter_lost:
                seen += rng.choice(noise.confusions.get(character, character))
        least = rng.choice(noise.right_confidences if seen == word else noise.wrong_confidences)
        seen = " " * bool(read and rng.random() > noise.space_lost * harshness) + seen
        read += seen
        confidences += [*[max(least, 0.98)] * (len(seen) - 1), least][: len(seen)]
    return Reading(read, tuple(confidences))
