"""The `--events` file: one JSON object a line, for scripts and tests to follow."""

import json
import threading
import time
from contextlib import suppress
from pathlib import Path

from model.core.errors import InputError


class EventLog:
    def __init__(self, path: Path | None = None) -> None:
        """Appends to `path`. With none, nothing is written anywhere."""
        self._lock = threading.Lock()
        try:
            self._file = path.open("ab", buffering=0) if path else None
        except OSError as error:
            raise InputError(f"{path} cannot be written: {error.strerror}") from None

    def write(self, event: str, text: str = "", **fields: object) -> None:
        with self._lock, suppress(OSError):  # a full disk must not end the conversation
            if self._file:
                record = {"t": time.time(), "event": event, "text": text, **fields}
                self._file.write(json.dumps(record).encode() + b"\n")

    def close(self) -> None:
        with self._lock:
            if self._file:
                self._file.close()
                self._file = None
