"""Makes questions from a scene's own print: about its labelled figures, and about where it lies."""

import re
from collections import Counter
from collections.abc import Iterator
from random import Random

from model.answering.query import Query
from model.answering.readers import layout
from model.answering.text.intents import IntentModel
from model.answering.text.page import Page
from model.answering.understanding.requests import request_for
from model.core.errors import never_cancelled
from model.core.scene import Line, Scene, joined
from model.core.words import squashed
from train.data.fields.examples import Asked
from train.data.rendered.inventing import pick

_LABELLED = re.compile(r"\W*((?:[^\W\d_][\w'&/.-]*:? ){1,5})(\S*\d\S*)( \w{1,4})?( \S+)?")
_OF_AN_AMOUNT = """how much is the {}|how much was the {}|what does the {} cost|price of the {}
    |what did I pay for the {}|how much for the {}|what's the {}|what do they charge for {}"""
_OF_A_FIGURE = """what's the {}|what is the {}|how much {} is in it|how much {} does this have
    |read me the {}|what does it say for {}|tell me the {}|how many {}|what's the {} number"""
_OF_A_PLACE = """what is written {0}|what does it say {0}|read me the words {0}|what's the text {0}
    |what does the {1} {0} say|what is on the {1} {0}"""
_OF_THE_LARGEST = """what is the largest word|what do the big letters say|what's the biggest text
    |read the large print|what is written in large letters on the {1}|what does the {1} say
    |what is written on the {1}|what's on the {1}|read me the {1}"""
THINGS = """sign|sign|sign|board|banner|poster|label|notice|screen|card|box|shirt|door|plaque|jersey
    |bus|truck|bottle|wall|window|book|can|billboard|flag|sticker|van|train|bag|cup|hat|paper"""
MOST_LINES = 14


def about_figures(scene: Scene, rng: Random) -> Iterator[Asked]:
    """One for each row that is a label and its figure, unless another has the same label."""
    rows = [match for row in scene.rows if (match := _LABELLED.fullmatch(joined(row)))]
    labels = Counter(squashed(row[1]) for row in rows)
    for row in rows:
        words = row[1].replace(":", "").lower().split()
        if labels[squashed(row[1])] > 1 or len("".join(words)) < 3:
            continue
        label = " ".join(words[-rng.choice((2, 2, 3, 5)) :])
        forms = _OF_AN_AMOUNT if re.search(r"\d[.,]\d\d$", row[2]) else _OF_A_FIGURE
        unit = row[3] if row[3] and row[3].strip().isalpha() else ""
        yield Asked(pick(rng, forms).format(label) + "?", (row[2] + unit,))


def agreed(scene: Scene, intents: IntentModel, most: int) -> list[Asked]:
    """Those about a real photo's figures on which the readers of values and of layout agree."""
    rng, page, kept = Random(scene.text), Page(scene, intents), []
    made = list(about_figures(scene, rng))
    for one in rng.sample(made, min(len(made), most)):
        query = Query(page, request_for(intents, one.text), never_cancelled)
        best = layout.read_values(query)[:1] + layout.read_statements(query)[:1]
        answer = squashed(one.answers[0])
        if len(best) == 2 and all(answer in squashed(candidate.text) for candidate in best):
            kept.append(one)
    return kept


def about_places(scene: Scene, rng: Random) -> Iterator[Asked]:
    """Of a scene with little print: what is largest, outermost, or next to a given word."""
    lines = [line for line in scene.lines if len(squashed(line.text)) > 2]
    if not 1 < len(lines) <= MOST_LINES:
        return

    def asked(forms: str, place: str, line: Line) -> Asked:
        return Asked(pick(rng, forms).format(place, pick(rng, THINGS)) + "?", (line.text,))

    tallest, second = sorted(lines, key=lambda line: -line.page.height)[:2]
    if tallest.page.height > 1.3 * second.page.height:
        yield asked(_OF_THE_LARGEST, "", tallest)
    sides = {"on the left": (0, 1), "on the right": (0, -1), "at the top": (1, 1)}
    for place, (axis, sign) in {**sides, "at the bottom": (1, -1)}.items():
        first, second = sorted(lines, key=lambda line: sign * line.page.centre[axis])[:2]
        if abs(first.page.centre[axis] - second.page.centre[axis]) > (0.12, 0.03)[axis]:
            yield asked(_OF_A_PLACE, place, first)
    upper = rng.choice(lines)
    for lower in lines:
        beside = lower.page.right < upper.page.left or upper.page.right < lower.page.left
        if lower.row == upper.row + 1 and not beside and len(upper.text + lower.text) < 50:
            under = f"{pick(rng, 'under|below|beneath')} {upper.text.lower()}"
            yield asked(_OF_A_PLACE, under, lower)
            yield asked(_OF_A_PLACE, f"{pick(rng, 'above|over')} {lower.text.lower()}", upper)
            return
