"""The allergens that labelling laws name, in English and the main European languages."""

import re
from collections.abc import Sequence
from functools import cache

from rapidfuzz import fuzz

from model.core.words import pattern, singular, tokens

MISREAD = 83
"""Of 100. "Peants" is this like "peanut"."""
_FAMILIES = """
nut peanut groundnut almond hazelnut walnut cashew pecan pistachio macadamia: arachi satay marzipan
 praline nougat frangipane gianduja filbert pesto pinenut brazilnut nuss mandel noisette noix amande
 cacahuet avellana almendra nocciol mandorl noten pinda schalenfr coque cascara guscio =nuez nueces
 =noci =noz nozes amendo avela =notter =nodder jordnot hasselnot orzech migda pahkin pistach pistaz
 anacard cajou;
milk dairy lactose whey casein butter cream cheese yogurt yoghurt: =ghee paneer =curd =curds kefir
 quark lactalb lactoglob custard mozzarella parmesan cheddar mascarpone ricotta =feta =khoa milch
 lait leche latte melk leite mjolk mlek maito laktos lattosio sahne =kase beurre fromage queso
 formaggi;
gluten wheat barley rye oat spelt coeliac celiac: semolina durum couscous bulgur seitan farro kamut
 khorasan triticale einkorn emmer =malt =malted =atta =maida =suji =rusk breadcrumb oatmeal weizen
 gerste roggen hafer dinkel trigo frumento tarwe =ble =orge seigle avoine avena cebada =orzo =grano
 glutin =vete hvede pszen vehna;
shellfish crustacean mollusc mollusk shrimp prawn crab lobster seafood: oyster mussel =clam =clams
 scallop squid calamari octopus crayfish crawfish langoustine scampi krill cockle whelk crustace
 crostace krebstier weichtier mollusq molusco schaaldier crevette gamba skorupiak skaldjur;
egg albumen: albumin mayonnaise =mayo meringue =yolk =yolks lysozyme aioli oeuf \u0153uf =euf =eufs
 huevo uova uovo eier =ei vollei huhnerei =ovo =ovos =agg jaj kananmun;
soy soya soybean: tofu edamame =miso tempeh =tamari shoyu soja soia;
sesame tahini: gingelly =benne halva sesam sezam;
fish anchovy tuna salmon cod seafood: haddock sardine mackerel pollock =hake herring bonito surimi
 fisch poisson pescado pesce peixe =vis fisk =ryby;
mustard: senf moutarde mostaza senap sennep mosterd mostarda gorczyc;
celery: celeriac seller celeri selderij sedano =apio =aipo =seler; lupin: altramu tremoc;
sulphite sulfite metabisulphite: sulphur sulfur sulphit sulfit solfit sulfiet schwefeldioxid
 siarczyn;
penicillin amoxicillin ampicillin: cillin; latex:
"""
"""The words that a question uses, and after the colon, stems of its sources and its foreign names.

A stem counts inside any word. With = before it, it must be the whole word.
"""
_DENIES = pattern(
    r"\b(?:no|not|non|free|without|sans|sin|senza|ohne|nein|n)\b|frei\b|n't\b|suitable"
)
_PRECAUTION = pattern(
    r"""\b(?:may|might|traces?|spuren|guarantee|unsuitable|not suitable|not safe|do not|allergic
    |except|but|kitchen|factory|facility|equipment|fryer|premises|handles?|shared)\b"""
)
_FOR_ALL = pattern(r"\b(?:all|any|our|we|kitchen|fryer|premises)\b")
_FILLERS = frozenset("contain anything free eat safe ok okay list dish suitable advice".split())


@cache
def _families() -> list[tuple[list[str], list[str]]]:
    parts = (family.partition(":") for family in _FAMILIES.split(";"))
    return [(english.split(), stems.split()) for english, _, stems in parts]


def named_in(text: str) -> list[str]:
    words = dict.fromkeys(tokens(text))
    return [x for x in words if any(singular(x) in english for english, _ in _families())]


def is_about_allergy(question: str) -> bool:
    """Unlike "is it vegan?", which is much like such a question."""
    return bool(named_in(question) or re.search(r"(?i)allerg|intoleran|react", question))


def is_filler(word: str) -> bool:
    """A word of the question that names nothing to look for."""
    return word in _FILLERS or word.startswith("allerg")


def mentions(text: str, name: str, family: bool = True) -> bool:
    """It, or one of its `family`. Generous about misreading, as the result is only a quotation."""
    term, raw = singular(name), tokens(text)
    own = [one for one in _families() if family and term in one[0]]
    terms = {term, *(x for english, _ in own for x in english)}
    stems = {x for _, others in own for x in others}
    words = [singular(token) for token in raw]
    joined = "".join(words)
    return any(stem in word or stem == f"={word}" for stem in stems for word in raw) or any(
        x in words
        or (len(x) >= 5 and x in joined)
        or (
            len(x) >= 6 and any(fuzz.ratio(x, word) >= MISREAD for word in words if word[0] == x[0])
        )
        for x in terms
    )


def mentions_one_of(text: str, names: Sequence[str]) -> bool:
    return any(mentions(text, name) for name in names)


def mentions_any(text: str) -> bool:
    return any(mentions(text, english[0]) for english, _ in _families())


def reassures(text: str, names: Sequence[str] = ()) -> bool:
    """Each sentence that mentions one of them denies it. When in doubt, it warns."""
    sentences = re.split(r"(?<=[.!]) ", text)
    bearing = [x for x in sentences if mentions_one_of(x, names)] or sentences
    listing = any(
        re.search(r"(?i)\byes\b|ingredients|(?<!not )\bcontains?\b(?! no\b)", x) for x in bearing
    )
    return not listing and all(_DENIES.search(x) and not _PRECAUTION.search(x) for x in bearing)


def is_qualified(text: str) -> bool:
    """Some word in it could turn the sense of an item that is quoted by itself."""
    return bool(_DENIES.search(text) or _PRECAUTION.search(text))


def is_for_all(text: str) -> bool:
    """As "Our kitchen handles nuts" is, whichever dish it is printed under."""
    return bool(_FOR_ALL.search(text))


def items_of(ingredients: str) -> list[str]:
    return re.split(r",\s*(?![^()]*\))", ingredients)
