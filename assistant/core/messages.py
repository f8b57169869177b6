"""What can happen to the conversation, and what it can ask to be done."""

import math
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Literal, dataclass_transform

from assistant.core.cues import Cue
from assistant.core.settings import Settings
from model.core.answer import Answer
from model.core.history import History
from model.core.scene import Pixels, Scene

if TYPE_CHECKING:
    from model.core.documents import Document
    from model.perception.aiming import Aim

Origin = Literal["camera", "picture", "document", "screen"]
ModeKind = Literal["live", "scan", "find", "sweep", "watch"]
JobKind = Literal[
    "question", "describe", "read", "page", "copy", "save", "recall", "glance", "step",
    "ask_to_forget", "forget", "window", "screen", "press",
]  # fmt: skip
Click = Literal["press", "double-click", "right-click", "tick", "untick"]
Area = tuple[int, int, int, int]
"""Of the desktop: left, top, right and bottom, in the pointer's units. Any may be negative."""


class Priority(IntEnum):
    ERROR = 0
    ANSWER = 1
    HINT = 2


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class _Record:
    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)


class Event(_Record):
    """Something that happens to the conversation. Each kind is a frozen dataclass."""


class Ready(Event):
    """The models have loaded."""

    hot_key: str = ""
    """The keys that talk from any program, if there are any."""


class Downloading(Event):
    percent: int | None
    """None once it has ended."""


class Configured(Event):
    settings: Settings


class ScreenReaderState(Event):
    """The screen reader that is running, if any."""

    name: str = ""
    reports_end: bool = False


class PictureOpened(Event):
    """A picture that is not from the camera."""

    image: Pixels = field(compare=False, repr=False)
    origin: Origin = "picture"
    then: Literal["describe", "read"] = "describe"
    document: "Document | None" = field(default=None, compare=False, repr=False)
    """The file of pages that it is from."""
    caveat: str = ""
    """Is said before each reply about it."""
    scene: Scene | None = field(default=None, compare=False, repr=False)
    """If it has been read already."""


class AimJudged(Event):
    aim: "Aim"
    mirrored: bool = False
    job: int = 0
    """The glance that judged a steady view, or 0 for a moving one."""


class SentenceReached(Event):
    """Speech has come to this sentence of the `Say` with this mark."""

    mark: int
    sentence: int


class Typed(Event):
    text: str


class UserStarted(Event):
    """A voice has begun. Exactly one `Heard` follows."""


class Heard(Event):
    text: str | None
    """Empty if it was not speech after all. None if it was speech, but unclear."""
    over_us: bool = False
    """Nearly all of it came while our own voice was sounding."""
    gap: float = math.inf
    """The seconds of silence before it."""
    clipped: bool = False
    """It began while we spoke and could not listen."""


class StopKey(Event):
    pass


class TalkKey(Event):
    by_request: bool = False
    """Another program asked, so it may not have been the user."""


class ScreenEvent(Event):
    """One that concerns this computer's screen."""


class LookAtScreen(ScreenEvent):
    then: Literal["describe", "read"]
    area: Area


class Requested(ScreenEvent):
    """Another program asks for a command. None of these presses anything."""

    name: Literal["screen", "buttons", "watch", "choose"]


class Picked(ScreenEvent):
    """The user chose a row of the window's list."""

    how: Click
    look: int
    choice: int


class Watched(ScreenEvent):
    mode: int
    text: str
    at_once: bool = False
    """It cuts short what is being said."""
    last: bool = False


class WatchBegun(ScreenEvent):
    mode: int
    opened: PictureOpened


class Press(_Record):
    how: Click
    name: str = ""
    sure: bool = False
    """It was typed, or followed the talk key. Any other is asked about first."""
    look: int = 0
    choice: int | None = None
    """In place of a name, the index of an item in the look with that number."""


class Offer(_Record):
    """Items of a look, of which the user has been asked to choose one."""

    how: Click
    look: int
    items: tuple[int, ...]
    names: tuple[str, ...]
    """Each as it was told to the user."""


class WindowSeen(_Record):
    opened: PictureOpened | None
    look: int = 0
    rows: tuple[str, ...] = ()
    """Its items, for the window's list."""
    offer: Offer | None = None
    focus: bool = False
    """The user wants to move through that list."""


class ViewLeft(Event):
    """The camera no longer shows the last steady view."""


class ViewSteady(Event):
    """The camera has settled on a new view."""


class CameraState(Event):
    fault: str = ""


class Fault(Event):
    text: str
    spoken: bool = True


class Notice(Event):
    """News that must be heard but is no fault, such as a device working again."""

    text: str


class SentenceReady(Event):
    """The next part of a reply, whose rest is still being written."""

    job: int
    text: str


class JobDone(Event):
    job: int
    answer: Answer | None
    """None when there is nothing new to say."""
    ends_mode: bool = False
    out_of_view: bool = False
    """The print behind the answer that is being recalled has gone."""
    heard: str = ""
    """The start of the answer, as far as it has been said."""
    seen: WindowSeen | None = None


class JobFailed(Event):
    job: int
    text: str


class Tick(Event):
    """Time has passed, or speech has ended."""


class Action(_Record):
    """Something that the conversation asks to be done. Each kind is a frozen dataclass."""


class Say(Action):
    text: str
    event: Literal["ready", "description", "answer", "partial", "hint", "error", "notice"] = (
        "notice"
    )
    answer: Answer | None = None
    aloud: bool = True
    unasked: bool = False
    live: bool = False
    """Part of live reading: it waits for silence, and outlives its view."""
    heard: str = ""
    """The start of the text, which has been said already."""
    mark: int = 0
    """Not 0 if `SentenceReached` is wanted for each of the answer's sentences."""

    @property
    def priority(self) -> Priority:
        if self.event == "error":
            return Priority.ERROR
        return Priority.HINT if self.unasked else Priority.ANSWER


class ShowRequest(Action):
    """The user said this to the assistant."""

    text: str
    typed: bool


class PlayCue(Action):
    cue: Cue


class StopSpeech(Action):
    pass


class PauseSpeech(Action):
    """Someone has begun to talk, or what they said was not for us."""

    on: bool


class Job(Action):
    """Start this, cancelling any other. A glance is the unasked description of a new view."""

    id: int
    kind: JobKind
    question: str = ""
    """For a page, "next", "previous" or its number. To copy or save, the text, or none for all.
    To recall, which way. To forget, the name of the thing. For a window or the screen, what is
    wanted of it: "describe", "read", "buttons" or "choose".
    """
    history: History = field(default_factory=History)
    mode: "Mode | None" = None
    """The mode that is on. A job of the kind "step" is one look for it."""
    recalled: Answer | None = None
    press: Press | None = None
    area: Area | None = None
    """Only this part of the screen."""

    @property
    def asked(self) -> bool:
        return self.kind not in ("glance", "step")


@dataclass(frozen=True)
class Mode:
    """Something that goes on over many frames. A new id starts it afresh."""

    id: int
    kind: ModeKind
    target: str = ""
    faces: str = "away"


class Cancel(Action):
    pass


class Hold(Action):
    on: bool
    opened: PictureOpened | None = None
    """What to hold, in place of the camera's view."""


class Listen(Action):
    """Whether the microphone's sound is wanted. Turning it off ends an utterance under way."""

    on: bool


class ChangeSettings(Action):
    """Use these settings from now on, and save them."""

    values: dict[str, Any]
    announce: bool = False


class UndoChange(Action):
    """Put back the settings that were last changed, or the thing that was last forgotten."""


class ShowControls(Action):
    look: int
    rows: tuple[str, ...]
    focus: bool = False


class ComeForward(Action):
    """The user started the assistant again."""


class SkipDownload(Action):
    pass


class GiveTour(Action):
    pass


class ShowText(Action):
    """All the text of the picture that was last read."""

    text: str


class Quit(Action):
    pass


Message = Event | ChangeSettings | ShowText | ComeForward | Quit
"""What a thread can post to the app. Some ask for an action directly."""
