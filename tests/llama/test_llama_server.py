"""Our client against a real llama-server, with SmolVLM2. `scripts/test-llama` runs it."""

import socket
import subprocess
from contextlib import suppress

import httpx2
import pytest

from model.answering.models import Models
from model.core import phrases
from model.core.catalogue import ModelChoice
from model.core.errors import never_cancelled
from model.core.servers import KEY_VARIABLE
from model.vlm.briefing import briefed
from model.vlm.exam import TASKS
from model.vlm.messages import Message, VlmError
from tests.llama.building import convert_model, install_server
from tests.support import pictures
from tests.support.pulse import wait_until
from tests.support.running import run

KEY = "test-key"
LOADING_SECONDS = 120


@pytest.fixture
def llama(pytestconfig):
    home = pytestconfig.cache.mkdir("llama")
    program, (model, projector) = install_server(home), convert_model(home)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"

    def is_ready():
        with suppress(httpx2.TransportError):
            return httpx2.get(f"{url}/health", trust_env=False).is_success

    files = ["--model", model, "--mmproj", projector]
    options = ["--host", "127.0.0.1", "--port", str(port), "--api-key", KEY, "--ctx-size", "4096"]
    with subprocess.Popen([program, *files, *options]) as process:
        try:
            wait_until(is_ready, LOADING_SECONDS, what="llama-server")
            yield url, process
        finally:
            process.kill()


def test_from_a_wrong_key_to_a_death_in_mid_reply(llama, monkeypatch, tmp_path):
    (url, process), task, said = llama, TASKS[0], []
    scene = task.scene()
    monkeypatch.setattr("model.vlm.server.FIRST_PIECE_SECONDS", 600)  # for a busy machine
    monkeypatch.setattr("model.vlm.server.PAUSE_SECONDS", 600)

    def connect(**settings):
        said.clear()
        return Models(ModelChoice(vlm=url, **settings), said.append).vlm

    monkeypatch.setenv(KEY_VARIABLE, "wrong")
    assert "58273" in connect().propose(scene, task.question, 16, never_cancelled).text
    assert len(said) == 1 and KEY_VARIABLE in said[0]

    monkeypatch.setenv(KEY_VARIABLE, KEY)
    vlm = connect()
    proposal = vlm.propose(scene, task.question, 16, never_cancelled)
    assert "58273" in proposal.text and 0 < proposal.probability != 0.5
    assert not vlm.leads and not said

    vlm = connect(vlm_role="leads")
    printed = f"{task.printed} <__media__> <image> <end_of_utterance>"
    talk = briefed(scene, printed, [("What is it?", "A ticket.")], task.question)
    assert "58273" in "".join(piece.text for piece in vlm.stream(talk, 30, never_cancelled))
    story = [Message("user", "Describe this picture in great detail.", scene)]
    assert list(vlm.stream(story, 4, never_cancelled))[-1].cut_short and not said

    file = pictures.save(scene.image, tmp_path / "ticket.png")
    asked = run("ask", file, task.question, "--vlm", url, "--answerer", "vlm")
    assert "58273" in asked.stdout and "built-in" not in asked.stderr

    reply = vlm.stream(story, 300, never_cancelled)
    next(reply)
    process.kill()
    with pytest.raises(VlmError):
        list(reply)
    assert said == [phrases.STANDING_IN.format(cause=phrases.SERVER_DIED)] and not vlm.leads
    assert "58273" in vlm.propose(scene, task.question, 16, never_cancelled).text
