"""Each stage against its equations, on numbers small enough to work out by hand."""

from math import e, exp, log, sqrt

import pytest
import torch
from pytest import approx
from torch import tensor

from model.captioner.config import Config
from model.captioner.decoder import Pointer
from model.captioner.defum import DepthAttention, depth_bias
from model.captioner.description import Calibration
from model.captioner.embeddings import Embeddings, place
from model.captioner.geometry import GeometryLayer, relative_geometry
from model.captioner.inputs import Concepts, Regions
from model.captioner.questions import QuestionGuide
from model.captioner.sgam import Sgam
from model.captioner.token_features import phoc
from train.core.presets import PRESETS
from train.fitting.captioner.loop import rate_factor
from train.fitting.captioner.loss import caption_loss

TWO = Config(width=2, heads=1, feed_forward=2, layout=False, word_size=2, appearance_width=2)
BOXES = tensor([[[0.0, 0, 2, 1], [4, 2, 8, 5]]])
"""Centres (1, 0.5) and (6, 3.5). Sizes 2 by 1 and 4 by 3."""
BOTH = tensor([[True, True]])


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


def fill(linear, weight, bias=0.0):
    linear.weight.copy_(torch.as_tensor(weight))
    if linear.bias is not None:
        linear.bias.copy_(torch.as_tensor(bias))


def test_geometry_equation_3():
    logs = relative_geometry(BOXES)[0]
    assert logs[0, 1].tolist() == approx([log(5 / 2), log(3 / 1), log(4 / 2), log(3 / 1)])
    assert logs[1, 0].tolist() == approx([log(5 / 4), log(3 / 3), log(2 / 4), log(1 / 3)])
    assert logs[0, 0].tolist() == approx([log(1e-3), log(1e-3), 0, 0])


def test_geometry_equations_4_to_7():
    stage = GeometryLayer(TWO)
    fill(stage.weigh, [[0, 0, 1, 0]], 1.0)  # s^g = 1 + log(w_j / w_i)
    fill(stage.layer.query_key_value, torch.eye(2).repeat(3, 1))
    fill(stage.layer.out, torch.eye(2))
    fill(stage.layer.feed_forward[-1], torch.zeros(2, 2))
    regions = tensor([[[1.0, -1], [-1, 1]]])  # the layer norm leaves these as they are
    result = stage(regions, relative_geometry(BOXES), None, BOTH)[0]

    own, other = 1 * exp(2 / sqrt(2)), (1 + log(2)) * exp(-2 / sqrt(2))
    attended = (own - other) / (own + other)
    assert result[0].tolist() == approx([1 + attended, -1 - attended], abs=1e-4)


def test_a_negative_geometry_weight_is_floored():
    stage = GeometryLayer(TWO)
    fill(stage.weigh, [[0, 0, 1, 0]])
    bias = stage.bias(relative_geometry(BOXES), None)[0, 0]
    assert bias.flatten().tolist() == approx([log(1e-6), log(log(2)), log(1e-6), log(1e-6)])


def test_question_guide_equations_8_to_11():
    guide = QuestionGuide(2)
    for linear, scale in ((guide.query, sqrt(2)), (guide.key, 1), (guide.seen, 2), (guide.said, 3)):
        fill(linear, scale * torch.eye(2))
    regions, mask = tensor([[[log(3), 0], [0, 4], [9, 9]]]), tensor([[True, True, False]])
    result = guide(tensor([[[1.0, 0]]]), regions, mask)
    # The scores are log 3 and 0, so the weights are 3/4 and 1/4.
    assert result.flatten().tolist() == approx([2 * 0.75 * log(3) + 3, 2 * 0.25 * 4])


def test_depth_bias_falls_with_the_difference_either_way_and_ignores_unknown_depth():
    bias = depth_bias(tensor([[9.0 + 1, 39 + 1, 0]]))[0]
    assert bias.flatten().tolist() == approx([0, -log(4), 0, -log(4), 0, 0, 0, 0, 0], abs=1e-6)


def test_depth_attention_with_its_residual_and_norm():
    attention = DepthAttention(3)
    fill(attention.query_key_value, torch.cat([torch.zeros(6, 3), torch.eye(3)]))
    result = attention(tensor([[[1.0, 0, 0], [0, 1, 0]]]), tensor([[10.0, 40]]), BOTH)
    # Weights 1 and 1/4 become 0.8 and 0.2. With the residual that is (1.8, 0.2, 0).
    centred = [1.8 - 2 / 3, 0.2 - 2 / 3, -2 / 3]
    spread = sqrt(sum(x * x for x in centred) / 3)
    assert result[0, 0].tolist() == approx([x / spread for x in centred], abs=1e-4)


def test_sgam_adds_a_concept_to_the_tokens_that_it_is_like():
    sgam = Sgam(2, 2)
    fill(sgam.query, sqrt(2) * log(3) * torch.eye(2))
    fill(sgam.key, torch.eye(2))
    concepts = Concepts(tensor([[[1.0, 0], [5, 5]]]), None, tensor([[True, False]]))
    result = sgam(torch.eye(2)[None], BOTH, concepts)
    length = sqrt(0.25**2 + 1)  # the weights are 3/4 and 1/4
    assert result.flatten().tolist() == approx([1, 0, 0.25 / length, 1 / length])


def test_a_box_is_embedded_with_its_depth():
    regions = Regions(None, None, tensor([[[0, 0.25, 0.5, 1]] * 2]), tensor([[52.0, 0]]), None)
    assert place(regions).flatten().tolist() == approx(
        [0, 0.25, 0.5, 1, 51 / 255, 1, 0, 0.25, 0.5, 1, 0, 0]
    )


def test_a_concept_is_the_sum_of_its_normalised_word_and_score():
    embeddings = Embeddings(TWO)
    fill(embeddings.concept_word[0], torch.eye(2))
    fill(embeddings.concept_score[0], [[4], [0]], [0, 2])
    concepts = Concepts(tensor([[[3.0, 1], [3, 1]]]), tensor([[0.9, 0.1]]), BOTH)
    assert embeddings.concepts(concepts).flatten().tolist() == approx([2, -2, 0, 0], abs=1e-3)


def test_pointer_equations_12_to_14():
    pointer = Pointer(TWO, words=1)
    fill(pointer.word, [[1, 1]], 0.5)
    fill(pointer.query, torch.eye(2), [1, 0])
    fill(pointer.key, [[1, 0], [0, 1], [0, 0], [0, 0]], [0, 1, 0, 0])
    keys, allowed = pointer.keys(tensor([[[1.0, 0], [0, 2]]])), tensor([[True, False] * 2])
    scores = pointer(tensor([[[1.0, 3]]]), keys, allowed, tensor([[0]])).flatten()
    # The query is (2, 3), and the keys are (1, 1) and (0, 3).
    assert scores[[0, 1, 3]].tolist() == approx([4.5, 5 / sqrt(2), 9 / sqrt(2)])
    assert scores.softmax(0)[[2, 4]].tolist() == [0, 0]


def test_phoc_of_two_letters():
    t, h = 19, 7
    level_2 = [t, 36 + h]
    level_3 = [72 + t, 72 + 2 * 36 + h]
    level_4 = [180 + t, 180 + 36 + t, 180 + 2 * 36 + h, 180 + 3 * 36 + h]
    pair = [504, 554]  # "th" is the first pair, and half of it lies in each half
    assert phoc("Th.").nonzero()[0].tolist() == level_2 + level_3 + level_4 + pair
    assert phoc("\u00a3").shape == (604,) and not phoc("\u00a3").any()


def test_the_losses_skip_steps_with_no_target():
    scores = tensor([[[0, log(2), log(5)], [9, 9, 9]]])
    targets = tensor([[[True, True, False], [False] * 3]])
    assert float(caption_loss(scores, targets, "softmax")) == approx(-log(3 / 8))
    assert float(caption_loss(scores, targets, "sigmoid")) == approx(-log(1 / 2 * 2 / 3 * 1 / 6))


def test_the_papers_schedule():
    steps = (0, 500, 1000, 9999, 10_000, 11_000)
    assert [rate_factor(n, PRESETS["paper"]) for n in steps] == approx([0.2, 0.6, 1, 1, 0.1, 0.01])


def test_platt_scaling():
    assert Calibration()(0.3) == approx(0.3)
    assert Calibration(slope=2, offset=-1)(0.75) == approx(9 / (9 + e))
