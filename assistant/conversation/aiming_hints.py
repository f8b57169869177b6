"""Decides which aiming hint is due, and words it from where the user stands.

A hint is the latest verdict on the view, so it is never stale. Hints are spaced out, the same one
is not repeated for one view, and "good" only ever follows another hint.
"""

import math

from assistant.core import messages as m
from assistant.core import phrases
from assistant.core.cues import Cue
from assistant.core.settings import Settings
from model.core.answer import Answer

SPACING, REPEAT_AFTER, GOOD_WITHIN = 3.0, 15.0, 30.0
RECHECKS, RECHECK_EVERY = 8, 1.5
"""A nudge or the autofocus can mend a picture without making it a new view."""
_TONES = {
    **dict.fromkeys(("dark", "covered", "bright", "noisy"), Cue.POOR_LIGHT),
    **dict.fromkeys(("moving", "blurred"), Cue.UNSTEADY),
    "good": Cue.WELL_AIMED,
}
_OPPOSITE = {"left": "right", "right": "left"}


class AimingHints:
    def __init__(self) -> None:
        self._verdict: m.AimJudged | None = None
        self._given: str = "good"
        self._given_at = self._recheck_at = -math.inf
        self._view_changed = False
        self._rechecks = 0

    def view_changed(self, steady: bool) -> None:
        self.rest()
        self._view_changed, self._rechecks = True, RECHECKS if steady else 0

    def rest(self) -> None:
        self._verdict, self._rechecks = None, 0

    def judged(self, verdict: m.AimJudged, now: float) -> None:
        self._verdict, self._recheck_at = verdict, now + RECHECK_EVERY
        self._rechecks = 0 if verdict.aim == "good" else self._rechecks

    def wants_another_look(self, now: float) -> bool:
        due = self._rechecks > 0 and self._verdict is not None and now >= self._recheck_at
        self._rechecks -= due
        return due

    def hint(self, settings: Settings, now: float) -> m.Say | m.PlayCue | None:
        """Call only when it could be heard at once."""
        if self._verdict is None or settings.hints == "off" or not self._is_due(now):
            return None
        aim = self._given = self._verdict.aim
        self._given_at, self._view_changed = now, False
        if settings.hints == "tones" and aim in _TONES:
            return m.PlayCue(_TONES[aim])
        faces = settings.camera_faces
        side = _OPPOSITE.get(aim, aim) if (faces == "towards") != self._verdict.mirrored else aim
        text = phrases.HINTS.get(aim) or phrases.CUT_OFF_HINTS[faces][side]
        answer = Answer(text, "answered" if aim == "good" else "declined", "quality")
        return m.Say(text, "hint", answer, unasked=True)

    def _is_due(self, now: float) -> bool:
        assert self._verdict
        since = now - self._given_at
        if self._verdict.aim == "good":
            return self._given != "good" and since < GOOD_WITHIN
        if self._verdict.aim == self._given:
            return self._view_changed and since >= REPEAT_AFTER
        return since >= SPACING
