"""The settings, and the versioned TOML file that keeps them."""

import re
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import tomlkit
from platformdirs import user_config_path
from tomlkit.exceptions import TOMLKitError

from assistant.core.chords import parse_chord
from model.core.catalogue import ANSWERERS, DEVICES, OCR_ENGINES, VLM_ROLES, ModelChoice
from model.core.errors import InputError, first_line
from model.core.files import read_text, write_atomically, writing_alone
from model.core.servers import Address, is_address

VERSION = 1
RETIRED = ("ranker",)
"""A stored file may have these, which no longer do anything."""
SLOWEST, FASTEST = 80, 500
RANGES = {"rate": (SLOWEST, FASTEST), "type_size": (75, 400)}
CHOICES = {
    "device": DEVICES,
    "ocr": OCR_ENGINES,
    "answerer": ANSWERERS,
    "vlm_role": VLM_ROLES,
    "listening": ("hands-free", "push-to-talk"),
    "recognizer": ("whisper", "vosk"),
    "facing": ("auto", "towards", "away"),
    "hints": ("words", "tones", "off"),
}
CAMERA_INDEX = re.compile(r"(?:/dev/video)?([0-9]{1,4})")
_WITH_BACKSLASH = re.compile(r'(?m)(?<==)[ \t]*"[^"\n]*\\[^"\n]*"(?=[ \t]*(?:#.*)?$)')


@dataclass(frozen=True, kw_only=True)
class Settings(ModelChoice):
    camera: str = "0"
    microphone: str = ""
    speaker: str = ""
    voice: str = ""
    rate: int = 160
    listening: str = "hands-free"
    wake_word: str = ""
    headset: bool = False
    interrupt: bool = True
    recognizer: str = "whisper"
    whisper: str = "openai/whisper-base"
    vosk: str = "vosk-model-small-en-us-0.15"
    own_voice: bool = False
    facing: str = "auto"
    hints: str = "words"
    type_size: int = 100
    high_contrast: bool = False
    talk_key: str = "Ctrl+Shift+Space"
    stop_key: str = "Ctrl+Shift+F8"

    @property
    def camera_faces(self) -> str:
        """Most cameras that are plugged in or built in are webcams. A stream is often a phone."""
        if self.facing != "auto":
            return self.facing
        return "towards" if CAMERA_INDEX.fullmatch(self.camera) else "away"


NAMES = tuple(field.name for field in fields(Settings))


def checked(name: str, value: Any) -> Any:
    """The value as the setting holds it. Raises `ValueError`, saying what it must be."""
    default = getattr(Settings, name)
    if name == "camera" and type(value) is int:
        value = str(value)
    if name in RANGES:
        least, most = RANGES[name]
        if isinstance(value, str) and value.strip().isdecimal():
            value = int(value)
        if type(value) not in (int, float) or not least <= value <= most:
            raise ValueError(f"must be a number from {least} to {most}")
        return round(value)
    if type(value) is not type(default):
        raise ValueError("must be true or false" if type(default) is bool else "must be in quotes")
    if name in ("microphone", "speaker", "voice"):  # a pasted name may have no-break spaces
        value = value.replace("\u00a0", " ")
    if name in ("talk_key", "stop_key") and value.strip():
        return str(parse_chord(value))
    if name in ("vlm", "vlm_name"):
        value = value.strip() or default
    if name == "vlm" and is_address(value):
        Address.parse(value)
    if name in CHOICES:
        value = value.strip().lower()
        if value not in CHOICES[name]:
            raise ValueError(f"must be one of {', '.join(CHOICES[name])}")
    return value


@dataclass(frozen=True)
class LoadedSettings:
    settings: Settings
    problem: str = ""
    """One line on what is wrong with the file, if anything."""
    bad_names: tuple[str, ...] = ()
    """The settings at fault, where the rest of the file could be used."""
    keeps_microphone_shut: bool = False
    """What could not be read may have limited listening. So it waits for the talk key."""


def default_path() -> Path:
    return user_config_path("qc-assistant", appauthor=False) / "settings.toml"


def _as_meant(quoted: re.Match[str]) -> str:
    r"""TOML refuses "C:\Users", and finds a line break in "C:\new". Both are Windows paths."""
    with suppress(TOMLKitError):
        if min(str(tomlkit.value(quoted[0].strip()))) >= " ":
            return quoted[0]
    return quoted[0].replace("\\", "\\\\")


class SettingsFile:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or default_path()

    def load(self) -> LoadedSettings:
        """Never fails: what cannot be read takes its default, and is named in the result."""
        try:
            values = self._document().unwrap()
        except InputError as error:
            return LoadedSettings(Settings(listening="push-to-talk"), str(error), (), True)
        good, bad = {}, {}
        for name, value in values.items():
            try:
                if name in NAMES:
                    good[name] = checked(name, value)
                elif name not in ("version", *RETIRED):
                    bad[name] = "is not a setting"
            except ValueError as error:
                bad[name] = str(error)
        faults = "; ".join(f"{name} {reason}" for name, reason in bad.items())
        misspelt = "listening" not in good and not set(bad) <= set(NAMES)
        if shut := misspelt or "listening" in bad or "wake_word" in bad:
            good["listening"] = "push-to-talk"
        return LoadedSettings(
            replace(Settings(), **good), faults and f"{self.path}: {faults}", tuple(bad), shut
        )

    def save(self, **changes: Any) -> None:
        """Changes only these, keeping the user's comments. A file with a fault is left alone."""
        with writing_alone(self.path):
            if problem := self.load().problem:
                raise InputError(problem)
            document = self._document()
            document.update({"version": VERSION, **changes})
            write_atomically(self.path, tomlkit.dumps(document))

    def _document(self) -> tomlkit.TOMLDocument:
        try:
            if not self.path.exists():
                return tomlkit.document()
            document = tomlkit.parse(_WITH_BACKSLASH.sub(_as_meant, read_text(self.path)))
        except (TOMLKitError, OSError) as error:
            raise InputError(f"{self.path} cannot be read: {first_line(error)}") from None
        version = document.unwrap().get("version", VERSION)
        if str(version) not in map(str, range(1, VERSION + 1)):
            raise InputError(f"{self.path} has version {version}, and this release reads {VERSION}")
        return document
