"""Cuts the branches that hold scene text from a caption's dependency tree: appendix A.1.

Print seldom parses as English, so each run of it is first replaced by one proper noun.
"""

import re
from collections.abc import Sequence

from spacy.tokens import Doc, Span, Token

from train.data.papers.parsing import parser

STAND_IN = "Zorbex"
_MODIFIERS = frozenset("compound nmod amod poss nummod appos npadvmod advmod dep".split())
_OBJECTS = frozenset("pobj dobj attr oprd acomp ccomp xcomp pcomp dative".split())
_SUBJECTS = frozenset(("nsubj", "nsubjpass"))
_CLAUSES = frozenset("prep acl relcl advcl conj ccomp xcomp dep parataxis appos".split())
CARRIERS = frozenset(
    """word text name title number brand logo letter lettering phrase writing caption message
    slogan date time price author heading company flavor flavour font print ink marker""".split()
)
"""Nouns that say nothing once their print has gone."""
FRAMING = frozenset("photo photograph picture image view close up closeup shot".split())
_OF_PRINT = frozenset(
    """say read write print title entitle label call name brand flavor flavour spell state mark
    emboss engrave stamp inscribe""".split()
)
_SETTING = re.compile(
    r"(?i)(?:on|across) (?:it|(?:his|her|its|their) \w+)\b"
    r"|(?:showing|displayed|visible)(?=\W*$| on it)"
)
_ON_ITSELF = frozenset("it them front side cover label back bottom".split())


def prune(doc: Doc, spans: Sequence[Span]) -> str:
    """The caption without its scene text, and still a phrase."""
    if not spans:
        return doc.text.strip()
    text = doc.text
    for span in reversed(spans):
        text = f"{text[: span.start_char]}{STAND_IN}{text[span.end_char :]}"
    parsed = parser()(re.sub(rf"{STAND_IN}(?:[\s,]*{STAND_IN})+", STAND_IN, text))
    gone: set[int] = set()
    words = {}
    for token in parsed:
        if STAND_IN in token.text and token.i not in gone:
            if (branch := _branch(token)) is None:
                words[token.i] = "something"
                gone.update(x.i for child in token.lefts for x in child.subtree)
            else:
                gone.update(one.i for one in branch)
    return without(parsed, gone, words) or "something"


def _modifies_next(token: Token) -> bool:
    """The parser takes "can" in "a Zorbex can" for a verb, and so it does with some adjectives."""
    introduced = token.i > 0 and token.nbor(-1).pos_ in ("DET", "ADJ")
    return any(
        x.pos_ in ("NOUN", "PROPN", "ADJ")
        or x.text == "-"
        or x.dep_ == "amod"
        or (introduced and (x.lower_ == "can" or (x.tag_ == "VBN" and token.dep_ == "ROOT")))
        for x in token.doc[token.i + 1 :][:1]
    )


def _branch(token: Token) -> list[Token] | None:
    """What goes with this print. None if it is the very thing that the caption is about."""
    doc, before = token.doc, token.doc[max(token.i - 1, 0)]
    named = before.lemma_.lower() in _OF_PRINT and before.tag_ in ("VBN", "VBD", "VBZ", "VBG")
    if named and token.dep_ not in _OBJECTS:  # "a book titled X sits" is often parsed wrongly
        return [token, *_verb_group(before), *_with_its_setting([token])]
    after = doc[token.i + 1 :][:3]
    labelled = len(after) > 1 and after[0].lemma_ in ("brand", "flavor", "flavour")
    if labelled and (_modifies_next(after[0]) or not _is_object(after[0])):
        return [token, after[0]]
    is_modifier = token.dep_ in _MODIFIERS or _modifies_next(token)
    carrier = token.head if is_modifier and before.lemma_ not in CARRIERS else before
    if carrier != token and carrier.lemma_.lower() in CARRIERS and _is_object(carrier):
        return _with_its_setting([token, *_with_what_needs_it(carrier)])
    if is_modifier:
        return [token, *(x for x in token.children if x.dep_ in ("case", "punct")), *_links(token)]
    if token.dep_ in _SUBJECTS and token.head.lemma_ in _OF_PRINT and token.head.dep_ != "ROOT":
        return _with_what_needs_it(token.head)
    if _is_the_subject_matter(token):
        return None
    if _is_object(token):
        return _with_what_needs_it(token)
    return [token] if token.dep_ == "ROOT" else None  # a root after other nouns is a bad parse


def _is_object(token: Token) -> bool:
    return token.dep_ in _OBJECTS or token.dep_ == "conj"


def _is_the_subject_matter(token: Token) -> bool:
    """As in "this is X" and "a photo of X", where nothing else is named."""
    earlier = token.doc[: token.i]
    nouns = (x for x in earlier if x.pos_ in ("NOUN", "PROPN") or x.lower_ == "can")
    return all(x.lower_ in FRAMING for x in nouns)


def _links(token: Token) -> list[Token]:
    """The "and" that joins it to another of a list."""
    near = token.doc[max(token.i - 1, 0) : token.i + 2]
    own = token.head if token.dep_ == "conj" else token
    return [x for x in near if x.dep_ == "cc" and x.head == own][:1]


def _verb_group(verb: Token) -> list[Token]:
    helpers = [x for x in verb.lefts if x.dep_ in ("aux", "auxpass", "mark", "advmod", "neg")]
    relative = [x for x in verb.lefts if x.lower_ in ("that", "which", "it")]
    return [verb, *helpers, *relative]


def _with_its_setting(gone: list[Token]) -> list[Token]:
    """Adds what follows and tells of it, wherever the parser hung that."""
    doc, end = gone[0].doc, max(x.i for x in gone) + 1
    if end < len(doc) and _tells_of_print(doc[end]):
        later = [x for x in _less_other_things(doc[end]) if x.i >= end]  # it may be the root
        return _with_its_setting([*gone, *later])
    setting = _SETTING.match(doc[end:].text)
    return [*gone, *(x for x in doc[end:] if setting and x.idx < doc[end].idx + setting.end())]


def _less_other_things(node: Token) -> list[Token]:
    """Its branch, but in "written in red letters near a door", not "near a door"."""
    kept = [x for x in node.rights if x.dep_ == "prep" and not _tells_of_print(x)]
    return [node, *(y for x in node.children if x not in kept for y in _less_other_things(x))]


def _tells_of_print(clause: Token) -> bool:
    """Such as "on it", "in red letters" or "written on the front"."""
    if clause.lemma_.lower() in _OF_PRINT and clause.pos_ == "VERB":
        return True
    objects = [x for x in clause.rights if x.dep_ == "pobj"] if clause.dep_ == "prep" else []
    return any(
        (
            clause.lower_ != "with"
            and x.lower_ in _ON_ITSELF
            and not any(y.lower_ == "of" for y in x.rights)
        )
        or x.lemma_.lower() in CARRIERS
        for x in objects
    )


def _is_print(token: Token) -> bool:
    carries = token.lemma_.lower() in CARRIERS and any(STAND_IN in x.text for x in token.children)
    return carries or STAND_IN in token.text


def _with_what_needs_it(token: Token) -> list[Token]:
    """Climbs to the preposition or verb that it completes, and spares other things."""
    path = [token]
    others = [x for x in token.conjuncts if not _is_print(x)]
    while not others and path[-1].dep_ != "ROOT":
        last, head = path[-1], path[-1].head
        completes = last.dep_ in _OBJECTS or (last.dep_ == "conj" and last == token)
        is_verb = head.pos_ in ("VERB", "AUX") and head.lower_ != "can"
        by_a_verb = last.dep_ in ("prep", "agent") and is_verb
        bare = not any(x.dep_ in (*_OBJECTS, "prep") and x != last for x in head.rights)
        carries = last.dep_ == "prep" and head.lemma_.lower() in CARRIERS and _is_object(head)
        if not (completes or carries or (by_a_verb and (bare or head.lemma_ in _OF_PRINT))):
            break
        path.append(head)
    gone = [*path, *_links(token), *_links(path[-1])]
    for node in path:
        for child in node.children:
            main_subject = (
                node.dep_ == "ROOT" and child.i < node.i and child not in _verb_group(node)
            )
            other_thing = child.i > token.i and child.dep_ in (*_CLAUSES, "cc", "punct")
            if (
                child not in path
                and not main_subject
                and (not other_thing or _tells_of_print(child))
            ):
                gone += _less_other_things(child) if other_thing else child.subtree
    return _with_its_setting(gone)


_LOOSE = r"(?:and|or|with|of|by|for|from|that|which|is|are|the|an?|on|in|as)"


def without(doc: Doc, gone: set[int], swapped: dict[int, str]) -> str:
    """Its text less some tokens and with others swapped, and with the joins mended."""
    pieces = ("" if x.i in gone else swapped.get(x.i, x.text) for x in doc)
    text = " ".join("".join(x + y.whitespace_ for x, y in zip(pieces, doc, strict=True)).split())
    if any(x.i in gone for x in [x for x in doc if not x.is_punct][-1:]):
        text = re.sub(rf"(?i)(?:[\s,;.!]+{_LOOSE})*[\s,;.!?]*$", "", text)
    text = re.sub(r"""\(\s*\)|["\u201c\u201d]|(?<!\w)[-:]+(?=\s|$)|(?<=\s)-(?=\w)""", "", text)
    text = re.sub(r"\s*([,;])(?:\s*[,;])*", r"\1", re.sub(r"\s+\.", ".", text))
    text = re.sub(r"(?i)\b(an?|the|of|with|and),", r"\1", text)
    text = re.sub(r"(?i)\b(of|with|and) (?:and|or) ", r"\1 ", " ".join(text.split()))
    text = text.strip(" ,;.!")
    text = re.sub(r"\b([Aa]) (?=[aeio]|un[^i]|u[mp])(?!one|an? )", r"\1n ", text)
    return re.sub(r"\b([Aa])n (?=[b-df-gj-np-tv-z][a-z])", r"\1 ", text)
