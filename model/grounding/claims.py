"""Checks the VLM's free replies word by word: descriptions, open questions, and yes or no."""

import re

from model import phrases
from model.answer import Finding, cannot_read, declined
from model.grounding import allergens
from model.grounding.consulting import Consultant, Proposal
from model.grounding.dates import DATE
from model.grounding.matching import Span, find_span, headline
from model.grounding.medicine import DOSE, STRENGTH, is_medicine
from model.grounding.names import core
from model.grounding.passages import above, as_text, merged, quote, statement, supported
from model.scene import Line, Scene, joined
from model.words import (
    FUNCTION_WORDS,
    content_words,
    is_everyday,
    numbers,
    pattern,
    singular,
    tokens,
)

MAX_READ_WORDS = 22
MAX_COUNT = 6
_FILLER = pattern(
    r"""^(?:the main object(?: in (?:this|the) \w+)? is |this is |it is |it's )?(?:a close-up of )?
    (?:an? (?:person's )?(?:hand|person) (?:is )?holding )?"""
)
_APPEARANCE = pattern(
    r"colou?r|\bshape|pattern|look like|wearing|material|made of|weather|\bdoing\b"
)
_TRAILING = frozenset({*FUNCTION_WORDS, "next", "near", "sitting", "showing"})


def _plain_part(text: str) -> str:
    """The start of a phrase, up to its first word that would have to be read to be known."""
    kept: list[str] = []
    words = text.replace('"', "").split()
    for position, word in enumerate(words):
        is_name = position > 0 and word[0].isupper() and word != "TV"
        if is_name or not all(map(is_everyday, tokens(word))):
            break
        kept.append(word)
    while kept and kept[-1].lower() in _TRAILING:
        kept.pop()
    phrase = " ".join(kept).strip(",.;")
    return phrase[:1].lower() + phrase[1:] if phrase[:2] != "TV" else phrase


def _unread_contents(scene: Scene, phrase: str) -> bool:
    """ "A carton of milk" may hold oat drink, unless it says milk."""
    contents = set(content_words(phrase.partition(" of ")[2]))
    return bool(contents - set(content_words(scene.text)))


def _with_article(phrase: str) -> str:
    head = tokens(phrase.partition(" of ")[0])
    if head[0] in ("a", "an", "the", "some") or singular(head[-1]) != head[-1] or "'" in phrase:
        return phrase
    if head[-1] in ("paper", "food", "money", "text", "water", "fabric", "medicine", "people"):
        return phrase
    return ("an " if phrase[0] in "aeiou" else "a ") + phrase


def _banner(scene: Scene) -> tuple[Line, ...]:
    """The headline, with whatever changes its meaning. A long one is left for questions."""
    lines = headline(scene)
    whole = merged(scene, (statement(scene, line) for line in lines))
    delicate = any(DOSE.search(x.text) or allergens.STATEMENT.search(x.text) for x in whole)
    if delicate or numbers(joined(lines)):
        lines = whole
    return lines if len(joined(lines).split()) <= 10 else ()


def describe(scene: Scene, vlm: Consultant | None) -> Finding:
    """A few words on what this is: what it looks like, and its most prominent print."""
    banner = _banner(scene)
    proposal = vlm.main_object() if vlm else Proposal("", 0.0)
    seen = _plain_part(_FILLER.sub("", proposal.text))
    if is_medicine(scene) and _unread_contents(scene, seen):
        seen = seen.partition(" of ")[0]
    floor = vlm.thresholds.seen_guess / (2 if banner else 1) if vlm else 1.0
    if not vlm or not seen or proposal.probability < floor:
        if not banner:
            return declined(phrases.CANNOT_IDENTIFY, "vlm" if vlm else "grounding")
        return supported(scene, phrases.SAYS.format(text=joined(banner)), banner, joined(banner))
    seen = _with_article(seen)
    finding = Finding(phrases.SEEN.format(text=seen), "answered", "vlm")
    if banner:
        clause = phrases.SEEN_MARKED.format(text=seen, printed=joined(banner))
        finding = supported(scene, clause, banner, joined(banner)).by("vlm")
    if proposal.probability < vlm.thresholds.seen_sure or _unread_contents(scene, seen):
        return finding.hedged(phrases.LOOKS_LIKE)
    return finding


def name_medicine(scene: Scene) -> Finding:
    """Only the label can name a medicine: the line that gives its strength, and its headline."""
    strengths = [x for x in scene.lines if STRENGTH.search(x.text) and not DOSE.search(x.text)]
    named = [line for line in strengths if re.search(r"[^\W\d_]{5}", line.text)]
    passage = merged(scene, [tuple(named[:2])] if named else [_banner(scene), tuple(strengths[:1])])
    if not passage:
        return cannot_read("name")
    finding = quote(scene, passage)
    return finding if is_medicine(scene) else finding.hedged(phrases.NOT_SURE)


def read_aloud(scene: Scene) -> Finding:
    """For "what does it say?": all of a short text, or the headline of a long one."""
    legible = tuple(line for line in scene.lines if line.confidence >= 0.8)
    if not any(len(line.text) > 1 for line in legible):
        return declined(phrases.NO_TEXT)
    if len(joined(legible).split()) <= MAX_READ_WORDS:
        return quote(scene, legible)
    banner = _banner(scene) or statement(scene, legible[0])
    return quote(scene, banner, phrases.SAYS_AND_MORE).hedged(phrases.NOT_SURE_ALL)


def _asked_about(scene: Scene, question: str) -> list[Line]:
    """The lines that hold the most of the question's own words."""
    asked = set(content_words(question))
    shared = {line: len(asked & set(content_words(line.text))) for line in scene.lines}
    most = max(shared.values(), default=0)
    return [line for line, count in shared.items() if count == most > 0]


def answer_yes_no(scene: Scene, question: str, vlm: Consultant) -> Finding:
    """Print that bears on the question is quoted. A bare yes or no is only ever a guess."""
    if not _APPEARANCE.search(question) and (lines := _asked_about(scene, question)[:2]):
        return quote(scene, merged(scene, (statement(scene, line) for line in lines)))
    unusual = [token for token in tokens(question) if not is_everyday(token) and token != "not"]
    if " or " in question and not is_medicine(scene):
        return answer_open(scene, question, vlm)
    if unusual or is_medicine(scene) or allergens.named_allergens(question):
        name = " ".join(unusual or content_words(question))
        banner = joined(_banner(scene))
        if banner and not numbers(banner):
            return declined(phrases.NOT_CALLED.format(name=name, text=banner))
        return declined(phrases.CANNOT_TELL)
    proposal = vlm.by_sight(question)
    verdict = {"yes": phrases.YES, "no": phrases.NO}.get(next(iter(tokens(proposal.text)), ""))
    if verdict is None or proposal.probability < max(0.6, vlm.thresholds.seen_guess):
        return declined(phrases.CANNOT_TELL, "vlm")
    if verdict == phrases.NO and re.search(r"(?i)\b(there|any)\b", question):
        return declined(phrases.NOT_IN_VIEW.format(name=phrases.THAT), "vlm")
    return Finding(verdict, "answered", "vlm").hedged(phrases.GUESS)


def answer_open(scene: Scene, question: str, vlm: Consultant) -> Finding:
    if _APPEARANCE.search(question):
        return _seen(scene, question, vlm.by_sight(question), vlm) or declined(
            phrases.CANNOT_TELL, "vlm"
        )
    asks = (
        [vlm.with_text] if vlm.is_page else [vlm.by_sight, vlm.with_text][: 1 + bool(scene.lines)]
    )
    fallback = None
    for ask in asks:
        proposal = ask(question)
        span = find_span(scene, core(proposal))
        finding = _printed(scene, question, proposal, span, vlm) if span else None
        if finding and finding.status == "answered":
            return finding
        fallback = fallback or finding or _seen(scene, question, proposal, vlm)
    return fallback or declined(phrases.CANNOT_TELL, "vlm")


def _printed(
    scene: Scene, question: str, proposal: Proposal, span: Span, vlm: Consultant
) -> Finding | None:
    """Printed somewhere is not enough for a number: its line must bear on the question."""
    passage = merged(scene, (statement(scene, line) for line in span.lines))
    context = joined(passage)
    upper = above(scene, span.lines[0])
    labelled = bool(set(_asked_about(scene, question)) & {*passage, upper})
    labelled = labelled and not set(content_words(span.text)) & set(content_words(question))
    delicate = DOSE.search(context) or allergens.STATEMENT.search(context) or DATE.search(context)
    negated = re.search(r"(?i)\b(no|not|never|without|non)\b", context)
    if numbers(span.text):
        alone = (
            len(set(numbers(scene.text))) <= 2
            and proposal.probability >= vlm.thresholds.agreed_sure
        )
        if not (labelled or alone):
            return None
        sure = labelled and proposal.probability >= vlm.thresholds.printed_guess
    elif proposal.probability < vlm.thresholds.printed_guess:
        return None
    else:
        least = vlm.thresholds.agreed_sure if labelled or not vlm.is_page else 1.1
        sure = span.similarity >= 0.9 and proposal.probability >= least
    if numbers(span.text) or delicate or negated:
        if upper and upper in _asked_about(scene, question):
            passage = merged(scene, [passage, (upper,)])
        finding = supported(scene, phrases.SAYS.format(text=as_text(passage)), passage, span.text)
    else:
        finding = supported(scene, phrases.SAYS.format(text=span.text), span.lines, span.text)
    return finding.by("vlm") if sure else finding.by("vlm").hedged(phrases.NOT_SURE)


def _seen(scene: Scene, question: str, proposal: Proposal, vlm: Consultant) -> Finding | None:
    """A reply that is not printed may hold only everyday words, or a small count as a guess."""
    text = _FILLER.sub("", core(proposal))
    appearance = bool(_APPEARANCE.search(question))
    if proposal.probability < vlm.thresholds.seen_guess or (is_medicine(scene) and not appearance):
        return None
    if re.search(r"(?i)how many", question):
        small = text.isdecimal() and 0 < int(text) <= MAX_COUNT and proposal.probability >= 0.5
        visible = all(map(is_everyday, tokens(question))) and not DOSE.search(question)
        medical = {"pill", "tablet", "capsule"} & set(content_words(question))
        if not small or not visible or medical:
            return None
        return Finding(text, "answered", "vlm").hedged(phrases.GUESS)
    words = tokens(text)
    if not content_words(text) or not all(map(is_everyday, words)) or len(words) > 12:
        return None
    finding = Finding(phrases.SEEN.format(text=text[0].lower() + text[1:]), "answered", "vlm")
    if appearance and proposal.probability >= vlm.thresholds.seen_sure:
        return finding
    return finding.hedged(phrases.GUESS_IT_IS)
