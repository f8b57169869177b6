"""Which language print is in."""

import re
from functools import cache
from typing import Any

from model.answering.text.quoting import refusal
from model.core import phrases
from model.core.answer import Evidence, Finding
from model.core.scene import Line, Scene

LANGUAGES = """english french german spanish italian portuguese dutch swedish danish bokmal finnish
polish czech slovak hungarian romanian croatian turkish indonesian vietnamese greek russian
ukrainian bulgarian serbian chinese japanese""".split()
SURE, ENOUGH_LETTERS, MAX_LINES = 0.7, 24, 30


@cache
def _detector() -> Any:
    from lingua import Language, LanguageDetectorBuilder

    return LanguageDetectorBuilder.from_languages(
        *(getattr(Language, x.upper()) for x in LANGUAGES)
    ).build()


def _language_of(lines: list[Line]) -> tuple[str, bool]:
    """Its name, and whether that is sure. Names and a few words fit any language."""
    text = " ".join(line.text for line in lines)
    best = _detector().compute_language_confidence_values(text)[0]
    name = best.language.name.replace("BOKMAL", "NORWEGIAN").title()
    return name, best.value > SURE and len(re.findall(r"[^\W\d_]", text)) >= ENOUGH_LETTERS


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
    lines = _worded(scene)
    if sum(len(line.words) for line in lines) < 6:
        return description
    name, sure = _language_of(lines)
    foreign = sure and name != "English"
    return (
        description.followed_by(phrases.sentence(phrases.IN_LANGUAGE.format(name=name)))
        if foreign
        else description
    )
