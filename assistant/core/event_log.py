"""The `--events` file: one JSON object a line, for scripts and tests to follow."""

import json
import threading
import time
from collections.abc import Callable
from pathlib import Path

from assistant.core import console, phrases
from model.core.errors import InputError


class EventLog:
    def __init__(
        self, path: Path | None = None, on_fault: Callable[[str], None] = console.note
    ) -> None:
        """Appends to `path`. With none, nothing is written anywhere. `on_fault` is told once."""
        self._lock, self._on_fault, self._failed = threading.Lock(), on_fault, False
        try:
            self._file = path.open("ab", buffering=0) if path else None
        except OSError as error:
            raise InputError(f"{path} cannot be written: {error.strerror}") from None

    def write(self, event: str, text: str = "", **fields: object) -> None:
        with self._lock:
            try:
                if self._file:
                    record = {"t": time.time(), "event": event, "text": text, **fields}
                    self._file.write(json.dumps(record).encode() + b"\n")
            except OSError as error:  # a full disk must not end the conversation
                if not self._failed:
                    self._on_fault(phrases.EVENTS_NOT_SAVED.format(reason=error.strerror))
                self._failed = True

    def close(self) -> None:
        with self._lock:
            if self._file:
                self._file.close()
                self._file = None
