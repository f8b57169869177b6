"""Invented names, dates and figures, so that copying is the only way to be right."""

from calendar import month_abbr, month_name
from datetime import date, timedelta
from random import Random
from string import ascii_uppercase, digits

from model.core.words import word_list

_ONSETS = "b br c ch cl d dr f fl g gr h j k l m n p pr qu r s sh st t th tr v w y z".split()
_VOWELS = "a a e e i i o o u ai ea ee ia oo y".split()
_CODAS = "l n r s x k m t ng nd rt ll ck ton ley son ford berg".split()


def pick(rng: Random, choices: str) -> str:
    """One of the choices, which are separated by bars. White space around each is dropped."""
    return " ".join(rng.choice(choices.split("|")).split())


def word(rng: Random) -> str:
    syllables = [rng.choice(_ONSETS) + rng.choice(_VOWELS) for _ in range(rng.choice((1, 2, 2, 3)))]
    text = "".join(syllables)[rng.random() < 0.15 :]
    return (text + (rng.choice(_CODAS) if len(text) < 4 or rng.random() < 0.5 else "")).title()


def everyday(rng: Random, most: int = 2) -> str:
    lists = ["qualities"] * (rng.randint(1, most) - 1) + ["things"]
    return " ".join(rng.choice(word_list(name)) for name in lists)


def prose(rng: Random, words: int) -> str:
    links = "the|of|and|with|for|a|in|our|your|is|to|from|we|all"
    said = [pick(rng, links) if rng.random() < 0.45 else everyday(rng, 1) for _ in range(words)]
    return " ".join(said).capitalize() + "."


def brand(rng: Random) -> str:
    name = word(rng)
    return rng.choice(
        (
            *[name] * 5,
            f"{name}'s",
            f"{name} {word(rng)}",
            f"{name} {pick(rng, 'Farm|Valley|Gold|Plus|& Co|Hill')}",
            everyday(rng).title(),
        )
    )


def person(rng: Random) -> str:
    middle = f" {rng.choice(ascii_uppercase)}." if rng.random() < 0.2 else ""
    return f"{word(rng)}{middle} {word(rng)}"


def business(rng: Random, trades: str = "") -> str:
    trades = trades or (
        """Market|Foods|Cafe|Hardware|Books|Bakery|Trading|Stores|Restaurant|Mart|Grill|Supplies
        |Coffee|Electrical|Motors|Kitchen|Enterprise|Supermarket|Deli|Fashion|||"""
    )
    form = pick(rng, "Ltd|Inc.|LLC|Co.|Limited|GmbH|Pty Ltd|Sdn Bhd|PLC||||||||||||")
    return " ".join(f"{brand(rng)} {pick(rng, trades)} {form}".split())


def code(rng: Random, *shapes: str) -> str:
    """In a shape, 9 stands for any digit and A for any capital."""
    kinds = {"9": digits, "A": ascii_uppercase}
    shape = rng.choice(
        shapes or ("999999", "A99999", "AA9999A", "9999-9999", "99A999", "9999999999")
    )
    return "".join(rng.choice(kinds.get(mark, mark)) for mark in shape)


def address(rng: Random) -> list[str]:
    way = pick(rng, "Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Way|Blvd|Close|Square")
    street = f"{pick(rng, '||||No.|Unit 4,')} {rng.randint(1, 10 ** rng.randint(1, 4))} {word(rng)}"
    town = rng.choice(
        (
            f"{word(rng)}, {code(rng, 'AA 99999')}",
            f"{word(rng)} {code(rng, 'AA9 9AA', 'A99 9AA')}",
            f"{code(rng, '99999')} {word(rng)}",
        )
    )
    lines = [f"{street.strip()} {way}", *([word(rng)] if rng.random() < 0.2 else []), town]
    return [", ".join(lines)] if rng.random() < 0.25 else lines


def phone(rng: Random) -> str:
    return code(
        rng, "(999) 999-9999", "999-999-9999", "09999 999999", "099 9999 9999", "09-9999 9999",
        "+99 99 999 9999", "1-800-999-9999",
    )  # fmt: skip


def website(rng: Random) -> str:
    return f"{pick(rng, 'www.|www.|')}{word(rng).lower()}.{pick(rng, 'com|com|org|net|co.uk')}"


def email(rng: Random) -> str:
    name = pick(rng, f"info|hello|sales|{word(rng)}")
    return f"{name}@{word(rng)}.{pick(rng, 'com|org|net')}".lower()


def clock(rng: Random) -> str:
    minute = f":{rng.randrange(60):02}"
    if rng.random() < 0.4:
        return f"{rng.randint(1, 12)}{minute}{pick(rng, 'am|pm')}".replace("am", " AM")
    return f"{rng.randrange(24):02}{minute}" + (f":{rng.randrange(60):02}" * (rng.random() < 0.3))


class Calendar:
    """Dates in one style, as one document has them."""

    _FULL = (
        "{d:02}/{m:02}/{Y}|{d:02}/{m:02}/{Y}|{m:02}/{d:02}/{Y}|{m:02}/{d:02}/{y:02}|{d}/{m}/{Y}"
        "|{d:02}-{m:02}-{y:02}|{d:02}-{m:02}-{Y}|{d:02}.{m:02}.{Y}|{d:02}.{m:02}.{y:02}"
        "|{Y}-{m:02}-{d:02}|{d} {b} {Y}|{d:02} {b} {y:02}|{b} {d}, {Y}|{d} {B} {Y}|{B} {d}, {Y}"
        "|{d:02}-{b}-{Y}"
    )
    _MONTHS = "{m:02}/{Y}|{m:02}/{Y}|{b} {Y}|{m:02}/{y:02}|{Y}-{m:02}|{m:02}-{Y}"

    def __init__(self, rng: Random, months: float = 0.0) -> None:
        """`months` is the chance of a style with no day."""
        self._form = pick(rng, self._MONTHS if rng.random() < months else self._FULL)
        self._start = date(2012, 1, 1) + timedelta(rng.randrange(7500))

    def day(self, later: int = 0) -> str:
        day = self._start + timedelta(later)
        names = {"b": month_abbr[day.month], "B": month_name[day.month]}
        return self._form.format(d=day.day, m=day.month, Y=day.year, y=day.year % 100, **names)


class Till:
    """Amounts in one currency, from hundredths."""

    def __init__(self, rng: Random, bare: float = 0.0) -> None:
        """`bare` is the chance that no currency is shown."""
        signs = "${}|${}|\u00a3{}|\u00a3{}|\u20ac{}|{} \u20ac|RM{}|RM {}|$ {}"
        self._form = "{}" if rng.random() < bare else pick(rng, signs)
        self._comma = "\u20ac" in self._form and rng.random() < 0.6

    def plain(self, cents: int) -> str:
        return f"{cents / 100:.2f}".replace(".", ",") if self._comma else f"{cents / 100:,.2f}"

    def money(self, cents: int) -> str:
        return self._form.format(self.plain(cents))
