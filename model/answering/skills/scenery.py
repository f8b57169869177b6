"""A fuller description of a room or a photo. A claim is sure only if two sources make it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import TYPE_CHECKING

from model.answering.claims import Claim
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.readers.seeing import ask_vlm
from model.answering.skills import description, places
from model.answering.skills.skill import Skill, asked, assistant
from model.answering.text.page import Page
from model.core import phrases
from model.core.answer import Evidence, Finding, declined, joined_findings
from model.core.errors import CancelCheck
from model.core.scene import Scene, SceneObject
from model.core.words import NUMBER_WORDS, content_words, tokens, with_article, word_list
from model.perception.colours import shares
from model.perception.perceiver import complete_scene

if TYPE_CHECKING:
    from model.vlm import Vlm

TELL = "Describe this picture in two short sentences."
DOING = "What is the person doing? Answer in a few words."
TOKENS, MAX_THINGS, MAX_CHECKS = 56, 4, 4
PLAIN_COLOUR = 0.55
TOLD = 0.85
"""What this description is worth, beside other answers."""
_OPENING = r"(?i)^\s*(?:in )?(?:the|this) (?:image|picture|photo)(?: \w+s|,)? "
_PEOPLE = "person people man men woman women boy girl child children player rider worker".split()
_READING = frozenset(
    "say says read reads written labeled labelled titled named called text word words".split()
)
"""What follows one of these would have to be read."""


def tell_more(page: Page, vlm: "Vlm | None", check: CancelCheck) -> Finding:
    """The Scene must have its objects, if there is a detector."""
    scene = page.scene
    if page.is_medicine:  # only its label can say what a medicine is
        parts = [description.describe(page, vlm, check)]
    else:
        told = vlm.propose(scene, TELL, TOKENS, check).text if vlm else ""
        witness = _Witness(scene, vlm, check)
        parts = [witness.judged(one) for one in _sentences(told)]
        parts += _things(scene, told, witness) + _doing(scene, told, vlm, check)
    parts += [description.read_aloud(page)] * bool(scene.lines)
    if not (parts := [one for one in parts if one.status != "declined"]):
        return declined(phrases.CANNOT_IDENTIFY)
    return joined_findings(parts)


def _sentences(told: str) -> list[str]:
    """Its finished sentences, each cut at a clause with a name, a figure or a quotation."""

    def is_seen(clause: str) -> bool:
        words = clause.split()
        named = any(word[:1].isupper() for word in words[1:]) or re.search(r'[\d"\u201c]', clause)
        counted = NUMBER_WORDS.intersection(tokens(clause)) - {"one", "two", "three"}
        return not (named or counted or _READING.intersection(tokens(clause)))

    said = []
    for sentence in re.findall(r"[^.!?\n]+(?=[.!?])", told)[:3]:
        sentence = re.sub(
            _OPENING,
            "",
            sentence,
        ).strip()
        clauses = re.split(
            r"(?=, | with | that | which | and | from | labell?ed | titled )", sentence
        )
        if len((kept := "".join(takewhile(is_seen, clauses))).split()) >= 3:
            said.append(kept[0].lower() + kept[1:])
    return said


class _Witness:
    """Looks for a second source for each thing: the detector, or a question to the VLM."""

    def __init__(self, scene: Scene, vlm: "Vlm | None", check: CancelCheck) -> None:
        self._scene, self._vlm, self._check = scene, vlm, check
        self._asked: dict[str, bool] = {}

    def sees(self, thing: str) -> bool | None:
        """None if there was no time to ask."""
        if thing not in self._asked and self._vlm and len(self._asked) < MAX_CHECKS:
            prompt = f"Is there any {thing} in this picture? Answer yes or no."
            reply = self._vlm.propose(self._scene, prompt, 1, self._check)
            self._asked[thing] = reply.text.casefold().startswith("yes")
        return self._asked.get(thing)

    def judged(self, sentence: str) -> Finding:
        known = {word for entry in word_list("things") for word in content_words(entry)[-1:]}
        things = [
            "person" if x in _PEOPLE else x
            for x in content_words(sentence)
            if x in known or x in _PEOPLE
        ]
        unfound = [x for x in things if not places.named(self._scene.objects or (), [x])]
        seen = [self.sees(thing) for thing in unfound]
        if False in seen:
            return declined(phrases.CANNOT_TELL)
        # The VLM readily agrees with itself, so the detector must bear out something.
        finding = Finding(sentence, "answered", "vlm")
        return (
            finding
            if all(seen) and len(unfound) < len(things)
            else finding.hedged(phrases.LOOKS_LIKE)
        )


def _things(scene: Scene, told: str, witness: _Witness) -> list[Finding]:
    """The largest of each kind, with its place, and its colour if it has just one."""
    objects = sorted(scene.objects or (), key=lambda one: -one.box.area)
    counts, words = Counter(one.label for one in objects), content_words(told)
    words += ["person"] * any(word in _PEOPLE for word in words)
    groups: dict[bool, list[tuple[str, SceneObject]]] = {True: [], False: []}
    for label in list(counts)[:MAX_THINGS]:
        thing = next(one for one in objects if one.label == label)
        colour, share = shares(thing.box.cut(scene.image))[0]
        plain = share > PLAIN_COLOUR and label != "person" and colour in words
        name = with_article(f"{phrases.COLOURS[colour]} {label}" if plain else label)
        name = label if counts[label] > 1 else name
        wording = phrases.THING_AMONG if counts[label] > 1 else phrases.THING_AT
        sure = thing.confidence >= places.SURE_OBJECT and bool(
            places.is_called(label, words) or witness.sees(label)
        )
        groups[sure].append((wording.format(name=name, place=places.place_of(thing.box)), thing))
    findings = []
    for sure, group in ((sure, group) for sure, group in groups.items() if group):
        evidence = tuple(Evidence(x.label, x.box, x.confidence, "object") for _, x in group)
        clause = phrases.THERE_IS.format(things=phrases.one_clause([text for text, _ in group]))
        finding = Finding(clause, "answered", "objects", evidence)
        findings.append(finding if sure else finding.hedged(phrases.GUESS))
    return findings


def _doing(scene: Scene, told: str, vlm: "Vlm | None", check: CancelCheck) -> list[Finding]:
    """Unless the description has said so already. Nothing bears it out, so it is a guess."""
    if not vlm or not any(x.label == "person" and x.box.area > 0.03 for x in scene.objects or ()):
        return []
    doing = ask_vlm(vlm, scene, DOING, check).text
    (verb, *_), plain = (
        tokens(doing) or [""],
        _sentences(f"someone is {doing[:1].lower()}{doing[1:]}."),
    )
    if not verb.endswith("ing") or verb in tokens(told) or not plain:
        return []
    return [Finding(plain[0], "answered", "vlm").hedged(phrases.GUESS)]


def _propose(models: Models, query: Query) -> Iterator[Claim]:
    page = Page(complete_scene(models, query.page.scene, query.check), query.page.intents)
    yield Claim.of(tell_more(page, assistant(models, query), query.check), Basis.LOOKS, TOLD)


SKILL = Skill(asked("more"), _propose, Basis.LOOKS, stands_in=True)
