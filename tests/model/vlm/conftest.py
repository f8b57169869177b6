from contextlib import closing

import pytest

from model.answering.models import Models
from model.core.catalogue import ModelChoice
from model.vlm.messages import Piece
from tests.support.model_server import ModelServer


class BuiltIn:
    keeps_work = adaptable = False

    def stream(self, messages, limit, check):
        yield Piece("Built in.", 0.9)


@pytest.fixture
def server():
    with closing(ModelServer()) as server:
        yield server


@pytest.fixture
def said():
    return []


@pytest.fixture
def connect(server, said, monkeypatch):
    """Starts the product's VLM on `server`, with a quick stand-in for the built-in model."""
    monkeypatch.setattr(Models, "load_stand_in", lambda _: BuiltIn())

    def start(**settings):
        choice = ModelChoice(**{"vlm": server.url, "device": "cpu", **settings})
        return Models(choice, said.append).vlm

    return start
