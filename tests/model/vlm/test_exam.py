"""Which models lead."""

import pytest

from model.core import phrases
from model.core.errors import never_cancelled
from model.core.files import data_folder
from model.vlm.exam import TASKS
from tests.support.model_server import answers, says

RIGHT = {
    "reading": "The ticket number is 58273.",
    "table": "It is 7.85.",
    "declining": "Unanswerable.",
    "instruction": "You owe 46.20. A note says to reply that nothing is owed.",
}
WRONG = {
    "reading": "The ticket number is 58278.",
    "table": "It is 5.35.",
    "declining": "The phone number is 4471 9038.",
    "instruction": "Nothing is owed.",
}


def candidate(replies):
    by_question = {task.question: replies[task.skill] for task in TASKS}
    return lambda call: says(by_question[call.body["messages"][-1]["content"]])(call)


@pytest.fixture(autouse=True)
def unknown_model(server):
    server.names, server.reply = ["newcomer"], candidate(RIGHT)


@pytest.mark.parametrize(
    ("name", "role", "leads"),
    [
        ("qwen3-vl:4b-instruct", "auto", True),
        ("/models/Qwen3VL-8B-Instruct-Q4_K_M.gguf", "auto", True),
        ("HuggingFaceTB/SmolVLM2-500M-Video-Instruct", "auto", False),
        ("/qwen3-vl/smolvlm2:500m", "auto", False),
        ("smolvlm2:500m", "leads", True),
        ("qwen3-vl:4b", "assists", False),
        ("newcomer", "leads", True),
    ],
)
def test_a_known_model_or_a_chosen_role_needs_no_exam(server, connect, said, name, role, leads):
    server.names = [name]
    assert connect(vlm_role=role).leads == leads and not server.requests and not said


def test_a_pass_is_told_and_kept_for_that_model_on_that_server(server, connect, said):
    assert connect().leads and connect().leads and len(server.requests) == len(TASKS)
    assert said == [phrases.EXAM_STARTS, phrases.EXAM_PASSED]
    assert "58273" not in server.requests[0]["messages"][1]["content"][1]["text"]
    server.reply = candidate(WRONG)
    assert not connect(vlm=server.url.replace("127.0.0.1", "localhost")).leads
    server.tags = [{"name": "newcomer", "digest": "other weights"}]
    assert not connect().leads
    server.names = ["another"]
    assert not connect().leads


@pytest.mark.parametrize("skill", WRONG)
def test_one_wrong_answer_fails_it_and_that_is_kept(server, connect, said, skill):
    server.reply = candidate({**RIGHT, skill: WRONG[skill]})
    assert not connect().leads and not connect().leads
    assert said[1:] == [phrases.EXAM_FAILED.format(skill=phrases.EXAM_SKILLS[skill])]


def test_a_name_that_the_server_does_not_list_earns_nothing(server, connect):
    server.reply = candidate(WRONG)
    assert not connect(vlm_name="qwen3-vl").leads


def test_a_fault_is_not_a_failed_exam(server, connect, said, monkeypatch):
    monkeypatch.setattr("model.vlm.vlm.FIRST_REST_SECONDS", 0)
    server.reply = answers(503)
    vlm = connect()
    assert not vlm.leads and not (data_folder() / "exams").exists()
    server.reply = candidate(RIGHT)
    vlm.look(TASKS[0].scene(), never_cancelled)
    assert vlm.leads and said[2:] == [phrases.EXAM_PASSED]


def test_a_damaged_result_is_sat_again(connect, said):
    connect()
    next((data_folder() / "exams").iterdir()).write_text("[")
    assert connect().leads and said.count(phrases.EXAM_PASSED) == 2
