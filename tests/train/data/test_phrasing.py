"""Real captions are cut into clauses that the captioner can learn, and say again."""

from random import Random

import pytest

from model.captioner.checkpoint import Checkpoint
from model.captioner.clauses import ClauseReader
from model.captioner.cues import Cues
from model.captioner.description import Description
from model.captioner.network import Network
from model.captioner.tokens import tokenise
from model.core.request import EXTRACTOR, Candidate
from tests.support.scenes import typed
from train.core.presets import PRESETS
from train.data.fields import phrasing
from train.data.fields.batches import FieldBatcher, make_vocabulary
from train.data.fields.examples import Asked, Example
from train.data.fields.turns import Asker
from train.data.fields.wordings import wordings
from train.fitting.captioner.inheriting import inherit

CONFIG = PRESETS["smoke"].config
TIN = Example(
    typed("Orvane", "400 g", "Best before 03/2027"),
    "",
    {},
    frozenset(),
    (
        Asked("When is it best before?", ("03/2027",), reply="It's best before 03/2027."),
        Asked("Who makes it?", ("Orvane",)),
        Asked("How heavy is it?", ("400", "400 g")),
    ),
    "a half-open tin on a shelf",
    "A half-open Orvane tin, lot AB12, holds 400 g and is best before 03/2027.",
)


def test_a_caption_is_cut_at_its_answers_and_loses_print_that_was_not_asked_for():
    cut = [(x.answers[0], " ".join(a), " ".join(b)) for x, (a, b) in phrasing.of_caption(TIN)]
    assert cut == [
        ("Orvane", "a half - open", "tin"),
        ("400", ", lot , holds", ""),
        ("03/2027", "and is best before", ""),
    ]


def test_the_vocabulary_has_common_words_that_no_prompt_gave():
    assert phrasing.common_words([TIN]) == []
    words = phrasing.common_words([TIN] * 3)
    assert "holds" in words and not {"tin", "best", "orvane"} & set(words)


def test_what_is_taught_reads_back_as_the_caption(language):
    example = Example(**{**vars(TIN), "caption": TIN.caption.replace(", lot AB12,", "")})
    vocabulary, tokens = make_vocabulary(CONFIG, ["holds"]), tokenise(TIN.scene, 99)
    asked = Asker(example, tokens, wordings(2)).captioned(Random(0), 4)
    taught = FieldBatcher(CONFIG, vocabulary, language).reply(Random(0), tokens, asked, TIN.initial)
    trained = Description(CONFIG, vocabulary)
    reader = ClauseReader(trained, language, tokens, TIN.initial)
    said = [
        reader.clause([(step[0], 0.0) for step in steps], question.text).text
        for steps, question in zip(taught, asked, strict=True)
    ]
    assert said == ["a half-open Orvane tin", "holds 400", "and is best before 03/2027"]


def test_a_hint_marks_the_figure_itself_and_not_a_longer_one(language):
    scene = typed("Room 125 bed 2", "Ward 2")
    tokens, span = tokenise(scene, 99), Candidate(EXTRACTOR, "2", 0.8, scene.lines[:1])
    starts, _, near = Cues(scene, tokens, language).hinted([span]).T[:3] > 0
    assert starts.tolist() == [False, False, False, True, False, False]
    assert near.tolist() == [True] * 4 + [False] * 2


def test_a_network_inherits_each_word_by_its_spelling():
    earlier, new = (
        Checkpoint(Network(CONFIG, len(words)), words)
        for words in (make_vocabulary(CONFIG), make_vocabulary(CONFIG, ["holds"]))
    )
    inherit(new, earlier)
    rows = [x.network.decoder.word.weight[x.vocabulary.word("marked")] for x in (earlier, new)]
    assert earlier.vocabulary.word("marked") != new.vocabulary.word("marked")
    assert rows[0].tolist() == pytest.approx(rows[1].tolist())
