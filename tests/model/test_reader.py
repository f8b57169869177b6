"""The public Python interface."""

import sys

import pytest

from tests.support.running import run, spy

pytestmark = pytest.mark.slow


def test_the_python_interface(medicine_file):
    import model

    reader = model.Reader(model.ModelChoice(device="cpu"))
    answer = reader.ask(medicine_file, "When does it expire?")
    assert isinstance(answer, model.Answer) and answer.to_json()["text"] == answer.text
    assert "EXP 11/2028" in reader.read(medicine_file).text
    with pytest.raises(model.InputError):
        reader.ask("gone.png")


def test_the_python_interface_uses_no_network(medicine_file, tmp_path):
    code = "import model, sys; print(model.Reader().ask(*sys.argv[1:]).text)"
    spied, report = spy(tmp_path, [sys.executable, "-c", code])
    done = run(medicine_file, "Where is the cup? When does it expire?", **spied)
    assert "11/2028" in done.stdout and "network" not in report()


def test_the_spy_sees_a_native_socket_in_a_child_process(tmp_path):
    native = (
        "import ctypes; c = ctypes.CDLL(None);"
        " c.connect(c.socket(2, 2, 0), bytes([2, 0, 0, 9, 127, 0, 0, 1, *bytes(8)]), 16)"
    )
    spied, report = spy(tmp_path, ["sh", "-c", '"$0" -c "$1"; true', sys.executable, native])
    run(**spied)
    assert "127.0.0.1" in report()["network"]
