"""Which language print is in."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from model.answering.claims import Claim
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.skills.skill import Skill, asked
from model.answering.text.quoting import refusal
from model.core import phrases
from model.core.answer import Evidence, Finding
from model.core.scene import Line, Scene

LANGUAGES = {
    "en": "English", "fr": "French", "de": "German", "es": "Spanish", "it": "Italian",
    "pt": "Portuguese", "nl": "Dutch", "sv": "Swedish", "da": "Danish", "no": "Norwegian",
    "fi": "Finnish", "pl": "Polish", "cs": "Czech", "sk": "Slovak", "hu": "Hungarian",
    "ro": "Romanian", "hr": "Croatian", "tr": "Turkish", "id": "Indonesian", "vi": "Vietnamese",
    "el": "Greek", "ru": "Russian", "uk": "Ukrainian", "bg": "Bulgarian", "sr": "Serbian",
    "zh": "Chinese", "ja": "Japanese",
}  # fmt: skip
SURE, ENOUGH_LETTERS, ENOUGH_WORDS, MAX_LINES = 0.7, 24, 6, 30


@cache
def _detector() -> Any:
    """A small one. Lingua holds every thread for seconds as it loads, which stalls the devices."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    detector = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    detector.set_languages(list(LANGUAGES))
    return detector


def _language_of(lines: list[Line]) -> tuple[str, bool]:
    """Its name, and whether that is sure. Names and a few words fit any language."""
    text = " ".join(line.text for line in lines)
    code, chance = _detector().classify(text)
    return LANGUAGES[code], chance > SURE and len(re.findall(r"[^\W\d_]", text)) >= ENOUGH_LETTERS


def _worded(scene: Scene) -> list[Line]:
    return [x for x in scene.lines if x.confidence > 0.85 and re.search(r"[^\W\d_]{3}", x.text)][
        :MAX_LINES
    ]


def answer_language(scene: Scene) -> Finding:
    if not (lines := _worded(scene)):
        return refusal(scene, phrases.OTHER_SCRIPT if scene.unread else phrases.ILLEGIBLE)
    name, sure = _language_of(lines)
    evidence = tuple(map(Evidence.of, lines[:3]))
    finding = Finding(phrases.IN_LANGUAGE.format(name=name), "answered", "ocr", evidence, name)
    finding = finding if sure else finding.hedged(phrases.GUESS)
    return finding.followed_by(phrases.MORE_UNREAD) if scene.unread else finding


def with_foreign_print_named(scene: Scene, description: Finding) -> Finding:
    if scene.unread > 1 or (scene.unread and not scene.lines):
        return description.followed_by(phrases.MORE_UNREAD if scene.lines else phrases.OTHER_SCRIPT)
    if name := foreign_language(scene):
        return description.followed_by(phrases.sentence(phrases.IN_LANGUAGE.format(name=name)))
    return description


def foreign_language(scene: Scene) -> str:
    """Its name, if the print is surely not English."""
    lines = _worded(scene)
    if sum(len(line.words) for line in lines) < ENOUGH_WORDS:
        return ""
    name, sure = _language_of(lines)
    return name if sure and name != "English" else ""


def _propose(_: Models, query: Query) -> Iterator[Claim]:
    yield Claim.of(answer_language(query.page.scene), Basis.PRINT)


SKILL = Skill(asked("language"), _propose, Basis.PRINT)
