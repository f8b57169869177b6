"""The rules for notes, displays, ticks and letters, on print that they do not expect."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from model import answering
from tests.support.scenes import typed

PIECES = [
    "EURO",
    "20",
    "500",
    "Bank of England",
    "TEN",
    "-",
    "1:",
    "7:05",
    "SYS",
    "120",
    "kg",
    "/",
    "\u00b0",
    "a b",
    "Total: 5.00",
    "Please pay by 1 May 2031.",
]
QUESTIONS = [
    "Which note is this?",
    "How much is this?",
    "What's my blood pressure?",
    "What time is it?",
    "What is this about?",
    "What language is this?",
    "Which boxes are ticked?",
    "Remember this as my tin",
    "Tell me more",
    "",
]
LINES = st.tuples(
    st.sampled_from(PIECES), st.booleans(), st.sampled_from([None, None, True, False])
)


@pytest.fixture(scope="module")
def small(models):
    with pytest.MonkeyPatch.context() as patch:
        for part in ("vlm", "detector", "features"):
            patch.setitem(vars(models), part, None)
        for module in ("skills.banknote", "skills.displays", "turn"):
            patch.setattr(f"model.answering.{module}.looked_closer", lambda _, scene, __: scene)
        yield models


@settings(max_examples=40)
@given(st.lists(LINES, max_size=7))
def test_every_question_gets_words(small, rows):
    scene = typed(*(text for text, _, _ in rows))
    lines = (
        replace(x, on_display=a, ticked=b) for x, (_, a, b) in zip(scene.lines, rows, strict=True)
    )
    scene = replace(scene, lines=tuple(lines))
    for question in QUESTIONS:
        reply = (
            answering.answer(small, scene, question)
            if question
            else answering.describe(small, scene)
        )
        assert reply.text.strip() and "None" not in reply.text
