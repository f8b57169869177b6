"""Runs the slow jobs, one at a time, on its own thread. Only the newest job matters."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from assistant.app.jobs import Jobs
from assistant.core import console, phrases
from assistant.core.messages import Event, Job, JobDone, JobFailed
from assistant.devices.desktop.system import DesktopError
from assistant.sight.current_picture import NoPictureError
from model.core.errors import CancelCheck, Cancelled, InputError, ModelError

IDLE_SECONDS = 0.3


class Worker:
    def __init__(self, jobs: Jobs, post: Callable[[Event], None]) -> None:
        self._jobs, self._post = jobs, post
        self._changed = threading.Condition()
        self._next: Job | None = None
        self._cancelled = threading.Event()
        self._closed = self._preparing = False
        self.has_worked = threading.Event()

    def start(self, job: Job | None) -> None:
        """Cancels the job in progress. With None, that is all."""
        with self._changed:
            self._cancelled.set()
            self._next, self._cancelled, self._preparing = job, threading.Event(), False
            self._changed.notify()

    def make_way(self, question_coming: bool) -> None:
        """Someone has begun to talk: leaves any idle work, and gets ready for a question."""
        with self._changed:
            self._preparing = question_coming
            self._changed.notify()

    def close(self) -> None:
        self._closed = True
        self.start(None)

    def run(self) -> None:
        timeout = None
        while not self._closed:
            with self._changed:
                self._changed.wait_for(
                    lambda: self._next or self._preparing or self._closed, timeout
                )
                job, self._next, cancelled = self._next, None, self._cancelled
                preparing = self._preparing and not job
                self._preparing &= not preparing
            with suppress(Cancelled):
                if job:
                    self._post(self._outcome(job, _cancel_check(cancelled.is_set)))
                    self.has_worked.set()
                elif preparing:
                    _unasked(self._jobs.prepare, _cancel_check(cancelled.is_set))
                elif not self._closed:
                    check = _cancel_check(cancelled.is_set, lambda: self._preparing)
                    _unasked(self._jobs.use_idle_time, check)
            timeout = IDLE_SECONDS if job else None

    def _outcome(self, job: Job, check: CancelCheck) -> JobDone | JobFailed:
        started = time.perf_counter()
        try:
            done = self._jobs.do(job, check)
        except NoPictureError:
            return JobFailed(job.id, phrases.CANNOT_SEE) if job.asked else JobDone(job.id, None)
        except ModelError as error:
            return JobDone(job.id, None) if job.kind == "glance" else JobFailed(job.id, str(error))
        except DesktopError as error:
            return JobFailed(job.id, str(error))
        except InputError as error:  # a page of an opened file
            return JobFailed(
                job.id, phrases.CANNOT_OPEN.format(reason=phrases.without_folders(error))
            )
        except Exception as error:
            console.debug(error)
            return JobFailed(job.id, phrases.FAILED)
        seconds = time.perf_counter() - started
        return replace(done, answer=done.answer and replace(done.answer, seconds=seconds))


def _unasked(work: Callable[[CancelCheck], None], check: CancelCheck) -> None:
    check()
    try:
        work(check)
    except Exception as error:  # a question that needs this tries again, and says so
        console.debug(error)


def _cancel_check(*reasons: Callable[[], bool]) -> CancelCheck:
    def check() -> None:
        if any(holds() for holds in reasons):
            raise Cancelled

    return check
