"""Everything between launch and "Ready": the first run, the models and the microphone."""

import threading
from collections.abc import Callable

from assistant.app.first_run import Download, remember_tour, tour_marker
from assistant.conversation.commands import EXPECTED_WORDS
from assistant.conversation.meaning import Interpreter
from assistant.core import console, phrases
from assistant.core import messages as m
from assistant.core.settings import Settings
from assistant.hearing.listener import Listener
from assistant.hearing.recognisers import Recogniser, load_recogniser
from assistant.hearing.turns import Turns
from assistant.sight.watcher import Watcher
from assistant.speech.speech_queue import SpeechQueue
from model.answering.models import Models
from model.core.errors import ModelError
from model.core.phrases import PARTS, listed


class Startup:
    def __init__(
        self,
        settings: Settings,
        models: Models,
        watcher: Watcher,
        interpreter: Interpreter,
        post: Callable[[m.Event], None],
    ) -> None:
        self._settings, self._models, self._watcher, self._post = settings, models, watcher, post
        self._interpreter = interpreter
        models.inform = lambda text: post(m.Notice(text))
        self.download = Download(settings, post)
        self.listener: Listener | None = None

    def run(
        self, speech: SpeechQueue, on_listener: Callable[[Listener], None], microphone_shut: bool
    ) -> None:
        """The tour is spoken while the models load, so that it holds nothing up."""
        models, first = self._models, not tour_marker().exists()
        complete = first and self.download.run(lambda: models.device)
        if complete:
            self._post(m.Notice(phrases.TOUR))
        if absent := [PARTS[part] for part in models.absent()]:
            self._post(m.Notice(phrases.GOING_WITHOUT.format(parts=listed(absent))))
        reading = threading.Thread(target=lambda: models.ocr, daemon=True)
        reading.start()
        self._interpreter.model = models.utterances
        try:
            turns = Turns(self._recogniser(), speech, self._post, self._interpreter.patience)
            self.listener = Listener(self._settings, turns, self._post, microphone_shut)
        except ModelError as error:
            console.note(str(error))
            self._fault(phrases.CANNOT_HEAR)
        else:
            on_listener(self.listener)
        reading.join()
        if first or not models.loads_quickly:  # otherwise they load while the user takes aim
            models.load_for_answers()
        if self.listener:
            self.listener.tried.wait(10)
        if complete:
            self.report_devices(self._settings)
            remember_tour()

    def report_devices(self, settings: Settings) -> None:
        """Says what works. What does not has been said already, with how to mend it."""
        news = []
        if self._watcher.raw() is not None:
            news.append(phrases.CAMERA_WORKS[settings.camera_faces])
        if self.listener and self.listener.working:
            heard = self.listener.has_heard_sound
            news.append(phrases.MICROPHONE_WORKS if heard else phrases.MICROPHONE_SILENT)
        if news:
            self._post(m.Notice(" ".join(news)))

    def _fault(self, text: str) -> None:
        self._post(m.Fault(text))

    def _recogniser(self) -> Recogniser:
        wanted, device = self._settings.recognizer, self._models.device
        try:
            return load_recogniser(wanted, self._settings, device, self._fault, EXPECTED_WORDS)
        except ModelError as error:
            console.note(str(error))
        other = "whisper" if wanted == "vosk" else "vosk"
        recogniser = load_recogniser(other, self._settings, device, self._fault, EXPECTED_WORDS)
        self._fault(phrases.OTHER_RECOGNISER.format(wanted=wanted, used=other))
        return recogniser
