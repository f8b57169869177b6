"""What each kind of job does. All of it runs on the worker's thread."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rapidfuzz import fuzz

from assistant.app.keeping import keep
from assistant.app.paging import all_the_text, turn_page, with_pages_out_of_view
from assistant.app.sweeping import take_a_part, with_offer_to_sweep
from assistant.app.using_screen import ScreenJobs
from assistant.conversation.modes.live_reading import LiveReading
from assistant.conversation.modes.scan import Scan
from assistant.conversation.modes.search import Search
from assistant.conversation.modes.sweep import Sweep
from assistant.core import phrases
from assistant.core.messages import (
    AimJudged,
    Event,
    Fault,
    Job,
    JobDone,
    Mode,
    Notice,
    SentenceReady,
)
from assistant.sight.current_picture import CurrentPicture
from assistant.sight.watcher import Watcher
from model import answering
from model.answering.ahead import work_ahead
from model.answering.models import Models
from model.answering.pages.document import read_page
from model.answering.text.headline import described_lines
from model.answering.text.page import Page
from model.core.answer import Answer, Evidence, compose
from model.core.errors import CancelCheck
from model.core.memory_orders import Order, parse_order
from model.core.request import KINDS, STAMPED
from model.core.scene import Pixels, Scene, joined
from model.core.words import squashed
from model.perception.aiming import judge_aim
from model.perception.perceiver import looked_closer, may_hold_more

Task = LiveReading | Scan | Search | Sweep
DOUBTFUL = 0.95
FAMILIAR = 85
STILL_VIEW_SECONDS = 2.0
"""A mode reads a still view only this often. A digit can change without the view moving."""


class Jobs:
    def __init__(
        self,
        models: Models,
        picture: CurrentPicture,
        watcher: Watcher,
        screen: ScreenJobs,
        post: Callable[[Event], None],
    ) -> None:
        self._models, self._picture, self._watcher, self._post = models, picture, watcher, post
        self._screen = screen
        self._last_seen: Scene | None = None
        self._described: tuple[Pixels | None, str] = None, ""
        self._heard, self._confirmed = "", set[Evidence]()
        """What has been said of the reply that is being written."""
        self._mode: Mode | None = None
        self._task: Task | None = None
        self._stepped_at = 0.0

    def do(self, job: Job, check: CancelCheck) -> JobDone:
        if job.mode != self._mode:
            self._mode, self._task, self._stepped_at = job.mode, self._begin(job.mode), 0.0
        self._screen.keep_only(job.mode)
        if job.kind in ("window", "screen", "press"):
            return self._screen.do(job, check)
        if job.kind == "step" and job.mode and job.mode.kind == "watch":
            return self._screen.watch(job, job.mode, check)
        if job.kind == "question":
            self._screen.look_afresh(job, check)
        if job.kind == "step":
            return self._step(job, check)
        if job.kind == "read" and isinstance(self._task, Sweep):
            return self._swept(job, self._task)
        if job.recalled:
            return JobDone(job.id, None, out_of_view=not self._picture.shows(job.recalled, check))
        if job.kind in ("page", "copy", "save"):
            return JobDone(job.id, self._with_pages(job, check))
        order = Order("forget", job.question) if job.kind == "forget" else parse_order(job.question)
        if order and order.verb != "remember":
            return JobDone(job.id, self._obey(job, order, check))
        self._heard, self._confirmed = "", set()
        if (scene := self._picture.take_prepared()) and job.kind == "question":
            answer = self._reply(job, scene, check)
            if answer and (self._heard or not self._needs_a_fresh_look(job.question, answer)):
                return JobDone(job.id, answer, heard=self._heard)
        answer = self._reply(job, self._picture.scene(check), check)
        if job.kind == "question" and answer and self._has_just_changed(answer):
            answer = self._reply(job, self._picture.scene(check), check)
        return JobDone(job.id, answer, heard=self._heard)

    def prepare(self, check: CancelCheck) -> None:
        """Checks or reads the view while the user is still talking."""
        if self._mode is None and (scene := self._picture.prepare(check)):
            work_ahead(self._models, self._to_ask(scene, check), check)

    def use_idle_time(self, check: CancelCheck) -> None:
        scene = self._picture.last_read
        if self._mode or not scene or scene.quality.flaw:
            return
        scene = self._to_ask(scene, check)
        work_ahead(self._models, scene, check)
        if may_hold_more(scene):  # only dates and unclear print need the rest, so it comes last
            looked_closer(self._models, scene, check)
            if self._watcher.bursts_smoothly:
                looked_closer(self._models, self._picture.clearer(scene, check), check)

    def _to_ask(self, scene: Scene, check: CancelCheck) -> Scene:
        """The Scene that a question is put to, and so the one to work ahead on."""
        return self._picture.clearer(scene, check) if scene.too_small else scene

    def _obey(self, job: Job, order: Order, check: CancelCheck) -> Answer:
        """The view is needed only for "forget that", if no thing has just been named."""
        memory, page = self._models.memory, None
        if order.verb == "forget" and not (order.name or memory.last_named):
            page = Page(self._picture.scene(check), self._models.intents)
        act = memory.meant_by if job.kind == "ask_to_forget" else memory.obey
        return compose([(job.question, act(order, page, check))])

    def _needs_a_fresh_look(self, question: str, answer: Answer) -> bool:
        """A look-alike may bear a warning that an older reading lacks."""
        chances = self._models.intents.asked(question)
        caution = sum(chances[name] for name in KINDS["caution"].split()) > 0.3
        missed = caution and answer.status != "answered" and self._picture.reused
        return missed or any(one.earlier for one in answer.evidence)

    def _has_just_changed(self, answer: Answer) -> bool:
        """Its print has gone from a view that stayed put, as a display's does."""
        gone = bool(answer.evidence) and all(one.earlier for one in answer.evidence)
        return gone and self._picture.is_unmoved and not (self._heard or self._mode)

    def _may_read_better(self, job: Job, answer: Answer) -> bool:
        """Its print was unclear, or it lacks a date or a batch, which are often stamped in dots."""
        if answer.status == "declined":
            chances = self._models.intents.asked(job.question)
            return answer.source != "quality" and sum(chances[name] for name in STAMPED) > 0.5
        printed = (line for line in answer.evidence if line.kind == "text")
        return answer.status == "unsure" and any(line.confidence < DOUBTFUL for line in printed)

    def _reply(self, job: Job, scene: Scene, check: CancelCheck) -> Answer | None:
        if job.kind == "question":
            scene = self._to_ask(scene, check)
            answer: Answer | None = self._answer(job, scene, check)
            if answer and not (self._heard or self._mode) and self._may_read_better(job, answer):
                first, scene = scene, self._picture.clearer(scene, check)
                answer = answer if scene is first else self._answer(job, scene, check)
        elif job.kind == "read":
            scene = self._picture.as_a_page(scene, check)
            pages = self._picture.pages(scene)
            paged = len(pages) > 1 and bool(scene.lines or pages.document)
            answer = read_page(pages, pages.current, check) if paged else answering.read_all(scene)
            self._picture.gathering.was_read(scene)
            if scene.too_small and not (self._picture.held or self._watcher.shows_a_file):
                answer = with_offer_to_sweep(answer)
        else:
            answer = self._describe(job, scene, check)
        if answer:
            answer = self._picture.confirmed(answer, scene, check)
            check()  # what is never spoken must not make the view familiar
            self._last_seen = scene
            self._picture.doubted = job.kind == "question" and answer.status != "answered"
        return answer

    def _with_pages(self, job: Job, check: CancelCheck) -> Answer | None:
        if job.kind == "page":
            turned = turn_page(self._picture, job.question, check)
            if isinstance(turned, Answer):
                return turned
            self._tell(turned)
            return None
        if not (text := job.question):
            scene = self._picture.as_a_page(self._picture.scene(check), check)
            text = all_the_text(self._picture.pages(scene), scene, check)
        kept = keep(job.kind, text)
        self._post(Notice(kept.text) if kept.status == "answered" else Fault(kept.text))
        return None

    def _tell(self, text: str) -> None:
        self._post(Notice(text))

    def _answer(self, job: Job, scene: Scene, check: CancelCheck) -> Answer:
        image, described = self._described
        history = replace(job.history, description=described if image is scene.image else "")
        sides = []
        if isinstance(self._task, Scan):
            self._scan(self._task, scene)
            sides = self._task.others(scene)
        pages = self._picture.pages(scene)
        view, tell = (
            answering.View(scene, sides, pages),
            partial(self._say_so_far, job, scene, check),
        )
        answer = answering.answer(self._models, view, job.question, history, check, tell)
        return with_pages_out_of_view(answer, pages, scene, check)

    def _say_so_far(self, job: Job, scene: Scene, check: CancelCheck, so_far: Answer) -> None:
        """Nothing is said early about print that has left the view."""
        so_far = with_pages_out_of_view(so_far, self._picture.pages(scene), scene, check)
        new = tuple(line for line in so_far.evidence if line not in self._confirmed)
        so_far = self._picture.confirmed(replace(so_far, evidence=new), scene, check)
        if so_far.text.startswith(self._heard) and not any(x.earlier for x in so_far.evidence):
            self._post(SentenceReady(job.id, so_far.text.removeprefix(self._heard).lstrip()))
            self._heard, self._confirmed = so_far.text, {*self._confirmed, *new}

    def _describe(self, job: Job, scene: Scene, check: CancelCheck) -> Answer | None:
        if job.kind == "glance":
            self._post(AimJudged(judge_aim(scene), scene.orientation.mirrored, job.id))
            if self._is_familiar(scene):
                return None
        answer = answering.describe(self._models, scene, check)
        self._described = scene.image, answer.text if answer.status == "answered" else ""
        if job.kind == "glance" and answer.source == "quality":
            self._last_seen = None
            return None
        return answer

    def _is_familiar(self, scene: Scene) -> bool:
        """The same thing, moved a little: the same name, and mostly the same words."""
        last = self._last_seen
        if last is None or len(scene.words) < 2:
            return False
        same_name = squashed(joined(described_lines(last))) == squashed(
            joined(described_lines(scene))
        )
        return same_name and fuzz.ratio(last.text, scene.text) > FAMILIAR

    def _begin(self, mode: Mode | None) -> Task | None:
        match mode:
            case Mode(kind="live"):
                return LiveReading()
            case Mode(kind="scan"):
                return Scan(self._tell, time.monotonic())
            case Mode(kind="sweep"):
                return Sweep(self._tell, time.monotonic())
            case Mode(kind="find"):
                return Search(mode, self._models, self._tell, time.monotonic())
        return None

    def _step(self, job: Job, check: CancelCheck) -> JobDone:
        task = self._task
        self._wait_for_change(check, isinstance(task, LiveReading) and task.unsettled)
        if isinstance(task, Sweep):
            self._stepped_at = time.monotonic()
            take_a_part(task, self._models, self._watcher, check)
            return self._swept(job, task) if task.finished else JobDone(job.id, None)
        scene = self._picture.scene(check, settle=False)
        self._stepped_at = self._picture.taken_at
        assert task
        if isinstance(task, Scan):
            self._scan(task, scene)
            if task.abandoned:
                self._tell(phrases.SCAN_ENDED)
            return JobDone(job.id, None, task.abandoned)
        if isinstance(task, LiveReading):
            answer = task.step(scene)
        else:
            answer = task.step(scene, self._stepped_at, check)
        if answer:
            self._picture.answered_from(scene)
        return JobDone(job.id, answer, ends_mode=bool(answer) and isinstance(task, Search))

    def _swept(self, job: Job, sweep: Sweep) -> JobDone:
        """The page is held, so that it can be put down and asked about."""
        self._post(sweep.page() or Notice(phrases.SWEEP_ENDED))
        return JobDone(job.id, None, ends_mode=True)

    def _scan(self, scan: Scan, scene: Scene) -> None:
        taken = self._picture.taken_at
        passed = [one for one in self._watcher.since(scan.print_seen_at) if one[0] <= taken]
        scan.step(scene, passed, taken)

    def _wait_for_change(self, check: CancelCheck, soon: bool) -> None:
        """The first frame after a move may be blurred, so a view is read until it has settled."""
        due = self._stepped_at + (0.2 if soon else STILL_VIEW_SECONDS)
        while time.monotonic() < due and self._watcher.still_since < self._stepped_at - 0.5:
            check()
            time.sleep(0.05)
