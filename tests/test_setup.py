"""Set-up chooses a Python and a build of PyTorch, and recovers."""

import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from scripts import onnxruntime_build, python_choice, pytorch_build
from scripts.windows.runtime import project
from tests.support.programs import Programs
from tests.support.running import ROOT
from tests.support.torch_index import publish, serving


@pytest.fixture
def programs(tmp_path, monkeypatch):
    return Programs(tmp_path, monkeypatch)


def too_new(programs):
    """A Python that says it is 3.15 to whatever it is asked to run with -c."""
    lie = "import sys; sys.version_info = (3, 15, 0); exec(sys.argv[-1])"
    return programs.add("python3.15", f'exec "{sys.executable}" -c "{lie}" "$@"')


def test_a_python_that_is_too_new_gives_way_to_a_supported_one(programs, monkeypatch):
    programs.add("python3.12", f'exec "{sys.executable}" "$@"')
    monkeypatch.setattr(sys, "executable", str(too_new(programs)))
    monkeypatch.setenv("PATH", str(programs.folder))
    assert python_choice.choose() == ["python3.12"]
    (programs.folder / "python3.12").unlink()
    with pytest.raises(SystemExit, match=r"Install Python 3\.13"):
        python_choice.choose()


def test_the_package_admits_the_same_pythons():
    minors = [int(version[2:]) for version in python_choice.VERSIONS]
    assert project()["project"]["requires-python"] == f">=3.{min(minors)},<3.{max(minors) + 1}"


def test_an_intel_mac_is_refused_before_anything_is_installed(programs):
    programs.add("uname", "echo Darwin")
    programs.add("sysctl", "exit 1")
    done = subprocess.run([ROOT / "scripts/run"], capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "Intel Mac" in done.stderr


@pytest.mark.slow
def test_an_environment_made_by_an_unsupported_python_is_made_again(programs, tmp_path):
    scripts = shutil.copytree(ROOT / "scripts", tmp_path / "checkout" / "scripts")
    (folder := scripts.with_name(".venv") / "bin").mkdir(parents=True)
    shutil.copy(too_new(programs), folder / "python")
    (folder / "pip").touch()
    (done := folder.with_name("app.done")).touch()
    code = "import bootstrap; bootstrap.make_environment()"
    subprocess.run([sys.executable, "-c", code], cwd=scripts, check=True)
    assert python_choice.is_supported(str(folder / "python")) and not done.exists()
    done.touch()
    subprocess.run([sys.executable, "-c", code], cwd=scripts, check=True)
    assert done.exists()


@pytest.mark.parametrize(
    ("card", "build"),
    [
        ("echo 581.15, 8.9; echo 581.15, 6.1", "cu130"),
        ("echo 580.65.06, 12.0", "cu130"),
        ("echo 572.16, 12.0", "cu128"),
        ("echo 560.94, 8.6", "cu126"),
        ("echo 581.15, 6.1", "cu126"),
        ("echo 474.44, 3.5", "cpu"),
        ("echo No devices were found; exit 6", "cpu"),
        ("echo [N/A], [N/A]", "cpu"),
    ],
)
def test_the_build_of_pytorch_suits_the_card_and_its_driver(programs, card, build):
    programs.add("nvidia-smi", card)
    assert pytorch_build.suitable_build() == build


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, the usual build is the small one")
def test_pytorch_is_small_with_no_card_and_is_replaced_when_there_is_one(programs, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    python, index = tmp_path / "env/bin/python", tmp_path / "index"
    with serving(index) as env:

        def set_up(card):
            programs.add("nvidia-smi", card)
            status = subprocess.call([python, pytorch_build.__file__], env=os.environ | env)
            asking = [python, "-c", "import torch; print(torch.build, end='')"]
            return status, subprocess.run(asking, capture_output=True, text=True).stdout

        assert set_up("exit 6") == (1, ""), "out of reach, it is left to the usual index"
        publish(index, "cpu")
        assert set_up("exit 6") == (0, "cpu")
        assert set_up("echo 581.15, 8.9") == (1, "cpu")
        publish(index, "cu130")
        assert set_up("echo 581.15, 8.9") == set_up("exit 6") == (0, "cu130")


@pytest.mark.parametrize(
    ("cuda", "build"),
    [("13.0", "onnxruntime-gpu>=1.27"), ("12.6", "onnxruntime-gpu<1.27"), (None, None)],
)
def test_ocr_gets_the_build_for_pytorchs_cuda(programs, tmp_path, monkeypatch, cuda, build):
    (tmp_path / "version.py").write_text(f"cuda = {cuda!r}")
    torch = SimpleNamespace(origin=tmp_path / "__init__.py")
    monkeypatch.setattr(onnxruntime_build, "find_spec", lambda _: torch)
    monkeypatch.setenv("PATH", str(programs.folder))
    assert onnxruntime_build.suitable_build() is None
    programs.add("nvidia-smi", "echo 581.15, 8.9")
    assert onnxruntime_build.suitable_build() == build
