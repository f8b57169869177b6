"""Finds the page that the user names, as in "on page two" or "the last page"."""

import re

from num2words import num2words

LAST, THIS = -1, -2
_NUMBERS = {
    num2words(n, to=form).replace("-", " "): n
    for n in range(99, 0, -1)
    for form in ("cardinal", "ordinal")
}
_NUMBER = rf"\d{{1,6}}|{'|'.join(x.replace(' ', '[ -]') for x in _NUMBERS)}"
_PAGE = re.compile(
    rf"(?i)\s*\b(?:(?:on|in|of|from|at) )?(?:page (?:number )?({_NUMBER})"
    rf"|the ({_NUMBER}|last|final)(?:st|nd|rd|th)? page|(this) page)\b(?!-)"
)


def page_named_in(text: str) -> tuple[int | None, str]:
    """Its number from 1, or `LAST` or `THIS`, and the text without those words."""
    if not (match := _PAGE.search(text)):
        return None, text
    name = next(filter(None, match.groups())).lower().replace("-", " ")
    numbers = {**_NUMBERS, "last": LAST, "final": LAST, "this": THIS}
    rest = text[: match.start()] + text[match.end() :]
    return int(name) if name.isdecimal() else numbers[name], " ".join(rest.strip(" ,").split())
