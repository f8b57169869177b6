"""The one owner of everything that is heard from the assistant.

Rules:
- Errors go before answers, and each kind goes in the order given. Neither is cut short by another.
- A hint is dropped if anything else is playing or waiting, and is cut short by an error or answer.
- `stop` ends what is playing and drops what waits. Errors that wait are kept, to be heard.
- `speech_start` and `speech_end` bracket a whole message. Cues have no events.
- A screen reader that is running gets the words, and our voice takes over if it fails to. If it
  cannot tell when it has finished, a message ends when it is handed over.
- With no voice, a recording says so once, and each later message sounds the failure cue.
"""

import itertools
import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

from assistant.core import phrases
from assistant.core.cues import Cue
from assistant.core.event_log import EventLog
from assistant.core.messages import Event, Priority, ScreenReaderState, Tick
from assistant.core.settings import Settings
from assistant.devices.processes import HelperError
from assistant.devices.screen_reader.link import ScreenReader
from assistant.devices.speaker import Sound, Speaker
from assistant.devices.voice import Voice
from assistant.speech.pronunciation import for_screen_reader, sentences, speakable
from assistant.speech.sounds import no_voice_recording, tones

ECHO_SECONDS = 0.3
"""How long the room and the audio buffers may still hold our voice after it ends."""
PAUSE_WORDS = 0.6


@dataclass
class _Item:
    id: int
    priority: Priority
    text: str = ""
    cue: Cue | None = None
    steps: Sequence[str] = ()
    on_step: Callable[[int], None] = lambda _: None
    started: bool = False
    stop: threading.Event = field(default_factory=threading.Event)


class SpeechQueue:
    def __init__(
        self,
        voice: Voice,
        speaker: Speaker,
        rate: int,
        events: EventLog,
        on_fault: Callable[[str], None],
        on_quiet: Callable[[], None] = lambda: None,
        screen_reader: ScreenReader | None = None,
    ) -> None:
        """`on_fault` gets what cannot be spoken because speech itself has failed."""
        self.rate, self.own_voice = rate, False
        self._screen_reader = screen_reader
        self._next_devices: tuple[Voice, Speaker] | None = None
        self._voice, self._speaker, self._events = voice, speaker, events
        self._on_fault, self._on_quiet = on_fault, on_quiet
        self._changed = threading.Condition()
        self._waiting: list[_Item] = []
        self._playing: _Item | None = None
        self._ids = itertools.count(1)
        self._broken: set[str] = set()
        self._warned: set[str] = set()
        self._closed = False
        self._audible = (0.0, 0.0)
        self._last_said = ""
        voice.start()
        speaker.start()
        self._thread = threading.Thread(target=self._run, name="speech", daemon=True)
        self._thread.start()

    def next_id(self) -> int:
        return next(self._ids)

    def use(self, voice: Voice, speaker: Speaker) -> None:
        """From the next message on."""
        self._next_devices = voice, speaker

    def say(
        self,
        text: str,
        priority: Priority = Priority.ANSWER,
        identity: int = 0,
        steps: Sequence[str] = (),
        on_step: Callable[[int], None] = lambda _: None,
    ) -> None:
        """The message's events carry `identity`, which comes from `next_id`.

        With `steps`, those are spoken for the text, and `on_step` is told as each one is reached.
        """
        item = _Item(identity or self.next_id(), priority, text, None, steps or [text], on_step)
        with self._changed:
            if priority is Priority.HINT and self.talking:
                return
            if priority is not Priority.HINT:
                self._drop(lambda other: other.priority is Priority.HINT)
            self._add(item)

    def cue(self, cue: Cue) -> None:
        priority = {Cue.FAILURE: Priority.ERROR, Cue.THINKING: Priority.HINT}
        with self._changed:
            if cue is not Cue.THINKING or not self.talking:
                self._add(_Item(0, priority.get(cue, Priority.ANSWER), cue=cue))

    def stop(self, errors_too: bool = False) -> None:
        def unwanted(item: _Item) -> bool:
            return errors_too or item.priority is not Priority.ERROR or item is self._playing

        with self._changed:
            self._drop(unwanted)
            if self._screen_reader:
                self._screen_reader.stop()

    @property
    def broken(self) -> bool:
        return bool(self._broken)

    @property
    def talking(self) -> bool:
        with self._changed:
            items = [*self._waiting, self._playing]
            ours = any(item and item.text and not item.stop.is_set() for item in items)
            return ours or bool(self._screen_reader and self._screen_reader.probably_talking)

    def was_audible(self, moment: float) -> bool:
        """Whether a microphone could have caught our voice at this Unix time."""
        spans = [self._audible, *([self._screen_reader.audible] if self._screen_reader else [])]
        return any(start <= moment <= end + ECHO_SECONDS for start, end in spans)

    def said_since(self, moment: float) -> str:
        """The words of the last message, if it was still playing after this Unix time."""
        return self._last_said if self._audible[1] >= moment else ""

    def wait(self, timeout: float | None = None) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self._waiting and not self._playing, timeout)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._drop(lambda _: True)
        self._thread.join(0.5)
        self._voice.close()
        self._speaker.close()

    def _add(self, item: _Item) -> None:
        self._waiting.append(item)
        self._waiting.sort(key=lambda other: other.priority)
        self._changed.notify_all()

    def _drop(self, unwanted: Callable[[_Item], bool]) -> None:
        self._waiting = [item for item in self._waiting if not unwanted(item)]
        if self._playing and unwanted(self._playing):
            self._playing.stop.set()
        self._changed.notify_all()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closed)
                if self._closed:
                    return
                item = self._playing = self._waiting.pop(0)
            self._change_devices()
            if item.cue:
                self._play(item, tones(item.cue))
            else:
                self._speak(item)
            with self._changed:
                self._playing = None
                self._changed.notify_all()
            self._on_quiet()

    def _change_devices(self) -> None:
        devices, self._next_devices = self._next_devices, None
        if devices:
            self._voice.close()
            self._speaker.close()
            self._voice, self._speaker = devices
            self._warned.clear()

    def _speak(self, item: _Item) -> None:
        done = self._through_reader(item)
        spoken = speakable(item.text) if done < len(item.steps) else ""
        for number in range(done, len(item.steps)):
            step = spoken if item.steps == [item.text] else speakable(item.steps[number])
            if not self._in_own_voice(item, number, step, spoken):
                break
        if item.started:
            self._audible = (self._audible[0], time.time())
            self._events.write("speech_end", item.text, id=item.id, stopped=item.stop.is_set())
            self._warn_of_missing_names()

    def _through_reader(self, item: _Item) -> int:
        """How many of the steps need not be said by our own voice."""
        screen_reader = self._screen_reader
        if screen_reader is None or not screen_reader.wait_until_known():
            return 0
        if self.own_voice:
            screen_reader.braille(for_screen_reader(item.text))
            return 0
        steps = item.steps if screen_reader.reports_end else ["\n".join(item.steps)]
        for number, step in enumerate(steps):
            if item.stop.is_set():
                break
            item.on_step(number)
            try:
                screen_reader.say(
                    for_screen_reader(step), item.stop, lambda: self._begin(item, item.text)
                )
            except HelperError:
                self._on_fault(phrases.READER_FAILED)
                self.say(phrases.READER_FAILED, Priority.ERROR)
                return number
        return len(item.steps)

    def _in_own_voice(self, item: _Item, number: int, step: str, spoken: str) -> bool:
        for sentence in sentences(step):
            if item.stop.wait(60 * PAUSE_WORDS / self.rate if item.started else 0):
                return False
            sound = self._synthesise(item, sentence)
            item.on_step(number)
            if sound is None or not self._play(item, sound, lambda: self._begin(item, spoken)):
                return False
        return True

    def _begin(self, item: _Item, spoken: str) -> None:
        if not item.started:
            item.started, self._last_said = True, spoken
            self._audible = (time.time(), math.inf)
            self._events.write("speech_start", item.text, id=item.id)

    def _synthesise(self, item: _Item, sentence: str) -> Sound | None:
        for _ in range(2):  # the second try has a new helper process
            try:
                sound = self._voice.synthesise(sentence, self.rate)
            except HelperError:
                if item.stop.is_set():
                    return None
            else:
                self._broken.discard("voice")
                return sound
        if self._newly_broken("voice", phrases.NO_VOICE):
            self._audible = (time.time(), math.inf)
            self._play(item, no_voice_recording())
            self._audible = (self._audible[0], time.time())
        else:
            self._play(item, tones(Cue.FAILURE))
        return None

    def _play(self, item: _Item, sound: Sound, on_start: Callable[[], None] = lambda: None) -> bool:
        for _ in range(2):
            if item.stop.is_set():
                return False
            try:
                self._speaker.play(sound, item.stop, on_start)
            except HelperError:
                continue
            self._broken.discard("speaker")
            return True
        self._newly_broken("speaker", phrases.NO_SPEAKER)
        return False

    def _newly_broken(self, part: str, message: str) -> bool:
        if part in self._broken or self._closed:
            return False
        self._broken.add(part)
        self._on_fault(message)
        return True

    def _warn_of_missing_names(self) -> None:
        found = {
            phrases.OTHER_VOICE: self._voice.found_named,
            phrases.OTHER_SPEAKER: self._speaker.found_named,
        }
        for warning in {text for text, there in found.items() if not there} - self._warned:
            self._warned.add(warning)
            self._on_fault(warning)
            self.say(warning, Priority.ERROR)


@contextmanager
def open_speech(
    settings: Settings,
    events: EventLog,
    on_fault: Callable[[str], None],
    post: Callable[[Event], None] = lambda _: None,
) -> Iterator[SpeechQueue]:
    """With the voice, speaker and screen reader that the settings choose."""
    voice, speaker = Voice(settings.voice), Speaker(settings.speaker)
    with (
        closing(ScreenReader(lambda *state: post(ScreenReaderState(*state)))) as reader,
        closing(
            SpeechQueue(
                voice, speaker, settings.rate, events, on_fault, lambda: post(Tick()), reader
            )
        ) as speech,
    ):
        speech.own_voice = settings.own_voice
        yield speech
