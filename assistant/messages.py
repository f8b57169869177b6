"""What can happen to the conversation, and what it can ask to be done."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from assistant.audio.cues import Cue
from assistant.settings import Settings
from assistant.speech import Priority
from model.core.answer import Answer
from model.core.scene import Pixels

if TYPE_CHECKING:
    from model.perception.aiming import Aim

Origin = Literal["camera", "picture", "screen"]
WatchKind = Literal["live", "scan", "find"]

# Events


@dataclass(frozen=True)
class Ready:
    """The models have loaded."""

    hot_key: str = ""
    """The keys that talk from any program, if there are any."""


@dataclass(frozen=True)
class Downloading:
    percent: int | None
    """None once it has ended."""


@dataclass(frozen=True)
class Configured:
    settings: Settings


@dataclass(frozen=True)
class ReaderState:
    """The screen reader that is running, if any."""

    name: str = ""
    reports_end: bool = False


@dataclass(frozen=True)
class Opened:
    """A picture that is not from the camera."""

    image: Pixels = field(compare=False, repr=False)
    origin: Origin = "picture"
    then: Literal["describe", "read"] = "describe"


@dataclass(frozen=True)
class Aimed:
    aim: "Aim"
    mirrored: bool = False
    job: int = 0
    """The glance that judged a steady view, or 0 for a moving one."""


@dataclass(frozen=True)
class Reached:
    """Speech has come to this sentence of the `Say` with this mark."""

    mark: int
    sentence: int


@dataclass(frozen=True)
class Typed:
    text: str


@dataclass(frozen=True)
class UserStarted:
    """A voice has begun. Exactly one `Heard` follows."""


@dataclass(frozen=True)
class Heard:
    text: str | None
    """Empty if it was not speech after all. None if it was speech, but unclear."""


@dataclass(frozen=True)
class StopKey:
    pass


@dataclass(frozen=True)
class TalkKey:
    pass


@dataclass(frozen=True)
class ViewLeft:
    """The camera no longer shows the last steady view."""


@dataclass(frozen=True)
class ViewSteady:
    """The camera has settled on a new view."""


@dataclass(frozen=True)
class CameraState:
    fault: str = ""


@dataclass(frozen=True)
class Fault:
    text: str
    spoken: bool = True


@dataclass(frozen=True)
class Notice:
    """News that must be heard but is no fault, such as a device working again."""

    text: str


@dataclass(frozen=True)
class Done:
    job: int
    answer: Answer | None
    """None when there is nothing new to say."""
    ends_watch: bool = False


@dataclass(frozen=True)
class Failed:
    job: int
    text: str


@dataclass(frozen=True)
class Tick:
    """Time has passed, or speech has ended."""


Event = (
    Ready | Typed | UserStarted | Heard | StopKey | TalkKey | ViewLeft | ViewSteady
    | CameraState | Fault | Notice | Done | Failed | Tick | Downloading | Configured | ReaderState
    | Opened | Aimed | Reached
)  # fmt: skip

# Actions


@dataclass(frozen=True)
class Say:
    text: str
    event: Literal["ready", "description", "answer", "hint", "error", "notice"] = "notice"
    answer: Answer | None = None
    aloud: bool = True
    unasked: bool = False
    live: bool = False
    """Part of live reading: it waits for silence, and outlives its view."""
    mark: int = 0
    """Not 0 if `Reached` is wanted for each of the answer's sentences."""

    @property
    def priority(self) -> Priority:
        if self.event == "error":
            return Priority.ERROR
        return Priority.HINT if self.unasked else Priority.ANSWER


@dataclass(frozen=True)
class Note:
    """The user said this to the assistant."""

    text: str
    typed: bool


@dataclass(frozen=True)
class Play:
    cue: Cue


@dataclass(frozen=True)
class Hush:
    pass


@dataclass(frozen=True)
class Job:
    """Start this, cancelling any other. A glance is the unasked description of a new view."""

    id: int
    kind: Literal["question", "describe", "read", "glance", "watch"]
    question: str = ""
    earlier: str = ""
    watch: "Watch | None" = None
    """The watch that is on. A job of that kind is one step of it."""

    @property
    def asked(self) -> bool:
        return self.kind not in ("glance", "watch")


@dataclass(frozen=True)
class Watch:
    """Something that goes on over many frames. A new id starts it afresh."""

    id: int
    kind: WatchKind
    target: str = ""
    faces: str = "away"


@dataclass(frozen=True)
class Cancel:
    pass


@dataclass(frozen=True)
class Hold:
    on: bool
    opened: Opened | None = None
    """What to hold, in place of the camera's view."""


@dataclass(frozen=True)
class Listen:
    """Whether the microphone's sound is wanted. Turning it off ends an utterance under way."""

    on: bool


@dataclass(frozen=True)
class Change:
    """Use these settings from now on, and save them."""

    values: dict[str, Any]
    announce: bool = False


@dataclass(frozen=True)
class LookAtScreen:
    then: Literal["describe", "read"] = "describe"


@dataclass(frozen=True)
class SkipDownload:
    pass


@dataclass(frozen=True)
class Tour:
    pass


@dataclass(frozen=True)
class ShowText:
    """All the text of the picture that was last read."""

    text: str


@dataclass(frozen=True)
class Quit:
    pass


Action = (
    Say | Note | Play | Hush | Job | Cancel | Hold | Listen | Change | LookAtScreen | SkipDownload
    | Tour | ShowText | Quit
)  # fmt: skip

Message = Event | Change | ShowText | Quit
"""What a thread can post to the app. The window and the worker ask for some actions directly."""
