"""The shipped captioner in the product, its checkpoint, and the guards on what it copies."""

import copy
import json
import shutil
from dataclasses import replace
from types import SimpleNamespace

import pytest

import model
from model import answering
from model.answering.captioning import hints_for
from model.answering.models import Models
from model.answering.query import Query
from model.answering.text.page import Page
from model.answering.understanding.requests import understand
from model.captioner.caption import Caption, Clause
from model.captioner.captioner import Captioner
from model.captioner.checkpoint import load_checkpoint, save_checkpoint
from model.captioner.initial import initial_caption
from model.captioner.tokens import spell_out, tokenise
from model.core import phrases
from model.core.catalogue import ModelChoice
from model.core.errors import Cancelled, ModelError, never_cancelled
from model.core.scene import Box, SceneObject
from model.perception.perceiver import complete_scene
from model.runtime import hub
from tests.support.pictures import MEDICINE, RECEIPT, SOUP, label
from tests.support.running import run
from tests.support.scenes import talk, typed

SHIPPED = ModelChoice().captioner_folder


@pytest.fixture(scope="module")
def alone():
    return Models(ModelChoice(answerer="captioner"), pytest.fail)


@pytest.fixture(scope="module")
def receipt(see):
    return see(RECEIPT)


class TestTheShippedModel:
    def test_it_is_small_and_holds_no_pickle(self):
        files = {path.name: path.stat().st_size for path in SHIPPED.iterdir()}
        assert set(files) == {"captioner.json", "model.safetensors", "README.md"}
        assert sum(files.values()) < 25e6

    def test_decoding_with_fixed_shapes_changes_nothing(self, models, language, receipt, see):
        """With CUDA, this also records and replays the graph."""
        asked = ["Which shop was this?", "When does it expire?", "How much did I spend?"]
        captioner = Captioner.in_pytorch(load_checkpoint(SHIPPED), language, models.device)
        clauses = {}
        for fixed in (False, True):
            captioner.network.fixed_shapes = fixed
            captions = [captioner.caption(x, asked) for x in (receipt, see(MEDICINE), receipt)]
            clauses[fixed] = [clause for caption in captions for clause in caption.clauses]
        assert captioner.network.graphed._memory is not None
        for plain, fixed in zip(*clauses.values(), strict=True):
            assert (fixed.text, fixed.confidence) == (
                plain.text,
                pytest.approx(plain.confidence, abs=0.01),
            )

    @pytest.mark.parametrize("beam", [1, 4])
    def test_several_questions_get_one_sentence_with_the_tokens_copied(self, alone, receipt, beam):
        asked = ["Which shop was this?", "When does it expire?", "How much did I spend?"]
        page, requests = Page(receipt, alone.intents), understand(alone.intents, " ".join(asked))
        hints = [hints_for(alone, Query(page, request, never_cancelled)) for request in requests]
        caption = alone.captioner.caption(receipt, asked, "a receipt", beam, hints=hints)
        assert caption.sentence == "A receipt from Kestrel Stores with a total of $8.10."
        copied = [[token.text for token in clause.copied] for clause in caption.clauses]
        assert copied == [["Kestrel", "Stores"], [], ["$8.10"]]
        assert all(0.5 < clause.confidence <= 1 for clause in caption.clauses)

    def test_it_answers_first_and_the_vlm_takes_what_it_passes_on(self, models, receipt, see):
        first = answering.answer(models, receipt, "What's the total, and what day was it?")
        assert first.text == "The total is $8.10, and the date is 03/04/2026."
        assert (first.source, first.status) == ("captioner", "answered")
        assert answering.answer(models, see(SOUP), "What colour is the paper?").source == "vlm"

    def test_objects_and_concepts_do_not_change_a_clear_answer(self, models, alone, receipt):
        answer = answering.answer(alone, complete_scene(models, receipt), "What's the total?")
        assert answer.text == "The total is $8.10."

    @pytest.mark.parametrize("question", ["When does it expire?", "Who is the author?"])
    def test_alone_it_declines_what_it_passes_on(self, alone, receipt, question):
        answer = answering.answer(alone, receipt, question)
        assert (answer.status, answer.source, alone.vlm) == ("declined", "grounding", None)

    def test_a_medicine_keeps_its_rules(self, alone, see):
        answer = answering.answer(alone, see(MEDICINE), "What's the dose, and when does it expire?")
        assert all(text in answer.text for text in (MEDICINE[2], MEDICINE[3], "is 11/2028"))
        assert (answer.source, answer.status) == ("ocr", "answered")

    def test_it_joins_the_thing_and_the_answers_and_sums_them_up(self, alone, see):
        cover = see([("Winter Harbour", 96), ("A novel", 36), ("Ann Lee", 44)])
        asked = "What is the title?", "Who is the author?"

        def say(question, asked=()):
            history = replace(talk(asked), description="A book.")
            return answering.answer(alone, cover, question, history).text

        assert say(asked[0]) == "It's a book titled Winter Harbour."
        assert say("Sum it up", asked) == "It's a book titled Winter Harbour by Ann Lee."
        assert say("Sum it up", ["When does it expire?"]) == phrases.NOTHING_TO_SUM_UP

    @pytest.mark.slow
    def test_a_reader_sums_up_only_what_was_asked_of_this_picture(self):
        reader = model.Reader(ModelChoice(answerer="captioner", detector=""))
        reader.ask(label(MEDICINE), "When does it expire?")
        for question in ("What's the total?", "What's the date?"):
            reader.ask(label(RECEIPT), question)
        summed = reader.ask(label(RECEIPT), "Can you sum that up?")
        assert summed.text == "The total is $8.10, and the date is 03/04/2026."
        assert len(summed.parts) == 2

    def test_with_no_question_it_captions_the_print(self, alone, see):
        answer = answering.describe(alone, see(SOUP))
        assert (answer.source, answer.text) == ("captioner", 'It says "Harlow Farm".')

    def test_it_can_be_turned_off(self, receipt):
        without = Models(ModelChoice(answerer="vlm"), pytest.fail)
        assert answering.answer(without, receipt, "What's the total?").source == "ocr"

    def test_it_can_be_cancelled(self, alone, receipt):
        def cancel():
            raise Cancelled

        with pytest.raises(Cancelled):
            alone.captioner.caption(receipt, ["Total?"], check=cancel)


class TestCheckpoints:
    @pytest.fixture
    def copy(self, tmp_path):
        return shutil.copytree(SHIPPED, tmp_path / "my captioner")

    def test_saving_what_was_loaded_gives_the_same_files(self, tmp_path):
        save_checkpoint(tmp_path, load_checkpoint(SHIPPED))
        for path in tmp_path.iterdir():
            assert path.read_bytes() == (SHIPPED / path.name).read_bytes()

    @pytest.mark.parametrize(
        ("name", "damage", "cause"),
        [
            ("model.safetensors", lambda data: data[:-1] + b"?", "model.safetensors is damaged"),
            ("captioner.json", lambda data: data[:50], "cannot be used"),
            ("captioner.json", lambda _: b"{}", "has no 'version'"),
            ("captioner.json", lambda _: b'{"version": 4}', "from a later release"),
            ("captioner.json", lambda data: data.replace(b'h": 192', b'h": 8'), "cannot be used"),
        ],
    )
    def test_damage_is_named(self, copy, name, damage, cause):
        (copy / name).write_bytes(damage((copy / name).read_bytes()))
        with pytest.raises(ModelError, match=cause):
            load_checkpoint(copy)

    @pytest.mark.slow
    def test_a_bad_one_that_was_asked_for_is_bad_input(self, copy, medicine_file):
        (copy / "captioner.json").unlink()
        done = run("ask", medicine_file, "When does it expire?", "--checkpoint", copy)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
        assert "captioner.json does not exist" in done.stderr

    def test_the_conversation_says_so_once_and_goes_on_without_it(self, copy, receipt):
        described = json.loads((copy / "captioner.json").read_text())
        described["config"]["language_model"] = "nobody/nothing"
        (copy / "captioner.json").write_text(json.dumps(described))
        said = []
        models = Models(ModelChoice(checkpoint=str(copy)), said.append)
        answers = [answering.answer(models, receipt, "What's the total?").text for _ in range(2)]
        assert answers == ["The total is $8.10."] * 2
        assert said == [phrases.NO_CAPTIONER.format(part="captioning")]

    @pytest.mark.slow
    def test_other_appearance_features_are_refused_but_a_copy_of_the_same_is_not(self, tmp_path):
        shutil.copytree(hub.locate(ModelChoice.features), folder := tmp_path / "features")
        choice = ModelChoice(answerer="captioner", features=str(folder))
        assert Models(choice, pytest.fail).captioner
        with (folder / "model.safetensors").open("r+b") as file:
            file.seek(-4, 2)
            file.write(b"else")
        with pytest.raises(ModelError, match="trained on features from timm/resnet18"):
            model.Reader(choice)


@pytest.fixture
def misled(alone):
    """What becomes of a clause that a faulty network might give, with no other reader."""

    def ask(scene, question, value, lead="zorvex costs 5", **taken):
        tokens = tokenise(scene, 99)
        runs = (tokens[a:b] for a in range(len(tokens)) for b in range(a + 1, len(tokens) + 1))
        copied = tuple(next(run for run in runs if spell_out(run) == value))
        own = lead.replace(taken.get("echoed", "a bus"), "")
        caption = Caption((Clause(f"{lead} {value}", copied, own, 0.99, lead, **taken),), True)
        alone.load_for_answers()
        faulty = copy.copy(alone)
        faulty.captioner = SimpleNamespace(caption=lambda *_, **__: caption)
        return answering.answer(faulty, scene, question)

    return ask


LABEL = typed(*(line if isinstance(line, str) else line[0] for line in MEDICINE))
TILL = typed(
    "Kestrel Stores", ("Oil", "7.50"), ("Total", "8.10"), ("Cash", "10.00"), ("Change", "1.90")
)


@pytest.mark.slow
class TestGuards:
    def test_a_date_of_making_is_never_called_the_expiry(self, misled):
        assert misled(LABEL, "When does it expire?", "03/2026").status == "declined"

    def test_a_dose_cannot_slip_through_in_part_as_another_field(self, misled):
        text = misled(LABEL, "What's the size?", "2 tablets").text
        assert "2 tablets" not in text or (MEDICINE[2] in text and MEDICINE[3] in text)

    def test_a_labelled_date_is_not_said_without_its_label(self, misled):
        assert "MFG 03/2026" in misled(typed("MFG 03/2026"), "What's the date?", "03/2026").text

    @pytest.mark.parametrize(
        ("question", "value"),
        [
            ("How much was the candle?", "8.10"),
            ("What was the tip?", "1.90"),
            ("What's the total?", "10.00"),
            ("Wi-Fi password?", "Kestrel"),
        ],
    )
    def test_a_neighbours_value_is_dropped(self, misled, question, value):
        assert misled(TILL, question, value).status == "declined"

    @pytest.mark.parametrize("lead", ["zorvex costs 5", "the tip is", ", and the total is"])
    def test_words_that_claim_more_or_make_no_sentence_are_not_said(self, misled, lead):
        assert misled(TILL, "Total?", "8.10", lead).text == "The total is 8.10."

    @pytest.mark.parametrize(
        ("line", "lead", "said"),
        [
            ("Platform 4", "it shows platform", "It shows platform 4."),
            ("Platform 4", "it shows gate", 'It says "Platform 4".'),
            ("Not platform 4", "it shows platform", 'It says "Not platform 4".'),
            ("4", "it's", 'It says "4".'),
        ],
    )
    def test_print_is_worked_in_only_with_all_its_words_and_no_others(
        self, misled, line, lead, said
    ):
        assert misled(typed(line), "Which platform?", "4", lead).text == said

    def test_an_object_is_named_only_if_it_bears_the_print(self, misled):
        scene = typed("Orvane Express", (), (), (), "Kestrel Hotel")
        scene = replace(scene, objects=(SceneObject("bus", Box(0, 0, 1, 0.4), 0.999),))
        on, off = (
            misled(scene, "What is the name?", text, 'a bus that says "', has_initial=True).text
            for text in ("Orvane Express", "Kestrel Hotel")
        )
        assert (on, off) == ('It\'s a bus that says "Orvane Express".', 'It says "Kestrel Hotel".')

    def test_the_users_name_for_a_medicine_is_not_repeated(self, misled):
        question, lead = "What name is on the red box?", 'the red box says "'
        for scene, value, repeated in ((LABEL, "Velmarin", False), (TILL, "Kestrel", True)):
            text = misled(scene, question, value, lead, echoed="red box").text
            assert value in text and ("red box" in text) == repeated

    def test_a_cut_off_line_is_hedged(self, misled):
        scene = replace(TILL, lines=tuple(replace(line, cut_off=True) for line in TILL.lines))
        assert "cut off" in misled(scene, "Total?", "8.10").text


@pytest.mark.parametrize(
    ("described", "initial"),
    [
        ('A can, marked "Tomato Soup".', "a can"),
        ("A red soup can.", "a red can"),
        ("A tin of tomato soup.", "a tin"),
        ('It looks like a can, marked "Tomato Soup".', "a cup"),
        ('It says "Tomato Soup".', "a cup"),
    ],
)
def test_the_initial_caption_holds_no_print_and_no_guess(described, initial):
    cup = SceneObject("cup", Box(0, 0, 0.5, 1), 0.99)
    assert initial_caption(replace(typed("Tomato Soup"), objects=(cup,)), described) == initial
