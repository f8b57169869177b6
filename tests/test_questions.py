import pytest

from model.questions.splitting import understand


def wants(text, earlier=""):
    return [request.thing or request.topic for request in understand(text, earlier)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("What's the dose, and when does it expire?", ["dose", "expiry"]),
        ("what is the dose when does it expire", ["dose", "expiry"]),
        ("Who makes it? How heavy is it? Any nuts?", ["brand", "weight", "contains"]),
        ("Tell me the brand, weight and expiry date.", ["brand", "weight", "expiry"]),
        ("What is this and what colour is it?", ["identify", "open"]),
        ("Is this salt and pepper?", ["yes-no"]),
        ("Does it contain milk and eggs?", ["contains"]),
        ("Hi. Can you tell me what is in this can, please? Thank you.", ["open"]),
        ("What is this? What is this?", ["identify"]),
        ("Did it cost $3.50?", ["price"]),
        ("Is this from Dr. Okoro?", ["yes-no"]),
        ("What does the stop sign say?", ["read"]),
        ("Where is the cup?", ["where"]),
        ("Where did I buy this?", ["shop"]),
        ("What's the closest thing?", ["closest"]),
        ("What brand is the closest bottle?", ["brand"]),
        ("How long can I keep it?", ["expiry"]),
        ("Can I take three of these?", ["dose"]),
        ("Is the light green?", ["traffic"]),
    ],
)
def test_what_each_question_wants(text, expected):
    assert wants(text) == expected


def test_a_remark_is_kept_as_context():
    (request,) = understand("I'm allergic to sesame. Can I eat this?")
    assert "sesame" in request.context


def test_a_fragment_continues_the_last_question_but_a_whole_question_does_not():
    assert wants("and for children?", "What's the dose?") == ["dose"]
    assert wants("what about palm oil", "Any nuts in it?") == ["contains"]
    assert wants("and who makes it?", "What's the dose?") == ["brand"]
    assert wants("and for children?") == ["open"]
