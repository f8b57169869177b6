"""The allergens that labelling laws name, in English and the main European languages."""

from functools import cache

from rapidfuzz import fuzz

from model.core.words import pattern, singular, tokens

_FAMILIES = """
nut peanut groundnut almond hazelnut walnut cashew pecan pistachio macadamia: nuss mandel noisette
 noix arachid amande cacahuet avellana almendra nocciol mandorl noten pinda schalenfr coque cascara
 guscio =nuez nueces =noci =noz nozes amendo avela =notter =nodder jordnot hasselnot orzech migda
 pahkin pistach pistaz anacard cajou;
milk dairy lactose whey casein butter cream cheese yogurt yoghurt: milch lait leche latte melk leite
 mjolk mlek maito laktos lattosio sahne =kase beurre fromage queso formaggi;
gluten wheat barley rye oat spelt coeliac celiac: weizen gerste roggen hafer dinkel trigo frumento
 tarwe =ble =orge seigle avoine avena cebada =orzo =grano glutin =vete hvede pszen vehna;
shellfish crustacean mollusc mollusk shrimp prawn crab lobster seafood: crustace crostace krebstier
 weichtier mollusq molusco schaaldier crevette gamba skorupiak skaldjur;
egg albumen: oeuf \u0153uf huevo uova uovo eier =ei vollei huhnerei =ovo =ovos =agg jaj kananmun;
soy soya soybean: soja soia; sesame tahini: sesam sezam;
fish anchovy tuna salmon cod seafood: fisch poisson pescado pesce peixe =vis fisk =ryby;
mustard: senf moutarde mostaza senap sennep mosterd mostarda gorczyc;
celery: seller celeri selderij sedano =apio =aipo =seler; lupin: altramu tremoc;
sulphite sulfite metabisulphite: sulfit solfit sulfiet schwefeldioxid siarczyn;
penicillin amoxicillin ampicillin:; latex:
"""
"""English words, a colon, and then stems to look for inside foreign words. With =, a whole word."""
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
    foreign = any(stem in word or stem == f"={word}" for stem in stems for word in raw)
    return foreign or any(
        x in words
        or (len(x) >= 5 and x in joined)
        or (len(x) >= 6 and any(fuzz.ratio(x, word) >= 83 for word in words))
        for x in terms
    )
