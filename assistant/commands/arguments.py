"""The command line's grammar."""

import argparse
import re
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from assistant.core.settings import (
    CHOICES,
    FASTEST,
    SLOWEST,
    LoadedSettings,
    Settings,
    SettingsFile,
    checked,
)
from model.core.errors import InputError
from model.core.servers import without_password

COMMANDS = {
    "ask": "answer questions about a picture or a PDF",
    "read": "print all the text of a picture or a PDF",
    "batch": "answer a file of questions",
    "doctor": "check the camera, microphone, voice, models and GPU",
    "download": "fetch every model, for use offline",
}
_SETTINGS = {
    "camera": ("SOURCE", "an index, a stream URL, a video file or a picture"),
    "microphone": ("NAME", "part of the microphone's name"),
    "speaker": ("NAME", "part of the speaker's name"),
    "voice": ("NAME", "part of a system voice's name, or a Piper voice's id or file"),
    "rate": ("WORDS", f"words a minute, from {SLOWEST} to {FASTEST}"),
    "listening": (None, "how questions are taken"),
    "wake_word": ("WORD", "only take speech that starts with this"),
    "facing": (None, "whether the camera faces towards you or away from you"),
    "hints": (None, "how aiming hints are given"),
    "type_size": ("PERCENT", "the size of the window's type"),
    "talk_key": ("KEYS", "the hot key that listens, such as Ctrl+Shift+Space"),
    "stop_key": ("KEYS", "the hot key that stops speech"),
    "recognizer": (None, "the speech recogniser"),
    "device": (None, "where models run"),
    "answerer": (None, "which model answers"),
    "checkpoint": ("DIR", "a trained captioner, in place of the shipped one"),
    "ocr": (None, "the OCR engine"),
    "ocr_folder": ("DIR", "other OCR weights, in the folders det and rec"),
    "vlm": ("MODEL", "the vision-language model: a hub id, a folder or a server's URL"),
    "vlm_name": ("NAME", "which of that server's models"),
    "vlm_role": (None, "whether that model answers in its own words, or only helps"),
    "extractor": ("MODEL", "the model that marks an answer in print"),
    "matcher": ("MODEL", "the model that knows your things again"),
    "answering": ("DIR", "a refitted question model or selector"),
    "belongings": ("FILE", "where remembered things are kept"),
    "detector": ("MODEL", "the object detector"),
    "features": ("MODEL", "the timm model for region features"),
    "depth": ("MODEL", "the depth model"),
    "concepts": ("MODEL", "the OpenCLIP model"),
    "whisper": ("MODEL", "the Whisper model"),
    "vosk": ("MODEL", "the Vosk model: its name or a folder"),
}
_SWITCHES = {
    "--headset": "you wear headphones, so the microphone cannot hear the assistant",
    "--interrupt": "cancel the loudspeaker's echo, so that your voice interrupts speech",
    "--int8": "on a CPU, run the vision-language model and Whisper in 8-bit integers",
    "--own-voice": "do not speak through the screen reader",
    "--high-contrast": "show the window in white and yellow on black",
}


class Invocation(NamedTuple):
    """What every command is given."""

    given: argparse.Namespace
    settings: Settings
    """Those of the file, with the flags laid over them."""
    store: SettingsFile
    loaded: LoadedSettings


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        message = re.sub(r"[a-z]+://\S+", lambda url: without_password(url[0]), message)
        raise InputError(f"{message}; see {self.prog} --help")


def _version() -> str:
    try:
        return metadata.version("qc-assistant")
    except metadata.PackageNotFoundError:
        return "(not installed)"


def _add_setting(group: Any, name: str, metavar: str | None, explanation: str) -> None:
    def convert(text: str) -> Any:
        try:
            return checked(name, text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(f"{without_password(text)!r} {error}") from None

    flag = "--" + name.replace("_", "-")
    group.add_argument(
        flag, type=convert, choices=CHOICES.get(name), metavar=metavar, help=explanation
    )


def _parser(command: str) -> _Parser:
    listing = "\n".join(f"  {name:10}{text}" for name, text in COMMANDS.items())
    parser = _Parser(
        prog=f"qc-assistant {command}".strip(),
        usage="%(prog)s " + _USAGE.get(command, "[options]"),
        description=COMMANDS.get(command, "Point the camera, ask aloud, and hear the answer."),
        epilog=None if command else f"commands, which come before any option:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    if command in ("ask", "read"):
        parser.add_argument("picture", type=Path, metavar="PICTURE", help="the picture or PDF")
        parser.add_argument("--json", action="store_true", help="print the answer as JSON")
        parser.add_argument("--speak", action="store_true", help="also say it aloud")
    if command == "ask":
        parser.add_argument(
            "question", nargs="*", metavar="QUESTION", default=[], help="none gives a description"
        )
    if command == "batch":
        parser.add_argument(
            "questions", type=Path, metavar="QUESTIONS", help="JSON lines of id, image and question"
        )
        parser.add_argument(
            "--out", type=Path, metavar="FILE", help="where answers go; else standard output"
        )
    if command == "doctor":
        parser.add_argument(
            "--list", action="store_true", help="list the cameras, microphones, speakers and voices"
        )
    if not command:
        parser.add_argument("--version", action="version", version=f"qc-assistant {_version()}")
        parser.add_argument("--no-window", action="store_true", help="terminal only")
        parser.add_argument(
            "--single", action="store_true", help="if it is running already, bring that one forward"
        )
    if command not in ("doctor", "download"):
        parser.add_argument(
            "--events", type=Path, metavar="FILE", help="append events as JSON lines"
        )
    parser.add_argument("--settings", type=Path, metavar="FILE", help="use this settings file")
    parser.add_argument("--save", action="store_true", help="keep the settings given as flags")
    group = parser.add_argument_group("settings")
    for name, (metavar, explanation) in _SETTINGS.items():
        _add_setting(group, name, metavar, explanation)
    group.add_argument(
        "--push-to-talk",
        dest="listening",
        action="store_const",
        const="push-to-talk",
        help="short for --listening push-to-talk",
    )
    for flag, explanation in _SWITCHES.items():
        group.add_argument(flag, action=argparse.BooleanOptionalAction, help=explanation)
    return parser


_USAGE = {
    "": "[COMMAND] [options]",
    "ask": "PICTURE [QUESTION ...] [options]",
    "read": "PICTURE [options]",
    "batch": "QUESTIONS --out FILE [options]",
}


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    command = arguments[0] if arguments and not arguments[0].startswith("-") else ""
    if command and command not in COMMANDS:
        raise InputError(f"{command!r} is not a command; choose from {', '.join(COMMANDS)}")
    parser, rest = _parser(command), arguments[bool(command) :]
    # Python 3.11's intermixed parsing forgets the "--" that comes before a name such as -1.jpg.
    parsed = parser.parse_args(rest) if "--" in rest else parser.parse_intermixed_args(rest)
    parsed.command = command
    return parsed
