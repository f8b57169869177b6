"""Makes up questions about an Example, each with the reply that should be given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from random import Random
from typing import NamedTuple

from model.captioner.initial import main_objects
from model.captioner.inputs import Turn
from model.captioner.tokens import Token
from model.core.request import Candidate
from model.core.words import squashed, with_article
from train.data.fields.examples import Asked, Example
from train.data.fields.locating import Locator
from train.data.fields.phrasing import Phrase, of_caption, of_reply
from train.data.fields.wordings import Intent, Wordings
from train.data.rendered import inventing
from train.data.rendered.staging import KINDS

ANSWERABLE, ABSENT = 0.64, 0.25
"""The shares of questions. The rest are not about any field."""
_NAMES = ("title", "medicine", "shop", "brand", "sender")


@dataclass(frozen=True)
class Question:
    text: str
    intent: str = ""
    field: str = ""
    places: tuple[Sequence[int], ...] = ()
    """Where its answer is printed, as token indices. With none, it should be passed on."""
    earlier: str = ""
    phrase: Phrase | None = None
    """The words that somebody wrote around its answer."""
    hints: Sequence[Candidate] = ()


class Exchange(NamedTuple):
    """One turn, with its right reply."""

    questions: Sequence[Question]
    initial: str
    earlier: str = ""

    @property
    def turn(self) -> Turn:
        hints = [question.hints for question in self.questions]
        return Turn([one.text for one in self.questions], self.initial, self.earlier, hints)


@cache
def _usual() -> dict[str, set[str]]:
    """The fields that each kind of thing often has. Their absence is the hardest to notice."""
    rng, usual = Random(0), dict[str, set[str]]()
    for make in list(KINDS) * 30:
        sheet = make(rng)
        usual.setdefault(sheet.name, set()).update(sheet.facts)
    return usual


class Asker:
    def __init__(self, example: Example, tokens: Sequence[Token], wordings: Wordings) -> None:
        locator, self._others = Locator(tokens), wordings.others
        self._example, self._locator = example, locator
        self._usual = _usual().get(example.name, set())
        places = {field: locator.find(pieces) for field, pieces in example.facts.items()}
        self.answerable: list[tuple[Intent, str, list[list[int]]]] = []
        self.absent: list[Intent] = []
        for intent in wordings.intents:
            # A label may name the product in other words than the pack does.
            unread = {field for field in places if places[field] == [] and field != "product"}
            field = next((x for x in intent.fields if x not in example.absent | unread), "")
            if not field:
                self.absent.append(intent)
            elif found := places.get(field):
                self.answerable.append((intent, field, found))

    def questions(self, rng: Random, count: int) -> list[Question]:
        """With few facts there are fewer questions, so that passing does not become a habit."""
        asked = self._example.asked
        share = count // 3 if self.answerable else count
        own = self.located(rng.sample(asked, min(len(asked), share)))
        if self._example.facts or self._example.absent:
            count = min(count - len(own), 2 + 3 * len(self.answerable))
            own += [self._question(rng) for _ in range(count)]
        return rng.sample(own, len(own))

    def located(self, asked: Sequence[Asked]) -> list[Question]:
        """One whose answer was not read is passed on. One that was read badly is left out."""
        questions = []
        for one in asked:
            found = [self._locator.find([answer]) for answer in one.answers]
            if (places := next(filter(None, found), [])) or None not in found:
                question = Question(one.text, "", one.field, tuple(places), one.earlier)
                questions.append(replace(question, phrase=of_reply(one), hints=one.hints))
        return questions

    def captioned(self, rng: Random, most: int) -> list[Question]:
        """Some that its caption answers, in that order and those words. None if it cannot begin."""
        questions = [
            replace(question, phrase=phrase)
            for asked, phrase in of_caption(self._example)
            for question in self.located([asked]) or [Question(asked.text, hints=asked.hints)]
        ]
        if not questions or not questions[0].places:
            return []
        questions = questions[: rng.choice((1, 2, most, most, most))]
        for other in self.located([x for x in self._example.asked if not x.answers])[:1]:
            if len(questions) < most and rng.random() < 0.3:
                questions.insert(rng.randint(0, len(questions)), other)
        return questions

    def unasked(self) -> list[Question]:
        """With no question: the print that its caption has, its name, or else its largest line."""
        example, lines = self._example, self._example.scene.lines
        clear = [line for line in lines if len(squashed(line.text)) > 2 and line.confidence > 0.8]
        told = [line for line in clear if squashed(line.text) in squashed(example.caption)]
        largest = sorted(told or clear, key=lambda line: -line.page.height)[:1]
        names = [" ".join(example.facts[field]) for field in _NAMES if field in example.facts]
        return self.located([Asked("", (*names, *(line.text for line in largest)))])

    def _question(self, rng: Random) -> Question:
        draw = rng.random()
        if draw < ANSWERABLE and self.answerable:
            weights = [intent.weight**0.5 for intent, _, _ in self.answerable]
            intent, field, places = rng.choices(self.answerable, weights)[0]
            return Question(rng.choice(intent.wordings), intent.name, field, tuple(places))
        if draw < ANSWERABLE + ABSENT and self.absent:
            weights = [x.weight * (5 if x.fields[0] in self._usual else 1) for x in self.absent]
            intent = rng.choices(self.absent, weights)[0]
            return Question(rng.choice(intent.wordings), intent.name, intent.fields[0])
        return Question(rng.choice(self._others))


def grouped(rng: Random, questions: list[Question], most: int) -> list[list[Question]]:
    """Into turns of up to `most` questions. A turn of one is the commonest."""
    turns = []
    while questions:
        size = rng.choices(range(1, most + 1), [0.5**n for n in range(most)])[0]
        turns.append(questions[:size])
        questions = questions[size:]
    return turns


def exchanges(
    rng: Random, example: Example, questions: list[Question], most: int, strategy: str
) -> list[Exchange]:
    """A follow-up is a turn by itself. Some other turns come after a question that is no help."""
    turns = grouped(rng, [one for one in questions if not one.earlier], most)
    turns += [[one] for one in questions if one.earlier]
    found, last = [], ""
    for turn in turns:
        earlier = turn[0].earlier or last * (rng.random() < 0.3)
        turn = [replace(x, phrase=None) for x in turn] if turn[1:] else turn  # a reply stands alone
        found.append(Exchange(turn, initial_caption(rng, example, strategy), earlier))
        last = turn[-1].text
    return found


def initial_caption(rng: Random, example: Example, strategy: str) -> str:
    """The pseudo caption is the truth without its print. The automatic one is what the app has."""
    if strategy == "pseudo" or (strategy == "rand" and rng.random() < 0.3):
        return example.initial or (example.name and with_article(example.name))
    draw = rng.random()
    if draw < 0.6:  # a question about a picture that has not been described
        return main_objects(example.scene)
    known = draw < 0.8 and example.name
    return with_article(example.name.split()[-1] if known else inventing.everyday(rng))
