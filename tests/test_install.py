"""The package works away from the checkout. Its dependencies are borrowed, to save minutes."""

import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest

from tests.support.running import ROOT

pytestmark = pytest.mark.slow

PROBE = """
import assistant, model.core.words, assistant.speech.sounds as sounds
assert model.core.words.is_everyday("bottle") and sounds.no_voice_recording().seconds > 1
import train.data.fields.wordings
assert train.data.fields.wordings.wordings(2).every
print(assistant.__file__)
"""


def call(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_install_runs_with_its_assets(tmp_path, medicine_file, way):
    source, home = tmp_path / "source", tmp_path / "env"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "*.egg-info", "build", "dist", "runs")
    )
    if way == "wheel":
        call(sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, cwd=source)
        (target,) = tmp_path.glob("*.whl")
    else:
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
            call(*git, *step, cwd=source)
        target = f"git+{source.as_uri()}"
    venv.create(home)
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    options = ["--no-deps", "--no-build-isolation", "--ignore-installed"]
    call(home / "bin/python", "-m", "pip", "install", *options, target, cwd=tmp_path)
    shutil.rmtree(source)

    assert call(home / "bin/python", "-c", PROBE, cwd=tmp_path).startswith(str(packages))
    asked = ["ask", medicine_file, "Expiry date?", "--answerer", "captioner"]
    answer = call(home / "bin/qc-assistant", *asked, cwd=tmp_path)
    assert answer == "The expiry date is 11/2028.\n"
