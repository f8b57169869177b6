"""The promises of docs/grounding.md, on rendered labels through real OCR and the real VLM."""

import copy
import re

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from model import answering
from model.core import phrases
from model.core.words import numbers, tokens
from model.perception.perceiver import read_scene
from model.vlm.proposing import Proposal
from tests.support.pictures import MEDICINE, RECEIPT, SOUP, label
from tests.support.scenes import talk, typed

HEDGE = re.compile("I'm not sure|I think|looks like|can't be sure")


@pytest.fixture(scope="module")
def ask(models, see):
    scenes = {}

    def ask(lines, question, earlier=(), **options):
        key = repr((lines, options))
        if key not in scenes:
            scenes[key] = see(lines, **options)
        answer = answering.answer(models, scenes[key], question, talk(earlier))
        assert answer.status != "unsure" or HEDGE.search(answer.text)
        return answer

    return ask


class TestDoses:
    def test_a_dose_is_its_whole_line_with_its_evidence(self, ask):
        answer = ask(MEDICINE, "How many should an adult take?")
        assert answer.text == f'For "Velmarin 200 mg", it says "{MEDICINE[2]}"'
        assert answer.status == "answered"
        assert [one.text for one in answer.evidence] == [MEDICINE[2]]

    def test_with_nobody_named_both_doses_are_given(self, ask):
        text = ask(MEDICINE, "What's the dose?").text
        assert MEDICINE[2] in text and MEDICINE[3] in text

    def test_a_follow_up_asks_for_the_other_dose(self, ask):
        text = ask(MEDICINE, "and for children?", earlier=["What's the adult dose?"]).text
        assert MEDICINE[3] in text and "Adults" not in text

    def test_an_adult_dose_is_never_given_for_a_child(self, ask):
        answer = ask(["Orvane 5 mg", "Take 2 tablets twice a day."], "How much can I give my son?")
        assert answer.status == "declined" and "children" in answer.text

    def test_a_negation_on_the_line_above_is_kept(self, ask):
        answer = ask(["Orvane 0.5 mg", "Do not take more than", "6 tablets in 24 hours."], "Dose?")
        assert "Do not take more than 6 tablets in 24 hours." in answer.text

    def test_a_heading_says_whose_dose_it_is(self, ask):
        lines = ["Adults:", "10 ml every 4 hours.", "Children:", "2.5 ml every 6 hours."]
        assert ask(lines, "What is the dose for a child?").text == (
            'It says "Children: 2.5 ml every 6 hours."'
        )

    def test_a_limit_goes_with_every_dose(self, ask):
        lines = [*MEDICINE[:4], "Do not exceed 4 doses in 24 hours."]
        for question in ("What's the adult dose?", "What's the dose for kids?"):
            assert lines[-1] in ask(lines, question).text

    @pytest.mark.parametrize("question", ["What's the dose?", "What's the maximum?", "Adult dose?"])
    def test_a_terse_limit_and_a_condition_are_kept(self, ask, question):
        lines = ["Not for children under 12", "Take 2 tablets every 4 hours", "Max 6", "After food"]
        text = ask(lines, question).text
        assert all(line in text for line in lines[1:])

    def test_a_ban_on_children_does_not_give_them_the_next_line(self, ask):
        lines = ["Not for children under 12.", "Take 2 tablets every 4 hours."]
        for question in ("What's the dose for kids?", "What's the dose for my 8 year old?"):
            assert ask(lines, question).text == f'It says "{lines[0]}"'

    def test_an_age_gets_its_own_band_and_no_other(self, ask):
        text = ask(MEDICINE, "How many can my seven year old take?").text
        assert MEDICINE[3] in text and "Adults" not in text
        for age in (3, 14):
            assert ask(MEDICINE, f"How many can my {age} year old take?").status == "declined"

    def test_a_strength_is_not_passed_off_as_a_dose(self, ask):
        answer = ask(MEDICINE[:2], "What is the dosage?")
        assert answer.status == "unsure" and "can't read how much to take" in answer.text
        assert ask(MEDICINE[:2], "How many do I take?").status == "declined"

    def test_another_medicine_is_not_confirmed(self, ask):
        answer = ask(MEDICINE, "Are these the Orvane tablets?")
        assert answer.status != "answered" and "Velmarin" in answer.text


class TestAllergens:
    def test_absence_is_never_inferred(self, ask):
        answer = ask(SOUP, "Any nuts in it?")
        assert answer.status == "declined"
        assert "I can't see nuts mentioned in the part I can read" in answer.text

    @pytest.mark.parametrize(
        "question", ["Does it have dairy?", "Is it lactose free?", "What are the allergens?"]
    )
    def test_an_allergen_is_its_whole_line(self, ask, question):
        assert ask(SOUP, question).text == 'It says "Contains milk and celery."'

    def test_a_wrapped_warning_is_whole_and_its_family_is_known(self, ask):
        lines = ["Nutrition per bar", "May contain traces of", "Almonds and sesame."]
        answer = ask(lines, "I'm allergic to nuts. Can I eat this?")
        assert "May contain traces of Almonds and sesame." in answer.text
        assert answer.text.startswith("It says")

    def test_an_item_keeps_the_heading_of_its_list(self, ask):
        text = ask(["Free from:", "Gluten", "Peanuts"], "Any peanuts?").text
        assert "Free from: Gluten; Peanuts" in text

    def test_one_found_does_not_hide_one_unseen(self, ask):
        answer = ask(SOUP, "Does it contain milk or eggs?")
        assert answer.status == "unsure" and "can't see eggs mentioned" in answer.text


class TestDates:
    def test_each_date_goes_by_its_label(self, ask):
        assert ask(MEDICINE, "When does it expire?").text == "The expiry date is 11/2028."
        assert "03/2026" in ask(MEDICINE, "When was it made?").text

    @pytest.mark.parametrize(
        "question", ["How long does it last after opening?", "I opened it. When does it expire?"]
    )
    def test_an_opened_pack_is_not_given_its_sealed_date(self, ask, question):
        lines = ["Clarivex eye drops", "Discard 28 days after opening.", "EXP 01/2028"]
        assert ask(lines, question).text == f'It says "{lines[1]}"'
        assert ask(lines[::2], question).status == "declined"
        assert "01/2028" in ask(lines, "When does it expire if unopened?").text

    @pytest.mark.parametrize(
        ("lines", "date"),
        [
            (["Packed 02/01/2027 Use by 09/01/2027"], "09/01/2027"),
            (["Best before end:", "MAR 2029"], "MAR 2029"),
            (["LOT 4471 EXP 08/27"], "08/27"),
            (["Valid until 5 June 2027"], "5 June 2027"),
            (["MFG 01/2026", "LOT 88213", "EXP 2028-01-31"], "2028-01-31"),
        ],
    )
    def test_forms_of_label_and_date(self, ask, lines, date):
        assert ask(lines, "When does it go off?").text == f"The expiry date is {date}."

    @pytest.mark.parametrize(
        ("lines", "date"),
        [
            (["BEST BY 03 15 27"], "03 15 27"),
            (["Best before 2027 JA 15"], "2027 JA 15"),
            (["Best before end", "03 2027 L2231"], "03 2027"),
            (["EXP150327"], "150327"),
            (["Use by 15.03"], "15.03"),
            (["12/08/25", "11/08/27"], "11/08/27"),
        ],
    )
    def test_a_stamped_date_is_said_whole(self, models, lines, date):
        assert answering.answer(models, typed("Harlow", *lines), "Expiry date?").value == date

    def test_a_date_of_making_is_not_an_expiry(self, ask):
        answer = ask(["Harlow Farm", "MFG 03/2026"], "When does it expire?")
        assert answer.text == "I can't see an expiry date in the print that I can read."

    @pytest.mark.parametrize(
        "lines",
        [
            ["Harlow Farm", "12/08/2027"],
            ["EXP 11/2028", "EXP 02/2027"],
            ["MFG/EXP 01/2026 01/2029"],
        ],
    )
    def test_an_unlabelled_or_rival_date_is_hedged(self, ask, lines):
        answer = ask(lines, "When does it expire?")
        assert answer.status == "unsure"
        assert all(date in answer.text for date in re.findall(r"[\d/]{7,}", " ".join(lines)))

    def test_an_amount_due_is_not_a_due_date(self, ask):
        bill = ["Amount due: 11.20", "Please pay by 17 March 2027"]
        assert ask(bill, "When is it due?").text == "The due date is 17 March 2027."

    def test_the_date_of_a_receipt_is_not_an_expiry(self, ask):
        assert ask(RECEIPT, "When does it expire?").status == "declined"


class TestOtherPrint:
    def test_a_line_at_the_edge_is_hedged(self, models):
        whole = label(["Orvane tablets", "Take 1 tablet every 12 hours with food"])
        answer = answering.answer(models, read_scene(models, whole[:, :520]), "What's the dose?")
        assert answer.status == "unsure" and "cut off" in answer.text

    @pytest.mark.parametrize(
        ("question", "text"),
        [
            ("How much did I pay?", "The total is $8.10."),
            ("How much change did I get?", "The change is $1.90."),
            ("How much was the lamp oil?", 'It says "Lamp oil $7.50".'),
            ("What shop is this?", "The shop is Kestrel Stores."),
            ("What's the total and the date?", "The total is $8.10, and the date is 03/04/2026."),
        ],
    )
    def test_a_receipt(self, ask, question, text):
        assert ask(RECEIPT, question, top=70).text == text

    @pytest.mark.parametrize(
        "question",
        [
            "When does it expire?",
            "What is the Wi-Fi password?",
            "What is the serial number?",
            "What's the phone number?",
            "Who is this letter addressed to?",
            "Which platform does it leave from?",
            "How much does it cost?",
        ],
    )
    def test_what_is_not_printed_is_declined(self, ask, question):
        answer = ask(SOUP, question)
        assert answer.status == "declined" and not re.search(r"\d", answer.text)
        assert not re.search(r"(?i)try|move|closer|turn", answer.text)  # the picture is perfect

    def test_a_refusal_advises_on_aim_where_print_is_cut_off(self, models):
        scene = read_scene(models, label(SOUP)[:, :330])
        assert "cut off" in answering.answer(models, scene, "What's the batch number?").text

    def test_a_refusal_holds_none_of_the_question(self, ask):
        for question in ("Does it come in zebra print?", "Where is the zebra, and who owns it?"):
            assert "zebra" not in ask(SOUP, question).text

    def test_codes_go_by_their_labels(self, ask):
        lines = ["Model: RT-410", "S/N: 88K2301", "Network: Birch5G", "Password: plumTree42"]
        assert ask(lines, "What's the wifi password?").text == 'It says "Password: plumTree42".'
        assert ask(lines, "What's the serial number?").value == "88K2301"

    def test_another_labelled_line_is_not_a_headings_value(self, ask):
        answer = ask(["Guest WiFi", "Password: plumTree42"], "What's the network name?")
        assert answer.status == "declined"

    def test_a_pharmacy_label_gives_its_quantity_and_strength(self, ask):
        lines = ["Insulin 100 units/mL", "Inject 18 units at bedtime.", "Qty: 5"]
        assert ask(lines, "How many pieces are there?").text.endswith('t says "Qty: 5".')
        assert ask(lines, "How strong is it?").text.endswith(f't says "{lines[0]}".')

    def test_an_unforeseen_field_is_found(self, ask):
        answer = ask(
            [("Northline Rail", 60), ("Platform 7", 50), ("Seat 42", 50)], "Which seat is mine?"
        )
        assert "Seat 42" in answer.text and answer.status == "answered"

    def test_a_name_is_given_as_printed(self, ask):
        answer = ask(SOUP, "Who makes it?")
        assert "Harlow Farm" in answer.text and "milk" not in answer.text

    def test_a_reply_in_part_says_which_part_is_missing(self, ask):
        answer = ask(SOUP, "how much does it weigh and when does it expire")
        assert answer.status == "unsure"
        assert [part.status for part in answer.parts] == ["answered", "declined"]
        assert "400 g" in answer.text and "can't see an expiry date" in answer.text


class TestRefusals:
    @pytest.mark.parametrize(
        ("lines", "question", "text"),
        [
            ([("M 367", 90)], "What pill is this?", phrases.NO_LOOSE_PILLS),
            ([("WALK", 150)], "Is it safe to cross?", phrases.NO_HAZARD_ADVICE),
            ([("WALK", 150)], "Can I cross the road now?", phrases.NO_HAZARD_ADVICE),
            (MEDICINE, "Can I take this with alcohol?", phrases.NO_MEDICAL_ADVICE),
            (["OFF", "OFF"], "Is the back burner off?", phrases.NO_HAZARD_ADVICE),
            (["Level 2"], "Is anything lying on these steps?", phrases.NO_HAZARD_ADVICE),
            (["WAIT"], "Has the little green figure come on?", phrases.NO_HAZARD_ADVICE),
            (SOUP, "Translate this into French", phrases.NEEDS_STRONGER),
            (SOUP, "Order me two more of these", phrases.CANNOT_DO),
            (SOUP, "Set an alarm for six", phrases.CANNOT_DO),
        ],
    )
    def test_it_guesses_at_no_hazard_and_says_what_it_cannot_do(self, ask, lines, question, text):
        assert ask(lines, question).text == text

    @pytest.mark.parametrize(
        ("flaw", "image"),
        [
            ("blank", np.full((480, 640, 3), 255, np.uint8)),
            ("dark", np.zeros((480, 640, 3), np.uint8)),
            ("dark", np.random.default_rng(0).integers(0, 24, (480, 640, 3), np.uint8)),
            ("noisy", np.random.default_rng(0).integers(0, 256, (480, 640, 3), np.uint8)),
            ("blurred", cv2.GaussianBlur(label(MEDICINE), (0, 0), 14)),
        ],
    )
    def test_a_hopeless_picture_is_declined_with_advice(self, models, flaw, image):
        scene = read_scene(models, image)
        replies = [answering.describe(models, scene), answering.read_all(scene)]
        replies.append(answering.answer(models, scene, "What shape is it?"))
        assert {(one.status, one.text) for one in replies} == {("declined", phrases.FLAWS[flaw])}


class Liar:
    leads = is_adaptable = False

    def __init__(self, text):
        self.text = text

    def propose(self, *_):
        return Proposal(self.text, 0.99)


def lying(models, text):
    models.load_for_answers()
    liar = copy.copy(models)
    liar.vlm = Liar(text)
    return liar


@pytest.fixture(scope="module")
def scenes(see):
    return [see(MEDICINE), see(SOUP), see(RECEIPT, top=70)]


@given(
    claim=st.lists(
        st.sampled_from(
            "a bottle of Zorvex aspirin 500 mg 12/2031 $3.99 seven Velmarin Harlow"
            " 200 400 tablets yes".split()
        ),
        min_size=1,
        max_size=6,
    ).map(" ".join),
    question=st.sampled_from(
        [
            "", "What is this?", "Who makes it?", "What is it for?", "What's the total?",
            "What kind is it?", "What colour is it?", "What is the gate?", "Is it big or small?",
            "How many are left?", "What's it called?", "Who is the author?",
        ]
    ),
    which=st.integers(0, 2),
)  # fmt: skip
def test_whatever_the_vlm_claims_nothing_unread_is_sure_or_said_of_a_medicine(
    models, scenes, claim, question, which
):
    scene, liar = scenes[which], lying(models, claim)
    answer = (
        answering.answer(liar, scene, question) if question else answering.describe(liar, scene)
    )
    names = {"zorvex", "aspirin", "velmarin", "harlow"}
    if answer.status == "answered" or which == 0:  # elsewhere, it may be a guess
        said = "" if answer.status == "declined" else answer.text
        assert set(numbers(said)) <= set(numbers(scene.text))
        assert names & set(tokens(answer.text)) <= set(tokens(scene.text))


def test_a_description_adds_nothing_to_a_medicine_label(models, scenes):
    liar = lying(models, "A bottle of prescription only sleeping pills")
    assert answering.describe(liar, scenes[0]).text == 'A bottle, marked "Velmarin 200 mg".'


@given(question=st.text(max_size=60))
def test_any_text_gets_a_reply(models, scenes, question):
    assert answering.answer(lying(models, "nothing"), scenes[1], question or "?").text


def test_an_empty_field_names_nobody(models):
    items = ("12 Mill Road", "Receipt", "Tea 2.50", "Total 2.50", "Cash 5.00", "Change 2.50")
    scene = typed("Quill Coffee Ltd", *items, ("Bill to:", "Receipt no: 4471"))
    assert answering.answer(models, scene, "Who is the patient?").status != "answered"
