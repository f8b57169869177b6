"""What users stored with each release. That release's own code wrote these, at a tiny size."""

import copy
import json
import shutil

import pytest
from safetensors import safe_open

from model import answering
from model.answering.models import Models
from model.answering.text.intents import IntentModel
from model.captioner.captioner import Captioner
from model.core.catalogue import ModelChoice
from tests.support.running import ROOT
from tests.support.scenes import typed
from train import run as training

STORED = ROOT / "tests" / "stored"
pytestmark = pytest.mark.slow


def test_a_version_1_checkpoint_says_what_it_said_then():
    captioner = Captioner.load(STORED / "checkpoint-1", ModelChoice.features, "cpu", pytest.fail)
    scene = typed("Kestrel Stores", ("Total", "8.10"), "EXP 11/2028")
    clauses = captioner.caption(scene, ["What is the total?", "When does it expire?"]).clauses
    assert [one.text for one in clauses] == ["the date is Kestrel Stores"] * 2
    assert [one.confidence for one in clauses] == pytest.approx([0.009462, 0.011036], rel=0.01)


def test_a_version_2_checkpoint_says_what_it_said_then():
    captioner = Captioner.load(STORED / "checkpoint-2", ModelChoice.features, "cpu", pytest.fail)
    scene = typed("Kestrel Stores", ("Total", "8.10"), "EXP 11/2028")
    caption = captioner.caption(scene, ["Which shop is it?", "What is the total?"], "a receipt")
    assert caption.sentence == "A receipt from Kestrel Stores with a total of 8.10."


def test_a_version_1_run_goes_on_from_where_it_was_killed(tmp_path, capsys):
    out = shutil.copytree(STORED / "run-1", tmp_path / "run")
    flags = ["--preset", "smoke", "--painted", "0", "--fit", "captioner", "--device", "cpu"]
    assert training.main([*flags, "--out", str(out), "--cache", str(tmp_path / "cache")]) == 0
    assert "Resuming from step 10" in capsys.readouterr().err
    with safe_open(out / "resume.safetensors", framework="pt") as file:
        losses = json.loads(file.metadata()["progress"])["losses"]
    # New weights would start again at a loss of 5.
    assert len(losses) == 40 and losses[9] == 3.085 and max(losses[10:]) < 3.6
    assert (out / "model.safetensors").exists()


def test_a_version_1_question_model_opens(models):
    """The one that f512499 shipped, with the weights of its hashed words set to zero."""
    stored = copy.copy(models)
    stored.intents = IntentModel.load(STORED / "answering-1/questions.safetensors", models.language)
    assert "task" not in stored.intents.asked("What do I have to do?")
    assert stored.intents.demands("Please return the form.") > 0.5
    assert "11/2028" in answering.answer(stored, typed("EXP 11/2028"), "When does it expire?").text


def test_a_version_1_selector_opens_and_is_not_given_a_reader_that_it_never_saw():
    """Four trees of the one that f512499 shipped."""
    stored = Models(ModelChoice(answering=str(STORED / "answering-1")), pytest.fail)
    assert len(stored.selector.arrays["root"]) == 4 and stored.adapter is None
    assert "8.10" in answering.answer(stored, typed(("Total", "8.10")), "What is the total?").text
