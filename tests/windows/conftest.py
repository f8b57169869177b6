"""The installer is built and run once. Every test then uses what it installed."""

import os
import platform
import shutil
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from huggingface_hub import constants

from scripts.windows import installer, runtime
from tests.support.desktop import Desktop
from tests.support.pulse import Pulse
from tests.windows.wine.prefix import Wine, on_windows

AWKWARD = "Zo\u00eb's \u0141\u00f3d\u017a \u65e5\u672c"
"""A folder's name, with spaces, and with letters that no one code page holds."""


class Installed:
    def __init__(self, wine, setup):
        self.wine, self.setup, self.folder = wine, setup, wine.drive / AWKWARD / "qc-assistant"
        self.python = rf"C:\{AWKWARD}\qc-assistant\python\python.exe"

    def install(self, folder=rf"C:\{AWKWARD}\qc-assistant", status=0):
        """NSIS takes the folder with no quotes, however many spaces it has."""
        where = f"/D={folder}".split() if folder else []
        self.wine.run(self.setup, "/S", "/NCRC", *where, status=status)

    def run(self, *arguments, **options):
        """Through the command that users type."""
        return self.wine.run(
            "cmd", "/c", "qc-assistant.cmd", *arguments, cwd=self.folder, **options
        )


@pytest.fixture(scope="session")
def pulse():
    with closing(Pulse()) as server:
        yield server


@pytest.fixture(scope="session")
def desktop():
    with closing(Desktop()) as desktop:
        yield desktop


@pytest.fixture(scope="session")
def wine(tmp_path_factory, pulse, desktop):
    if not (shutil.which("micromamba") or os.environ.get("CI")) or platform.machine() != "x86_64":
        pytest.skip("the Windows build needs micromamba, and Wine an x86-64 processor")
    with ExitStack() as stack:
        folder = tmp_path_factory.mktemp("wine")
        (home := folder / AWKWARD).mkdir()
        (home / "hub").symlink_to(constants.HF_HUB_CACHE)
        env = {**pulse.env, "DISPLAY": desktop.env["DISPLAY"], "HF_HOME": on_windows(home)}
        wine = stack.enter_context(closing(Wine(folder, env)))
        wine.boot()
        yield wine


@pytest.fixture(scope="session")
def installed(wine):
    installed = Installed(wine, installer.build(wine.folder, compressed=False))
    installed.install()
    return installed


@pytest.fixture(scope="session")
def test_tools(wine):
    """What the tests import, for Windows, in a folder that is not part of the install."""
    tools, uv = wine.folder / "tools", Path(sys.executable).with_name("uv")
    runtime.install_wheels(uv, tools, "pytest", "hypothesis", "pillow-heif")
    return tools
