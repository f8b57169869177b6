"""What a dose looks like in print. Nothing here needs a model."""

from model.core.layout import Statement
from model.core.words import pattern, print_pattern

_NUMBER = r"""(?:\d|[\u00bc-\u00be\u2153-\u215e]|(?<![a-z])(?:one|two|three|four|five|six|eight|ten
    |half)\b)"""
_FORMS = r"(?:tablet|tab\b|tabs\b|capsule|caplet|pill|puff|lozenge|suppositor)"
_MEASURES = rf"(?:{_FORMS}|drop|spray|\w*spoon|tsp|tbsp|ml\b|mg\b|mcg\b|sachet|unit|dose|patch)"
_OFTEN = r"(?:daily|a day|per day|weekly|a week|night|morning|bedtime|hours|every)"
DOSE = print_pattern(
    rf"""(?<![a-z])(?:take|give|swallow|chew|inject|inhale|instil+)(?![a-z]).{{0,24}}
    (?:{_NUMBER}.{{0,12}}{_MEASURES}|{_FORMS})
    |{_NUMBER}(?:.{{0,12}}(?:{_FORMS}|drops?\b|doses?\b)| ml\b).*{_OFTEN}
    |^\W*dos(?:e|age)\b"""
)
"""The forms that are always a dose. The question model knows others."""
QUANTITY = print_pattern(
    rf"{_NUMBER}(?: (?:-|to|or) {_NUMBER}| [a-z-]{{3,12}})? {_MEASURES}|(?:take|give) {_NUMBER}"
)
STRENGTH = print_pattern(
    r"""\d (?:mg|mcg|[\u00b5\u03bcu]g|iu|milligrams?|micrograms?|units? / ml)
    (?:(?![a-z])|(?=per|in\b))"""
)
HOW_OFTEN = print_pattern(
    r"""daily|nightly|weekly|monthly|hourly|every|twice|thrice|times|\bdays? \d|(?<![a-z])hours?
    |(?:\ba|per|each|alternate|other|first|/) (?:day|week|month)
    |morning|noon|midday|evening|night|bed time|\d [ap]m\b
    |(?:mon|tues|wednes|thurs|fri|satur|sun)day|breakfast|lunch|dinner|supper|(?<!\ba\s)meal
    |\b(?:when|as|if) (?:needed|required|necessary|directed)|\bwhen\b|single dose|once only|\bhrs?\b
    |\b(?:[bt]\.?i?\.?d|[tq]ds|qid|od|prn|nocte|mane|stat|q\d+h)\b|\d - \d - \d"""
)
FORBIDS = pattern(r"\b(?:not|never|don't|unsuitable|avoid|doctor|physician|consult)\b")
LIMITS = pattern(r"exceed|more than(?! \d+ ?(?:kg|lb|year|month|week|day))|\bmax|\blimit")


def gives_an_amount(statement: Statement) -> bool:
    """As "Take 2 tablets" does, and "No more than 8 tablets" does not."""
    amount = QUANTITY.search(statement.text)
    limit = LIMITS.search(statement.text) or FORBIDS.search(statement.text)
    return bool(amount and not (limit and limit.start() < amount.start()))
