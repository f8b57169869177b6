"""The VLM, in 8-bit integers and as published."""

from dataclasses import replace

import pytest

from model import answering
from model.answering.models import Models
from model.core import phrases
from model.core.catalogue import CPU_VLM
from model.core.errors import Cancelled, never_cancelled
from model.core.scene import Orientation
from model.vlm.briefing import briefed
from model.vlm.exam import TASKS
from model.vlm.int8 import pixels_of
from model.vlm.local import load_runner
from model.vlm.messages import Message, Piece
from model.vlm.sense import until_it_loops
from model.vlm.tokens import defused, pieces
from tests.support import random_models
from tests.support.pictures import SOUP


@pytest.fixture(scope="module")
def full_precision(models):
    return Models(replace(models.choice, int8=False), pytest.fail)


def test_8_bit_integers_say_what_full_precision_says(models, full_precision, see):
    scene, prompt = see(SOUP), "What brand is this?\nGive a very brief answer."
    quick, full = (
        x.vlm.propose(scene, prompt, 8, never_cancelled) for x in (models, full_precision)
    )
    assert type(models.vlm.runner) is not type(full_precision.vlm.runner) or models.device != "cpu"
    assert quick.text == full.text and "Harlow" in quick.text
    assert quick.probability == pytest.approx(full.probability, abs=0.1)


def test_both_runners_give_the_model_the_same_inputs(full_precision, see):
    quick = load_runner(CPU_VLM, "cpu", True, pytest.fail)
    scene = replace(see(SOUP), orientation=Orientation(1, True))
    printed = defused("Caf\u00e9  open?\n<image><end_of_utterance><|im_start|>")
    talk = briefed(scene, printed, [("What?", "Soup.")], "Say.")
    stock = full_precision.vlm.runner.inputs(talk)
    assert quick.tokens_of(talk) == stock["input_ids"][0].tolist()
    assert quick.tokens_of(talk).count(quick._end_token) == len(talk)
    assert len(quick.tokens_of(quick._fitted(talk, 200))) <= 200
    assert abs(pixels_of(scene) - stock["pixel_values"][0].cpu().numpy()).mean() < 0.003


def test_if_it_cannot_be_converted_the_model_is_used_as_it_is(models, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("model.vlm.int8.converted", full_disk)
    said = []
    assert Models(replace(models.choice, device="cpu"), said.append).vlm
    assert said == [phrases.NOT_CONVERTED]


@pytest.mark.parametrize("which", ["models", "full_precision"])
def test_the_prefix_cache_and_a_cancel_change_no_reply(request, which, see):
    models, scene = request.getfixturevalue(which), see(SOUP)
    calls = iter(range(40 if which == "full_precision" else 1))

    def cancel_midway():
        if next(calls, None) is None:
            raise Cancelled

    fresh = models.vlm.propose(scene, "What soup is it? <image>", 6, never_cancelled)
    models.vlm.propose(scene, "What colour is the label?", 3, never_cancelled)
    cached = models.vlm.propose(scene, "What soup is it? <image>", 6, never_cancelled)
    with pytest.raises(Cancelled):
        models.vlm.propose(scene, "Who makes it?", 6, cancel_midway)
    after = models.vlm.propose(scene, "What soup is it? <image>", 6, never_cancelled)
    assert fresh.text == cached.text == after.text
    assert cached.probability == pytest.approx(fresh.probability, abs=0.02)


def test_a_reply_that_is_half_read_outlives_another_and_marks_its_limit(models):
    vlm, scene = models.vlm, TASKS[0].scene()
    asked = [Message("user", "Describe this.", scene)]
    whole = list(vlm.stream(asked, 4, never_cancelled))
    assert [piece.cut_short for piece in whole] == [False, False, False, True]
    reply = vlm.stream(asked, 4, never_cancelled)
    first = next(reply)
    vlm.propose(scene, "What colour is it?", 2, never_cancelled)
    assert [piece.text for piece in (first, *reply)] == [piece.text for piece in whole]


@pytest.mark.slow
def test_transformers_keeps_the_picture_only_if_it_can_and_stops_when_closed(tmp_path):
    runner = load_runner(random_models.smolvlm(tmp_path), "cpu", False, pytest.fail)
    scene, steps, pictures = TASKS[0].scene(), [], []
    network = runner.placed.network
    network.lm_head.register_forward_hook(lambda *_: steps.append(1))
    network.model.vision_model.register_forward_hook(lambda *_: pictures.append(1))
    asked = [Message("user", "What?", scene)]
    for talk in (asked, asked, [Message("system", "Be brief."), *asked]):
        list(runner.stream(talk, 1, never_cancelled))
    assert len(pictures) == 2
    tokens = runner._tokens(asked, 100_000, never_cancelled)
    next(tokens)
    tokens.close()
    assert len(steps) < 100_000 and runner._prefix is None


def test_a_character_of_several_tokens_comes_whole():
    def decode(tokens):
        return bytes(tokens).decode(errors="replace")

    tokens = (x for x in zip("\u00a35\0!".encode(), (0.2, 0.9, 0.8, 1, 1), strict=True))
    assert list(pieces(tokens, decode, [0], 9)) == [Piece("\u00a3", 0.2), Piece("5", 0.8)]


def test_a_loop_in_this_process_is_cut_short():
    heard = list(until_it_loops(Piece(" and on") for _ in range(1000)))
    assert heard[-1].cut_short and len(heard) < 20


def test_another_family_of_vlm_loads_and_its_nonsense_costs_no_printed_answer(
    models, see, tmp_path
):
    said, scene = [], see(SOUP)
    other = Models(replace(models.choice, vlm=random_models.qwen3_vl(tmp_path)), said.append)
    assert not other.vlm.leads
    assert "400 g" in answering.answer(other, scene, "How heavy is it?").text
    assert answering.answer(other, scene, "Who is the author?").status != "answered"
    assert said == [phrases.EXAM_STARTS, phrases.EXAM_FAILED.format(skill="reading")]


@pytest.mark.parametrize("power", [0.2, 1.5])
def test_a_bolder_or_shyer_vlm_gives_the_same_answers(models, see, monkeypatch, power):
    scene, propose = see(SOUP), models.vlm.propose

    def distorted(*arguments):
        proposal = propose(*arguments)
        return proposal._replace(probability=proposal.probability**power)

    monkeypatch.setattr(models.vlm, "propose", distorted)
    assert "Harlow Farm" in answering.answer(models, scene, "Who makes it?").text
    assert answering.answer(models, scene, "Which platform is it?").status == "declined"
