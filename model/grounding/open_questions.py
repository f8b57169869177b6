"""Checks the VLM's reply, word by word, to a question that no other rule guards."""

import re

from model import phrases
from model.answer import Finding, declined
from model.grounding import allergens
from model.grounding.consulting import Consultant, Proposal
from model.grounding.dates import DATE
from model.grounding.description import banner
from model.grounding.matching import Span, find_span
from model.grounding.medicine import DOSE, is_medicine
from model.grounding.names import respelled
from model.grounding.passages import NEGATION, above, as_text, merged, quote, statement, supported
from model.scene import Line, Scene, joined
from model.words import content_words, is_everyday, numbers, pattern, singular, tokens

MAX_COUNT = 6
MAX_SEEN_WORDS, MAX_SIGN_WORDS = 12, 2
_NUMBER_OF = pattern(r"\b(?!the\b|what\b|which\b)\w+ number\b")
_APPEARANCE = pattern(r"colou?r|\bshape|pattern|look like|wearing|material|weather|\bdoing\b")
_WHAT_IT_IS = pattern(
    r"""\b(?:kind|type|sort|flavou?r|variety|scent|product|item|inside|or)\b
    |what(?:'?s| is) in\b|what (?:\w+ )?(?:is|are) (?:this|that|these|those)\b"""
)
"""A pack answers these in its largest words, with no label."""
_NUMERIC = pattern(
    r"how (?:many|much|long|old|big|hot|fast|high|tall)|number|time|temperat|read|size"
)
_SAYS_ABOUT = pattern(r"\b(?:says?|written|anything) (?:about|regarding) (.+)")
_UNANSWERED = declined(phrases.CANNOT_TELL, "vlm")


def _stems(text: str) -> set[str]:
    return {re.sub(r"(?<=...)(?:ing|ed|ure|e)$", "", word) for word in content_words(text)}


def _asked_about(scene: Scene, question: str) -> list[Line]:
    """The lines that hold the most of the question's own words."""
    asked = _stems(question)
    shared = {line: len(asked & _stems(line.text)) for line in scene.lines}
    most = max(shared.values(), default=0)
    return [line for line, count in shared.items() if count == most > 0]


def _holding(scene: Scene, words: str) -> list[Line]:
    wanted = _stems(words)
    return [line for line in scene.lines if wanted and wanted <= _stems(line.text)]


def answer_yes_no(scene: Scene, question: str, vlm: Consultant) -> Finding:
    """Print that bears on the question is quoted. A bare yes or no is only ever a guess."""
    printed = set(content_words(scene.text))
    asked = set(content_words(question)) - {"not"}
    missing = [token for token in tokens(question) if singular(token) in asked - printed]
    choice, medicine = " or " in question, is_medicine(scene)
    lines = [] if _APPEARANCE.search(question) else _asked_about(scene, question)[:2]
    if lines and (not missing or (choice and not medicine)):
        return quote(scene, merged(scene, (statement(scene, line) for line in lines)))
    if choice and not medicine:
        return answer_open(scene, question, vlm)
    unusual = [token for token in missing if not is_everyday(token)]
    if unusual or lines or medicine or allergens.named_allergens(question):
        passage = merged(scene, [banner(scene), *(statement(scene, line) for line in lines)])
        if not passage or not missing or numbers(" ".join(missing)) or len(missing) > 3:
            return quote(scene, passage).hedged(phrases.NOT_SURE) if lines else _UNANSWERED
        wording = phrases.NOT_CALLED.format(name=" ".join(missing), text="{text}")
        return quote(scene, passage, wording).hedged(phrases.NOT_SURE)
    proposal = vlm.by_sight(question)
    verdict = {"yes": phrases.YES, "no": phrases.NO}.get(next(iter(tokens(proposal.text)), ""))
    if verdict is None or proposal.probability < vlm.thresholds.printed_sure:
        return _UNANSWERED
    if verdict == phrases.NO and re.search(r"(?i)\b(there|any)\b", question):
        return declined(phrases.NOT_IN_VIEW.format(name=phrases.THAT), "vlm")
    return Finding(verdict, "answered", "vlm").hedged(phrases.GUESS)


def answer_open(scene: Scene, question: str, vlm: Consultant) -> Finding:
    if _APPEARANCE.search(question):
        return _seen(scene, question, vlm.by_sight(question), vlm) or _UNANSWERED
    if (subject := _SAYS_ABOUT.search(question)) and (lines := _holding(scene, subject[1])):
        return quote(scene, merged(scene, (statement(scene, line) for line in lines[:3])))
    fallback = None
    for proposal in vlm.readings(question):
        span = find_span(scene, proposal.text)
        finding = _printed(scene, question, proposal, span, vlm) if span else None
        if finding and finding.status == "answered":
            return finding
        fallback = fallback or finding or (None if span else _seen(scene, question, proposal, vlm))
        if vlm.is_page:
            break
    return fallback or by_label(scene, question) or _UNANSWERED


def by_label(scene: Scene, question: str) -> Finding | None:
    """A last resort: the one line that holds all the question's words, and more."""
    asked, lines = _stems(question) - _stems("time date"), _asked_about(scene, question)
    if len(lines) != 1 or not asked or not asked <= _stems(lines[0].text):
        return None
    passage = statement(scene, lines[0])
    says_more = _stems(joined(passage)) - asked
    return quote(scene, passage).hedged(phrases.NOT_SURE) if says_more else None


def _printed(
    scene: Scene, question: str, proposal: Proposal, span: Span, vlm: Consultant
) -> Finding | None:
    """Being printed somewhere is not enough: the line has to bear on the question."""
    passage = merged(scene, (statement(scene, line) for line in span.lines))
    relevant, upper = _asked_about(scene, question), above(scene, span.lines[0])
    upper = None if upper and upper.text.endswith(".") else upper  # a sentence labels nothing
    says_more = set(tokens(span.text)) - set(tokens(question))
    labelled = bool(says_more and set(relevant) & {*passage, upper})
    limits, figure = vlm.thresholds, bool(numbers(span.text))
    if labelled:
        least, sure = limits.agreed_guess, limits.agreed_guess if figure else limits.printed_guess
    elif figure and len(set(numbers(scene.text))) <= 2 and _NUMERIC.search(question):
        worded = sum(word.text.isalpha() and len(word.text) > 2 for word in scene.words)
        if worded > MAX_SIGN_WORDS and _NUMBER_OF.search(question):
            return None  # a door or a bus shows its number alone, and a pack has a price beside it
        least, sure = limits.printed_guess, None  # the one figure on a display
    elif not figure and _WHAT_IT_IS.search(question):
        least, sure = limits.agreed_guess, None if vlm.is_page else limits.agreed_sure
    elif not figure and not _NUMERIC.search(question):
        least, sure = limits.printed_sure * 0.8, None
    else:
        return None
    if proposal.probability < least:
        return None
    delicate = (DOSE, allergens.STATEMENT, DATE, NEGATION)
    if figure or is_medicine(scene) or any(rule.search(joined(passage)) for rule in delicate):
        if upper and upper in relevant and not set(relevant) & set(passage):
            passage = merged(scene, [passage, statement(scene, upper)])
        text, lines = as_text(passage), passage
    else:
        text, lines = respelled(scene, span, proposal) or span.text, span.lines
    finding = supported(scene, phrases.SAYS.format(text=text), lines, span.text).by("vlm")
    if sure is not None and proposal.probability >= sure and span.similarity == 1:
        return finding
    return finding.hedged(phrases.NOT_SURE)


def _seen(scene: Scene, question: str, proposal: Proposal, vlm: Consultant) -> Finding | None:
    """A reply that is not printed may hold only everyday words, or a small count as a guess."""
    text, appearance = proposal.text, bool(_APPEARANCE.search(question))
    if proposal.probability < vlm.thresholds.seen_guess or (is_medicine(scene) and not appearance):
        return None
    visible = all(map(is_everyday, tokens(question)))
    if re.search(r"(?i)how many", question):
        small = text.isdecimal() and 0 < int(text) <= MAX_COUNT and proposal.probability >= 0.5
        medical = {"pill", "tablet", "capsule"} & set(content_words(question))
        count = Finding(text, "answered", "vlm").hedged(phrases.GUESS)
        return count if small and visible and not medical else None
    words = tokens(text)
    new = set(content_words(text)) - (set() if " or " in question else set(content_words(question)))
    if not new or not all(map(is_everyday, words)) or len(words) > MAX_SEEN_WORDS:
        return None
    if not (appearance or visible or _WHAT_IT_IS.search(question)):
        return None
    finding = Finding(text.lower(), "answered", "vlm")
    if appearance and proposal.probability >= vlm.thresholds.seen_sure:
        return finding
    return finding.hedged(phrases.GUESS_IT_IS)
