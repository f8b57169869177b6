"""The `qc-assistant` program. Imports wait until they are needed, so that it starts at once."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from assistant import exiting


def run() -> NoReturn:
    exiting.exit_on_signals()
    status = main(sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, AttributeError):
            stream.flush()
    exiting.exit_now(status)


def main(arguments: Sequence[str]) -> int:
    from assistant import console
    from model.core.errors import InputError, ModelError, first_line

    try:
        _prepare_output()
        return _dispatch(arguments)
    except (InputError, ModelError) as error:
        console.note(f"qc-assistant: {error}")
        return 2 if isinstance(error, InputError) else 1
    except BrokenPipeError:
        return 1
    except Exception as error:
        console.debug(error)
        console.note(f"qc-assistant: failed: {first_line(error)}")
        return 1


def _prepare_output() -> None:
    import io
    import logging
    import warnings

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if not os.environ.get("QC_ASSISTANT_DEBUG"):
        warnings.simplefilter("ignore")
        logging.disable(logging.ERROR)


def _dispatch(arguments: Sequence[str]) -> int:
    from dataclasses import replace

    from assistant import console
    from assistant.arguments import parse
    from assistant.settings import NAMES, SettingsFile
    from model.core.errors import InputError
    from model.runtime import hub

    given = parse(arguments)
    store = SettingsFile(given.settings)
    if given.settings and not given.save and not given.settings.exists():
        raise InputError(f"{given.settings} does not exist")
    loaded = store.load()
    flags = {name: value for name in NAMES if (value := getattr(given, name)) is not None}
    settings = replace(loaded.settings, **flags)
    if given.checkpoint:
        if not settings.captioner_folder.is_dir():
            raise InputError(f"the checkpoint {given.checkpoint} is not a folder")
        flags["checkpoint"] = str(settings.captioner_folder.resolve())
    if given.save:
        store.save(**flags)
    if loaded.problem and given.command != "doctor":
        console.note(f"qc-assistant: {loaded.problem}; using the defaults")
    hub.quieten_libraries()
    if given.command != "download":
        hub.go_offline()

    match given.command:
        case "ask":
            from assistant.commands import ask

            return ask.ask(
                settings, given.picture, given.question, given.json, given.speak, given.events
            )
        case "read":
            from assistant.commands import ask

            return ask.read(settings, given.picture, given.json, given.speak, given.events)
        case "batch":
            from assistant.commands import batch

            return batch.run(settings, given.questions, given.out, given.events)
        case "doctor":
            from assistant.commands import doctor

            return doctor.run(settings, store, loaded, given.list)
        case "download":
            from assistant.commands import download

            return download.run(settings)
        case _:
            from assistant.commands import converse

            return converse.run(settings, store, loaded, given.events, not given.no_window)
