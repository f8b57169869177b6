"""Whatever the VLM claims, no sure reply holds a number that is not printed."""

import copy
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from model import answering
from model.vlm.proposing import Proposal
from tests.support.scenes import typed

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

    claim, leads, is_adaptable = "", False, False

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
