"""What each kind of job does. All of it runs on the worker's thread."""

import time
from collections.abc import Callable

from rapidfuzz import fuzz

from assistant.messages import Aimed, Done, Event, Job, Notice, Watch
from assistant.sight.subject import Subject
from assistant.sight.watcher import Watcher
from assistant.watching.finding import Search
from assistant.watching.live_reading import LiveReading
from assistant.watching.scanning import Scan
from model import answering
from model.answering.description import caption
from model.answering.models import Models
from model.core import phrases
from model.core.answer import Answer
from model.core.errors import Checkpoint
from model.core.scene import Pixels, Scene, joined
from model.core.words import squashed
from model.perception.aiming import judge_aim

FAMILIAR = 85
STILL_VIEW_SECONDS = 2.0
"""A watch reads a still view only this often. A digit can change without the view moving."""


class Jobs:
    def __init__(
        self, models: Models, subject: Subject, watcher: Watcher, post: Callable[[Event], None]
    ) -> None:
        self._models, self._subject, self._watcher, self._post = models, subject, watcher, post
        self._last_seen: Scene | None = None
        self._described: tuple[Pixels | None, str] = None, ""
        self._watch: Watch | None = None
        self._task: LiveReading | Scan | Search | None = None
        self._stepped_at = 0.0

    def do(self, job: Job, check: Checkpoint) -> Done:
        if job.watch != self._watch:
            self._watch, self._task, self._stepped_at = job.watch, self._begin(job.watch), 0.0
        if job.kind == "watch":
            return self._step(job, check)
        if (scene := self._subject.take_prepared()) and job.kind == "question":
            answer = self._reply(job, scene, check)
            if answer and not any(one.earlier for one in answer.evidence):
                return Done(job.id, answer)
        return Done(job.id, self._reply(job, self._subject.scene(check), check))

    def prepare(self, check: Checkpoint) -> None:
        """Reads and encodes the view while the user is still talking."""
        if self._watch is None and (scene := self._subject.prepare(check)) and self._models.vlm:
            self._models.vlm.look(scene, check)

    def use_idle_time(self, check: Checkpoint) -> None:
        self._subject.complete(check)

    def _reply(self, job: Job, scene: Scene, check: Checkpoint) -> Answer | None:
        if job.kind == "question":
            answer: Answer | None = self._answer(job, scene, check)
        elif job.kind == "read":
            answer = answering.read_all(scene)
        else:
            answer = self._describe(job, scene, check)
        if answer:
            answer, self._last_seen = self._subject.confirmed(answer, scene, check), scene
        return answer

    def _tell(self, text: str) -> None:
        self._post(Notice(text))

    def _answer(self, job: Job, scene: Scene, check: Checkpoint) -> Answer:
        image, described = self._described
        described = described if image is scene.image else ""
        sides = []
        if isinstance(self._task, Scan):
            self._scan(self._task, scene)
            sides = self._task.others(scene)
        return answering.answer(
            self._models, scene, job.question, job.earlier, check, described, sides
        )

    def _describe(self, job: Job, scene: Scene, check: Checkpoint) -> Answer | None:
        if job.kind == "glance":
            self._post(Aimed(judge_aim(scene), scene.orientation.mirrored, job.id))
            if self._is_familiar(scene):
                return None
        answer = answering.describe(self._models, scene, check)
        self._described = scene.image, answer.text if answer.status != "declined" else ""
        if job.kind == "glance" and answer.source == "quality":
            self._last_seen = None
            return None
        return answer

    def _is_familiar(self, scene: Scene) -> bool:
        """The same thing, moved a little: the same name, and mostly the same words."""
        last = self._last_seen
        if last is None or len(scene.words) < 2:
            return False
        same_name = squashed(joined(caption(last))) == squashed(joined(caption(scene)))
        return same_name and fuzz.ratio(last.text, scene.text) > FAMILIAR

    def _begin(self, watch: Watch | None) -> LiveReading | Scan | Search | None:
        match watch:
            case Watch(kind="live"):
                return LiveReading()
            case Watch(kind="scan"):
                return Scan(self._tell, time.monotonic())
            case Watch(kind="find"):
                return Search(watch, self._models, self._tell, time.monotonic())
        return None

    def _step(self, job: Job, check: Checkpoint) -> Done:
        task = self._task
        self._wait_for_change(check, isinstance(task, LiveReading) and task.unsettled)
        scene = self._subject.scene(check, settle=False)
        self._stepped_at = self._subject.taken_at
        if isinstance(task, LiveReading):
            return Done(job.id, task.step(scene))
        if isinstance(task, Search):
            answer = task.step(scene, self._stepped_at, check)
            return Done(job.id, answer, ends_watch=answer is not None)
        assert task
        self._scan(task, scene)
        if task.abandoned:
            self._tell(phrases.SCAN_ENDED)
        return Done(job.id, None, task.abandoned)

    def _scan(self, scan: Scan, scene: Scene) -> None:
        taken = self._subject.taken_at
        passed = [one for one in self._watcher.since(scan.print_seen_at) if one[0] <= taken]
        scan.step(scene, passed, taken)

    def _wait_for_change(self, check: Checkpoint, soon: bool) -> None:
        """The first frame after a move may be blurred, so a view is read until it has settled."""
        due = self._stepped_at + (0.2 if soon else STILL_VIEW_SECONDS)
        while time.monotonic() < due and self._watcher.still_since < self._stepped_at - 0.5:
            check()
            time.sleep(0.05)
