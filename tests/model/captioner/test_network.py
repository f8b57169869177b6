"""What must hold for any weights: padding, order, caching and the future change nothing."""

from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from model.captioner.captioner import Captioner
from model.captioner.checkpoint import Checkpoint, load_checkpoint, save_checkpoint
from model.captioner.config import NAMED, Config, named
from model.captioner.decoding import beam_search
from model.captioner.exported import ExportedNetwork
from model.captioner.inputs import Regions, Steps, arrays_in, refilled, scene_inputs
from model.captioner.network import Network
from model.captioner.placed import stack, stepper
from model.captioner.tokens import spell_out, tokenise
from model.captioner.vocabulary import COPIED, END, PASS, START, UNKNOWN, Vocabulary
from model.core.scene import Box, Concept, Orientation, SceneObject
from model.runtime import devices
from tests.support.scenes import typed
from train.core.presets import PRESETS
from train.data.fields.batches import FieldBatcher, make_vocabulary
from train.data.fields.turns import Exchange, Question
from train.data.fields.varying import with_depth
from train.fitting.captioner.loss import caption_loss

TINY = Config(width=16, heads=2, feed_forward=16, appearance_width=8, decoder_layers=2)
PAPERS = replace(TINY, layout=False, lines=False, clauses=False, shared_scene=False)
FLUENT = replace(TINY, fluent=True, cues=True)
REWORDING = replace(FLUENT, hints=True, rewords=True)
OURS = {"plain": TINY, "fluent": FLUENT, "rewording": REWORDING}
CONFIGS = {
    "fluent": FLUENT,
    "rewording": REWORDING,
    **{name: named(name, TINY) for name in NAMED},
    "paper": replace(PAPERS, scoring="sigmoid", text_layers=1, text_size=16),
}
every_config = pytest.mark.parametrize("config", CONFIGS.values(), ids=CONFIGS)
WORDS = make_vocabulary(REWORDING)
SHOP = Question("Which shop?", "shop", "shop", ([0, 1],))
TOTAL = Question("How much did I pay?", "total", "total", ([3], [5]))
ABSENT = Question("When does it expire?", "expiry", "expiry")


def scene(*more):
    text = typed("Kestrel Stores", ("Total", "8.10"), ("Cash", "8.10"), *more)
    look = np.arange(512, dtype=np.float32)
    lines = [
        replace(x, words=tuple(replace(w, features=look) for w in x.words)) for x in text.lines
    ]
    text = replace(text, lines=tuple(lines))
    things = [SceneObject(x, Box(0.1 * n, 0, 0.5, 0.9), 0.9, look**n) for n, x in enumerate("abc")]
    concepts = (Concept("receipt", 0.7), Concept("paper", 0.2))
    return with_depth(replace(text, objects=tuple(things), concepts=concepts), Random(0), None)


@pytest.fixture
def row(language):
    def row(config, turns=(("a receipt", [SHOP, ABSENT, TOTAL]),), seen=None):
        seen, turns = seen or scene(), [Exchange(asked, initial) for initial, asked in turns]
        made = FieldBatcher(config, WORDS, language).row(Random(0), seen, tokenise(seen, 99), turns)
        return refilled(made, map(torch.as_tensor, arrays_in(made)))

    return row


def network(config, words=WORDS, seed=0):
    torch.manual_seed(seed)
    net = Network(config, len(words)).eval()
    if net.decoder.cueing:  # it starts at zero, which would hide any fault in it
        net.decoder.cueing.weigh.reset_parameters()
    return net


def scores(config, *rows):
    with torch.no_grad():
        return network(config)(*stack(rows)[:3])


@every_config
def test_padding_changes_nothing(row, config):
    short = row(config, [("", [TOTAL])], replace(scene(), objects=None, concepts=None))
    alone = scores(config, short)[0]
    padded = scores(config, short, row(config, seen=scene("Thank you for coming")))[0]
    assert_close(padded[: len(alone), : alone.shape[1]], alone, atol=1e-4, rtol=1e-4)
    assert padded.softmax(-1)[:, alone.shape[1] :].sum() == 0


@every_config
def test_the_order_of_regions_changes_nothing(row, config):
    first = row(config, [("a receipt", [replace(TOTAL, places=([3],))])])
    order, perceived = (
        torch.tensor([3, 4, 0, 5, 1, 2]),
        first.perceived,
    )  # 4 still follows the copied 3
    moved_to = order.argsort()
    shuffled = perceived._replace(
        objects=Regions(*(part.flip(0) for part in perceived.objects)),
        tokens=Regions(*(part[order] for part in perceived.tokens)),
        concepts=type(perceived.concepts)(*(part.flip(0) for part in perceived.concepts)),
        **{x: getattr(perceived, x)[order] for x in ("phoc", "confidence", "runs_on")},
    )
    if config.layout:
        relations = perceived.relations[order][:, order]
        shuffled = shuffled._replace(relations=relations, shapes=perceived.shapes[order])
    copied = torch.where(first.steps.token > 0, moved_to[first.steps.token - 1] + 1, 0)
    second = first._replace(perceived=shuffled, steps=first.steps._replace(token=copied))
    if config.cues:
        second = second._replace(prompt=first.prompt._replace(cues=first.prompt.cues[:, order]))
    choices = [*range(len(WORDS)), *(WORDS.copy(n, x) for n in order.tolist() for x in (0, 1))]
    assert_close(scores(config, second), scores(config, first)[..., choices], atol=1e-4, rtol=1e-4)


@every_config
def test_stepping_with_the_cache_equals_one_pass(row, config):
    net, (perceived, prompt, steps, _) = network(config), stack([row(config)])
    memory, one_by_one = net.encode(perceived, prompt), []
    for n in range(steps.word.shape[1]):
        step, memory = net.decoder(memory, Steps(*(part[:, n : n + 1] for part in steps)))
        one_by_one.append(step)
    assert_close(torch.cat(one_by_one, 1), net(perceived, prompt, steps), atol=1e-4, rtol=1e-4)


@every_config
def test_no_step_sees_the_future(row, config):
    true = row(config)
    word, token = true.steps.word.clone(), true.steps.token.clone()
    word[4:], token[4:] = UNKNOWN, 2
    before = scores(config, true)[0]
    after = scores(config, true._replace(steps=true.steps._replace(word=word, token=token)))[0]
    assert torch.equal(before[:4], after[:4]) and not torch.allclose(before[4], after[4])


@pytest.mark.parametrize("config", OURS.values(), ids=OURS)
def test_turns_that_share_a_scene_do_not_see_each_other(row, config):
    alone = scores(config, row(config, [("a bill", [SHOP])]))[0]
    packed = scores(config, row(config, [("a receipt", [TOTAL, ABSENT]), ("a bill", [SHOP])]))[0]
    assert_close(packed[-len(alone) :], alone, atol=1e-4, rtol=1e-4)


@every_config
def test_a_config_hears_exactly_the_inputs_that_it_has_stages_for(row, config):
    def matters(**changes):
        return not torch.allclose(
            scores(config, row(config)), scores(config, row(config, **changes)), atol=1e-5
        )

    reworded = [("a receipt", [replace(SHOP, text="Who sold it?"), ABSENT, TOTAL])]
    assert matters(turns=reworded) == config.questions
    assert matters(turns=[("a cat", [SHOP, ABSENT, TOTAL])]) == config.questions
    assert matters(seen=with_depth(scene(), Random(5), None)) == config.depth
    assert matters(seen=replace(scene(), concepts=(Concept("dog", 0.9),))) == config.concepts


@pytest.mark.parametrize(
    "config", [TINY, REWORDING, CONFIGS["paper"]], ids=["full", "rewording", "paper"]
)
def test_every_weight_learns(row, config):
    net, (*given, targets) = network(config), stack([row(config)])
    caption_loss(net(*given), targets, config.scoring).backward()
    assert not [name for name, x in net.named_parameters() if x.grad is None or not x.grad.any()]


def test_the_paper_preset_has_the_papers_shape():
    with torch.device("meta"):
        net = Network(PRESETS["paper"].config, 6736)
    assert len(net.prompt.text.bert.encoder.layer) == 3
    assert [len(x.layers) for x in (net.embeddings.defum, net.geometry, net.decoder)] == [2, 2, 4]
    assert (net.decoder.layers[0].heads, net.decoder.layers[0].out.in_features) == (12, 768)


def test_a_stage_cannot_be_on_without_its_input():
    with pytest.raises(ValueError, match="sgam needs concepts"):
        Config(concepts=False)


@pytest.mark.parametrize("seed", range(4))
def test_a_wide_beam_finds_the_best_of_all_paths_and_a_beam_of_one_is_greedy(row, seed):
    config, words, seen = replace(TINY, max_steps=3), Vocabulary(["it"]), typed("Kestrel")
    net, tokens = network(config, words, seed).requires_grad_(False), tokenise(seen, 9)
    net.decoder.pointer.word.bias[[END, PASS]] -= 3  # or the best path is the empty one
    memory = net.encode(*stack([row(config, [("", [ABSENT])], seen)])[:2])

    def chances(path):
        fed = [(*words.fed_back(c, tokens), 1, 1, n) for n, c in enumerate((START, *path[:-1]))]
        return net.decoder(memory, Steps(*torch.tensor([fed]).unbind(-1)))[0][0].log_softmax(-1)

    going = (words.word("it"), words.copy(0))
    paths = [
        (*start, end) for n in range(3) for start in product(going, repeat=n) for end in (END, PASS)
    ]
    totals = {
        x: float(chances(x)[range(len(x)), x].sum()) for x in [*paths, *product(going, repeat=3)]
    }

    def search(beam):
        return beam_search(stepper(net.decoder, memory), config, tokens, words, 1, beam)[0]

    best = search(32)
    assert best.score == pytest.approx(max(totals.values()), abs=1e-4)

    greedy = [choice for choice, _ in search(1).done[0][:3]]
    allowed = chances(greedy).index_fill(1, torch.tensor([START, UNKNOWN, COPIED]), -99)
    assert greedy == allowed.argmax(-1).tolist()


@pytest.mark.parametrize("beam", [1, 3])
@pytest.mark.parametrize("seen", [typed(), scene()], ids=["empty", "receipt"])
@pytest.mark.parametrize("config", OURS.values(), ids=OURS)
def test_every_question_gets_a_clause_whatever_the_weights(language, config, seen, beam):
    captioner = Captioner.in_pytorch(
        Checkpoint(network(replace(config, max_steps=5)), WORDS), language
    )
    clauses = captioner.caption(
        seen, ["Why?", "", "Who? " * 99, "\ud800", "When?"], beam=beam
    ).clauses
    assert len(clauses) == 5 and all(0 <= clause.confidence <= 1 for clause in clauses)


@pytest.mark.parametrize("name", ["shipped", "m4c-captioner"])
def test_onnx_runtime_says_what_pytorch_does(models, language, name, tmp_path):
    folder = models.choice.captioner_folder
    if name in CONFIGS:
        save_checkpoint(folder := tmp_path, Checkpoint(network(CONFIGS[name]), WORDS))
    quick = Captioner.load(folder, "", "cpu", pytest.fail)
    original = Captioner.in_pytorch(load_checkpoint(folder), language)
    assert isinstance(quick.network, ExportedNetwork)
    asked = ["Which shop is this?", "When does it expire?", "What's the total?"]
    for seen, count, beam in product((typed(), typed("Exit"), scene("Thanks")), (0, 1, 3), (1, 3)):
        ours, theirs = (x.caption(seen, asked[:count], "a bill", beam) for x in (quick, original))
        assert [(x.text, x.confidence) for x in ours.clauses] == [
            (x.text, pytest.approx(x.confidence, abs=1e-4)) for x in theirs.clauses
        ]


def test_half_precision_gives_the_same_reply(models, language, monkeypatch):
    asked = (scene(), ["Which shop is this?", "What's the total?"])
    full = models.captioner.caption(*asked)
    monkeypatch.setattr(devices, "precision", lambda *_: torch.float16)
    half = Captioner.in_pytorch(load_checkpoint(models.choice.captioner_folder), language)
    half = half.caption(*asked)
    assert half.sentence == full.sentence != ""
    assert half.clauses[1].confidence == pytest.approx(full.clauses[1].confidence, abs=0.02)


@pytest.mark.parametrize(
    ("word", "pieces"),
    [
        ("Date:22/12/201714:03", ["Date:", "22/12/2017", "14:03"]),
        ("TOTAL32.70", ["TOTAL", "32.70"]),
        ("EXP11/2028", ["EXP", "11/2028"]),
        *((whole, [whole]) for whole in ("RM8.60", "0.25mg", "kite4921", "1,250.00", "14:03")),
    ],
)
def test_a_label_is_split_from_its_value_but_a_number_never_is(word, pieces):
    tokens = tokenise(typed(f"a {word} b"), 99)
    assert [token.text for token in tokens[1:-1]] == pieces
    assert spell_out(tokens) == f"a {word} b"


def test_a_long_page_keeps_both_ends_and_the_rows_that_were_asked_about():
    items = [f"Item {n}" for n in range(100)]
    page = typed("Kestrel Stores", *items[:50], "Lamp oil 7.50", *items[50:], "Total 8.10")
    text = spell_out(tokens := tokenise(page, 20, "How much was the lamp oil?"))
    assert len(tokens) <= 20 and "Lamp oil 7.50" in text
    assert text.startswith("Kestrel Stores") and text.endswith("Total 8.10")


@pytest.mark.parametrize("orientation", [Orientation(1), Orientation(2), Orientation(3, True)])
def test_objects_are_turned_upright_with_the_text(language, orientation):
    def taken(box):
        corners = orientation.restore(np.reshape(box, (2, 2)))
        return Box(*corners.min(0), *corners.max(0))

    upright = scene()
    turned = replace(
        upright,
        image=np.rot90(upright.image, -orientation.quarter_turns),
        orientation=orientation,
        lines=tuple(replace(line, box=taken(line.box)) for line in upright.lines),
        objects=tuple(replace(one, box=taken(one.box)) for one in upright.objects),
    )
    first, second = (scene_inputs(x, tokenise(x, 99), language, TINY) for x in (upright, turned))
    assert_close(first.objects.boxes, second.objects.boxes)
