"""The model in use: the chosen one in its role, or after a fault, the one that stands in."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property

from model.core import phrases
from model.core.errors import CancelCheck, never_cancelled
from model.core.scene import Scene
from model.core.timing import stage
from model.vlm.adapter import Adapter
from model.vlm.exam import Examiner, is_known_to_assist
from model.vlm.messages import Message, VlmError
from model.vlm.proposing import Proposal
from model.vlm.runner import Reply, Runner, RunnerError
from model.vlm.tokens import defused

FIRST_REST_SECONDS, LONGEST_REST_SECONDS = 30.0, 600.0
"""The rest doubles with each fault in a row, as each try may keep the user waiting."""


class Vlm:
    def __init__(
        self,
        runner: Runner,
        role: str,
        load_stand_in: Callable[[], Runner | None],
        notify: Callable[[str], None],
        inform: Callable[[str], None],
    ) -> None:
        """`notify` is told of a fault, and `inform` of the exam, which may be sat here."""
        self.runner = runner
        self.fault = ""
        """Why the chosen model last failed, if it has not worked since."""
        self.is_weak = False
        """It is known to be unfit to lead, whatever role it was given."""
        self._role, self._load_stand_in, self._notify = role, load_stand_in, notify
        self._examiner = Examiner(inform)
        self._identified = self._fit_to_lead = False
        self._rest, self._rests_until = FIRST_REST_SECONDS, -math.inf
        self._seen: tuple[object, object, str] = None, None, ""
        with suppress(VlmError):
            self._prepare(never_cancelled)

    @property
    def leads(self) -> bool:
        """True again once a rest is over, so that the next question tries the chosen model."""
        return not self._is_resting and (self._role == "leads" or self._fit_to_lead)

    @property
    def is_adaptable(self) -> bool:
        return not self._is_resting and self.runner.adaptable

    def stream(self, messages: Sequence[Message], limit: int, check: CancelCheck) -> Reply:
        """The reply, of at most `limit` tokens. During a rest it is the stand-in's.

        Raises `VlmError` at a fault.
        """
        safe = [message._replace(text=defused(message.text)) for message in messages]
        self._seen = None, None, ""
        if not self._is_resting:
            self._prepare(check)
            with self._faults_reported():
                try:
                    yield from _timed(self.runner.stream(safe, limit, check))
                except GeneratorExit:  # the caller has heard enough
                    self._has_worked()
                    raise
            self._has_worked()
        elif self._stand_in:
            yield from _timed(self._stand_in.stream(safe, limit, check))
        else:
            raise VlmError(self.fault)

    def propose(
        self,
        scene: Scene,
        prompt: str,
        limit: int,
        check: CancelCheck,
        adapter: Adapter | None = None,
    ) -> Proposal:
        """The whole reply to `prompt`. It is empty if no model can give one."""
        messages = [Message("user", prompt, scene, adapter)]
        for _ in range(1 if self._is_resting else 2):  # after a fault, the stand-in is asked
            with suppress(VlmError):
                proposal = Proposal.of(self.stream(messages, limit, check))
                self._seen = self._answering, scene.image, prompt
                return proposal
        return Proposal("", 0.0)

    def look(self, scene: Scene, check: CancelCheck, opening: str = "") -> None:
        """Encodes the picture and the start of the next prompt, where that work can be kept."""
        if not self._is_resting:
            with suppress(VlmError):
                self._prepare(check)
        runner, (last_runner, image, prompt) = self._answering, self._seen
        done = runner is last_runner and image is scene.image and prompt.startswith(opening)
        if runner and runner.keeps_work and not done:
            self.propose(scene, opening, 1, check)

    @property
    def _is_resting(self) -> bool:
        return time.monotonic() < self._rests_until

    @property
    def _answering(self) -> Runner | None:
        return self._stand_in if self._is_resting else self.runner

    @cached_property
    def _stand_in(self) -> Runner | None:
        return self._load_stand_in()

    def _prepare(self, check: CancelCheck) -> None:
        if not self._identified:
            with self._faults_reported():
                identity = self.runner.identify(check)
                self.is_weak = is_known_to_assist(identity.name)
                if self._role == "auto":
                    self._fit_to_lead = self._examiner.may_lead(self.runner, identity, check)
            self._identified = True

    def _has_worked(self) -> None:
        if not self._is_resting:
            self.fault, self._rest = "", FIRST_REST_SECONDS

    @contextmanager
    def _faults_reported(self) -> Iterator[None]:
        try:
            yield
        except RunnerError as error:
            is_news, self.fault, self._identified = not self.fault, str(error), False
            self._rests_until = math.inf if error.lasting else time.monotonic() + self._rest
            self._rest = min(2 * self._rest, LONGEST_REST_SECONDS)
            if is_news:
                self._notify(phrases.STANDING_IN.format(cause=error))
            raise VlmError(self.fault) from None


def _timed(reply: Reply) -> Reply:
    """What the caller does between two pieces is not the model's time."""
    with closing(reply):
        while True:
            with stage("VLM"):
                piece = next(reply, None)
            if piece is None:
                return
            yield piece
