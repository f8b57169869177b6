"""The allergens that labelling laws name, in English and the main European languages."""

from functools import cache

from rapidfuzz import fuzz

from model.core.words import pattern, singular, tokens

_FAMILIES = """
nut peanut groundnut almond hazelnut walnut cashew pecan pistachio macadamia: nuss mandel noisette
 noix arachide amande cacahuete avellana almendra nocciol mandorl noten pinda schalenfr;
milk dairy lactose whey casein butter cream cheese yogurt yoghurt: milch lait leche latte melk;
gluten wheat barley rye oat spelt coeliac celiac: weizen gerste roggen trigo frumento tarwe;
shellfish crustacean mollusc mollusk shrimp prawn crab lobster seafood: crustace krebstier;
egg albumen: oeuf huevo uova eier; soy soya soybean: soja; sesame tahini: sesam;
fish anchovy tuna salmon cod seafood: fisch poisson pescado; mustard: senf moutarde mostaza;
celery: sellerie celeri; lupin:; sulphite sulfite metabisulphite: sulfit;
penicillin amoxicillin ampicillin:; latex:
"""
"""English words, a colon, and then stems that are looked for inside foreign words."""
QUALIFIED = pattern(r"\b(?:no|not|non|free|without|may|traces?)\b")


@cache
def _families() -> list[tuple[list[str], list[str]]]:
    parts = (family.partition(":") for family in _FAMILIES.split(";"))
    return [(english.split(), foreign.split()) for english, _, foreign in parts]


def named_in(text: str) -> list[str]:
    words = dict.fromkeys(tokens(text))
    return [x for x in words if any(singular(x) in english for english, _ in _families())]


def mentions(text: str, name: str) -> bool:
    """It or its family. Generous about misreading, as the result is only ever a quotation."""
    term, words = singular(name), [singular(token) for token in tokens(text)]
    own = [family for family in _families() if term in family[0]]
    terms = {term, *(x for english, _ in own for x in english)}
    stems = {x for _, foreign in own for x in foreign}
    joined, raw = "".join(words), tokens(text)
    return any(stem in word for stem in stems for word in raw) or any(
        x in words
        or (len(x) >= 5 and x in joined)
        or (len(x) >= 6 and any(fuzz.ratio(x, word) >= 83 for word in words))
        for x in terms
    )
