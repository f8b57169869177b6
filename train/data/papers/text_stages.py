"""From captions, and what OCR read, to pseudo initial captions and questions."""

import re
from collections.abc import Sequence
from functools import cached_property

from spacy.tokens import Span

from model.captioner.config import Config
from train.core.caption_words import one_line
from train.data.papers.caption_files import SourceCaption
from train.data.papers.cleaning import SAYS, clean
from train.data.papers.parsing import parser
from train.data.papers.pruning import CARRIERS, FRAMING, prune
from train.data.papers.questioning import Questioner
from train.data.papers.scene_text import is_printed, scene_text
from train.data.prepared.dataset import Row

_QUOTES = "\"'\u2018\u2019\u201c\u201d ,."
_WHERE = frozenset("on in at near by to under above over behind".split())
_SAYS = re.compile(r"(?i)\b(?:says?|saying|reads?|reading|words?|letters|text|phrase)[\s:,]*$")


class TextStages:
    def __init__(self, t5: str, device: str) -> None:
        self._t5, self._device = t5, device

    @cached_property
    def _questioner(self) -> Questioner:
        return Questioner(self._t5, self._device)

    def rows(self, given: Sequence[SourceCaption]) -> list[Row]:
        docs = list(parser().pipe(one_line(one.caption) for one in given))
        found = [scene_text(doc, one.read or ()) for doc, one in zip(docs, given, strict=True)]
        askable = [
            [span for span in spans if one.read is None or is_printed(span.text, one.read)]
            for spans, one in zip(found, given, strict=True)
        ]
        wanted = [_pair(span) for spans in askable for span in spans if not _is_said(span)]
        raw = dict(zip(wanted, self._questioner.ask(wanted) if wanted else [], strict=True))
        rows = []
        for one, doc, spans, asked in zip(given, docs, found, askable, strict=True):
            printed, answers = [span.text for span in spans], dict[str, str]()
            for span in asked:
                thing = _thing(span, spans)
                if _is_said(span):
                    question = SAYS.format(thing=thing)
                elif question := raw[_pair(span)]:
                    question = clean(question, doc.text, printed, thing)
                if question and (question in answers or len(answers) < Config.max_questions):
                    answers[question] = f"{answers.get(question, '')} {_pair(span)[1]}".strip()
            pseudo = prune(doc, spans)
            rows.append(Row(one.image, doc.text, pseudo, "", [*answers], [*answers.values()]))
        return rows


def _pair(span: Span) -> tuple[str, str]:
    return span.doc.text, span.text.strip(_QUOTES)


def _is_said(span: Span) -> bool:
    """After "that says", there is only one question to ask, and T5 seldom finds it."""
    return bool(_SAYS.search(span.doc.text[: span.start_char]))


def _thing(span: Span, spans: Sequence[Span]) -> str:
    """What it is printed on: the noun that it qualifies, or else the last thing before it."""
    printed = {token.i for one in spans for token in one}
    nouns = [
        chunk
        for chunk in span.doc.noun_chunks
        if chunk.root.pos_ == "NOUN"
        and chunk.root.i not in printed
        and chunk.root.lemma_.lower() not in CARRIERS | FRAMING
        and (chunk.root.head.lower_ not in _WHERE or chunk.start <= span.start < chunk.end)
    ]
    earlier = [chunk for chunk in nouns if chunk.start <= span.end - 1]
    return (earlier[-1] if earlier else nouns[0]).root.lower_ if nouns else "item"
