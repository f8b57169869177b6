"""`python -m train.run`, run as a user runs it."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import torch
from PIL import Image
from safetensors import safe_open
from safetensors.torch import load_file

from model import ModelChoice, Reader
from model.answering.models import Models
from tests.support.pictures import SOUP, label, save
from tests.support.pulse import wait_until
from tests.support.running import ROOT, run, spy
from tests.support.scenes import typed
from train import run as command

pytestmark = pytest.mark.slow

ONLY = ["--fit", "captioner"]
TRAIN = [sys.executable, "-m", "train.run"]
TORCHRUN = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2"]


@pytest.fixture(scope="module")
def flags(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    save(label(SOUP), folder / "soup.png")
    (folder / "broken.png").write_text("not a picture")
    rows = [{"image": f"{name}.png", "brand": "Harlow Farm"} for name in ("soup", "gone", "broken")]
    (folder / "labels.jsonl").write_text("\n".join([*map(json.dumps, rows), "{oops"]))
    cache = tmp_path_factory.mktemp("cache")
    return ["--preset", "smoke", "--data", folder, "--cache", cache, "--device", "cpu", *ONLY]


@pytest.fixture(scope="module")
def trained(flags, tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    spied, report = spy(tmp_path_factory.mktemp("spy"), TRAIN)
    done = run(*flags, "--out", out, **spied)
    assert done.returncode == 0, done.stderr
    assert "network" not in report()
    return out, done


def progress(out):
    with safe_open(out / "resume.safetensors", framework="pt") as file:
        return json.loads(file.metadata()["progress"])


def test_a_run_learns_and_leaves_things_to_look_at(trained):
    out, done = trained
    losses = progress(out)["losses"]
    assert len(losses) == 40 and sum(losses[-5:]) < 0.7 * sum(losses[:5])
    assert "40/40" in done.stderr
    assert json.loads(done.stdout) == json.loads((out / "results.json").read_text())
    assert Image.open(out / "losses.png").size > (100, 100)
    assert len((out / "losses.csv").read_text().splitlines()) == 5
    assert " got " in (out / "samples.txt").read_text()
    assert {path.suffix for path in out.iterdir()} == {
        ".json",
        ".safetensors",
        ".png",
        ".csv",
        ".txt",
    }


def test_bad_rows_and_pictures_are_reported_and_skipped(trained):
    skipped = [line for line in trained[1].stderr.splitlines() if "Skipped" in line]
    assert len(skipped) == 3
    for cause in ("gone.png, which does not exist", "row 4 is not a JSON", "broken.png is not a"):
        assert any(cause in line for line in skipped)


def test_the_app_uses_a_new_checkpoint(trained, medicine_file):
    chosen = ["--answerer", "captioner", "--checkpoint", trained[0], "--json"]
    done = run("ask", medicine_file, "Who wrote it?", *chosen)
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout)["inputs"] == ["text"]
    captioner = Models(ModelChoice(checkpoint=str(trained[0])), pytest.fail).captioner
    assert captioner.config.width == 32
    assert "Kestrel" in captioner.caption(typed("Kestrel"), []).sentence


def test_the_question_model_and_selector_are_refitted_too(trained, flags, medicine_file, tmp_path):
    out, wanted = trained[0], [{"kind": "words", "any_of": ["11/2028"]}]
    row = {"id": 1, "image": medicine_file.name, "question": "Expiry date?", "wanted": wanted}
    (answers := tmp_path / "answers.jsonl").write_text(json.dumps(row))
    more = ["--answers", answers, "--pictures", medicine_file.parent]
    more += ["--fit", "questions", "--fit", "selector"]
    done = run(*flags[: -len(ONLY)], "--out", out, *more, program=TRAIN)
    assert done.returncode == 0, done.stderr
    assert json.loads((out / "answering/selector.json").read_text())["requests"] == 1
    choice = ModelChoice(answering=str(out / "answering"))
    assert {choice.fitted(x).parent for x in ("questions", "selector")} == {out / "answering"}
    assert "11/2028" in Reader(choice).ask(medicine_file, "Expiry date?").text


def test_a_killed_run_resumes_to_the_same_weights(trained, flags, tmp_path):
    cached = {path: path.stat().st_mtime_ns for path in flags[5].iterdir()}
    arguments = [*TRAIN, *map(str, flags), "--out", tmp_path]
    with subprocess.Popen(arguments, cwd=ROOT, stderr=subprocess.DEVNULL) as first:
        wait_until((tmp_path / "resume.safetensors").exists, 200, "the first save")
        first.kill()
    assert 0 < progress(tmp_path)["step"] < 40
    assert "Resuming from step" in run(*flags, "--out", tmp_path, program=TRAIN).stderr
    whole, resumed = (load_file(out / "resume.safetensors") for out in (trained[0], tmp_path))
    torch.testing.assert_close(resumed, whole)
    assert cached == {path: path.stat().st_mtime_ns for path in flags[5].iterdir()}


def test_two_processes_train_one_model_on_different_scenes(trained, flags, tmp_path):
    options = ["--out", tmp_path, "--steps", 4, "--mixed-precision", "bf16"]
    done = run("-m", "train.run", *flags, *options, program=TORCHRUN)
    assert done.returncode == 0, done.stderr
    together, alone = progress(tmp_path), progress(trained[0])
    assert together["recipe"]["processes"] == 2 and together["step"] == 4
    # The first weights are the same, but half of the first scenes are another process's.
    assert 0.005 < abs(together["losses"][0] - alone["losses"][0]) < 1
    assert json.loads(done.stdout) and done.stderr.count("The captioner is in") == 1


def test_another_run_in_the_same_folder_is_refused_and_kept(trained, flags, tmp_path):
    shutil.copytree(trained[0], out := tmp_path / "run")
    done = run(*flags, "--out", out, "--seed", 1, "--strategy", "auto", program=TRAIN)
    assert done.returncode == 2 and "differs in strategy, seed" in done.stderr
    assert progress(out) == progress(trained[0])


def test_a_checkpoint_that_no_run_made_here_is_not_overwritten(trained, flags, tmp_path):
    shutil.copy(trained[0] / "model.safetensors", tmp_path)
    done = run(*flags, "--out", tmp_path, program=TRAIN)
    assert done.returncode == 2 and "already holds a model" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["--preset", "huge"], "huge"),
        (["--steps", "0"], "at least 1"),
        (["--data", "gone"], "gone does not exist"),
        (["--data", str(ROOT / "scripts")], "holds no labelled photos"),
        (["--out", os.devnull], "cannot be written to"),
    ],
)
def test_bad_usage_is_one_line_and_exit_2(capsys, arguments, named):
    assert command.main(arguments) == 2
    error = capsys.readouterr().err
    assert named in error and error.count("\n") == 1
