"""The fuller description."""

from dataclasses import replace

from model import answering
from model.answering.skills.scenery import tell_more
from model.answering.text.page import Page
from model.core.scene import Box, SceneObject
from model.vlm.proposing import Proposal
from tests.support.pictures import MEDICINE, SOUP


class Storyteller:
    """Says what a VLM might invent, and then denies the cat."""

    def propose(self, scene, prompt, limit, check):
        if prompt.startswith("Is there"):
            return Proposal("No" if "cat" in prompt else "Yes", 0.9)
        told = (
            "A cup is on a table with a sign that says Bayer 500. A cat sits by it. A lamp glows."
        )
        return Proposal(told, 0.9)


def test_a_claim_is_sure_only_with_a_second_source(models, see):
    cup = SceneObject("cup", Box(0.05, 0.4, 0.25, 0.6), 0.99)
    page = Page(replace(see(SOUP), objects=(cup,)), models.intents)
    text = tell_more(page, Storyteller(), lambda: None).clause
    assert text.startswith("A cup is on a table with a sign. It looks like a lamp glows.")
    assert "a cup on the left" in text and "Tomato Soup" in text
    assert "cat" not in text and "Bayer" not in text


def test_a_medicine_is_described_by_its_print_alone(models, see):
    text = answering.answer(models, see(MEDICINE), "Tell me more").text
    assert "Adults: take 2 tablets every 6 hours." in text
