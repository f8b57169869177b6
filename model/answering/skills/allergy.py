"""What it contains: every statement that bears on the question, with those that warn first.

Absence is never inferred.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from model.answering.claims import Claim
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.selection.passages import NEGATION
from model.answering.skills.skill import Skill, cautioned
from model.answering.skills.ticks import answer_ticks
from model.answering.text import allergens
from model.answering.text.cautions import whole
from model.answering.text.packs import Pack, named_packs, names_a_thing, packs_of
from model.answering.text.page import LIKELY, Page
from model.answering.text.quoting import not_printed, quote_whole, refusal
from model.answering.text.tables import is_a_body_row, is_a_header, keys_to, spelt_out
from model.core import phrases
from model.core.answer import Finding, joined_findings
from model.core.layout import Statement, Statements, lines_of, quotation
from model.core.request import Request
from model.core.scene import joined
from model.core.words import content_words

LONG_LIST = 24
"""Of more words of ingredients than this, the items that were asked for by name are enough."""
OF_A_DIET = 0.9
"""The chance that these quotations answer a question that names no allergen."""
MAY_BE_A_LIST = 0.4
"""The chance of being the ingredients that is enough for print with a comma in it."""


def answer_allergen(page: Page, request: Request, one_of_many: bool = False) -> Finding:
    """A page that is `one_of_many` names its dish or product, even if it has only one."""
    known, words = _asked(page, request)
    names = known or ([] if "allerg" in request.question.casefold() else words)
    charted = any(x.headings and any(c.column for c in x.cells) for x in page.layout.statements)
    statements = [x for x in page.layout.statements if not (charted and is_a_header(x))]
    lists = [x for x in statements if _is_a_list(page, x)]
    if names:
        found = [x for x in statements if allergens.mentions_one_of(spelt_out(x), names)]
    else:
        found = [x for x in statements if x in lists or _names_any(page, x)]
    if not found and (known or not lists):
        return refusal(page.scene, _unseen(known)) if names else not_printed(page.scene, "allergen")
    # "Tree nut free" does not settle peanuts, and an ingredient may go by a name that we lack.
    settled = not all(allergens.reassures(x.text, names) for x in found)
    chosen = _of_the_dish(page, found if settled else [*found, *lists], words)
    finding = _quoted(page, chosen, names, one_of_many)
    printed = " ".join(map(spelt_out, chosen))
    missing = [x for x in known if not allergens.mentions(printed, x, family=settled)]
    if sources := _sources(chosen, [x for x in known if x not in missing]):
        finding = finding.followed_by(phrases.NOTE_THESE.format(items=phrases.listed(sources)))
    elif known and not missing and not allergens.named_in(printed):  # it may be in another language
        finding = finding.followed_by(phrases.CONCERNS.format(names=phrases.listed(known)))
    if _is_of_other_dishes(page, chosen, words):
        finding = finding.doubted(phrases.NOT_FOR_THAT)
    if charted and len(chosen) > 1 and NEGATION.search(request.question):
        return finding.hedged(phrases.NOT_SURE).followed_by(phrases.THOSE_MARKED)
    if missing or not found:
        return finding.hedged(phrases.NOT_SURE).followed_by(_unseen(missing))
    return finding


def _sources(said: list[Statement], names: list[str]) -> list[str]:
    """The items of a list that count under another name, as "caseinate" does for milk."""
    lists = (allergens.items_of(x.text.rpartition(":")[2]) for x in said if not x.cells)
    items = (item.strip(" .") for items in lists if len(items) > 2 for item in items)
    return [
        phrases.QUOTED.format(text=item)
        for item in items
        if allergens.mentions_one_of(item, names)
        and not any(allergens.mentions(item, name, family=False) for name in names)
    ]


def _unseen(names: list[str]) -> str:
    return phrases.NOT_MENTIONED.format(name=phrases.listed(names, "or") or phrases.THAT)


def _asked(page: Page, request: Request) -> tuple[list[str], list[str]]:
    """The allergens, and the other words. In "any nuts in the fish pie?", fish is the dish's."""
    asked = content_words(request.question)
    titles = (x for x in page.layout.statements if x.cells or names_a_thing(page, x))
    printed = {pair for title in titles for pair in pairwise(content_words(title.text))}
    of_a_dish = {word for pair in printed.intersection(pairwise(asked)) for word in pair}
    named = allergens.named_in(request.question)
    known = [name for name in named if content_words(name)[0] not in of_a_dish]
    known = known or allergens.named_in(request.context)
    if not known and "allerg" not in request.question.casefold():
        known = named
    words = (x for x in request.subject if x.isalpha() and not allergens.is_filler(x))
    return known, [word for word in words if word not in content_words(" ".join(known))]


def _is_a_list(page: Page, statement: Statement) -> bool:
    if statement.cells or " " not in statement.text:
        return False
    least = MAY_BE_A_LIST if "," in statement.text else LIKELY
    return page.role(statement, "ingredients") > least


def _names_any(page: Page, statement: Statement) -> bool:
    worded = len(statement.text.split()) > 2 and page.role(statement, "allergen") > LIKELY
    return worded or allergens.mentions_any(spelt_out(statement))


def _dishes(page: Page) -> tuple[list[Pack], list[Pack]]:
    """The rows of a table, and those together with all that has a name over it."""
    headed = (
        x for x in page.layout.statements if is_a_body_row(x) or any(c.column for c in x.cells)
    )
    rows = [Pack((x,), (x,)) for x in headed]
    return rows, [*rows, *(pack for pack in packs_of(page, names_a_thing) if pack.title)]


def _is_of_other_dishes(page: Page, said: list[Statement], words: list[str]) -> bool:
    """Hearing only of the satay's peanuts could pass for an all-clear on the risotto."""
    packs = _dishes(page)[1]
    named = named_packs(packs, words) if packs else []
    others = {x for pack in packs if pack not in named for x in pack.statements}
    priced = any(x.form == "amount" for x in page.fields)
    return priced and all(x in others and not allergens.is_for_all(x.text) for x in said)


def _of_the_dish(page: Page, found: list[Statement], words: list[str]) -> list[Statement]:
    """If the question names a dish or a pack, the others' statements go. A precaution stays."""
    rows, packs = _dishes(page)
    named = named_packs(packs, words) if packs else []
    own = [statement for pack in named for statement in pack.statements]
    if len(named) == len(packs):
        return found
    if set(own).isdisjoint(found):
        if not all(pack in rows for pack in named):
            return found
        found = [*own, *found]  # its row has no mark for what was asked
    others = {statement for pack in packs for statement in pack.statements}.difference(own)
    return [x for x in found if x not in others or (not x.cells and allergens.is_for_all(x.text))]


def _quoted(page: Page, found: list[Statement], names: list[str], one_of_many: bool) -> Finding:
    """One quotation for each thing, under its name if there are several."""
    packs = packs_of(page, names_a_thing)
    several = sum(len(pack.statements) > len(pack.title) for pack in packs) > 1
    findings = []
    for pack in packs:
        own = [x for x in pack.statements if x in found]
        if not own:
            continue
        said = _warnings_first(page, own, names, with_its_line=several or one_of_many)
        general = several and all(allergens.is_for_all(x.text) for x in said)
        named = (several or one_of_many) and not general and set(pack.title).isdisjoint(said)
        table = [x for x in pack.statements if x.cells] if any(x.cells for x in said) else []
        short = [_narrowed(page, x, names) for x in said]
        name = pack.name if named else ""
        finding = quote_whole(page.scene, short, "allergen", name, (*said, *table))
        if any(map(_is_a_header, said)) and not any(c.column for x in table for c in x.cells):
            finding = finding.hedged(phrases.RAGGED)  # OCR often sees no ticks at all
        warns = not allergens.reassures(finding.value, names)
        findings.append(replace(finding, warns=warns, thing="" if general else pack.name))
    return joined_findings(sorted(findings, key=lambda finding: not finding.warns))


def _warnings_first(
    page: Page, found: list[Statement], names: list[str], with_its_line: bool
) -> Statements:
    """Each is made whole. On a menu, the rest of its line may be the name of its dish."""
    groups = [whole(page, statement, doses=False) for statement in found]
    if with_its_line:
        groups = [page.layout.holding(lines_of(group)) for group in groups]
    groups.sort(key=lambda group: allergens.reassures(quotation(group), names))
    said = dict.fromkeys(statement for group in groups for statement in group)
    claims = [
        x
        for x in found
        if x.is_heading and x.text[-1] != ":" and allergens.mentions_any(x.text)
        if allergens.reassures(x.text, names)
    ]
    ordered = sorted(said, key=lambda statement: statement in claims)  # a headline such as NUT FREE
    return tuple(dict.fromkeys([*ordered, *keys_to(found, page.layout.statements)]))


def _is_a_header(row: Statement) -> bool:
    """Allergens side by side, with no word such as "contains" before them."""
    named = sum(allergens.mentions_any(cell.text) and " " not in cell.text for cell in row.cells)
    return named > 1 and not row.cells[0].text.endswith(":")


def _narrowed(page: Page, statement: Statement, names: list[str]) -> Statement:
    """Of a table's row, the columns that were asked for. Of a long list, the items."""
    text, cells = statement.text, statement.cells
    if asked := [x for x in cells[1:] if allergens.mentions_one_of(joined(x.column), names)]:
        return replace(statement, cells=(cells[0], *asked))
    long = _is_a_list(page, statement) and len(text.split()) > LONG_LIST
    by_name = names and all(allergens.mentions(text, name, family=False) for name in names)
    if long and by_name and not allergens.is_qualified(text):
        items = (x for x in allergens.items_of(text) if allergens.mentions_one_of(x, names))
        return replace(statement, text=", ".join(items))
    return statement


def _propose(_: Models, query: Query) -> Iterator[Claim]:
    """Of a list with tick boxes, the allergens are those that are ticked."""
    page, request = query.page, query.request
    boxed = any(x.ticked is not None and allergens.named_in(x.text) for x in page.scene.lines)
    if boxed and not allergens.named_in(request.said):
        yield Claim.of(answer_ticks(page.scene, request), Basis.QUOTATION)
    else:
        chance = 1.0 if allergens.is_about_allergy(request.said) else OF_A_DIET
        yield Claim.of(answer_allergen(page, request, query.one_of_many), Basis.QUOTATION, chance)


SKILL = Skill(cautioned("allergen"), _propose, Basis.QUOTATION, by_code=True)
