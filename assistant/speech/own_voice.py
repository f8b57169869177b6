"""Speaks in the assistant's own voice, and copes when the voice or the loudspeaker fails.

With no voice, a recording says so once, and each later message sounds the failure cue.
"""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

import soxr

from assistant.core import phrases
from assistant.core.cues import Cue
from assistant.devices.playback import RATE, Playback, Played
from assistant.devices.processes import HelperError
from assistant.devices.speaker import Sound, Speaker
from assistant.devices.voice import Voice
from assistant.speech.sounds import no_voice_recording, tones


class OwnVoice:
    """Only the speech thread uses it, but for `playback`, `broken` and `doze`."""

    def __init__(self, voice: Voice, speaker: Speaker, on_fault: Callable[[str], None]) -> None:
        self.voice, self._speaker, self._on_fault = voice, speaker, on_fault
        self.playback = Playback()
        self.broken: set[str] = set()
        self._warned: set[str] = set()
        self._ahead = ThreadPoolExecutor(1, "voice")
        self._closed = False
        voice.start()
        speaker.start()

    def use(self, voice: Voice, speaker: Speaker) -> None:
        self._ahead.submit(self.voice.close)
        self._speaker.close()
        self.voice, self._speaker = voice, speaker
        self._warned.clear()

    def doze(self, on: bool) -> None:
        self._speaker.doze(on)

    def close(self) -> None:
        self._closed = True
        self.voice.close()
        self._speaker.close()

    def sounds(self, pieces: Iterator[str], rate: Callable[[], int]) -> Iterator[Sound | None]:
        """Each is synthesised while the one before it plays. None if the voice has failed."""

        def begin() -> Future[Sound | None] | None:
            piece = next(pieces, None)
            return (
                self._ahead.submit(self._synthesise, self.voice, piece, rate()) if piece else None
            )

        coming = begin()
        while coming:
            sound = coming.result()
            coming = begin() if sound else None
            yield sound

    def play(
        self,
        sound: Sound,
        cut: threading.Event,
        words: str = "",
        on_start: Callable[[], None] = lambda: None,
    ) -> bool:
        """False if the loudspeaker has failed."""
        reference, played = soxr.resample(sound.samples, sound.rate, RATE), list[Played]()

        def started(at: float) -> None:
            played.append(self.playback.add(at, reference, words))
            on_start()

        for _ in range(2):  # the second try has a new helper process
            if cut.is_set():
                return True
            with suppress(HelperError):
                ended = self._speaker.play(sound, cut, started)
                played[-1].end = min(played[-1].end, ended)
                self.broken.discard("speaker")
                return True
        self._newly_broken("speaker", phrases.NO_SPEAKER)
        return False

    def own_up(self, cut: threading.Event) -> None:
        """After `sounds` gave None."""
        if self._newly_broken("voice", phrases.NO_VOICE):
            self.play(no_voice_recording(), cut, phrases.NO_VOICE)
        else:
            self.play(tones(Cue.FAILURE), cut)

    def new_warnings(self) -> set[str]:
        """Of a voice or loudspeaker that was chosen and is not there."""
        found = {
            phrases.OTHER_VOICE: self.voice.found_named,
            phrases.OTHER_SPEAKER: self._speaker.found_named,
        }
        new = {text for text, there in found.items() if not there} - self._warned
        self._warned |= new
        return new

    def _synthesise(self, voice: Voice, piece: str, rate: int) -> Sound | None:
        for _ in range(0 if self._closed else 2):
            with suppress(HelperError):
                sound = voice.synthesise(piece, rate)
                self.broken.discard("voice")
                return sound
        return None

    def _newly_broken(self, part: str, message: str) -> bool:
        if part in self.broken or self._closed:
            return False
        self.broken.add(part)
        self._on_fault(message)
        return True
