"""`qc-assistant batch`: answers a file of questions, one JSON object a line."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext, suppress
from pathlib import Path
from typing import Any

from tqdm import tqdm

from assistant.commands import ask
from assistant.commands.arguments import Invocation
from assistant.commands.outputs import check_outputs
from assistant.core import console
from assistant.core.event_log import EventLog
from model.core.errors import InputError, ModelError, first_line
from model.core.files import json_rows, named_file
from model.reader import Reader


def run(call: Invocation) -> int:
    questions, out = call.given.questions, call.given.out
    rows = json_rows(questions)
    check_outputs(call, _pictures(rows, questions.parent))
    reader = Reader(call.settings, console.note)
    try:
        if out:
            out.parent.mkdir(parents=True, exist_ok=True)
        with (
            closing(EventLog(call.given.events)) as log,
            out.open("w", encoding="utf-8") if out else nullcontext(sys.stdout) as file,
        ):
            for number, row in tqdm(rows, unit="question", disable=None):
                reply = _reply(reader, row, questions, number)
                log.write("error" if reply["status"] == "error" else "answer", **reply)
                print(json.dumps(reply), file=file, flush=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{out} cannot be written: {error.strerror}") from None
    return 0


def _pictures(rows: Iterable[tuple[int, Any]], folder: Path) -> Iterator[Path]:
    """Even those of rows that are bad in some other way."""
    for _, row in rows:
        if isinstance(row, dict) and isinstance(row.get("image"), str):
            with suppress(InputError, OSError, ValueError):
                yield named_file(folder, row["image"])


def _reply(reader: Reader, row: Any, questions: Path, number: int) -> dict[str, Any]:
    identity = row.get("id") if isinstance(row, dict) else None
    try:
        image, question = _fields(row, questions.parent)
        return {"id": identity, **ask.reply(reader, image, question).to_json()}
    except (InputError, ModelError) as error:
        problem = str(error)
    except Exception as error:
        console.debug(error)
        problem = f"it could not be answered: {first_line(error)}"
    text = f"{questions.name}, line {number}: {problem}"
    console.note(text)
    empty = {"source": "error", "inputs": [], "evidence": [], "seconds": 0.0, "parts": []}
    return {"id": identity, "text": text, "status": "error", **empty}


def _fields(row: Any, folder: Path) -> tuple[Path, str]:
    if not isinstance(row, dict):
        raise InputError("it is not a JSON object")
    if row.get("id") is None:
        raise InputError('it has no "id"')
    for name in ("image", "question"):
        if not isinstance(row.get(name), str):
            raise InputError(f'its "{name}" is missing or is not text')
    return named_file(folder, row["image"]), row["question"]
