"""Runs the real program, and follows it through its events file."""

import json
import os
import subprocess
import sys
from pathlib import Path

import huggingface_hub.constants
import psutil

from assistant.app.first_run import tour_marker
from tests.support.pulse import wait_until

ROOT = Path(__file__).parents[2]
PROGRAM = [sys.executable, "-m", "assistant"]
SMALL = ["--answerer", "captioner", "--detector", "", "--depth", "", "--concepts", ""]
"""Leaves out the large models, for tests that do not ask them anything."""


SPY = """
import os, sys
def note(kind, detail):
    with open({log!r}, "a") as log:
        print(kind, detail, file=log)
def watch(event, details):
    if event == "import" and details[0] in ("torch", "onnxruntime"):
        note("model", details[0])
    elif event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR):
        if str(details[0]).endswith((".wav", ".flac", ".aiff", ".raw", ".png", ".jpg", ".npy")):
            note("stored", details[0])
sys.addaudithook(watch)
"""


def on_start(folder, code):
    """An environment in which the program and each of its helpers run `code` first."""
    (folder / "site").mkdir()
    (folder / "site" / "sitecustomize.py").write_text(code)
    return {"PYTHONPATH": os.pathsep.join([str(folder / "site"), str(ROOT)])}


def spy(folder, program=PROGRAM):
    """Options for `run` or `Live`, and a function that says what the program did, by kind.

    The network is watched at its system calls, which native libraries cannot go round.
    """
    log, calls, cache = folder / "spied.txt", folder / "calls.txt", folder / "cache"
    log.touch()
    env = {
        **on_start(folder, SPY.format(log=str(log))),
        "HF_HUB_OFFLINE": "0",
        "ORT_DISABLE_TELEMETRY": "0",  # the program must not lean on what the tests have set
        "HF_HOME": huggingface_hub.constants.HF_HOME,
        "XDG_CACHE_HOME": str(cache),
    }
    tracer = ["strace", "-D", "-f", "-qq", "--seccomp-bpf", "-o", str(calls), "-e", "signal=none"]

    def report():
        done = dict(line.split(" ", 1) for line in log.read_text().splitlines())
        traced = calls.read_text().splitlines()
        assert any("execve(" in line for line in traced), "strace traced nothing"
        if sent := [line for line in traced if "sa_family=AF_INET" in line]:
            done["network"] = sent[0]
        if ids := [x for x in cache.rglob("*") if "microsoft" in x.name.lower()]:
            done["network"] = f"a telemetry id was kept in {ids[0]}"
        return done

    watched = "trace=execve,connect,sendto,sendmsg,sendmmsg"
    return {"env": env, "program": [*tracer, "-e", watched, *program]}, report


def returning_user(folder, pulse):
    """An environment with no settings, in which the tour has been given."""
    (folder / "qc-assistant").mkdir()
    (folder / "qc-assistant" / tour_marker().name).touch()
    return {**pulse.env, "XDG_CONFIG_HOME": str(folder), "XDG_DATA_HOME": str(folder)}


def of_checkout(folder):
    """The program and environment for another release, or with None for this one."""
    if folder is None:
        return PROGRAM, {}
    env = {"PYTHONPATH": str(folder), "HF_ASSETS_CACHE": str(Path(folder, "converted"))}
    return [sys.executable, "-P", "-m", "assistant"], env


def run(*arguments, env=None, program=PROGRAM):
    command = [*program, *map(str, arguments)]
    env = {**os.environ, **(env or {})}
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, env=env, timeout=300)
    assert "Traceback" not in done.stderr
    return done


class Live:
    def __init__(
        self, folder, *arguments, env=None, stdin=subprocess.PIPE, window=False, program=PROGRAM
    ):
        self._events, self._output = folder / "events.jsonl", folder / "output.txt"
        self._events.write_text("")
        self._marker = str(folder)
        self._seen = 0
        arguments += () if window else ("--no-window",)
        with self._output.open("w") as output:
            self.process = subprocess.Popen(
                [*program, "--events", self._events, *map(str, arguments)],
                stdin=stdin,
                stdout=output,
                stderr=output,
                cwd=ROOT,
                env={**os.environ, **(env or {}), "TEST_RUN": self._marker},
            )

    @property
    def output(self):
        return self._output.read_text()

    def events(self, *kinds):
        rows = [json.loads(line) for line in self._events.read_text().split("\n")[:-1]]
        return [row for row in rows if not kinds or row["event"] in kinds]

    def expect(self, kind, holding="", timeout=120, anywhere=False, **fields):
        """The next such event, after the one that was last expected."""

        def find():
            for number, row in enumerate(self.events()):
                fits = (
                    row["event"] == kind
                    and holding in row["text"]
                    and fields.items() <= row.items()
                )
                if fits and (anywhere or number >= self._seen):
                    self._seen = max(self._seen, number + 1)
                    return row
            assert self.process.poll() is None, f"the program ended:\n{self.output}"
            return None

        return wait_until(
            find, timeout, lambda: f"{kind} {holding!r}; the output was:\n{self.output}"
        )

    def spoken(self, kind, holding="", anywhere=False, **ending):
        """Like `expect`, and also waits until the message has been said."""
        event = self.expect(kind, holding, anywhere=anywhere)
        self.expect("speech_end", id=event["id"], anywhere=True, **ending)
        return event

    def type(self, text):
        self.process.stdin.write(text.encode())
        self.process.stdin.flush()

    def ask(self, question):
        self.type(question + "\n")
        return self.expect("answer")

    def survivors(self):
        processes = psutil.process_iter(["environ", "status", "name"])
        return [
            process
            for process in processes
            if (process.info["environ"] or {}).get("TEST_RUN") == self._marker
            and process.info["status"] != psutil.STATUS_ZOMBIE
        ]

    def ended_cleanly(self):
        status = self.process.wait(30)
        wait_until(lambda: not self.survivors(), 10, "the helper processes to end")
        assert "Traceback" not in self.output
        return status

    def close(self):
        self.process.terminate()
        try:
            self.ended_cleanly()
        finally:
            self.process.kill()
