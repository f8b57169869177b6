"""Runs the real program, and follows it through its events file."""

import json
import os
import subprocess
import sys
from pathlib import Path

import psutil

from tests.support.pulse import wait_until

ROOT = Path(__file__).parents[2]
PROGRAM = [sys.executable, "-m", "assistant"]


def run(*arguments, env=None):
    command = [*PROGRAM, *map(str, arguments)]
    env = {**os.environ, **(env or {})}
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, env=env, timeout=300)
    assert "Traceback" not in done.stderr
    return done


class Live:
    def __init__(self, folder, *arguments, env=None, stdin=subprocess.PIPE):
        self._events, self._output = folder / "events.jsonl", folder / "output.txt"
        self._events.write_text("")
        self._marker = str(folder)
        self._seen = 0
        with self._output.open("w") as output:
            self.process = subprocess.Popen(
                [*PROGRAM, "--no-window", "--events", self._events, *map(str, arguments)],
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

    def spoken(self, kind, holding="", **options):
        """Like `expect`, and also waits until the message has been said."""
        event = self.expect(kind, holding, **options)
        self.expect("speech_end", id=event["id"], anywhere=True)
        return event

    def type(self, text):
        self.process.stdin.write(text.encode())
        self.process.stdin.flush()

    def ask(self, question):
        self.type(question + "\n")
        return self.expect("answer")

    def survivors(self):
        processes = psutil.process_iter(["environ", "status"])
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
