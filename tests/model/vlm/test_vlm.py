"""The VLM, in 8-bit integers and as published."""

from dataclasses import replace

import pytest

from model import answering
from model.answering.models import Models
from model.core import phrases
from model.core.catalogue import CPU_VLM
from model.core.errors import Cancelled, never_cancelled
from model.core.scene import Orientation
from model.runtime import hub
from model.vlm.quick import QuickRunner, pixels_of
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
    quick = QuickRunner.load(hub.locate(CPU_VLM))
    scene, prompt = replace(see(SOUP), orientation=Orientation(1, True)), "Caf\u00e9  open?\nSay."
    stock = full_precision.vlm.runner.inputs(scene, prompt)
    assert quick.tokens_of(prompt) == stock["input_ids"][0].tolist()
    assert abs(pixels_of(scene) - stock["pixel_values"][0].cpu().numpy()).mean() < 0.003


def test_if_it_cannot_be_converted_the_model_is_used_as_it_is(models, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("model.vlm.quick.converted", full_disk)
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


def test_another_family_of_vlm_loads_and_its_nonsense_costs_no_printed_answer(
    models, see, tmp_path
):
    other = Models(replace(models.choice, vlm=random_models.qwen3_vl(tmp_path)), pytest.fail)
    scene = see(SOUP)
    assert "400 g" in answering.answer(other, scene, "How heavy is it?").text
    assert answering.answer(other, scene, "Who is the author?").status != "answered"


@pytest.mark.parametrize("power", [0.2, 1.5])
def test_a_bolder_or_shyer_vlm_gives_the_same_answers(models, see, monkeypatch, power):
    scene, propose = see(SOUP), models.vlm.propose

    def distorted(*arguments):
        proposal = propose(*arguments)
        return proposal._replace(probability=proposal.probability**power)

    monkeypatch.setattr(models.vlm, "propose", distorted)
    assert "Harlow Farm" in answering.answer(models, scene, "Who makes it?").text
    assert answering.answer(models, scene, "Which platform is it?").status == "declined"
