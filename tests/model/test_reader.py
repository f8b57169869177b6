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
    env, report = spy(tmp_path)
    code = "import model, sys; print(model.Reader().ask(*sys.argv[1:]).text)"
    asked = "Where is the cup? When does it expire?"
    done = run(medicine_file, asked, env=env, program=[sys.executable, "-c", code])
    assert "11/2028" in done.stdout and "network" not in report()
