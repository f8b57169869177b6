"""Runs the slow jobs, one at a time, on its own thread. Only the newest job matters."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from rapidfuzz import fuzz

from assistant import console
from assistant.messages import Done, Event, Failed, Job
from assistant.sight.subject import NoPictureError, Subject
from model import answering, phrases
from model.answer import Answer
from model.errors import Cancelled, Checkpoint, ModelError
from model.grounding.description import caption
from model.models import Models
from model.scene import Pixels, Scene, joined
from model.words import squashed

IDLE_SECONDS = 3.0
FAMILIAR = 85


class Worker:
    def __init__(self, models: Models, subject: Subject, post: Callable[[Event], None]) -> None:
        self._models, self._subject, self._post = models, subject, post
        self._changed = threading.Condition()
        self._next: Job | None = None
        self._cancelled = threading.Event()
        self._disturbed = threading.Event()
        self._closed = False
        self._last_seen: Scene | None = None
        self._described: tuple[Pixels | None, str] = None, ""

    def start(self, job: Job | None) -> None:
        """Cancels the job in progress. With None, that is all."""
        with self._changed:
            self._cancelled.set()
            self._disturbed.set()
            self._next, self._cancelled = job, threading.Event()
            self._changed.notify()

    def make_way(self) -> None:
        """Drops the work that nobody asked for, to leave the processor to the recogniser."""
        self._disturbed.set()

    def close(self) -> None:
        self._closed = True
        self.start(None)

    def run(self) -> None:
        timeout = None
        while not self._closed:
            with self._changed:
                self._changed.wait_for(lambda: self._next or self._closed, timeout)
                job, self._next, cancelled = self._next, None, self._cancelled
                if job:
                    self._disturbed = threading.Event()
            with suppress(Cancelled):
                if job:
                    self._post(self._outcome(job, _checkpoint(cancelled)))
                elif not self._closed:
                    self._use_idle_time(_checkpoint(self._disturbed))
            timeout = IDLE_SECONDS if job else None

    def _use_idle_time(self, check: Checkpoint) -> None:
        check()
        try:
            self._subject.complete(check)
        except Exception as error:  # a question that needs these parts tries again, and says so
            console.debug(error)

    def _outcome(self, job: Job, check: Checkpoint) -> Done | Failed:
        started = time.perf_counter()
        try:
            answer = self._answer(job, check)
        except NoPictureError:
            return (
                Done(job.id, None) if job.kind == "glance" else Failed(job.id, phrases.CANNOT_SEE)
            )
        except ModelError as error:
            return Done(job.id, None) if job.kind == "glance" else Failed(job.id, str(error))
        except Exception as error:
            console.debug(error)
            return Failed(job.id, phrases.FAILED)
        return Done(job.id, answer and replace(answer, seconds=time.perf_counter() - started))

    def _answer(self, job: Job, check: Checkpoint) -> Answer | None:
        scene = self._subject.scene(check)
        if job.kind == "question":
            image, described = self._described
            described = described if image is scene.image else ""
            answer = answering.answer(
                self._models, scene, job.question, job.earlier, check, described
            )
        elif job.kind == "read":
            answer = answering.read_all(scene)
        elif job.kind == "glance" and self._is_familiar(scene):
            return None
        else:
            answer = answering.describe(self._models, scene, check)
            self._described = scene.image, answer.text if answer.status != "declined" else ""
        answer = self._subject.confirmed(answer, scene, check)
        self._last_seen = scene
        return answer

    def _is_familiar(self, scene: Scene) -> bool:
        """The same thing, moved a little: the same name, and mostly the same words."""
        last = self._last_seen
        if last is None or len(scene.words) < 2:
            return False
        same_name = squashed(joined(caption(last))) == squashed(joined(caption(scene)))
        return same_name and fuzz.ratio(last.text, scene.text) > FAMILIAR


def _checkpoint(cancelled: threading.Event) -> Checkpoint:
    def check() -> None:
        if cancelled.is_set():
            raise Cancelled

    return check
