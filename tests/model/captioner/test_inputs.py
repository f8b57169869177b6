"""Objects, depth and concepts reach the captioner on every path, and depth decides an answer."""

import json

import pytest

from model import ModelChoice, Reader
from model.answering.selection.depths import depth_asked
from tests.support import pictures, random_models
from tests.support.running import run
from tests.support.scenes import typed

NEARER, FARTHER = "What does the nearer sign say?", "What does the farther sign say?"
SIGNS = {
    "Orvane Bakery": pictures.two_signs(("Orvane Bakery", 250), ("Kestrel Hotel", 150)),
    "Kestrel Hotel": pictures.two_signs(("Orvane Bakery", 150), ("Kestrel Hotel", 250)),
}
"""By the nearer one. They differ only in what the depth model makes of them."""


@pytest.fixture(scope="module")
def depth(tmp_path_factory):
    return random_models.depth_anything(tmp_path_factory.mktemp("depth"), list(SIGNS.values()))


@pytest.fixture
def files(tmp_path):
    return {text: pictures.save(one, tmp_path / f"{text}.png") for text, one in SIGNS.items()}


def check(reply, text):
    assert f'sign says "{text}"' in reply["text"]
    assert reply["source"] == "captioner"
    assert reply["inputs"] == ["text", "objects", "depth", "concepts"]


@pytest.mark.slow
class TestEveryPath:
    def test_reader(self, depth):
        reader = Reader(ModelChoice(answerer="captioner", depth=depth), pytest.fail)
        for picture, near, far in zip(SIGNS.values(), SIGNS, reversed(SIGNS), strict=True):
            check(reader.ask(picture, NEARER).to_json(), near)
            check(reader.ask(picture, FARTHER).to_json(), far)

    def test_ask(self, depth, files):
        flags = "--json", "--answerer", "captioner", "--depth", depth
        check(
            json.loads(run("ask", files["Kestrel Hotel"], NEARER, *flags).stdout), "Kestrel Hotel"
        )

    def test_batch(self, depth, files, tmp_path):
        rows = [{"id": x, "image": str(path), "question": NEARER} for x, path in files.items()]
        (questions := tmp_path / "questions.json").write_text(json.dumps(rows))
        done = run("batch", questions, "--answerer", "captioner", "--depth", depth)
        for text, line in zip(SIGNS, done.stdout.splitlines(), strict=True):
            check(json.loads(line), text)

    def test_the_live_loop_which_also_sums_up(self, depth, files, launch):
        live = launch(
            "--camera", files["Kestrel Hotel"], "--answerer", "captioner", "--depth", depth
        )
        live.expect("description")
        check(live.ask(NEARER), "Kestrel Hotel")
        check(live.ask(FARTHER), "Orvane Bakery")
        summed = live.ask("sum it up")["text"]
        assert all(text in summed for text in SIGNS)

    def test_without_depth_it_is_never_sure_which_is_nearer(self):
        reader = Reader(ModelChoice(answerer="captioner", depth=""), pytest.fail)
        answer = reader.ask(SIGNS["Kestrel Hotel"], NEARER)
        assert answer.status != "answered"
        assert answer.inputs == ("text", "objects", "concepts")


@pytest.mark.parametrize(
    ("question", "asked"),
    [
        ("Read me the sign closest to me", "near"),
        ("What's written on the van in the background?", "far"),
        ("What does the sign on the far left say?", ""),
        ("How far is Orvane?", ""),
        ("What does it say about the nearest exit?", ""),
    ],
)
def test_which_questions_pick_their_print_by_depth(question, asked):
    assert depth_asked(question, typed("Nearest exit", "Orvane 3 km")) == asked
