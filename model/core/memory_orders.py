"""What the user says to have a thing remembered or forgotten."""

import re
from typing import NamedTuple

from model.core.words import pattern, printable

_POLITE = r"(?:(?:please|ok|okay|now|just|(?:can|could|would|will) you),? )*"
_THIS = r"(?:this|that|it|these|those|them)(?: one)?"
_ORDERS = {
    "remember": pattern(
        rf"""{_POLITE}(?:(?:remember|label|learn|name|save) {_THIS},? as\b
        |remember(?: that)? (?:this is|these are)\b
        |call {_THIS} (?=my )|remember {_THIS}$)(?P<name>.*?)"""
    ),
    "forget": pattern(
        rf"{_POLITE}forget (?!(?:about )?it$)(?:about )?(?:{_THIS}|(?P<name>[^,?]+?))"
    ),
    "restore": pattern(rf"{_POLITE}undo(?: {_THIS})?"),
    "list": pattern(
        rf"""{_POLITE}(?:(?:what|which)(?: things| items)?
        \ (?:have|do|did) you (?:got )?remember(?:ed)?(?: so far)?
        |(?:list|tell me) (?:what you(?: have|'ve)? remember(?:ed)?|my (?:things|belongings)))"""
    ),
}


class Order(NamedTuple):
    verb: str
    """Remember, forget, restore or list."""
    name: str


def parse_order(text: str) -> Order | None:
    text = " ".join(printable(text).replace("\u2019", "'").split())
    text = re.sub(r"(?i)(?:,? (?:please|for me))?[.?!]*$", "", text)
    for verb, rule in _ORDERS.items():
        if match := rule.fullmatch(text):
            return Order(verb, (match.groupdict().get("name") or "").strip(' ,:"'))
    return None


def spoken_name(name: str) -> str:
    """The user's "my keys" is our "your keys"."""
    return re.sub(r"(?i)^(?:my|our)\b", "your", name)
