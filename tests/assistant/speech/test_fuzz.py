"""Any text can be spoken, and no digit is lost."""

import re
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st
from num2words import num2words

from assistant.speech.pronunciation import for_screen_reader, sentences, speakable, spelled


@given(st.text(max_size=300))
def test_any_text_can_be_spoken_spelled_and_brailled(text):
    for rewritten in (speakable(text), spelled(text), for_screen_reader(text)):
        assert rewritten.isprintable() and not re.search(r"[<>]|\[\[", rewritten)
    assert all(len(piece) <= 240 for piece in sentences(speakable(text)))


@given(st.decimals("0.001", "999", places=3), st.sampled_from(["mg", " mg", " ml", "mcg"]))
def test_a_dose_is_spoken_with_every_digit_in_its_place(amount, unit):
    printed = f"{Decimal(amount).normalize():f}"
    whole, _, fraction = printed.partition(".")
    words = [
        num2words(int(whole)),
        *["point"] * bool(fraction),
        *(num2words(int(x)) for x in fraction),
    ]
    assert re.fullmatch(rf"Take {' '.join(words)} mi\w+\.", speakable(f"Take {printed}{unit}."))
