"""The one owner of everything that is heard from the assistant.

Rules:
- Errors go before answers, and each kind goes in the order given. Neither is cut short by another.
- A hint is dropped if anything else is playing or waiting, and is cut short by an error or answer.
- `stop` ends what is playing and drops what waits. Errors that wait are kept, to be heard.
- `pause` falls silent until `resume` or `stop`. The sentence that was cut is then said afresh.
- `speech_start` and `speech_end` bracket a whole message. Cues have no events.
- A screen reader that is running gets the words, and our voice takes over if it fails to. If it
  cannot tell when it has finished, a message ends when it is handed over.
"""

import itertools
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from assistant.core import phrases
from assistant.core.cues import Cue
from assistant.core.event_log import EventLog
from assistant.core.messages import Event, Priority, ScreenReaderState, Tick
from assistant.core.settings import Settings
from assistant.devices.processes import HelperError
from assistant.devices.screen_reader.link import ScreenReader
from assistant.devices.speaker import Speaker
from assistant.devices.voice import Voice
from assistant.speech.own_voice import OwnVoice
from assistant.speech.pronunciation import (
    first_clause_first,
    for_screen_reader,
    sentences,
    speakable,
)
from assistant.speech.sounds import tones

ECHO_SECONDS = 0.3
"""How long the room and the audio buffers may still hold our voice after it ends."""
PAUSE_WORDS = 0.6
MOST_PAUSES = 2
"""Of one sentence. If its own echo causes them, it would never be finished."""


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
    cut: threading.Event = field(default_factory=threading.Event)
    """Set by a stop, and by a pause."""
    pauses: int = 0


class _Piece(NamedTuple):
    words: str
    step: int
    opens: bool
    """It starts a sentence."""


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
        self._own, self._events = OwnVoice(voice, speaker, on_fault), events
        self.playback, self.doze = self._own.playback, self._own.doze
        self._on_fault, self._on_quiet = on_fault, on_quiet
        self._changed = threading.Condition()
        self._waiting: list[_Item] = []
        self._playing: _Item | None = None
        self._ids = itertools.count(1)
        self._closed = self._paused = False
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
            self._paused = False
            self._drop(unwanted)
            if self._screen_reader:
                self._screen_reader.stop()

    def pause(self) -> None:
        with self._changed:
            item = self._playing
            if item and item.pauses >= MOST_PAUSES:
                return
            self._paused = True
            if item and item.text:
                item.pauses += 1
                item.cut.set()
            if self._screen_reader:
                self._screen_reader.stop()

    def resume(self) -> None:
        with self._changed:
            self._paused = False
            self._changed.notify_all()

    @property
    def broken(self) -> bool:
        return bool(self._own.broken)

    @property
    def talking(self) -> bool:
        with self._changed:
            items = [*self._waiting, self._playing]
            ours = any(item and item.text and not item.stop.is_set() for item in items)
            return ours or bool(self._screen_reader and self._screen_reader.probably_talking)

    def was_audible(self, moment: float) -> bool:
        """Whether a microphone could have caught our voice at this Unix time."""
        spoke = self.playback.spoke(moment - ECHO_SECONDS, moment)
        return spoke or self.reader_was_audible(moment)

    def reader_was_audible(self, moment: float) -> bool:
        """Its sound does not pass through us, and so cannot be cancelled."""
        start, end = self._screen_reader.audible if self._screen_reader else (0, 0)
        return start <= moment <= end + ECHO_SECONDS

    def wait(self, timeout: float | None = None) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self._waiting and not self._playing, timeout)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._drop(lambda _: True)
        self._thread.join(0.5)
        self._own.close()

    def _add(self, item: _Item) -> None:
        self._waiting.append(item)
        self._waiting.sort(key=lambda other: other.priority)
        self._changed.notify_all()

    def _drop(self, unwanted: Callable[[_Item], bool]) -> None:
        self._waiting = [item for item in self._waiting if not unwanted(item)]
        if self._playing and unwanted(self._playing):
            self._playing.stop.set()
            self._playing.cut.set()
        self._changed.notify_all()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closed)
                if self._closed:
                    return
                item = self._playing = self._waiting.pop(0)
            devices, self._next_devices = self._next_devices, None
            if devices:
                self._own.use(*devices)
            if item.cue:
                self._own.play(tones(item.cue), item.stop)
            else:
                self._speak(item)
            with self._changed:
                self._playing = None
                self._changed.notify_all()
            self._on_quiet()

    def _speak(self, item: _Item) -> None:
        self._in_own_voice(item, self._through_reader(item))
        if item.started:
            self._events.write("speech_end", item.text, id=item.id, stopped=item.stop.is_set())
            for warning in self._own.new_warnings():
                self._on_fault(warning)
                self.say(warning, Priority.ERROR)

    def _tries(self, item: _Item) -> Iterator[None]:
        """Once for a sentence, and again after each pause that cut it. Never after a stop."""
        item.pauses = 0
        while True:
            with self._changed:
                self._changed.wait_for(lambda: not self._paused or item.stop.is_set())
                if item.stop.is_set():
                    return
                item.cut.clear()
            yield
            if not item.cut.is_set():
                return

    def _through_reader(self, item: _Item) -> int:
        """How many of the steps need not be said by our own voice."""
        screen_reader = self._screen_reader
        if screen_reader is None or not (name := screen_reader.wait_until_known()):
            return 0
        if self.own_voice or screen_reader.quiet:
            screen_reader.braille(for_screen_reader(item.text))
            return 0
        steps = item.steps if screen_reader.reports_end else ["\n".join(item.steps)]
        for number, step in enumerate(steps):
            for _ in self._tries(item):
                item.on_step(number)
                try:
                    screen_reader.say(for_screen_reader(step), item.cut, lambda: self._begin(item))
                except HelperError:
                    fault = phrases.READER_FAILED + phrases.HOW_TO_ALLOW.get(name, "")
                    self._on_fault(fault)
                    self.say(fault, Priority.ERROR)
                    return number
        return len(item.steps)

    def _pieces(self, item: _Item, first: int) -> Iterator[_Piece]:
        hurry = self._own.voice.is_neural
        for number in range(first, len(item.steps)):
            for sentence in sentences(speakable(item.steps[number])):
                for n, words in enumerate(first_clause_first(sentence) if hurry else [sentence]):
                    yield _Piece(words, number, opens=n == 0)
                hurry = False

    def _in_own_voice(self, item: _Item, first: int) -> None:
        pieces, ahead = itertools.tee(self._pieces(item, first))
        sounds = self._own.sounds((piece.words for piece in ahead), lambda: self.rate)
        for piece, sound in zip(pieces, sounds, strict=False):
            if item.stop.wait(60 * PAUSE_WORDS / self.rate * (item.started and piece.opens)):
                return
            item.on_step(piece.step)
            if sound is None:
                self._own.own_up(item.stop)
                return
            for _ in self._tries(item):
                if not self._own.play(sound, item.cut, piece.words, lambda: self._begin(item)):
                    return
            if item.stop.is_set():
                return

    def _begin(self, item: _Item) -> None:
        if not item.started:
            item.started = True
            self._events.write("speech_start", item.text, id=item.id)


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
