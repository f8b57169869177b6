"""What is spoken parses back to the value that was printed."""

import re
from decimal import Decimal
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st
from num2words import num2words

from assistant.speech.pronunciation import speakable

SMALL = {num2words(n): n for n in [*range(20), *range(20, 100, 10)]}
LARGE = {"thousand": 10**3, "million": 10**6}
PARTS = {"half": 2, "third": 3, "quarter": 4, "eighth": 8}
UNITS = {
    "mg": "milligram",
    "ml": "millilitre",
    "kg": "kilogram",
    "\u00b0C": "degree",
    "%": "percent",
    "tablets": "tablet",
}
MONEY = {"$": "dollar|cent", "\u00a3": "pound|pen", "\u20ac": "euro|cent", "\u20b9": "rupee|pais"}


def heard(words):
    """A listener, who shares no code with the speaker. A word out of place fails."""
    if words.startswith("minus "):
        return -heard(words.removeprefix("minus "))
    words, total, group = iter(re.split("[ -]", words)), Fraction(), 0
    banked, last = Fraction(), 0
    for word in words:
        if word in SMALL:
            assert not last or (last >= 20 and SMALL[word] < 10), "two numbers ran together"
            group, last = group + SMALL[word], SMALL[word]
            continue
        if word == "hundred":
            group *= 100
        elif word in LARGE:
            total, group = total + group * LARGE[word], 0
        elif word == "point":
            digits = "".join(str(SMALL[x]) for x in words if x in SMALL)
            return total + group + Fraction(f"0.{digits}")
        elif word.rstrip("s") in PARTS:
            group += Fraction(last, PARTS[word.rstrip("s")]) - last
        elif re.match("dollar|pound|euro|rupee", word):
            banked, total, group = total + group, Fraction(), 0
        elif re.match("cent|pen|pais", word):
            group = Fraction(group, 100)
        else:
            assert word.rstrip("s") in ("and", "Celsiu", *UNITS.values()), word
        last = 0
    return banked + total + group


@st.composite
def decimal(draw):
    places = draw(st.integers(0, 2))
    value = draw(st.decimals(0, 999, places=places))
    printed = str(value).replace(".", draw(st.sampled_from(".,\u00b7")))
    return Fraction(value), printed[printed.startswith("0.") and draw(st.booleans()) :]


@st.composite
def fraction(draw):
    glyphs = {"1/2": "\u00bd", "1/4": "\u00bc", "3/4": "\u00be", "1/3": "\u2153", "1/8": "\u215b"}
    whole, part = draw(st.integers(0, 12)), draw(st.sampled_from(sorted(glyphs)))
    printed = f"{whole or ''}{draw(st.sampled_from([glyphs[part], f' {part}']))}".strip()
    return whole + Fraction(part), printed


def indian(value):
    return re.sub(r"(?<=\d)(?=(\d\d)*\d{3}\.)", ",", f"{value:.2f}")


STYLES = [
    lambda x: f"{x:,.2f}",
    lambda x: f"{x:.2f}",
    lambda x: f"{x:,.2f}".replace(",", "'"),
    indian,
    *(
        lambda x, gap=gap: f"{x:,.2f}".translate({ord(","): gap, ord("."): ","})
        for gap in ". \u00a0\u202f"
    ),
]
FIGURE = decimal() | fraction()
UNIT = st.sampled_from(sorted(UNITS))


@given(FIGURE, st.sampled_from(["", "-", "\u2212", "\u2013"]), st.sampled_from(["", *UNITS]))
def test_a_measure(figure, sign, unit):
    value, printed = figure
    spoken = speakable(f"It shows {sign}{printed} {unit}".strip()).removeprefix("It shows ")
    assert heard(spoken) == (-value if sign else value) and UNITS.get(unit, "") in spoken


@given(FIGURE, FIGURE, st.sampled_from(["-", " - ", "\u2013", " to "]), UNIT, st.booleans())
def test_a_range(first, second, dash, unit, unit_twice):
    (least, start), (most, end) = sorted([first, second])
    own = unit if unit_twice and unit != "tablets" else ""
    spoken = speakable(f"Take {start}{own}{dash}{end} {unit}").removeprefix("Take ")
    assert list(map(heard, spoken.split(" to "))) == [least, most] and UNITS[unit] in spoken


@given(
    st.decimals(Decimal("0.01"), 99_999_999, places=2),
    st.sampled_from(STYLES),
    st.sampled_from(sorted(MONEY)),
    st.sampled_from(["{s}{n}", "{s} {n}", "{n} {s}", "-{s}{n}", "{s}-{n}", "-{n} {s}", "{s}{n}-"]),
)
def test_an_amount(value, style, symbol, form):
    spoken = speakable(f"Total {form.format(s=symbol, n=style(value))}").removeprefix("Total ")
    assert heard(spoken) == (-value if "-" in form else value) and re.search(MONEY[symbol], spoken)
