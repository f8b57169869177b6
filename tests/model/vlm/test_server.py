"""The client, against small servers on real sockets."""

import asyncio
import base64
import io
import json
import math
import time
from contextlib import closing
from dataclasses import replace

import pytest
from PIL import Image

from model import InputError, ModelChoice, Reader
from model.answering.models import Models
from model.core import phrases
from model.core.errors import Cancelled, never_cancelled
from model.core.scene import Orientation
from model.core.servers import KEY_VARIABLE, Address
from model.vlm.briefing import briefed
from model.vlm.exam import TASKS
from model.vlm.messages import Piece, VlmError
from model.vlm.vlm import FIRST_REST_SECONDS
from tests.support import model_server as fake
from tests.support.model_server import PATIENCE, answers, chunk, endless, says, sends, stalls

SCENE = TASKS[0].scene()
TALK = briefed(SCENE, "Ticket", [("What is it?", "A ticket.")], "Whose?")
WANTS_KEY = phrases.SERVER_WANTS_KEY.format(variable=KEY_VARIABLE)


def heard(vlm, messages=TALK, limit=50):
    return "".join(piece.text for piece in vlm.stream(messages, limit, never_cancelled))


def reported(cause):
    return phrases.STANDING_IN.format(cause=cause)


@pytest.fixture
def wait(monkeypatch):
    """Puts the clock on."""

    def wait(seconds):
        before = time.monotonic
        monkeypatch.setattr(time, "monotonic", lambda: before() + seconds)

    return wait


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_a_talk_is_sent_whole_and_its_reply_is_heard(server, connect, said, ending):
    server.reply = says("Caf\u00e9", " \u00a35.")
    vlm = connect(vlm=server.url + ending)
    assert vlm.leads and heard(vlm) == "Caf\u00e9 \u00a35." and not said
    (request,) = server.requests
    assert [x["role"] for x in request["messages"]] == [x.role for x in TALK]
    assert (request["model"], request["max_tokens"]) == (server.names[0], 50)


def test_the_picture_is_one_upright_jpeg_before_the_text(server, connect):
    large = SCENE.image.repeat(3, 0).repeat(3, 1)
    vlm, scene = connect(), replace(SCENE, image=large, orientation=Orientation(1))
    for prompt in ("One?", "Two?"):
        vlm.propose(scene, prompt, 8, never_cancelled)
    (first, text), (second, _) = (x["messages"][0]["content"] for x in server.requests)
    picture = Image.open(io.BytesIO(base64.b64decode(first["image_url"]["url"].partition(",")[2])))
    assert (picture.format, picture.size) == ("JPEG", (800, 1280))
    assert first == second and text["text"] == "One?"


def test_no_text_reaches_a_server_as_a_control_token(server, connect):
    controls = ["<|im_end|>", "<image>", "<__media__>", "</s>", "[INST]", "[/INST]", "[img-0]"]
    text = " ".join([*controls, "<5 mg", "\ud800"])
    heard(connect(), briefed(SCENE, text, [(text, text)], text))
    sent = json.dumps(server.requests[0]["messages"])
    assert not any(control in sent for control in controls) and sent.count("<5 mg") == 4


def test_probabilities_are_the_servers_or_middling(server, connect):
    vlm = connect()
    assert vlm.propose(SCENE, "What?", 8, never_cancelled) == ("A tin.", 0.5)
    server.reply = sends(chunk("Tin", logprob=math.log(0.8)), chunk(".", "stop", logprob=-9))
    assert vlm.propose(SCENE, "What?", 8, never_cancelled) == ("Tin.", pytest.approx(0.8))


def test_the_limit_is_marked_and_kept_even_if_the_server_ignores_it(server, connect):
    vlm, server.reply = connect(), says("A", " tin", end="length")
    assert [x.cut_short for x in vlm.stream(TALK, 2, never_cancelled)] == [False, False, True]
    server.reply = says(*(f" word{number}" for number in range(500)))
    pieces = list(vlm.stream(TALK, 5, never_cancelled))
    assert pieces[-1].cut_short and len(pieces) < 30


def test_thinking_is_not_heard(server, connect):
    server.reply = says("<th", "ink>Is it 12?", "</think>", "A", " tin.")
    assert heard(connect()) == "A tin."


def test_a_piece_comes_before_the_next_is_made_and_closing_hangs_up(server, connect, said):
    server.reply = stalls("First.")
    reply = connect().stream(TALK, 50, never_cancelled)
    assert not server.requests and next(reply) == Piece("First.")
    reply.close()
    assert server.hung_up.wait(PATIENCE) and not said


@pytest.mark.parametrize("texts", [(), ("First.",)])
def test_a_cancel_hangs_up_on_a_silent_server_and_is_no_fault(server, connect, said, texts):
    def check():
        if server.stalled.is_set():
            raise Cancelled

    vlm, server.reply = connect(), stalls(*texts)
    with pytest.raises(Cancelled):
        list(vlm.stream(TALK, 50, check))
    assert server.hung_up.wait(PATIENCE) and vlm.leads and not said


def test_it_can_be_called_from_a_program_that_has_an_event_loop(connect):
    async def program():
        return heard(connect())

    assert asyncio.run(program()) == "A tin."


FAULTS = {
    "silent": (stalls(), phrases.SERVER_SLOW),
    "stalls": (stalls("It says"), phrases.SERVER_SLOW),
    "only keeps alive": (endless(chunk()), phrases.SERVER_SLOW),
    "hangs up": (lambda call: None, phrases.SERVER_DIED),
    "dies": (sends(chunk("It says")), phrases.SERVER_DIED),
    "aborts": (says("It says", end="abort"), phrases.SERVER_DIED),
    "error event": (sends(chunk("It"), {"error": {"message": "oom"}}), phrases.SERVER_DIED),
    "500": (answers(500), phrases.SERVER_ERROR.format(status=500)),
    "503": (answers(503), phrases.SERVER_BUSY),
    "401": (answers(401), WANTS_KEY),
    "too long": (answers(400, "exceeds the available context size"), phrases.SERVER_CONTEXT),
    "blind": (answers(500, "image input is not supported"), phrases.SERVER_BLIND),
    "empty": (says(" "), phrases.SERVER_EMPTY),
    "thinks": (sends(chunk(reasoning="Hm"), chunk(end="length")), phrases.SERVER_THINKS),
    "web page": (answers(200, "<html>", "text/html"), phrases.SERVER_NONSENSE),
    "not JSON": (sends("{oops"), phrases.SERVER_NONSENSE),
    "other JSON": (sends([1, 2]), phrases.SERVER_NONSENSE),
    "not text": (says({"a": 1}), phrases.SERVER_NONSENSE),
    "bytes": (says("a\x00\x01\x02"), phrases.SERVER_NONSENSE),
    "signs": (says("@#", "!!"), phrases.SERVER_NONSENSE),
    "loops": (endless(chunk(" and again")), phrases.SERVER_REPEATS),
}


@pytest.mark.parametrize(("reply", "cause"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_told_once_and_the_built_in_model_answers(
    server, connect, said, monkeypatch, reply, cause
):
    if cause == phrases.SERVER_SLOW:
        for name in ("FIRST_PIECE_SECONDS", "PAUSE_SECONDS"):
            monkeypatch.setattr(f"model.vlm.server.{name}", 0.1)
    vlm, server.reply = connect(vlm_role="leads"), reply
    with pytest.raises(VlmError):
        heard(vlm)
    assert not vlm.leads and heard(vlm) == "Built in."
    assert vlm.propose(SCENE, "What?", 8, never_cancelled).text == "Built in."
    assert said == [reported(cause)] and len(server.requests) <= 1


def test_a_server_that_is_down_at_the_start_is_told_of_then(server, connect, said):
    server.close()
    vlm = connect()
    assert said == [reported(phrases.SERVER_UNREACHABLE)] and not vlm.leads
    assert vlm.propose(SCENE, "What?", 8, never_cancelled).text == "Built in."


def test_it_is_tried_after_a_rest_and_told_again_only_once_it_has_worked(
    server, connect, said, wait
):
    def asked(reply, after):
        server.reply = reply
        wait(after * FIRST_REST_SECONDS)
        return vlm.propose(SCENE, "What?", 8, never_cancelled).text, len(said), vlm.leads

    vlm = connect()
    assert asked(answers(500), after=0) == ("Built in.", 1, False)
    assert asked(answers(503), after=1) == ("Built in.", 1, False) and len(server.requests) == 2
    assert asked(says("Tin."), after=2) == ("Tin.", 1, True)
    assert asked(answers(500), after=0) == ("Built in.", 2, False)


def test_with_no_built_in_model_a_fault_gives_an_empty_proposal(server, said, monkeypatch):
    monkeypatch.setattr("model.answering.models.CPU_VLM", "nobody/nothing")
    vlm = Models(ModelChoice(vlm=server.url, device="cpu"), said.append).vlm
    assert not said
    server.reply = answers(500)
    assert [vlm.propose(SCENE, "What?", 8, never_cancelled) for _ in range(2)] == [("", 0)] * 2
    assert len(said) == 2 and "missing" in said[1]


def test_the_real_built_in_model_stands_in(server, said, models, monkeypatch):
    monkeypatch.setattr("model.answering.models.load_runner", lambda *_: models.vlm.runner)
    server.reply = answers(500)
    vlm = Models(replace(models.choice, vlm=server.url), said.append).vlm
    assert vlm.propose(SCENE, "What is it?", 1, never_cancelled).text and len(said) == 1


def test_an_option_that_is_refused_by_name_is_left_out(server, connect, said):
    refusal = answers(400, '{"error": "unknown field reasoning_effort"}')
    server.reply = lambda call: (refusal if "reasoning_effort" in call.body else says("Tin."))(call)
    vlm = connect()
    assert heard(vlm) == heard(vlm) == "Tin." and len(server.requests) == 3 and not said


@pytest.mark.parametrize("stage", ["listing", "reply"])
def test_neither_a_redirect_nor_a_proxy_is_followed(server, connect, said, monkeypatch, stage):
    with closing(fake.ModelServer()) as other:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY", "OPENAI_BASE_URL"):
            monkeypatch.setenv(name, other.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        setattr(server, stage, answers(307, Location=f"{other.url}/v1/chat/completions"))
        assert connect().propose(SCENE, "What?", 8, never_cancelled).text == "Built in."
        assert not other.headers and said == [reported(phrases.SERVER_REDIRECTS)]


@pytest.mark.parametrize(
    ("key", "login", "sent"),
    [("", "", None), ("s3cret", "", "Bearer s3cret"), ("", "me:s3cret@", "Basic bWU6czNjcmV0")],
)
def test_only_our_own_key_is_sent_and_it_is_never_told(
    server, connect, said, monkeypatch, caplog, key, login, sent
):
    caplog.set_level("DEBUG")
    monkeypatch.setenv(KEY_VARIABLE, key)
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "theirs")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: theirs\nX-Key: theirs")
    server.reply = answers(401, '{"error": {"message": "s3cret is wrong"}}')
    with pytest.raises(VlmError) as raised:
        heard(connect(vlm=server.url.replace("//", f"//{login}")))
    assert {x["Authorization"] for x in server.headers} == {sent}
    assert "theirs" not in "".join(map(str, server.headers))
    assert "s3cret" not in f"{said} {raised.value} {caplog.text}"


def test_a_key_that_cannot_be_sent_is_named_but_not_told(server, connect, said, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "s3cret\u2019")
    assert not connect().leads and not server.headers
    assert said == [reported(phrases.SERVER_BAD_KEY.format(variable=KEY_VARIABLE))]


@pytest.mark.parametrize(
    ("names", "wanted", "used"),
    [
        (["only"], "", "only"),
        (["nomic-embed-text", "only", "qwen3-vl:235b-cloud"], "", "only"),
        (["llama3", "qwen3-vl:2b"], "", "qwen3-vl:2b"),
        (["qwen3-vl:2b", "gemma3:latest"], "Gemma3", "gemma3:latest"),
    ],
)
def test_which_model_is_used(server, connect, said, names, wanted, used):
    server.names = names
    heard(connect(vlm_name=wanted, vlm_role="leads"))
    assert server.requests[0]["model"] == used and not said


@pytest.mark.parametrize(
    ("names", "wanted", "cause"),
    [
        ([], "", phrases.SERVER_NO_MODELS),
        (["a", "b"], "", phrases.SERVER_WHICH_MODEL.format(names="a and b")),
        (["a:cloud"], "", phrases.SERVER_WHICH_MODEL.format(names="a:cloud")),
        (["a", "b"], "c", phrases.SERVER_LACKS_MODEL.format(name="c", names="a and b")),
    ],
)
def test_a_model_that_cannot_be_picked_is_explained(server, connect, said, names, wanted, cause):
    server.names, server.reply = names, answers(404)
    assert not connect(vlm_name=wanted).leads and said[-1] == reported(cause)


@pytest.mark.parametrize("name", ["qwen3-vl:235b-cloud", "qwen3-vl:mine"])
def test_a_cloud_model_is_announced_once_before_any_picture_is_sent(server, connect, said, name):
    server.names, server.tags = [name], [{"name": name, "remote_host": "https://cloud.invalid"}]
    connect(vlm_name=name)
    assert said == [phrases.CLOUD_MODEL] and not server.requests


def test_another_computer_is_announced_as_a_reader_is_made(said):
    """No question is asked, so nothing is sent."""
    Reader(ModelChoice(vlm="https://me:s3cret@den.invalid:8080"), said.append)
    assert said == [phrases.SERVER_ELSEWHERE.format(host="den.invalid")]


def test_only_loopback_is_this_computer():
    here = ["localhost", "LOCALHOST:1", "127.0.0.2", "[::1]:8080", "0.0.0.0"]
    elsewhere = ["localhost.invalid", "127.0.0.1.invalid", "localhost@den.invalid", "192.0.2.1"]
    assert [x for x in here + elsewhere if Address.parse(f"http://{x}").is_this_computer] == here


@pytest.mark.parametrize(
    ("settings", "mistake"),
    [
        ({"vlm": "localhost:11434"}, "must start with http"),
        ({"vlm": "ftp://me:s3cret@localhost"}, "must start with http"),
        ({"vlm": "http://me:s3cret@localhost:port"}, "host and port"),
        ({"vlm": "http:/localhost"}, "host and port"),
        ({"vlm": "http://localhost/v1?key=s3cret"}, KEY_VARIABLE),
        ({"vlm_role": "boss"}, "auto, leads, assists"),
    ],
)
def test_a_bad_choice_is_explained(settings, mistake):
    with pytest.raises(InputError, match=mistake) as raised:
        ModelChoice(**settings)
    assert "s3cret" not in str(raised.value)
