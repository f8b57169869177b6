"""Joins the conversation to the camera, the microphone, the voice, the keyboard and the models."""

import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from assistant import console, keyboard
from assistant import messages as m
from assistant.conversation import Conversation
from assistant.events import EventLog
from assistant.hearing.listener import Listener
from assistant.hearing.recognisers import Recogniser, load_recogniser
from assistant.settings import Settings, SettingsFile
from assistant.sight.camera import Camera
from assistant.sight.sources import Source
from assistant.sight.subject import Subject
from assistant.sight.watcher import Watcher
from assistant.speech import Speech
from assistant.worker import Worker
from model import phrases
from model.errors import InputError, ModelError
from model.models import Models

TICK_SECONDS = 0.25


class App:
    """Every thread posts events to `inbox`. Only `run` touches the conversation."""

    def __init__(
        self,
        settings: Settings,
        store: SettingsFile,
        source: Source,
        speech: Speech,
        events: EventLog,
        inbox: "queue.Queue[m.Event | BaseException]",
    ) -> None:
        self._settings, self._store = settings, store
        self._speech, self._events, self._inbox = speech, events, inbox
        self._conversation = Conversation(settings)
        self._models = Models(settings, self._fault)
        self._watcher = Watcher(Camera(source), inbox.put)
        self._subject = Subject(self._watcher, self._models)
        self._worker = Worker(self._models, self._subject, inbox.put)
        self._listener: Listener | None = None
        self._listening = self._quitting = False

    def run(self) -> None:
        """Returns when the user quits. Raises what ended any thread."""
        if self._settings.device != "auto":
            _ = self._models.device  # one that is not there is bad input
        console.note(phrases.STARTING)
        self._spawn(self._watcher.run)
        self._spawn(self._load_then_work)
        self._spawn(lambda: keyboard.read_keys(self._inbox.put))
        while not self._quitting:
            try:
                event = self._inbox.get(timeout=TICK_SECONDS)
            except queue.Empty:
                event = m.Tick()
            if isinstance(event, BaseException):
                raise event
            if isinstance(event, m.UserStarted):
                self._worker.make_way()
            for action in self._conversation.handle(event, time.monotonic(), self._speech.talking):
                self._perform(action)

    def close(self) -> None:
        self._worker.close()
        if self._listener:
            self._listener.close()
        self._watcher.close()

    def _spawn(self, work: Callable[[], None]) -> None:
        def guarded() -> None:
            try:
                work()
            except Exception as error:
                self._inbox.put(error)

        threading.Thread(target=guarded, daemon=True).start()

    def _fault(self, text: str) -> None:
        self._inbox.put(m.Fault(text))

    def _load_then_work(self) -> None:
        models = self._models
        if absent := [phrases.PARTS[part] for part in models.absent()]:
            self._inbox.put(m.Notice(phrases.GOING_WITHOUT.format(parts=phrases.listed(absent))))
        self._start_hearing(models.device)
        _ = models.ocr, models.captioner, models.vlm
        if self._listener:
            self._listener.tried.wait(10)
        self._inbox.put(m.Ready())
        self._worker.run()

    def _start_hearing(self, device: str) -> None:
        try:
            listener = Listener(
                self._settings, self._recogniser(device), self._speech, self._inbox.put
            )
        except ModelError as error:
            console.note(str(error))
            self._fault(phrases.CANNOT_HEAR)
            return
        self._listener = listener
        listener.listen(self._listening)
        self._spawn(listener.capture)
        self._spawn(listener.recognise)

    def _recogniser(self, device: str) -> Recogniser:
        wanted = self._settings.recognizer
        try:
            return load_recogniser(wanted, self._settings, device, self._fault)
        except ModelError as error:
            console.note(str(error))
        other = "whisper" if wanted == "vosk" else "vosk"
        recogniser = load_recogniser(other, self._settings, device, self._fault)
        self._fault(phrases.OTHER_RECOGNISER.format(wanted=wanted, used=other))
        return recogniser

    def _perform(self, action: m.Action) -> None:
        match action:
            case m.Say():
                self._say(action)
            case m.Note(text, typed):
                self._events.write("heard", text, typed=typed)
                if not typed:
                    console.note(phrases.YOU_SAID.format(text=text))
            case m.Play(cue):
                self._speech.cue(cue)
            case m.Hush():
                self._speech.stop()
            case m.Job():
                self._worker.start(action)
            case m.Cancel():
                self._worker.start(None)
            case m.Hold(on):
                self._subject.hold(on)
            case m.Listen(on):
                self._listening = on
                if self._listener:
                    self._listener.listen(on)
            case m.SetRate(rate):
                self._set_rate(rate)
            case m.Quit():
                self._quitting = True

    def _say(self, say: m.Say) -> None:
        details = say.answer.to_json() if say.answer else {"text": say.text}
        identity = self._speech.next_id()
        self._events.write(say.event, id=identity, **details)
        if say.aloud:
            self._speech.say(say.text, say.priority, identity)
        with suppress(OSError):  # a closed terminal must not silence the voice
            (console.result if say.answer else console.note)(say.text)

    def _set_rate(self, rate: int) -> None:
        self._speech.rate = rate
        try:
            self._store.save(rate=rate)
        except InputError as error:
            console.note(str(error))
            self._fault(phrases.SETTINGS_NOT_SAVED)
