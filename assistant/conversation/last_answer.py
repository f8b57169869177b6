"""The last answer, for "repeat", "spell that" and "are you sure?"."""

from dataclasses import replace

from assistant.core import messages as m
from assistant.core import phrases
from assistant.speech.pronunciation import spelled
from model.core.answer import Answer
from model.core.phrases import NOT_SURE, from_earlier
from model.core.scene import Box

MAX_SPELLED = 80


class LastAnswer:
    def __init__(self) -> None:
        self._last: Answer | None = None
        self._stale = False

    def keep(self, answer: Answer) -> None:
        self._last, self._stale = answer, False

    def view_left(self) -> None:
        self._stale = True

    @property
    def to_check(self) -> Answer | None:
        """The answer, if its print is taken to be in view. A look-alike may be there instead."""
        return self._last if self.boxes else None

    @property
    def boxes(self) -> tuple[Box, ...]:
        """Where its evidence is, while that is still in view."""
        evidence = self._last.evidence if self._last and not self._stale else ()
        return tuple(one.box for one in evidence if not one.earlier)

    @property
    def to_keep(self) -> str:
        """The printed words of a sure answer to one question. Any other keeps its own words."""
        last = self._last
        if last is None or last.status == "declined":
            return ""
        bare = last.status == "answered" and (len(last.parts) == 1 or bool(last.sentences))
        return (last.value if bare else "") or last.text

    def recalled(self, way: str) -> m.Say:
        """`way` is "repeat", "spell" or "sure"."""
        return self._read_back() if way == "sure" else m.Say(self._again(spell=way == "spell"))

    def _again(self, spell: bool) -> str:
        if self._last is None:
            return phrases.NOTHING_TO_REPEAT
        text = self._last.text
        if spell:
            text = spelled((self._last.value or text.rstrip("."))[:MAX_SPELLED])
            if self._last.status == "unsure":
                text = NOT_SURE.format(clause=text)
        stale = any(self._stale or (spell and one.earlier) for one in self._last.evidence)
        return from_earlier(text) if stale else text

    def _read_back(self) -> m.Say:
        """The print itself. It never says "yes": it cannot be surer than it was."""
        last = self._last
        if last is None:
            return m.Say(phrases.NOTHING_TO_REPEAT)
        printed, status = [one.text for one in last.evidence if one.kind == "text"], last.status
        if printed:
            wording = phrases.READ_BACK if status == "answered" else phrases.READ_BACK_UNSURE
            text = wording.format(text="; ".join(printed).replace(".; ", ". "))
        elif last.status == "declined":
            text = phrases.NOTHING_TO_CHECK
        elif last.source == "barcode" and last.value and status == "answered":
            text = phrases.READ_FROM_CODE.format(text=last.value[:MAX_SPELLED])
        else:
            text, status = phrases.NOT_FROM_PRINT, "unsure"
        answer = replace(last, text=text, status=status, parts=(), sentences=(), seconds=0.0)
        if last.evidence and self._stale:
            answer = answer.from_earlier()
        elif any(one.earlier for one in last.evidence):
            answer = answer.introduced(from_earlier)
        return m.Say(answer.text, "answer", answer)
