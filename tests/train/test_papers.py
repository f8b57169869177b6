"""From the published files, in miniature, to the papers' tables. The models are the real ones."""

import json
import shutil
import sys
from contextlib import closing
from dataclasses import replace
from itertools import islice
from random import Random

import numpy as np
import pytest
import torch

from model.captioner.config import named
from model.captioner.network import Network
from model.captioner.vocabulary import END, UNKNOWN, Vocabulary
from tests.support import caption_sets
from tests.support.running import ROOT, run
from tests.support.scenes import typed
from train import ablate, build
from train import run as training
from train.core.presets import PRESETS
from train.data.prepared import shuffling
from train.data.prepared.batches import CaptionBatcher
from train.data.prepared.dataset import DataSet, Row, Shard
from train.data.prepared.scenes import Picture, read_pictures, write_pictures
from train.fitting.captioner.captioning import BatchCaptioner
from train.fitting.captioner.loss import caption_loss
from train.scoring import comparison
from train.scoring.ablations import ABLATIONS
from train.scoring.captions import read_captions

pytestmark = pytest.mark.slow

TRAIN = [sys.executable, "-m", "train.run"]
STORED = ROOT / "tests/stored/prepared-1"


def preparing(name, server, out):
    flags = ["--source", server.url, "--out", out, "--shard-size", 2, "--epochs", 60]
    return [name, *map(str, flags), "--device", "cpu"]


@pytest.fixture(scope="module")
def textcaps(tmp_path_factory):
    """Its download is cut off once."""
    out = tmp_path_factory.mktemp("textcaps")
    with closing(caption_sets.Server(caption_sets.textcaps())) as server:
        server.cut_at = 5000
        assert build.main(preparing("textcaps", server, out)) == 1
        server.cut_at = None
        assert build.main(preparing("textcaps", server, out)) == 0
        yield DataSet.open(out), server


@pytest.fixture
def no_java(monkeypatch, tmp_path):
    """METEOR takes long to start, and test_scoring.py covers it."""
    monkeypatch.setenv("PATH", str(tmp_path))


def test_textcaps_becomes_tuples(textcaps):
    data, server = textcaps
    starts = [start for _, start in server.sent]
    assert starts[:3] == [0, 0, 0] and set(starts[3:]) == {5000}
    assert data.sizes == {"train": 2, "validation": 1, "test": 1}
    sign, box, plain = islice(data.rows("train"), 3)
    assert (sign.pseudo, box.pseudo) == ("A white sign on a grey wall", "A white box of cereal")
    assert (sign.questions, sign.answers) == (["what does the sign say?"], ["Kestrel Lighting"])
    assert box.answers == ["Kestrel"] and "kestrel" not in box.questions[0] and not plain.questions
    assert {row.automatic for row in data.rows("test")} == {"a white sign on a grey wall"}
    picture = read_pictures(data.shards("train")[0])[sign.image]
    assert picture.scene.text == "Kestrel Lighting" and picture.grid.shape == (9, 512)
    assert picture.scene.words[0].features.shape == (512,)


def test_table_1(textcaps, capsys):
    assert build.main(["statistics", str(textcaps[0].folder)]) == 0
    table = capsys.readouterr().out
    for row in ("Tuples | 8 | 2 | 2", "Images | 4 | 1 | 1", "Words in a caption | 9.0 | 9.0 | 9.0"):
        assert f"| {row} |" in table
    assert "| OCR tokens in an image | 2.0 |" in table and "automatic ones | 100.0 |" in table


def test_preparing_again_makes_only_what_is_missing(textcaps, tmp_path, capsys):
    data, server = textcaps
    shutil.copytree(data.folder, out := tmp_path / "copy")
    (out / "test" / "00000.safetensors").unlink()
    kept = [*out.glob("train/*.safetensors"), out / "initial-captioner.safetensors"]
    times, requests = [path.stat().st_mtime_ns for path in kept], len(server.sent)
    assert build.main(preparing("textcaps", server, out)) == 0
    assert DataSet.open(out).digest == data.digest and len(server.sent) == requests
    assert times == [path.stat().st_mtime_ns for path in kept]
    shutil.rmtree(out / "downloads")
    assert build.main(preparing("textcaps", server, out)) == 0
    assert build.main(preparing("vizwiz", server, out)) == 2
    assert "differs in name" in capsys.readouterr().err and len(server.sent) == requests


def test_vizwiz_is_prepared_around_its_bad_pictures(tmp_path, capsys):
    with closing(caption_sets.Server(caption_sets.vizwiz())) as server:
        assert build.main([*preparing("vizwiz", server, tmp_path), "--json", "--epochs", "1"]) == 0
    printed = capsys.readouterr()
    assert [split["Images"] for split in json.loads(printed.out).values()] == [2, 1, 1]
    assert printed.err.count("Skipped") == 2


def test_the_paper_preset_trains_on_it(textcaps, tmp_path, no_java, medicine_file):
    flags = [
        "--preset",
        "paper",
        "--data",
        textcaps[0].folder,
        "--steps",
        1,
        "--out",
        tmp_path / "run",
    ]
    done = run(*flags, "--cache", tmp_path / "cache", program=TRAIN)
    assert done.returncode == 0, done.stderr
    assert {"BLEU-4", "CIDEr", "AnsRecall", "SelfCIDEr"} < set(json.loads(done.stdout)["all"])
    config = json.loads((tmp_path / "run" / "captioner.json").read_text())["config"]
    assert (config["width"], config["text_layers"], config["scoring"]) == (768, 3, "sigmoid")
    chosen = ["--answerer", "captioner", "--checkpoint", tmp_path / "run", "--json"]
    done = run("ask", medicine_file, "Who is the author?", *chosen)
    assert json.loads(done.stdout)["status"] != "answered"
    shutil.rmtree(tmp_path / "run")  # over a gigabyte


def test_ablations_get_one_budget_and_three_seeds(tmp_path, no_java, monkeypatch, capsys):
    """On a data set as format 1 stored it."""
    rows = [ABLATIONS[0], ABLATIONS[3]._replace(against=ABLATIONS[0].name)]
    for module in (ablate, comparison):
        monkeypatch.setattr(module, "ABLATIONS", rows)
    flags = ["--data", str(STORED), "--out", str(tmp_path / "runs"), "--preset", "smoke"]
    assert ablate.main([*flags, "--jobs", "2", "--json"]) == 0
    results = json.loads(capsys.readouterr().out)
    assert [len(seeds) for seeds in results.values()] == [1, 3]
    assert "AnsRecall" not in results["M4C-Captioner"][0]["all"]
    assert len({json.dumps(seed) for seed in results["GQAM"]}) == 3
    pictures = read_captions(tmp_path / "runs" / "m4c-captioner-auto-0" / "pictures.jsonl")
    assert [len(one.references) for one in pictures] == [3, 3, 3]
    times = {path: path.stat().st_mtime_ns for path in tmp_path.glob("runs/*/log.txt")}
    assert ablate.main(flags) == 0
    assert "| GQAM | M4C-Captioner | " in capsys.readouterr().out
    assert times == {path: path.stat().st_mtime_ns for path in times}
    assert ablate.main([*flags, "--steps", "5"]) == 2
    assert "differ in steps" in capsys.readouterr().err


def test_the_stand_in_asks_only_for_what_its_captions_say(tmp_path):
    flags = ["--scenes", 40, "--painted", 1, "--epochs", 1, "--cache", tmp_path / "cache"]
    assert build.main(["rendered", "--out", str(tmp_path / "set"), *map(str, flags)]) == 0
    data = DataSet.open(tmp_path / "set")
    images = [{row.image for row in data.rows(split)} for split in data.sizes]
    assert list(map(len, images)) == [2 * 17, 2, 4] and len(set().union(*images)) == 40
    rows = [row for row in data.rows("train") if row.questions]
    assert all(x in row.caption and x not in row.pseudo for row in rows for x in row.answers)
    assert any(" in front of " in row.pseudo for row in rows)


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"digest": ""}, "half prepared"), ({"version": 2}, "later release"), ({"x": 1}, "damaged")],
)
def test_a_data_set_that_cannot_be_used_is_named(tmp_path, capsys, change, cause):
    described = json.loads((STORED / "dataset.json").read_text()) | change
    (tmp_path / "dataset.json").write_text(json.dumps(described))
    assert training.main(["--data", str(tmp_path), "--out", str(tmp_path / "run")]) == 2
    assert cause in capsys.readouterr().err


def test_features_keep_their_direction_in_a_shard(tmp_path):
    grid, shard = np.random.default_rng(0).normal(size=(9, 512)), Shard(tmp_path, 0)
    write_pictures(shard, {"a": Picture(typed("Harlow Farm"), grid), "b": Picture(typed())})
    pictures = read_pictures(shard)
    assert np.linalg.norm(pictures["a"].grid - grid) < 0.01 * np.linalg.norm(grid)
    assert pictures["a"].scene.text == "Harlow Farm" and pictures["b"].grid is None


def test_an_epoch_has_every_row_and_a_resume_opens_only_its_own_shards(tmp_path, monkeypatch):
    shards = [Shard(tmp_path, number) for number in range(12)]
    for shard in shards:
        write_pictures(shard, {"a": Picture(typed("word " * 30 * (shard.number % 2) + "."))})
        shard.write_rows(Row("a", f"{shard.number} {n}", "") for n in range(3))
    opened = []
    monkeypatch.setattr(shuffling, "read_pictures", lambda x: opened.append(x) or read_pictures(x))

    def captions(step, count):
        stream = shuffling.shuffled(shards, Shard.rows, lambda x: x.scene.words, 5, "", step, len)
        return [[row.caption for row, _ in batch] for batch in islice(stream, count)]

    whole = captions(0, 18)
    assert len({one for batch in whole[:9] for one in batch}) == 36 and whole[:9] != whole[9:]
    opened.clear()
    assert captions(13, 2) == whole[13:15] and len(opened) == shuffling.OPEN_SHARDS


class TestCaptionTeacher:
    WORDS = Vocabulary(["a", "sign", "box", "says", "stop"])
    CONFIG = replace(
        PRESETS["smoke"].config,
        clauses=False,
        fluent=False,
        cues=False,
        hints=False,
        rewords=False,
        lines=False,
        scoring="sigmoid",
    )

    def test_a_word_is_said_or_copied_at_random_and_an_unknown_one_is_not_taught(self, language):
        batcher, words = CaptionBatcher(self.CONFIG, self.WORDS, language), self.WORDS
        tokens = batcher.see(Picture(typed("STOP!", "Kestrel"))).tokens
        row = Row("", 'A "stop" kestrel, today.', "")
        replies = [batcher.reply(Random(seed), row, tokens) for seed in range(20)]
        assert {reply[1][0] for reply in replies} == {words.word("stop"), words.copy(0)}
        assert replies[0][2:] == [[words.copy(1)], [UNKNOWN], [END]]

    @pytest.mark.parametrize("config", ["gqam", "m4c-captioner"])
    def test_questions_steer_the_caption_and_without_them_beams_differ(
        self, language, tmp_path, config
    ):
        rows = [
            Row("a", "a sign says Kestrel", "a sign", "a sign", ["which shop?"], ["Kestrel"]),
            Row("a", "a box says 23", "a box", "a sign", ["what number?"], ["23"]),
        ]
        write_pictures(shard := Shard(tmp_path, 0), {"a": Picture(typed("Kestrel", "23"))})
        shard.write_rows(rows)
        torch.manual_seed(0)
        batcher = CaptionBatcher(named(config, self.CONFIG), self.WORDS, language)
        network = Network(batcher.config, len(self.WORDS))
        optimizer = torch.optim.Adam(network.parameters(), 5e-3)
        *given, targets = batcher.batch(
            Random(0), shuffling.paired(shard, rows, batcher.see), "auto"
        )
        for _ in range(120):
            caption_loss(network(*given), targets, "sigmoid").backward()
            optimizer.step()
            optimizer.zero_grad()
        said = list(BatchCaptioner(network, batcher).captions(shard))
        if config == "gqam":
            assert [(x["caption"], x["copied"]) for x in said] == [
                (x.caption, x.answers) for x in rows
            ]
        else:
            assert {one["variant"] for one in said} == {row.caption for row in rows}
