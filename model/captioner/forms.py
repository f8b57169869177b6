"""The forms of amounts and dates that mark the captioner's tokens. Its weights depend on them."""

from model.core.words import print_pattern

_CURRENCY = r"(?:[$\u00a3\u20ac\u00a5\u20b9]|(?<![a-z])(?:RM|Rs\.?|USD|EUR|GBP|CHF|SEK|kr))"
_FIGURE = r"(?:\d{1,3}(?:,\d{3})+\.\d\d|\d{1,3}(?:\.\d{3})+,\d\d|\d+[.,]\d\d|\.\d\d)"
AMOUNT = print_pattern(
    rf"""(?:(?<!\w)-)?(?:{_CURRENCY} )?(?<![\d.,/:]){_FIGURE}(?![\d/]|[.,]\d
    | (?:%|[kmc]?[gl]\b|oz\b|lbs?\b))(?: (?:\u20ac|kr\b))?
    |{_CURRENCY} \d+(?:,\d{{3}})*(?![\d.,:]*\d)|(?<![\d.,])\d+(?:p\b| (?:\u20ac|kr\b|\u00a2))"""
)
_MONTH = r"""(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?
    |sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"""
_DAY, _YEAR = r"(?:[12]\d|3[01]|0?[1-9])", r"(?:19|20)\d\d"
_TIME_NEXT = r"(?:(?!\d)|(?=\d\d?:\d\d))"
_FULL = rf"""(?<![\d/])(?<!\d[.-])(?:{_YEAR}(?P<a>[/.-]){_DAY}(?P=a){_DAY}
    |{_DAY}(?P<b>[/.-]){_DAY}(?P=b)(?:{_YEAR}|\d\d)){_TIME_NEXT}(?![/-]\d)|(?<![\d:.]){_DAY}(?:st|nd
    |rd|th)? [/.-]? {_MONTH}[/.,-]? (?:{_YEAR}|\d\d(?![:.]\d))(?!\d)
    |(?<![a-z]){_MONTH}\.? (?:{_DAY}(?:st|nd|rd|th)?[,./-]? |[/.-] )?{_YEAR}(?!\d)
    |(?<![\d/.-])(?:(?:0?[1-9]|1[0-2])[/.-]{_YEAR}|{_YEAR}[/-](?:0[1-9]|1[0-2]))(?![\d/-]|\.\d)"""
DATE = print_pattern(_FULL)
