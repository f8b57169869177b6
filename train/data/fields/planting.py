"""Prints the answers to people's questions into other photos, as their own photos are not here.

The host gives real layout, clutter and misreading. The question and its answer teach what kind of
print each way of asking wants.
"""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from model.core.scene import Line
from model.core.words import squashed, tokens
from train.data.fields.examples import Asked, Example
from train.data.rendered import inventing

MOST_WORDS = 30
_SIDES = {"left": (0, 1), "right": (0, -1), "top": (1, 1), "bottom": (1, -1)}


def is_a_host(example: Example) -> bool:
    return len(example.scene.lines) > 1 and len(example.scene.words) <= MOST_WORDS


def reprinted(line: Line, text: str) -> Line:
    """The line with other words, in the same place and of the same look."""
    words, at, box = [], 0, line.box
    for word in text.split():
        left, right = (box.left + box.width * n / len(text) for n in (at, at + len(word)))
        words.append(replace(line.words[0], text=word, box=box._replace(left=left, right=right)))
        at += len(word) + 1
    return replace(line, text=" ".join(text.split()), words=tuple(words))


def planted(host: Example, pairs: Sequence[Asked], rng: Random) -> Example:
    """An answer goes where the host's own answers are, or in large print, or where it is asked."""
    lines, asked = list(host.scene.lines), list[Asked]()
    wanted = {squashed(answer) for one in host.asked for answer in one.answers}
    free = list(range(len(lines)))

    def promise(number: int) -> float:
        line = lines[number]
        answers = any(text in squashed(line.text) for text in wanted if len(text) > 1)
        return line.page.height * line.confidence**4 * (4 if answers else 1) + 1e-6

    def put(number: int, text: str) -> None:
        capitals = lines[number].text.isupper() or rng.random() < 0.3
        lines[number] = reprinted(lines[number], text.upper() if capitals else text.title())

    for one in rng.sample(pairs, min(rng.choice((1, 2, 2, 3)), len(lines) - 1, len(pairs))):
        number = rng.choices(free, list(map(promise, free)))[0]
        for axis, sign in (_SIDES[word] for word in tokens(one.text) if word in _SIDES):
            number = min(free, key=lambda n: sign * lines[n].page.centre[axis])
        answer = _misspelt(one.answers[0], rng)
        beside = rng.choice(lines[number].words).text * (rng.random() < 0.15)
        put(number, " ".join(rng.sample((answer, beside), 2)).strip())
        free.remove(number)
        asked.append(one._replace(answers=(answer,)))
    for number in free:  # or the one well-formed word would always be the answer
        if any(text in squashed(lines[number].text) for text in wanted) or rng.random() < 0.25:
            put(number, rng.choice((rng.choice(pairs).answers[0], inventing.everyday(rng))))
    scene = replace(host.scene, lines=tuple(lines))
    return replace(host, scene=scene, asked=tuple(asked), caption="")


def _misspelt(text: str, rng: Random) -> str:
    draw, at = rng.random(), rng.randrange(len(text))
    if draw < 0.1 and len(text) > 5:
        return text[:at] + text[at + 1 :]
    return text.replace(" ", "") if draw < 0.2 else text
