"""What "sum it up" asks for: the questions so far, all at once."""

from model.answering.text.intents import IntentModel
from model.answering.understanding.requests import understand
from model.core.history import History
from model.core.memory_orders import parse_order
from model.core.request import Request
from model.core.words import pattern

REMEMBERED = 6
"""How many questions about one thing are summed up."""
_SUM_UP = pattern(
    r"""\bsum(?:\s(?:it|that|this|them|all|of|everything))*\sup\b(?!\s(?:the|this|that|my)\s(?!answers)\w)
    |\brecap\b
    |\b(?:summari[sz]e|summary\sof)\s(?:all\s)?(?:what|everything|the\sanswers|your\sanswers)\b
    (?!.*\bsays?\b)"""
)


def asks_to_sum_up(text: str) -> bool:
    return bool(_SUM_UP.search(text))


def asked_before(history: History) -> list[str]:
    """The latest questions, each once."""
    latest = dict.fromkeys(x for x in history.questions[::-1] if not asks_to_sum_up(x))
    return list(latest)[:REMEMBERED][::-1]


def asked_again(intents: IntentModel, history: History) -> list[Request]:
    """Their requests, less those for a whole text and those that were orders."""
    questions = [one for one in asked_before(history) if not parse_order(one)]
    requests = [
        x for n, one in enumerate(questions) for x in understand(intents, one, questions[:n])
    ]
    return [one for one in requests if one.intent not in ("everything", "summary", "more")]
