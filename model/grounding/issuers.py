"""Who issued a receipt or a bill, from the lines at its head."""

from dataclasses import replace

from model import phrases
from model.answer import Evidence, Finding
from model.grounding.fields import ADDRESS
from model.grounding.passages import CLEAR_LINE, below, lines_behind
from model.scene import Line, Scene, joined
from model.words import pattern, print_pattern, squashed

HEAD_ROWS = 4
_NOT_A_SHOP = print_pattern(r"invoice|receipt|\bbill\b|welcome|thank|\bcopy\b|cashier|\btel\b|:")
_HOUSE_NUMBER = pattern(r"\d\w?,")
_COMPANY = pattern(
    r"""^[^():]{3,}?(?:\([^()]{1,15}\)[^():]*?)?\W(?:(?:(?:pty|pte|pvt|co)\W*)?(?:ltd|limited)|inc|ll[cp]
    |plc|corp(?:oration)?|gmbh|s\.a|b\.v|s\.?r\.?l|sarl|sdn\W*bhd|berhad|s/b)\b"""
)
_TRADE = pattern(
    r"^(?:trading|enterprises?|stores?|services|supplies|company|& sons|limited|ltd)\b"
)


def issuer_lines(scene: Scene) -> list[Line]:
    """The worded lines above the address."""

    def worded(line: Line) -> bool:
        letters = sum(map(str.isalpha, line.text))
        return letters >= max(3, sum(map(str.isdigit, line.text))) and line.confidence > 0.8

    def is_address(line: Line) -> bool:
        return bool(ADDRESS.search(line.text) or _HOUSE_NUMBER.search(line.text))

    names = [x for x in scene.lines if worded(x) and not _NOT_A_SHOP.search(x.text)]
    names += [
        x for x in scene.lines if x not in names and _COMPANY.search(x.text) and x.row < HEAD_ROWS
    ]
    start = min((line.row for line in names), default=0)
    address = [line.row for line in scene.lines if is_address(line) and line.row > start]
    end = min([*address, start + HEAD_ROWS])
    return [x for x in scene.lines if x in names and x.row < end and not is_address(x)]


def with_company(scene: Scene, finding: Finding) -> Finding:
    """Completes a name that runs onto the next line. If a shop trades under another, says both."""
    head, said = issuer_lines(scene), lines_behind(scene, finding.evidence)
    if not said or finding.status == "declined" or not finding.clause.endswith(finding.value):
        return finding
    usable = [x for x in head if x not in said and x.confidence >= CLEAR_LINE and not x.cut_off]
    lower = below(scene, said[-1])
    whole = said[-1].text.strip(" ,;:").endswith(finding.value[-5:])
    if (
        lower
        and lower in usable
        and whole
        and (finding.value.endswith("&") or _TRADE.match(lower.text))
    ):
        return _with(finding, lower, f" {lower.text}")
    for line in usable if not _COMPANY.search(joined(said)) else ():
        if (company := _COMPANY.search(line.text)) and squashed(company.group()) not in squashed(
            finding.value
        ):
            return _with(finding, line, phrases.AND_COMPANY.format(name=company.group()))
    return finding


def _with(finding: Finding, line: Line, words: str) -> Finding:
    return replace(
        finding, clause=finding.clause + words, evidence=(*finding.evidence, Evidence.of(line))
    )
