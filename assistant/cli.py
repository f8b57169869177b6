"""The `qc-assistant` program. Imports wait until they are needed, so that it starts at once."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from assistant.core import exiting


def run() -> NoReturn:
    exiting.exit_on_signals()
    status = main(sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, AttributeError):
            stream.flush()
    exiting.exit_now(status)


def main(arguments: Sequence[str]) -> int:
    from assistant.core import console
    from model.core.errors import InputError, ModelError, first_line

    try:
        _prepare_output()
        return _dispatch(arguments)
    except (InputError, ModelError) as error:
        console.last_words(f"qc-assistant: {error}")
        return 2 if isinstance(error, InputError) else 1
    except BrokenPipeError:
        return 1
    except Exception as error:
        console.debug(error)
        console.last_words(f"qc-assistant: failed: {first_line(error)}")
        return 1


def _prepare_output() -> None:
    import io
    import logging
    import warnings
    from pathlib import Path

    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:  # it was started from the Start menu
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8", errors="replace"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if not os.environ.get("QC_ASSISTANT_DEBUG"):
        warnings.simplefilter("ignore")
        logging.disable(logging.ERROR)


def _dispatch(arguments: Sequence[str]) -> int:
    from dataclasses import replace

    from assistant.commands.arguments import Invocation, parse
    from assistant.commands.outputs import check_outputs
    from assistant.core import console
    from assistant.core.settings import NAMES, SettingsFile
    from model.core.errors import InputError
    from model.runtime import hub

    given = parse(arguments)
    store = SettingsFile(given.settings)
    if given.settings and not given.save and not given.settings.exists():
        raise InputError(f"{given.settings} does not exist")
    loaded = store.load()
    flags = {name: value for name in NAMES if (value := getattr(given, name)) is not None}
    settings = replace(loaded.settings, **flags)
    if given.vlm_name and not settings.server:
        raise InputError("--vlm-name picks a model on a server; give its address with --vlm")
    if given.checkpoint:
        if not settings.captioner_folder.is_dir():
            raise InputError(f"the checkpoint {given.checkpoint} is not a folder")
        flags["checkpoint"] = str(settings.captioner_folder.resolve())
    call = Invocation(given, settings, store, loaded)
    check_outputs(call)
    if given.save:
        store.save(**flags)
    if loaded.problem and given.command != "doctor":
        console.note(f"qc-assistant: {loaded.problem}; using the defaults")
    hub.quieten_libraries()
    if given.command != "download":
        hub.go_offline()
    command = import_module(f"assistant.commands.{given.command or 'converse'}")
    return int(command.run(call))
