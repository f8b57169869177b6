"""What can happen to the conversation, and what it can ask to be done."""

from dataclasses import dataclass
from typing import Literal

from assistant.audio.cues import Cue
from assistant.speech import Priority
from model.answer import Answer

# Events


@dataclass(frozen=True)
class Ready:
    """The models have loaded."""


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


@dataclass(frozen=True)
class Failed:
    job: int
    text: str


@dataclass(frozen=True)
class Tick:
    """Time has passed, or speech has ended."""


Event = (
    Ready | Typed | UserStarted | Heard | StopKey | TalkKey | ViewLeft | ViewSteady
    | CameraState | Fault | Notice | Done | Failed | Tick
)  # fmt: skip

# Actions


@dataclass(frozen=True)
class Say:
    text: str
    event: Literal["ready", "description", "answer", "hint", "error", "notice"] = "notice"
    answer: Answer | None = None
    aloud: bool = True
    unasked: bool = False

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
    kind: Literal["question", "describe", "read", "glance"]
    question: str = ""
    earlier: str = ""


@dataclass(frozen=True)
class Cancel:
    pass


@dataclass(frozen=True)
class Hold:
    on: bool


@dataclass(frozen=True)
class Listen:
    """Whether the microphone's sound is wanted. Turning it off ends an utterance under way."""

    on: bool


@dataclass(frozen=True)
class SetRate:
    rate: int


@dataclass(frozen=True)
class Quit:
    pass


Action = Say | Note | Play | Hush | Job | Cancel | Hold | Listen | SetRate | Quit
