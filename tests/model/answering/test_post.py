"""Letters, statements and looks, with a model that only assists."""

import copy

import pytest

from model import answering
from model.core import phrases
from model.vlm.proposing import Proposal
from tests.support.scenes import talk, typed

LETTER = typed(
    "Dear Mr Adeyemi,",
    "Our records show that your permit ends in the spring.",
    "Please send us your new registration document by 4 March 2031.",
    "We value your custom.",
    "You must also pay the fee of £45.00.",
)
RECIPE = typed("Flapjacks", "Melt the butter in a pan.", "Stir in the oats and the syrup.")
MENU = typed(
    "Starters",
    ("Bean soup (v)", "$4.50"),
    ("Crab cakes", "$7.25"),
    "Mains",
    ("Nut roast (vg)", "$9.10"),
    ("Cheese pie (v)", "$8.00"),
    "(v) vegetarian (vg) vegan",
)
STATEMENT = typed(("Orwin Taxis", "12.40"), ("Bakery", "3.10"), ("Orwin Taxis", "8.35"))


@pytest.fixture
def ask(models):
    return lambda scene, question: answering.answer(models, scene, question)


def test_what_to_do_is_the_sentences_that_ask_for_something(ask):
    text = ask(LETTER, "What do I have to do?").text
    assert [line.text in text for line in LETTER.lines] == [False, False, True, False, True]
    assert ask(RECIPE, "What do I do first?").text == 'It says "Melt the butter in a pan."'
    assert ask(MENU, "What do I have to do?").text == phrases.NOTHING_ASKED


def test_steps_come_one_at_a_time(models):
    asked = ["What do I do first?", "And then?", "What next?"]
    second, third = (answering.answer(models, RECIPE, asked[n], talk(asked[:n])) for n in (1, 2))
    assert second.text == 'It says "Stir in the oats and the syrup."'
    assert third.text == phrases.NO_MORE_STEPS


def test_to_sum_up_a_letter_is_not_to_sum_up_the_talk(models):
    history = talk(["Who is it to?"])
    assert "permit" in answering.answer(models, LETTER, "Sum up the letter.", history).text


def test_a_printed_ban_answers_whether_one_may(ask):
    scene = typed("Sponge cake", "Bake until golden.", "Do not open the oven door while it bakes.")
    assert "Do not open the oven door" in ask(scene, "Can I open the oven to check on it?").text


def test_another_dishs_allergen_is_no_all_clear(ask):
    menu = typed(("Mushroom risotto", "$9.00"), ("Chicken satay (peanuts)", "$8.50"))
    assert ask(menu, "Is the risotto OK with my peanut allergy?").status == "unsure"


def test_a_sentence_is_quoted_whole_and_with_the_one_that_amends_it(ask):
    lines = [
        "The visit on 2 May 2031 is off, as the nurse is away.",
        "She will come on 9 May 2031 at the same hour.",
    ]
    text = ask(typed(*lines), "When is the visit?").text
    assert all(line in text for line in lines)


@pytest.mark.parametrize(
    ("scene", "question", "parts"),
    [
        (MENU, "What would the soup and the nut roast come to?", ["$4.50", "$9.10", "$13.60"]),
        (MENU, "How much would the soup and the cheese pie be?", ["$4.50", "$8.00", "$12.50"]),
        (MENU, "Is the soup cheaper than the pie?", ["$4.50", "$8.00", "$3.50"]),
        (STATEMENT, "How much did I spend on taxis altogether?", ["12.40", "8.35", "20.75"]),
    ],
)
def test_a_sum_is_done_by_code_and_gives_its_amounts(ask, scene, question, parts):
    answer = ask(scene, question)
    assert answer.status == "answered" and sorted(parts, key=answer.text.index) == parts


def test_a_sum_that_leaves_something_out_is_not_sure(ask):
    for things in ("the soup, the crab cakes and a lemonade", "three soups and the crab cakes"):
        assert ask(MENU, f"What would {things} come to together?").status != "answered"


def test_items_with_a_like_mark_are_given_under_their_own(ask):
    text = ask(MENU, "Which dishes are vegetarian?").text
    assert text == "It lists Bean soup (v) and Cheese pie (v). Marked vegan: Nut roast (vg)."


class Chooser:
    leads = False

    def __init__(self, choose):
        self.propose = lambda _, prompt, *__: Proposal(choose(prompt), 0.9)


@pytest.mark.parametrize(
    ("choose", "said"),
    [
        (lambda _: "Yes.", "I think so, from how it looks."),
        (lambda _: "No", "I think not, from how it looks."),
        (lambda prompt: prompt.split()[-3], phrases.CANNOT_TELL),
    ],
)
def test_a_yes_or_no_on_looks_must_hold_both_ways_and_is_never_of_a_hazard(models, choose, said):
    models.load_for_answers()
    models = copy.copy(models)
    models.vlm = Chooser(choose)
    assert answering.answer(models, typed(), "Is my shirt creased?").text == said
    assert answering.answer(models, typed(), "Is the hob off?").text == phrases.NO_HAZARD_ADVICE


def test_the_built_in_model_gives_a_yes_and_a_no(models, see):
    scene = see(["Hello"], paper="red")
    said = [answering.answer(models, scene, f"Is it {x}?").text for x in ("red", "green")]
    assert said == ["I think so, from how it looks.", "I think not, from how it looks."]


def test_a_total_without_one_item_is_worked_out(ask):
    bill = typed(("Lamp", "$40.00"), ("Delivery", "$6.50"), ("Total", "$46.50"))
    text = ask(bill, "What's the total without the delivery?").text
    assert text == "Total $46.50 less Delivery $6.50 leaves $40.00."


@pytest.mark.parametrize(
    "question", ["How much are the labour and call-out together?", "What is labour plus call-out?"]
)
def test_an_item_with_a_common_name_is_added_too(ask, question):
    bill = typed(("Call-out", "$45.00"), ("Labour", "$120.00"), ("Parts", "$18.50"))
    assert ask(bill, question).text == "Call-out $45.00 and Labour $120.00 come to $165.00."
