"""The user's place in the page that was last read aloud."""

from dataclasses import replace
from typing import Literal

from assistant.core import messages as m
from assistant.core import phrases
from model.core.answer import Answer, Sentence


class Bookmark:
    def __init__(self) -> None:
        self._page: Answer | None = None
        self._place = self._first = self._mark = 0
        self._reading_on = self._stale = False

    @property
    def is_open(self) -> bool:
        return self._page is not None

    def open(self, page: Answer) -> m.Say:
        if page.pages_follow:
            page = replace(
                page,
                sentences=(
                    *page.sentences,
                    Sentence(phrases.PAGE_END, paragraph=page.sentences[-1].paragraph),
                ),
            )
        self._page, self._stale = page, False
        return self._say(page, 0, reading_on=True)

    def view_left(self) -> None:
        self._stale = True

    def reached(self, event: m.SentenceReached) -> None:
        if event.mark == self._mark:
            self._place = self._first + event.sentence

    def speech_ended(self) -> None:
        self._reading_on = False

    def move(self, step: int) -> m.Say | None:
        """While it reads on, it skips and goes on reading. Otherwise it reads one sentence."""
        return self._from(max(self._place + step, 0), self._reading_on)

    def jump(self, unit: Literal["heading", "paragraph"], step: int) -> m.Say | None:
        """To the start of the next or the last one, from where it reads on."""
        sentences = self._page.sentences if self._page else ()
        starts = [
            n
            for n, one in enumerate(sentences)
            if (
                one.is_heading
                if unit == "heading"
                else not n or one.paragraph != sentences[n - 1].paragraph
            )
        ]
        passed = [n for n in starts if n <= self._place]
        found = [n for n in starts if n > self._place][:1] if step > 0 else passed[-2:][:1]
        if self._page and not found and unit == "heading":
            return m.Say(phrases.NO_MORE_HEADINGS)
        return self._from(found[0] if found else len(sentences), reading_on=True)

    def resume(self) -> m.Say | None:
        return self._from(self._place, reading_on=True)

    def _from(self, place: int, reading_on: bool) -> m.Say | None:
        """None past the end of a page that another follows."""
        if self._page is None:
            return m.Say(phrases.NO_DOCUMENT)
        sentences = self._page.sentences[place : None if reading_on else place + 1]
        if not sentences:
            self._reading_on = False
            return None if self._page.pages_follow else m.Say(phrases.DOCUMENT_END)
        text = "\n".join(one.text for one in sentences)
        evidence = tuple(dict.fromkeys(line for one in sentences for line in one.evidence))
        part = replace(self._page, text=text, value=text, evidence=evidence, sentences=sentences)
        stale, self._stale = self._stale, False  # said once, as the page is usually put down
        return self._say(part.from_earlier() if stale else part, place, reading_on)

    def _say(self, part: Answer, place: int, reading_on: bool) -> m.Say:
        self._place = self._first = place
        self._mark, self._reading_on = self._mark + 1, reading_on
        return m.Say(part.text, "answer", part, mark=self._mark)
