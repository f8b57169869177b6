"""Joins the conversation to the camera, microphone, voice, keyboard, window and models."""

import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from assistant.app.jobs import Jobs
from assistant.app.startup import Startup
from assistant.app.undoing import Replaced
from assistant.app.using_screen import ScreenJobs
from assistant.app.worker import Worker
from assistant.conversation.machine import Conversation
from assistant.conversation.meaning import Interpreter
from assistant.core import console, phrases
from assistant.core import messages as m
from assistant.core.event_log import EventLog
from assistant.core.settings import Settings, SettingsFile
from assistant.devices import keyboard
from assistant.devices.camera import Camera
from assistant.devices.camera_sources import source_for
from assistant.devices.speaker import Speaker
from assistant.devices.voice import Voice
from assistant.hearing.listener import Listener
from assistant.hearing.near_misses import names_in
from assistant.sight.current_picture import CurrentPicture
from assistant.sight.opening import open_file
from assistant.sight.watcher import Watcher
from assistant.speech.speech_queue import SpeechQueue
from assistant.window.link import Window
from assistant.window.viewfinder import send_frames
from model.answering import page_text
from model.answering.models import Models
from model.core.answer import as_answer
from model.core.errors import InputError, never_cancelled
from model.core.memory_orders import Order
from model.core.scene import Scene

TICK_SECONDS = 0.25
DOZE_AFTER_SECONDS, FIRST_JOB_SECONDS = 20.0, 6.0


class App:
    """Every thread posts to `inbox`. Only `run` touches the conversation."""

    def __init__(
        self,
        settings: Settings,
        store: SettingsFile,
        speech: SpeechQueue,
        window: Window,
        events: EventLog,
        inbox: "queue.Queue[m.Message | BaseException]",
    ) -> None:
        self._settings, self._store, self._speech, self._window = settings, store, speech, window
        self._events, self._inbox, self._post = events, inbox, inbox.put
        interpreter = Interpreter()
        self._conversation = Conversation(settings, interpreter)
        self._models = Models(settings, lambda text: self._post(m.Fault(text)))
        self._watcher = Watcher(Camera(source_for(settings.camera)), self._post)
        self._picture = CurrentPicture(self._watcher, self._models, self._on_read)
        screen = ScreenJobs(self._models, window, self._picture, self._post)
        jobs = Jobs(self._models, self._picture, self._watcher, screen, self._post)
        self._worker = Worker(jobs, self._post)
        self._startup = Startup(settings, self._models, self._watcher, interpreter, self._post)
        self._replaced: list[tuple[float, Replaced]] = []
        self._listening = self._quitting = False
        self._active_at = time.monotonic()

    def run(self) -> None:
        """Returns when the user quits. Raises what ended any thread."""
        if self._settings.device != "auto":
            _ = self._models.device  # one that is not there is bad input
        console.note(phrases.STARTING)
        if self._window.lacks_display:
            console.note(phrases.NO_DISPLAY)
        self._spawn(self._watcher.run)
        self._spawn(self._load_then_work)
        self._spawn(lambda: keyboard.read_keys(self._post))
        self._spawn(lambda: send_frames(self._window, self._watcher, self._picture))
        while not self._quitting:
            try:
                message = self._inbox.get(timeout=TICK_SECONDS)
            except queue.Empty:
                message = m.Tick()
            if isinstance(message, BaseException):
                raise message
            if isinstance(message, m.Action):
                self._perform(message)
            else:
                self._handle(message)

    def close(self) -> None:
        self._startup.download.skip()
        self._worker.close()
        if self._startup.listener:
            self._startup.listener.close()
        self._watcher.close()

    def _handle(self, event: m.Event) -> None:
        self._doze_if_idle(event)
        if isinstance(event, m.UserStarted | m.Typed):
            self._picture.prepared = False
        if isinstance(event, m.UserStarted):
            self._worker.make_way(self._conversation.attentive)
        if isinstance(event, m.ViewLeft | m.CameraState) and not self._picture.held:
            self._window.show_text("")
            self._expect_names([])
        for action in self._conversation.handle(event, time.monotonic(), self._speech.talking):
            self._perform(action)
        self._window.show_status(*self._conversation.status)

    def _doze_if_idle(self, event: m.Event) -> None:
        if not isinstance(event, m.Tick) or self._speech.talking:
            self._active_at = time.monotonic()
        idle = time.monotonic() - self._active_at > DOZE_AFTER_SECONDS
        if idle != self._watcher.dozing:
            self._watcher.dozing = idle
            self._speech.doze(idle)

    def _on_read(self, scene: Scene) -> None:
        self._post(m.ShowText(page_text(scene)))
        self._expect_names(names_in(scene))

    def _expect_names(self, names: list[str]) -> None:
        if self._startup.listener:
            self._startup.listener.turns.names = names

    def _spawn(self, work: Callable[[], None]) -> None:
        def guarded() -> None:
            try:
                work()
            except Exception as error:
                self._inbox.put(error)

        threading.Thread(target=guarded, daemon=True).start()

    def _load_then_work(self) -> None:
        shut = self._store.load().keeps_microphone_shut
        self._startup.run(self._speech, self._start_listening, shut)
        self._post(m.Ready(self._window.hot_key))
        self._models.load_for_answers()
        self._spawn(self._load_the_rest)
        file = Path(self._settings.camera).expanduser()
        opened = open_file(str(file)) if self._watcher.shows_a_file else None
        if isinstance(opened, m.PictureOpened) and opened.document:
            self._post(opened)  # as a camera, it would show only its first page
        self._worker.run()

    def _load_the_rest(self) -> None:
        """It would more than double the time to the first description, so it follows that."""
        self._worker.has_worked.wait(FIRST_JOB_SECONDS)
        self._models.load_the_rest()

    def _start_listening(self, listener: Listener) -> None:
        listener.configure(self._settings)
        listener.listen(self._listening)
        self._spawn(listener.capture)
        self._spawn(listener.turns.recognise)

    def _perform(self, action: m.Action) -> None:
        match action:
            case m.Say():
                self._say(action)
            case m.ShowRequest(text, typed):
                self._events.write("heard", text, typed=typed)
                self._window.add_line(phrases.YOU_SAID.format(text=text), asked=True)
                if not typed:
                    console.note(phrases.YOU_SAID.format(text=text))
            case m.PlayCue(cue):
                self._speech.cue(cue)
            case m.StopSpeech():
                self._speech.stop()
            case m.PauseSpeech(on):
                (self._speech.pause if on else self._speech.resume)()
            case m.Job():
                self._worker.start(action)
            case m.Cancel():
                self._worker.start(None)
            case m.Hold(on, opened):
                self._picture.hold(on, opened)
                if not on or (opened and opened.origin != "screen"):
                    self._window.show_controls(0, (), False)
            case m.Listen(on):
                self._listening = on
                if self._startup.listener:
                    self._startup.listener.listen(on)
            case m.ChangeSettings():
                self._change(action)
            case m.UndoChange():
                self._undo()
            case m.ShowControls(look, rows, focus):
                self._window.show_controls(look, rows, focus)
            case m.ComeForward():
                self._window.come_forward()
                self._post(m.Notice(phrases.ALREADY_RUNNING))
            case m.SkipDownload():
                self._startup.download.skip()
            case m.GiveTour():
                self._post(m.Notice(phrases.TOUR))
                self._startup.report_devices(self._settings)
            case m.ShowText(text):
                self._window.show_text(text)
            case m.Quit():
                self._quitting = True

    def _say(self, say: m.Say) -> None:
        details = say.answer.to_json() if say.answer else {"text": say.text}
        identity = self._speech.next_id()
        self._events.write(say.event, id=identity, **details)
        if say.aloud:
            steps = [one.text for one in say.answer.sentences] if say.answer else []
            text = say.text.removeprefix(say.heard).lstrip()
            self._speech.say(
                text, say.priority, identity, steps, lambda n: self._reached(say.mark, n)
            )
        if say.event == "partial":  # the whole reply is shown at its end
            return
        self._window.add_line(say.text)
        with suppress(OSError):  # a closed terminal must not silence the voice
            (console.result if say.answer else console.note)(say.text)

    def _reached(self, mark: int, sentence: int) -> None:
        if mark:
            self._post(m.SentenceReached(mark, sentence))

    def _change(self, change: m.ChangeSettings) -> None:
        before, saved = self._settings, self._store.load().settings
        values = self._use(change.values)
        replaced = Replaced.of(values, before, saved)
        if replaced != (values, values):
            self._replaced.append((time.monotonic(), replaced))
        if self._save(values) and change.announce and values:
            self._post(m.Notice(phrases.SETTINGS_SAVED))

    def _undo(self) -> None:
        memory = self._models.memory
        forgot_at = memory.last_forgot_at
        if forgot_at is not None and all(at <= forgot_at for at, _ in self._replaced):
            restored = as_answer(memory.obey(Order("restore", ""), None, never_cancelled))
            self._post((m.Notice if restored.status == "answered" else m.Fault)(restored.text))
            return
        if not self._replaced:
            self._post(m.Notice(phrases.NOTHING_TO_UNDO))
            return
        _, replaced = self._replaced.pop()
        if used := self._use(replaced.in_use):
            self._post(m.Notice(replaced._replace(in_use=used).said))
            self._save({name: replaced.saved[name] for name in used})

    def _use(self, wanted: dict[str, Any]) -> dict[str, Any]:
        """Returns those that could be used."""
        values, before = dict(wanted), self._settings
        if values.get("camera", before.camera) != before.camera:
            try:
                self._watcher.switch(Camera(source_for(values["camera"])))
            except InputError as error:
                del values["camera"]
                reason = phrases.without_folders(error)
                self._post(m.Fault(phrases.CANNOT_USE_CAMERA.format(reason=reason)))
        settings = self._settings = replace(before, **values)
        self._speech.rate, self._speech.own_voice = settings.rate, settings.own_voice
        if (settings.voice, settings.speaker) != (before.voice, before.speaker):
            self._speech.use(Voice(settings.voice), Speaker(settings.speaker))
        if self._startup.listener:
            self._startup.listener.configure(settings)
        self._window.configure(settings)
        self._post(m.Configured(settings))
        return values

    def _save(self, values: dict[str, Any]) -> bool:
        try:
            self._store.save(**values)
        except InputError as error:
            console.note(str(error))
            self._post(m.Fault(phrases.SETTINGS_NOT_SAVED))
            return False
        return True
