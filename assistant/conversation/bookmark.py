"""The user's place in the page that was last read aloud."""

from dataclasses import replace
from typing import Literal

from assistant.core import messages as m
from assistant.core import phrases
from model.core.answer import Answer, Sentence
from model.core.phrases import CELL


class Bookmark:
    def __init__(self) -> None:
        self._page: Answer | None = None
        self._place = self._first = self._mark = 0
        self._reading_on = self._stale = False
        self._column: int | None = None
        """None unless the user has moved into a row of a table."""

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

    def across(self, step: int) -> m.Say:
        """To the next or the last cell of this row, which is said with its column's heading."""
        if self._page is None:
            return m.Say(phrases.NO_DOCUMENT)
        cells = self._page.sentences[self._place].cells
        column = 0 if self._column is None else self._column + step
        if not 0 <= column < len(cells):
            return m.Say(phrases.EDGE_OF_TABLE if cells else phrases.NOT_IN_A_TABLE)
        return self._cell(self._page, self._place, column, cells[column].heading)

    def down(self, step: int) -> m.Say | None:
        """In the same column, with its row's label. Outside a cell, it moves by a whole row."""
        if self._page is None or self._column is None:
            return self.move(step)
        here, place = self._page.sentences[self._place], self._place + step
        rows = self._page.sentences[max(place, 0) : place + 1]
        if not rows or rows[0].paragraph != here.paragraph or len(rows[0].cells) != len(here.cells):
            return m.Say(phrases.EDGE_OF_TABLE)
        return self._cell(
            self._page, place, self._column, rows[0].cells[0].text * bool(self._column)
        )

    def _cell(self, page: Answer, place: int, column: int, name: str) -> m.Say:
        row = page.sentences[place]
        value = row.cells[column].text
        text = CELL.format(heading=name, text=value) if name else value
        part = replace(
            page,
            text=text,
            value=value,
            evidence=row.evidence,
            sentences=(replace(row, text=text),),
        )
        say, self._column = self._say(part, place, reading_on=False), column
        return say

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
        return self._say(part, place, reading_on)

    def _say(self, part: Answer, place: int, reading_on: bool) -> m.Say:
        stale, self._stale = self._stale, False  # said once, as the page is usually put down
        part = part.from_earlier() if stale else part
        self._place, self._first, self._column = place, place, None
        self._mark, self._reading_on = self._mark + 1, reading_on
        return m.Say(part.text, "answer", part, mark=self._mark)
