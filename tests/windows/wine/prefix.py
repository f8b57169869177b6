"""A private Windows: a Wine prefix, with stand-ins for what Wine 8 lacks."""

import os
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
NATIVE = "ucrtbase,msvcp140,msvcp140_1,msvcp140_2,msvcp140_atomic_wait,vcruntime140,vcruntime140_1"
SETTINGS_CLASS = (
    r"HKLM\Software\Microsoft\WindowsRuntime\ActivatableClassId"
    r"\Windows.UI.ViewManagement.UISettings"
)


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


class Wine:
    def __init__(self, folder, env):
        """`env` names the display and the sound server."""
        self.folder, self.drive = folder, folder / "prefix" / "drive_c"
        ours = ("PYTHON", "HF_HUB_", "PIP_", "PYTEST_")  # these are meant for Linux
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
        self.env = {
            **inherited,
            **env,
            "WINEPREFIX": str(self.drive.parent),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": f"mscoree,mshtml,winemenubuilder.exe=;{NATIVE}=n,b",
            "KMP_AFFINITY": "disabled",
            "LC_ALL": "C.UTF-8",
            "HF_HUB_DISABLE_SYMLINKS": "1",  # Windows refuses them, and Wine pretends to make them
            "ESPEAK_SCRATCH": str(folder),
        }
        self.drive.parent.mkdir(exist_ok=True)

    def boot(self):
        # Wine's services would keep the first program's pipes open for ever.
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        for command in (["wineserver", "--persistent"], ["wine", "wineboot", "--init"]):
            subprocess.run(command, env=self.env, check=True, timeout=300, **quiet)
        self.run("winecfg", "-v", "win10")
        self.build("bcryptprimitives.dll", HERE / "missing.c", "-shared")
        library = r"C:\windows\system32\bcryptprimitives.dll"
        self.run("reg", "add", SETTINGS_CLASS, "/v", "DllPath", "/d", library, "/f")
        self.build("espeak-ng.exe", HERE / "espeak-ng.c")
        (self.home,) = (x for x in (self.drive / "users").iterdir() if x.name != "Public")
        self.data = self.home / "AppData" / "Local" / "qc-assistant"

    def build(self, name, *sources):
        target = self.drive / "windows" / "system32" / name
        subprocess.run(["x86_64-w64-mingw32-gcc", "-o", target, *sources], check=True)

    def start(self, *command, **options):
        """Python under Wine needs pipes for its streams."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = ["wine", *map(str, command)]
        text = {"encoding": "utf-8", "errors": "replace"}
        return subprocess.Popen(command, env=self.env, **text | pipes | options)

    def run(self, *command, status=0, **options):
        """Its standard output."""
        process = self.start(*command, **options)
        output, errors = process.communicate(timeout=600)
        assert process.returncode == status and "Traceback" not in errors, f"{output}\n{errors}"
        return output

    def close(self):
        for flag in ("--kill", "--wait"):
            subprocess.run(["wineserver", flag], env=self.env, timeout=60)
