"""Cuts what was said in one breath into pieces, by its grammar, with or without punctuation."""

import re
from typing import NamedTuple

_WH = r"what(?:'?s)?|when(?:'?s)?|where(?:'?s)?|who(?:'?s|se|m)?|which|why|how"
_HELPING = r"is|are|was|were|do|does|did|can|could|should|will|would|has|have|may"
_ORDERS = r"tell|read|give|describe|find|name|identify|check"
_SENTENCE_END = re.compile(r"(?<=[?!;])\s*|(?<!\b[A-Z])(?<!\b[DM]r)(?<!\bMrs)(?<!\bno)\.(?:\s+|$)")
_JOINED = re.compile(
    rf"(,\s*(?:and |also |then |so )*|\s(?:and|also|plus)\s+(?:also |then )?)"
    rf"(?=(?:{_WH}|{_HELPING}|{_ORDERS}|if(?! so)|whether)\b)",
    re.IGNORECASE,
)
_RUN_ON = re.compile(
    rf"(?<!\bme)(?<!know)(?<!\bsee)(?<!\bout)(?<!\bof)(?<!\bfor)(?<!\babout)\s+"
    rf"(?=(?:what|when|where)(?:'s| (?:{_HELPING})\b)|who ma(?:kes|de)\b|how (?:much|many) )",
    re.IGNORECASE,
)
_OPENS_A_QUESTION = re.compile(
    rf"\W*(?:(?:and|so|now|also|just)\s+)*(?:{_WH}|{_HELPING}|{_ORDERS}|any)\b(?! about)",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"^(?:\W*\b(?:hi|hello|hey|ok|okay|alright|um+|uh+|well|so|please|thanks|thank you)\b)+\W*"
    r"|[\s,]*\b(?:please|thanks|thank you)(?: (?:very|so) much)?(?=\W*$)",
    re.IGNORECASE,
)
_ELLIPSIS = re.compile(r"\W*(?:and|what about|how about|what if|for|per)\b", re.IGNORECASE)
_WHOLE_QUESTION = re.compile(rf"\b(?:(?:{_WH})(?! about)|{_HELPING})\b", re.IGNORECASE)


class Piece(NamedTuple):
    text: str
    added: bool = False
    """It follows an "and", and so asks for something more."""

    @property
    def asks(self) -> bool:
        tagged = re.search(r"(?i), \w+n't (?:\w+ ?){1,2}\?$", self.text)  # a remark, isn't it?
        return bool(_OPENS_A_QUESTION.match(self.text)) or (self.text.endswith("?") and not tagged)


def pieces_of(text: str) -> list[Piece]:
    """Its sentences and clauses, each once, and without courtesies."""
    cleaned = (_COURTESY.sub("", sentence).strip() for sentence in _SENTENCE_END.split(text))
    found = [piece for sentence in cleaned for piece in _clauses(sentence)]
    spoken = (piece for piece in found if any(map(str.isalnum, piece.text)))
    return list({x.text.casefold().strip("?. "): x for x in spoken}.values()) or [Piece(text)]


def _clauses(sentence: str) -> list[Piece]:
    clauses: list[Piece] = []
    parts = ["", *_JOINED.split(sentence)]
    for link, joined in zip(parts[::2], parts[1::2], strict=True):
        first, *rest = _RUN_ON.split(joined)
        added = bool(re.search(r"(?i)and|also|plus", link)) or first.casefold().startswith("and ")
        clauses.append(Piece(first.strip(" ,"), added))
        for text in rest:
            last = clauses[-1]
            if len(last.text.split()) >= 3 and last.asks:
                clauses.append(Piece(text, added=True))
            else:
                clauses[-1] = Piece(f"{last.text} {text}", last.added)
    return clauses


def listed_items(clause: str) -> list[str]:
    """The questions that "what's the brand, weight and date?" would be, if it is such a list."""
    first, *rest = re.split(r",\s*(?:and\s+)?|\s+and\s+", clause)
    if " and " not in clause or not all(0 < len(piece.split()) <= 5 for piece in rest):
        return []
    return [first, *(f"What is the {re.sub(r'^(?:the|its) ', '', piece)}" for piece in rest)]


def is_elliptical(question: str) -> bool:
    """As "and for children?" is."""
    return bool(_ELLIPSIS.match(question)) and not is_whole_question(question)


def is_whole_question(text: str) -> bool:
    """In "and if it is frozen?", the verb belongs to the condition."""
    return bool(_WHOLE_QUESTION.search(re.sub(r"(?i)\b(?:if|once|when(?= it))\b[^,]*$", "", text)))


def is_yes_or_no(question: str) -> bool:
    return bool(re.match(rf"(?i)\W*(?:and )?(?:{_HELPING})\b(?! you\b)", question))


def is_open(question: str) -> bool:
    """It asks what, when or how much, and cannot be met with a yes or a no."""
    return bool(re.match(rf"(?i)\W*(?:(?:and|so) )?(?:{_WH})\b", question))
