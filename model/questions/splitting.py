"""Splits what was said in one breath into its questions, with or without punctuation."""

import re

from model.questions.topics import Request, classify, follow_up
from model.words import content_words

_WH = r"what(?:'?s)?|when(?:'?s)?|where(?:'?s)?|who(?:'?s|se|m)?|which|why|how"
_HELPING = r"is|are|was|were|do|does|did|can|could|should|will|would|has|have|may"
_ORDERS = r"tell|read|give|describe|find|name|identify"
_SENTENCE_END = re.compile(r"(?<=[?!;])\s*|(?<!\b[A-Z])(?<!\b[DM]r)(?<!\bMrs)(?<!\bno)\.(?:\s+|$)")
_JOINED = re.compile(
    rf"(?:,\s*(?:and |also |then )*|\s(?:and|also|plus)\s+(?:also |then )?)"
    rf"(?=(?:{_WH}|{_HELPING}|{_ORDERS}|if(?! so)|whether)\b)",
    re.IGNORECASE,
)
_RUN_ON = re.compile(
    rf"(?<!\bme)(?<!know)(?<!\bsee)(?<!\bout)(?<!\bof)(?<!\bfor)(?<!\babout)\s+"
    rf"(?=(?:what|when|where|who)(?:'s| (?:{_HELPING}|makes|made)\b)|how (?:much|many) )",
    re.IGNORECASE,
)
_ASKS = re.compile(
    rf"""\b(?:{_WH}|{_ORDERS}|need|want|wonder\w*|know if)\b|^\W*(?:and |so )?(?:{_HELPING}|any)\b
    |\?""",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"^(?:\W*\b(?:hi|hello|hey|ok|okay|alright|um+|uh+|well|so|please|thanks|thank you)\b)+\W*"
    r"|[\s,]*\b(?:please|thanks|thank you)(?: (?:very|so) much)?(?=\W*$)",
    re.IGNORECASE,
)


def understand(text: str, earlier: str = "") -> list[Request]:
    """One request for each question. "And for children?" needs the `earlier` turn."""
    text = " ".join(text.replace("\u2019", "'").split())
    cleaned = (_COURTESY.sub("", sentence).strip() for sentence in _SENTENCE_END.split(text))
    sentences = [sentence for sentence in cleaned if any(map(str.isalnum, sentence))] or [text]
    questions = [sentence for sentence in sentences if _ASKS.search(sentence)]
    remarks = [sentence for sentence in sentences if questions and sentence not in questions]
    previous = understand(earlier)[-1] if earlier.strip() else None
    requests: dict[str, Request] = {}
    for sentence in questions or [". ".join(sentences)]:
        clauses = _clauses(sentence)
        asked = [one for one in clauses if _ASKS.search(one) or _is_item(one)] or clauses
        context = " ".join([*remarks, *(clause for clause in clauses if clause not in asked)])
        for clause in asked:
            for item in _items(clause):
                previous = follow_up(classify(item, context), previous)
                requests.setdefault(item.casefold().strip("?. "), previous)
    return list(requests.values())


def _clauses(sentence: str) -> list[str]:
    clauses: list[str] = []
    for joined in _JOINED.split(sentence):
        first, *rest = _RUN_ON.split(joined)
        clauses.append(first)
        for piece in rest:
            if len(clauses[-1].split()) >= 3 and _ASKS.search(clauses[-1]):
                clauses.append(piece)
            else:
                clauses[-1] += " " + piece
    return [clause.strip(" ,") for clause in clauses if any(map(str.isalnum, clause))] or [sentence]


def _is_item(text: str) -> bool:
    """In "the date and what I paid", the first part asks too."""
    return len(text.split()) <= 4 and bool(classify(text).thing)


def _items(clause: str) -> list[str]:
    """ "What's the brand, weight and expiry date?" is three questions; "salt and pepper" is not."""
    first, *rest = re.split(r",\s*(?:and\s+)?|\s+and\s+", clause)
    if not rest or not all(content_words(piece) and len(piece.split()) <= 5 for piece in rest):
        return [clause]
    requests = [classify(piece) for piece in (first, *rest)]
    named = [request.thing or request.topic for request in requests if request.topic != "open"]
    opens = len(requests) - len(named)
    plain = first.casefold().startswith(("what", "tell")) and named and opens <= 1
    if (len(set(named)) < len(named) and "nutrient" not in named) or not (opens == 0 or plain):
        return [clause]
    if requests[0].topic == "contains":
        return [clause]
    return [first, *(f"What is the {re.sub(r'^(?:the|its) ', '', piece)}" for piece in rest)]
