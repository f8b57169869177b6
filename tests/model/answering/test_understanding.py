import json

import pytest

from model import InputError, ModelChoice, Reader
from model.answering.text.page import Page
from model.answering.understanding.requests import in_view_of, understand
from model.core.request import KIND_OF
from model.core.weights import load_weights, save_weights
from tests.support.scenes import typed


@pytest.fixture
def wants(models):
    return lambda said, *earlier: [x.intent for x in understand(models.intents, said, earlier)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("What's the dose, and when does it expire?", ["dose", "expiry"]),
        ("what is the dose when does it expire", ["dose", "expiry"]),
        ("Who makes it? How heavy is it? Any nuts?", ["brand", "size", "allergen"]),
        ("Tell me the brand, weight and expiry date.", ["brand", "size", "expiry"]),
        ("What is this and what colour is it?", ["identify", "colour"]),
        ("When was it made? When does it expire?", ["made", "expiry"]),
        ("How much is the soup? How much is the pie?", ["price", "price"]),
        ("Does it contain milk and eggs?", ["allergen"]),
        ("Hi. Can you tell me what is in this can, please? Thank you.", ["product"]),
        ("What is this? What is this?", ["identify"]),
        ("Where is the cup?", ["where"]),
        ("Where did I buy this?", ["shop"]),
        ("What's the closest thing?", ["closest"]),
        ("What brand is the closest bottle?", ["brand"]),
        ("Can I take three of these?", ["dose"]),
        ("Is the light green?", ["hazard"]),
        ("What day was this purchase made?", ["date"]),
        ("How much change should I get?", ["change"]),
        ("How often does the ferry run?", ["duration"]),
    ],
)
def test_what_each_question_wants(wants, text, expected):
    assert wants(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "I've just opened it. Read me the date, would you?",
        "Sorry to bother you again. What's the total? I left my glasses upstairs.",
        "My neighbour brought this round, isn't that kind? Who makes it?",
        "Is there a price on it? How much is it?",
        "Is there a phone number here? Tell me what it is.",
        "The man who's waving, what number has he got on?",
        "Is this from Dr. Okoro?",
        "Did it cost $3.50?",
        "Is this salt and pepper?",
    ],
)
def test_talk_around_a_question_is_not_another_question(wants, text):
    assert len(wants(text)) == 1


def test_a_remark_is_kept_as_context(models):
    (request,) = understand(models.intents, "I'm allergic to sesame. Can I eat this?")
    assert "sesame" in request.context and request.intent == "allergen"


def test_a_fragment_continues_the_last_question_but_a_whole_question_does_not(wants):
    assert wants("and for children?", "What's the dose?") == ["dose"]
    assert wants("what about palm oil", "Any nuts in it?") == ["allergen"]
    assert wants("and who makes it?", "What's the dose?") == ["brand"]


def test_the_scene_says_whether_how_often_is_a_dose(models):
    (request,) = understand(models.intents, "How often?")
    scenes = typed("Take 2 tablets", "each Sunday"), typed("Ferries", "every 40 minutes")
    kinds = [in_view_of(Page(scene, models.intents), request).intent for scene in scenes]
    assert kinds == ["dose", "duration"]


def test_the_shipped_model_knows_every_intent(models):
    assert set(models.intents.asked("What is this?")) == set(KIND_OF)


@pytest.mark.slow
def test_weights_that_are_missing_damaged_or_too_new_are_named(tmp_path, medicine_file):
    with pytest.raises(InputError, match="holds no question model"):
        Reader(ModelChoice(answering=str(tmp_path)))
    (path := tmp_path / "questions.safetensors").write_text(json.dumps("cut short"))
    with pytest.raises(InputError, match=r"questions\.safetensors is damaged"):
        Reader(ModelChoice(answering=str(tmp_path))).ask(medicine_file, "Expiry?")
    save_weights(path, {}, {"version": 2})
    with pytest.raises(InputError, match="later release"):
        load_weights(path)
