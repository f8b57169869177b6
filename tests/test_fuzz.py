"""Seeded property tests of the command parser, the speech normaliser and grounding."""

import copy
import re
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from num2words import num2words

from assistant.spoken import for_screen_reader, sentences, speakable, spelled
from assistant.utterances import Command, is_filler, parse_command, parse_search
from model import answering
from model.vlm.proposing import Proposal
from tests.support.scenes import typed

SAID = {
    "describe": Command.DESCRIBE, "read everything": Command.READ, "stop": Command.STOP,
    "stop listening": Command.STOP_LISTENING, "scan this": Command.SCAN, "next": Command.NEXT,
    "are you sure": Command.SURE, "quit": Command.QUIT, "hints off": Command.HINTS_OFF,
}  # fmt: skip


@given(st.text(max_size=200))
def test_any_text_can_be_parsed_and_is_never_two_things(text):
    command, target = parse_command(text), parse_search(text)
    assert not (command and target) and not (target and is_filler(text))


@given(
    st.sampled_from(sorted(SAID)),
    st.sampled_from(["", "Please ", "OK, ", "could you ", "  "]),
    st.sampled_from(["", ".", "!!", "?", ", thanks", "\u2026", "\r\n"]),
    st.sampled_from([str.upper, str.title, str]),
    st.sampled_from([" ", "  ", "\u00a0", "\t"]),
)
def test_a_command_however_it_is_dressed(words, before, after, case, space):
    assert parse_command(case(before + words + after).replace(" ", space)) is SAID[words]


@given(st.sampled_from(sorted(SAID)), st.sampled_from(["What does {} mean?", "Does it say {}?"]))
def test_a_command_inside_a_question_is_not_obeyed(words, question):
    assert parse_command(question.format(words)) is None


@given(st.text(max_size=300))
def test_any_text_can_be_spoken_spelled_and_brailled(text):
    for rewritten in (speakable(text), spelled(text), for_screen_reader(text)):
        assert rewritten.isprintable() and not re.search(r"[<>]|\[\[", rewritten)
    assert all(len(piece) <= 240 for piece in sentences(speakable(text)))


@given(st.decimals("0.001", "999", places=3), st.sampled_from(["mg", " mg", " ml", "mcg"]))
def test_a_dose_is_spoken_with_every_digit_in_its_place(amount, unit):
    printed = f"{Decimal(amount).normalize():f}"
    whole, _, fraction = printed.partition(".")
    words = [
        num2words(int(whole)),
        *["point"] * bool(fraction),
        *(num2words(int(x)) for x in fraction),
    ]
    assert re.fullmatch(rf"Take {' '.join(words)} mi\w+\.", speakable(f"Take {printed}{unit}."))


NUMBER = re.compile(r"\d+(?:[.,:/]\d+)*")
FIGURE = st.one_of(
    st.integers(0, 9999).map(str),
    st.decimals("0.01", "999", places=2).map(str),
    st.dates().map(lambda day: f"{day.day:02}/{day.month:02}/{2000 + day.year % 40}"),
)
FORMS = [
    "Total ${}", "Cash {}", "Change {}", "Tax {}", "EXP {}", "MFG {}", "Date: {}", "Lot {}", "{}",
    "Take {} tablets a day.", "Children: {} ml at night.", "Velmarin {} mg", "Tel: 0161 496 {}",
    "Room {}", "Net weight {} g", "Salt {} g", "Kestrel Stores", "Do not take more than", "Receipt",
]  # fmt: skip
LINE = st.builds(str.format, st.sampled_from(FORMS), FIGURE)
QUESTION = st.sampled_from(
    [
        "What's the total?", "How much change did I get?", "When does it expire?", "What is this?",
        "What's the date?", "How many should a child take?", "Can I take 77 tablets?",
        "What is the phone number?", "Is it room 4821?", "What does it weigh?", "How much salt?",
        "What number is on it?", "How strong is it?", "What shop is this?", "How many are there?",
    ]
)  # fmt: skip


class Inventor:
    """A VLM that is certain of whatever it is told to say."""

    claim = ""

    def propose(self, *_):
        return Proposal(self.claim, 0.99)


@pytest.fixture(scope="module")
def misled(models):
    models.load_for_answers()
    misled = copy.copy(models)
    misled.vlm = Inventor()
    return misled


@settings(max_examples=150)
@given(
    st.lists(LINE | st.tuples(LINE, LINE), min_size=1, max_size=7),
    st.lists(QUESTION, min_size=1, max_size=2),
    LINE,
)
def test_no_sure_reply_holds_a_number_that_the_scene_lacks(misled, rows, questions, claim):
    scene, misled.vlm.claim = typed(*rows), claim
    for part in answering.answer(misled, scene, " ".join(questions)).parts:
        if part.status == "answered":
            assert set(NUMBER.findall(part.text)) <= set(NUMBER.findall(scene.text))
