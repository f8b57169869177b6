"""From files and rendered scenes to the replies that the captioner is taught."""

import json
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from model.captioner.caption import Clause
from model.captioner.config import Config
from model.captioner.tokens import spell_out, tokenise
from model.captioner.vocabulary import ECHOES, END, INITIAL, PASS
from model.perception.perceiver import complete_scene
from tests.support.pictures import SOUP, label
from tests.support.scenes import typed
from train.core.scene_cache import SceneCache, load_scene, save_scene
from train.data.fields import varying
from train.data.fields.asking import agreed
from train.data.fields.batches import FieldBatcher, make_vocabulary
from train.data.fields.captions import CAPTIONS, Sentence
from train.data.fields.corpus import split
from train.data.fields.examples import Asked, Example, of_photo, of_stage, read_painted
from train.data.fields.locating import Locator, key
from train.data.fields.photos import Photo, collect
from train.data.fields.planting import planted
from train.data.fields.turns import Asker, Question, initial_caption
from train.data.fields.wordings import wordings
from train.data.rendered import paperwork
from train.data.rendered.misreading import Noise, measure, misread
from train.data.rendered.staging import KINDS, UNSEEN_KINDS, stage
from train.scoring import clauses

PERFECT = Noise(0, 0, 0, 0, 0, {}, [1.0], [1.0], [1.0])
TILL = typed("KESTREL STORES", "14 Mill Road,", "Orvane", ("Total", "RM 8.10"), ("Cash", "8.10"))
LABELS = {"shop": "Kestrel Stores", "total": "8.10", "date": "03/04/2026"}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return collect([folder], pytest.fail)


@pytest.mark.parametrize(
    ("picture", "fields", "boxes"),
    [
        ("data/img/000.jpg", "data/key/000.json", "data/box/000.csv"),
        ("train/img/X1.jpg", "train/entities/X1.txt", "train/box/X1.txt"),
        ("task2/X1.jpg", "task2/X1.txt", "task1/X1.txt"),
    ],
)
def test_sroie_is_read_in_its_published_layouts(tmp_path, picture, fields, boxes):
    written = json.dumps({"company": "Kestrel Stores", "total": "8.10", "address": ""}, indent=4)
    files = {picture: "", fields: written, boxes: "1,2,3,4,5,6,7,8,TOTAL", "task1/X1.jpg": ""}
    labels = {"shop": "Kestrel Stores", "total": "8.10"}
    assert write(tmp_path, files).photos == [Photo(tmp_path / picture, labels)]


def test_the_grocery_store_dataset_gives_its_packages_alone(tmp_path):
    names = [
        "train/Packages/Milk/Harlow-Oat-Milk/Harlow-Oat-Milk_001.jpg",
        "train/Fruit/Apple/Royal-Gala/Royal-Gala_001.jpg",
        "iconic-images-and-descriptions/Packages/Milk/Harlow-Oat-Milk/Harlow-Oat-Milk_Iconic.jpg",
    ]
    found = write(tmp_path, {**dict.fromkeys(names, ""), "train.txt": f"{names[0]}, 41, 20"})
    labels = {"brand": "Harlow", "product": "Harlow Oat Milk"}
    assert found.photos == [Photo(tmp_path / names[0], labels)]


def test_questions_are_read_as_vizwiz_and_textvqa_publish_them(tmp_path):
    files = {
        "train.json": [{"image": "a.jpg", "question": "What is this?", "answers": []}],
        "TextVQA_0.5.1_train.json": {"dataset_type": "train", "data": [{"question": "who won?"}]},
    }
    found = write(tmp_path, files)
    assert (sorted(found.questions), found.photos) == (["What is this?", "who won?"], [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_labels_are_read_however_they_were_saved(tmp_path, encoding):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.jpg").touch()
    row = '{"image": "in\\\\a.jpg", "Company": " Caf\u00e9  Orvane", "total": 8.1, "expiry": null}'
    (tmp_path / "labels.jsonl").write_bytes(f"\r\n{row}\r\n\r\n".encode(encoding))
    (photo,) = collect([tmp_path], pytest.fail).photos
    assert photo.labels == {"shop": "Caf\u00e9 Orvane", "total": "8.10", "expiry": None}


def test_a_scene_comes_back_from_the_cache_whole(models, see, tmp_path):
    scene = varying.with_depth(complete_scene(models, see(SOUP)), Random(0), None)
    save_scene(tmp_path / "scene", scene)
    back = load_scene(tmp_path / "scene")
    for part in ("lines", "objects", "concepts", "quality", "orientation"):
        assert getattr(back, part) == getattr(scene, part)
    assert back.image.shape == scene.image.shape and scene.words[0].features.shape == (512,)
    np.testing.assert_allclose(back.words[-1].features, scene.words[-1].features, atol=0.01)


def test_a_picture_is_read_once_and_a_damaged_entry_again(models, tmp_path):
    cache, reads = SceneCache(tmp_path, models), []

    def text():
        return cache.scene(b"soup", lambda: reads.append(1) or label(SOUP[:1]), False).text

    assert (text(), text(), len(reads)) == ("Harlow Farm", "Harlow Farm", 1)
    next(tmp_path.iterdir()).write_bytes(b"cut short")
    assert (text(), len(reads)) == ("Harlow Farm", 2)


@pytest.mark.parametrize("kind", [*KINDS, *UNSEEN_KINDS], ids=lambda kind: kind.__name__)
def test_what_a_rendered_thing_states_is_printed_on_it(kind):
    for seed in range(30):
        staged = stage(Random(seed), {kind: 1})
        printed = key(" ".join(one.text for one in staged.surfaces[-1].prints))
        assert set(staged.facts) <= set(CAPTIONS)
        assert all(key(x) in printed for pieces in staged.facts.values() for x in pieces)


def test_real_ocr_reads_a_painted_scene_and_its_noise_is_measured(models, tmp_path):
    staged, scene = read_painted("1", {paperwork.bill: 1}, SceneCache(tmp_path, models), 0)
    locator = Locator(tokenise(scene, 999))
    assert all(locator.find(pieces) for pieces in staged.facts.values())
    assert measure([(staged, scene)]).line_lost < 0.2


def test_measuring_simulated_noise_gives_its_rates_back():
    noise = replace(PERFECT, space_lost=0.1, letter_changed=0.05, confusions={"e": "c"})
    stages = [stage(Random(seed), {paperwork.bill: 1}) for seed in range(60)]
    found = measure((one, misread(one, noise, Random(n))) for n, one in enumerate(stages))
    assert 0.1 < found.space_lost < 0.3 and set(found.confusions["e"]) == {"c"}


@pytest.mark.parametrize(
    ("pieces", "found"),
    [
        (["8.10"], ["RM 8.10", "8.10"]),
        (["Kestrel Storez"], ["KESTREL STORES"]),
        (["14 Mill Road", "Orvane"], ["14 Mill Road, Orvane"]),
        (["Bhujiq Wyx"], []),
        (["8.70"], None),
        (["10"], None),
    ],
)
def test_a_value_is_found_misread_or_absent(pieces, found):
    tokens = tokenise(TILL, 99)
    places = Locator(tokens).find(pieces)
    assert found == (places and [spell_out([tokens[n] for n in place]) for place in places])


def test_a_photo_is_only_asked_what_its_labels_settle():
    asker = Asker(of_photo(Photo(None, LABELS), TILL), tokenise(TILL, 99), wordings(2))
    answerable, absent = {x.name for x, _, _ in asker.answerable}, {x.name for x in asker.absent}
    assert {"total", "shop"} <= answerable and {"expiry", "dose", "author"} <= absent
    assert not {"cash", "phone"} & (answerable | absent)


def test_a_reply_points_at_lines_and_names_a_missing_field_before_it_passes(language):
    words, tokens = make_vocabulary(Config()), tokenise(TILL, 99)
    asked = [Question("", "", "address", ([2, 3, 4, 5],)), Question("", "", "tax"), Question("")]

    def reply(**switches):
        clauses = FieldBatcher(Config(**switches), words, language).reply(Random(0), tokens, asked)
        return [[step[0] for step in clause] for clause in clauses]

    the, is_ = words.word("the"), words.word("is")
    lead = [the, words.word("address"), is_]
    assert reply() == [
        [*lead, words.copy(2, with_line=True), words.copy(5), END],
        [the, words.word("tax"), is_, PASS],
        [PASS],
    ]
    assert reply(lines=False, clauses=False) == [[*lead, *map(words.copy, (2, 3, 4, 5)), END]]


@pytest.mark.parametrize(
    ("initial", "asked", "sentence"),
    [
        ("a book", [("title", ""), ("author", "")], "a book titled X by X"),
        ("a bill", [("total", ""), ("date", "")], "a bill with a total of X and a date of X"),
        ("", [("total", ""), ("", "")], 'the total is X , and it says " X'),
        ("", [("", "what does the green sign say")], 'the green sign says " X'),
        ("a red bus", [("", "what is on the bus")], 'a red bus that says " X'),
    ],
)
def test_the_clauses_that_are_taught_make_one_sentence(initial, asked, sentence):
    taught, said = Sentence(initial), []
    for field, question in asked:
        taken = {INITIAL: initial, **dict(zip(ECHOES, question.split(), strict=False))}
        said += [*(taken.get(x, x) for x in taught.lead(field, question.split(), True)), "X"]
    assert " ".join(said) == sentence


def test_a_planted_answer_is_printed_in_its_host():
    host, pair = Example(TILL, "", {}, frozenset()), Asked("Who makes it?", ("quillon",))
    for seed in range(20):
        example = planted(host, [pair], Random(seed))
        assert key(example.asked[0].answers[0]) in key(example.scene.text)
        assert len(example.scene.lines) == len(TILL.lines)


def test_a_made_question_is_kept_where_the_readers_agree(models):
    menu = typed(("Carrot cake", "3.20"), ("Lentil soup", "4.75"), ("Tea", "1.50"), ("Tea", "1.90"))
    kept = {one.answers[0]: one.text for one in agreed(menu, models.intents, 9)}
    assert set(kept) <= {"3.20", "4.75"} and "carrot cake" in kept["3.20"]


def test_the_three_strategies():
    staged = stage(Random(0), {paperwork.receipt: 1})
    example = of_stage(staged, misread(staged, PERFECT, Random(0)))

    def true_share(strategy):
        drawn = [initial_caption(Random(n), example, strategy) for n in range(200)]
        return drawn.count("a receipt") / 200

    assert 0 < true_share("auto") < true_share("rand") < true_share("pseudo") == 1


def test_a_renamed_shop_is_still_the_answer():
    example = varying.renamed(of_photo(Photo(None, LABELS), TILL), Random(0))
    assert "KESTREL" not in example.scene.text
    assert example.scene.lines[0].text == example.facts["shop"][0].upper()


def test_no_shop_is_both_learnt_from_and_kept_back():
    shops = [
        f"{letter}orvane {branch}" for letter in "abcdefghijklmnop" for branch in ("East", "West")
    ]
    sides = split([of_photo(Photo(None, {**LABELS, "shop": shop}), TILL) for shop in shops])
    learnt, kept = ({one.facts["shop"][0].split()[0] for one in side} for side in sides)
    assert (len(learnt), len(kept)) == (14, 2) and not learnt & kept


def test_unseen_wordings_are_unseen():
    seen, unseen = (set(wordings(90, unseen=flag).every) for flag in (False, True))
    assert len(unseen) > 500 and len(seen & unseen) < 0.01 * len(unseen)


def test_real_questions_are_sorted_by_what_they_ask():
    real = ["What brand of soda is it?", "Is the cat asleep?", "What brand is on the left?"]
    found = wordings(9, real)
    (brand,) = (intent for intent in found.intents if intent.name == "brand")
    assert real[0] in brand.wordings and real[1] in found.others and real[2] not in found.every


def test_calibration_tames_an_overconfident_network():
    def marks(chance, right, count):
        clause = Clause(
            "the total is 8.10", tuple(tokenise(typed("8.10"), 9)), "the total is", chance
        )
        wanted = ["8.10"] * right + ["9.99"] * (count - right)
        return [clauses.Mark(None, Question("", "", "total"), one, clause) for one in wanted]

    found = marks(0.99, 160, 200) + marks(0.6, 60, 200)
    fitted = clauses.calibrate(found)
    assert [fitted(0.99), fitted(0.6)] == pytest.approx([0.8, 0.3], abs=0.03)
    assert clauses.summary(clauses.recalibrated(found, fitted))["calibration_error"] < 3
