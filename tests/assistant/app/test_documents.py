"""Documents in the running app: opened, gathered from the camera, copied and saved."""

import subprocess
import threading
from contextlib import closing

import pytest

from assistant.core import phrases
from tests.support import letters
from tests.support.documents import APPOINTMENT, BILL, pdf
from tests.support.model_server import PATIENCE, ModelServer, chunk, sends
from tests.support.pictures import label, save
from tests.support.pulse import wait_until
from tests.support.running import SMALL, run
from tests.support.stream import StreamCamera


def test_a_pdf_is_read_turned_asked_copied_and_saved(launch, desktop, tmp_path):
    env = {**desktop.env, "XDG_DOCUMENTS_DIR": str(tmp_path / "Post")}
    app = launch("--camera", pdf(tmp_path / "a.pdf", [BILL, APPOINTMENT]), *SMALL, env=env)
    app.expect("speech_start", "Page 1 of 2")
    assert "meter check" in app.ask("next page")["text"]
    assert "How to reach us" in app.ask("next heading")["text"].split("\n")[0]
    assert "On page 1, the total is $86.40" in app.ask("What is the total?")["text"]
    app.type("copy that\n")
    app.expect("notice", phrases.COPIED)
    pasted = subprocess.run(
        ["xclip", "-o", "-selection", "c"], env=desktop.env, capture_output=True
    )
    assert pasted.stdout == b"$86.40"
    app.type("save this\n")
    app.expect("notice", "in your Post folder")
    (saved,) = (tmp_path / "Post").iterdir()
    assert "Northwind Water" in saved.read_text() and "020 7946 0312" in saved.read_text()


def test_pages_are_gathered_from_the_camera(launch, tmp_path):
    first, second = (
        label([x if isinstance(x, str) else x[0] for x in lines], (1200, 760))
        for lines in (BILL, APPOINTMENT)
    )
    app = launch("--camera", camera := save(first, tmp_path / "view.png"), *SMALL)
    app.expect("description")
    for said in ("I've kept page 1", "still page 1"):
        app.type("next page\n")
        app.expect("notice", said)
    save(second, tmp_path / "next.png").replace(camera)
    wait_until(lambda: "Page 2 of 2" in app.ask("read everything")["text"], 60)
    total = app.ask("What is the total?")
    assert total["text"] == "On page 1, the total is $86.40." and total["evidence"][0]["earlier"]
    app.type("look again\n")
    app.expect("description")
    assert "86.40" not in app.ask("What is the total?")["text"]


@pytest.mark.slow
def test_saving_never_overwrites_and_a_failure_is_said(tmp_path):
    letter, env = pdf(tmp_path / "a.pdf", [BILL]), {"XDG_DOCUMENTS_DIR": str(tmp_path / "Post")}
    said = [run("ask", letter, "Save this.", env=env).stdout for _ in range(2)]
    files = sorted((tmp_path / "Post").iterdir())
    assert len(files) == 2 and all(
        file.name in text for file, text in zip(files, said, strict=True)
    )
    assert (
        "couldn't save"
        in run("ask", letter, "save this", env={"XDG_DOCUMENTS_DIR": str(letter / "x")}).stdout
    )
    assert run("ask", letter, "copy that").stdout.strip() == phrases.NOT_COPIED


def test_a_leading_models_first_sentence_is_heard_while_it_writes_the_rest(launch, tmp_path):
    first, rest, heard = "This is from Northwind Water.", "Pay $86.40.", threading.Event()

    def reply(call):
        sends(chunk(f"{first} Pay"))(call)
        heard.wait(PATIENCE)
        for event in (chunk(" $86.40.", "stop"), "[DONE]"):
            call.event(event)

    with closing(ModelServer()) as server:
        letter = pdf(tmp_path / "a.pdf", [BILL])
        app = launch("--camera", letter, *SMALL, "--answerer", "vlm", "--vlm", server.url)
        app.expect("speech_start", "Northwind Water", anywhere=True)
        server.reply = reply
        app.type("What is this letter about?\n")
        app.spoken("partial", first)
        heard.set()
        answer = app.expect("answer", f"{first} {rest}")
        assert app.expect("speech_start", id=answer["id"])["text"] == rest


def test_a_letter_is_swept_by_ear_and_then_asked_about(launch):
    page, text = letters.letter(5)
    first, *rest = (
        letters.filmed(page, (1280, 720), 2.4, x, frames=1)[0] for x in (0.19, 0.5, 0.81)
    )
    with closing(StreamCamera(first)) as camera:
        app = launch("--camera", camera.url, *SMALL[2:])
        app.expect("ready")
        app.type("sweep the page\n")
        for view in rest:
            app.expect("notice", "lower down the page")
            camera.show(view)
        heard = app.expect("answer", "From the held picture")["text"]
        assert letters.wrong_words(heard.partition(": ")[2], text) <= 4
        assert "020 7946" in app.ask("What number do I ring?")["text"]
