"""ask, read, batch, doctor and download, run as a user runs them."""

import json
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from assistant import cli
from assistant.commands.arguments import parse
from assistant.core.event_log import EventLog
from model.core import phrases
from tests.support.pictures import SOUP, label, save
from tests.support.running import PROGRAM, ROOT, run, spy


def rows(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.slow
def test_ask_gives_the_contracts_json_offline(medicine_file, tmp_path):
    spied, report = spy(tmp_path)
    done = run("ask", medicine_file, "When does it expire", "Any nuts in it?", "--json", **spied)
    answer = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (0, "")
    assert set(answer) == {"text", "status", "source", "evidence", "seconds", "parts", "inputs"}
    assert answer["status"] == "unsure" and "11/2028" in answer["text"]
    assert [part["status"] for part in answer["parts"]] == ["answered", "declined"]
    assert set(answer["parts"][0]) == {"question", "text", "status"}
    assert answer["evidence"][0]["text"] == "EXP 11/2028" and len(answer["evidence"][0]["box"]) == 4
    assert "network" not in report()


@pytest.mark.slow
def test_ask_without_a_question_describes(medicine_file):
    done = run("ask", medicine_file)
    assert "Velmarin 200 mg" in done.stdout and done.stderr == ""


@pytest.mark.slow
def test_a_declined_answer_exits_0_and_flags_may_come_between_words(medicine_file):
    done = run("ask", medicine_file, "what", "is", "--json", "the", "password")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (0, "declined")


def test_ask_can_speak(medicine_file, pulse, overhear):
    with pulse.recording() as recorded:
        done = run("ask", medicine_file, "When does it expire?", "--speak")
        assert done.returncode == 0 and "November" in overhear(recorded())


@pytest.mark.slow
def test_read_prints_only_the_text(tmp_path):
    assert (
        run("read", save(label(SOUP[:2]), tmp_path / "p.png")).stdout
        == "Harlow Farm\nTomato Soup\n"
    )
    empty = run("read", save(label([]), tmp_path / "p.png"))
    assert (empty.returncode, empty.stdout, empty.stderr.strip()) == (0, "", phrases.NO_TEXT)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["ask", "no\x1b[2Jsuch.jpg", "What?"], "such.jpg does not exist"),
        (["read", "LICENSE"], "LICENSE is not a JPEG"),
        (["read", "tests"], "tests is a folder"),
        (["ask"], "PICTURE"),
        (["aks"], "'aks' is not a command"),
        (["--rate", "9000"], "from 80 to 500"),
        (["--device", "tpu"], "auto, cpu, cuda, mps"),
        (["--camera", "gone.mp4"], "gone.mp4 does not exist"),
        (["--events", "gone/events.jsonl"], "cannot be written"),
        (["doctor", "--settings", "gone.toml"], "gone.toml does not exist"),
        (["batch", "gone.jsonl", "--out", "out.jsonl"], "gone.jsonl does not exist"),
        (["batch", "LICENSE", "--out", "out.jsonl"], "is not JSON lines"),
        (["ask", "p.png", "--checkpoint", "gone"], "gone is not a folder"),
    ],
)
def test_bad_input_is_one_line_and_exit_2_before_any_model_loads(tmp_path, pulse, arguments, named):
    spied, report = spy(tmp_path)
    done = run(*arguments, "--rate", 500, **spied)
    assert (done.returncode, done.stdout) == (2, "")
    assert named in done.stderr and done.stderr.count("\n") == 1 and "\x1b" not in done.stderr
    assert "model" not in report()


@pytest.mark.slow
def test_batch_answers_each_row_in_order_and_survives_bad_ones(medicine_file, tmp_path):
    shutil.copy(medicine_file, tmp_path / "m.png")
    lines = [
        json.dumps({"id": 1, "image": "m.png", "question": "When does it expire?", "wanted": 0}),
        json.dumps({"id": "b", "image": str(medicine_file), "question": "When was it made?"}),
        "",
        "{not json",
        json.dumps({"id": "d", "image": "gone.png", "question": "What?"}),
        json.dumps({"id": "e", "image": "m.png"}),
        json.dumps({"id": "f", "image": "m.png", "question": "How many tablets are there?"}),
    ]
    (tmp_path / "q.jsonl").write_bytes("\r\n".join(lines).encode("utf-16"))
    done = run("batch", tmp_path / "q.jsonl", "--out", tmp_path / "new" / "a.jsonl")
    answers = rows((tmp_path / "new" / "a.jsonl").read_text())
    assert (done.returncode, done.stdout) == (0, "")
    assert [row["id"] for row in answers] == [1, "b", None, "d", "e", "f"]
    assert [row["status"] for row in answers] == ["answered"] * 2 + ["error"] * 3 + ["answered"]
    assert "line 4" in answers[2]["text"] and "gone.png" in answers[3]["text"]
    assert "24 coated tablets" in answers[5]["text"]


def test_batch_never_writes_over_its_questions(tmp_path):
    questions = tmp_path / "q.jsonl"
    questions.write_text('{"id": 1, "image": "p.png", "question": "What?"}')
    assert run("batch", questions, "--out", questions).returncode == 2
    assert "What?" in questions.read_text()


@pytest.mark.slow
def test_ctrl_c_keeps_the_answers_that_batch_has_written(medicine_file, tmp_path):
    row = json.dumps({"id": 1, "image": str(medicine_file), "question": "When does it expire?"})
    (tmp_path / "q.jsonl").write_text("\n".join([row] * 5000))
    command = [*PROGRAM, "batch", tmp_path / "q.jsonl"]
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as batch:
        first = batch.stdout.readline()
        batch.send_signal(signal.SIGINT)
        _, errors = batch.communicate()
    assert (batch.returncode, errors, json.loads(first)["status"]) == (130, b"", "answered")


def test_flags_override_the_file_and_are_kept_only_with_save(private_settings, monkeypatch):
    from assistant.commands import download

    used = []
    monkeypatch.setattr(download, "run", lambda call: used.append(call.settings) or 0)
    monkeypatch.setattr(cli, "_prepare_output", lambda: None)
    cli.main(["download", "--rate", "300", "--headset", "--save"])
    cli.main(["download", "--rate", "200", "--no-headset"])
    cli.main(["download"])
    assert [(one.rate, one.headset) for one in used] == [(300, True), (200, False), (300, True)]
    assert "rate = 300" in private_settings.read_text()


def test_doctor_tries_each_part(medicine_file, pulse):
    done = run("doctor", "--camera", medicine_file, "--depth", "nobody/depth")
    assert done.returncode == 0
    for part in ("camera", "voice", "speaker", "speech model", "picture answering model"):
        assert f"OK: {part}." in done.stdout
    assert re.search(r"Limited: depth model.*qc-assistant download", done.stdout)
    assert "Voice: English" in run("doctor", "--list").stdout


def test_doctor_says_how_to_mend_what_fails(tmp_path, pulse):
    pulse.unplug()
    done = run("doctor", "--camera", 97, env={"HF_HUB_CACHE": str(tmp_path)})
    assert done.returncode == 1
    for line in ("camera.*plugged in", "microphone.*plugged in", "speech model.*download"):
        assert re.search(f"Problem: {line}", done.stdout)


@pytest.mark.slow
def test_download_fails_clearly_with_no_connection(tmp_path):
    done = run("download", env={"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)})
    assert done.returncode == 1 and "Missing: the speech model" in done.stdout


def test_a_picture_may_be_named_like_a_flag():
    assert parse(["ask", "--json", "--", "-1.jpg", "What?"]).picture.name == "-1.jpg"


@pytest.mark.parametrize(
    "line",
    [
        "batch q.jsonl --out p.png",
        "batch q.jsonl --out link.png",
        "batch q.jsonl --events q.jsonl",
        "batch q.jsonl --events p.png",
        "batch q.jsonl --out new.jsonl --events new.jsonl",
        "read p.png --events p.png",
        "--camera p.png --events link.png",
    ],
)
def test_an_output_that_is_also_an_input_is_refused(line, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "link.png").hardlink_to(save(label(SOUP), tmp_path / "p.png"))
    (tmp_path / "q.jsonl").write_text('{"id": 1, "image": "p.png", "question": "What is it?"}')
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    assert cli.main(line.split()) == 2 and "choose another file" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == before


def test_a_full_disk_under_the_events_file_is_told_once():
    told = []
    log = EventLog(Path("/dev/full"), told.append)
    for _ in range(3):
        log.write("notice", "Ready.")
    log.close()
    assert len(told) == 1 and "No space left" in told[0]


@pytest.mark.slow
def test_on_a_cpu_pytorch_is_not_imported_once_the_models_are_converted(models, medicine_file):
    _ = models.captioner, models.detector, models.features, models.extractor, models.vlm
    code = (
        "import sys, assistant.app.wiring; from model import ModelChoice, Reader;"
        "reader = Reader(ModelChoice(device='cpu', depth='', concepts=''));"
        "asked = ['', 'When does it expire?', 'Where is the cup?'];"
        "print(*(reader.ask(sys.argv[1], x).inputs for x in asked), 'torch' in sys.modules)"
    )
    inputs = "('text',) ('text',) ('text', 'objects', 'concepts')"
    assert run("-c", code, medicine_file, program=[sys.executable]).stdout == f"{inputs} False\n"
