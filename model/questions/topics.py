"""Decides what kind of answer a question wants, and so which grounding rule guards it.

A wording that matches nothing here is `open`. That is safe: open answers are checked word by word.
"""

import re
from dataclasses import dataclass, replace
from typing import Literal

from model.grounding.allergens import named_allergens
from model.words import pattern

Topic = Literal[
    "traffic",
    "safety",
    "pill",
    "contains",
    "dose",
    "date",
    "amount",
    "field",
    "barcode",
    "light",
    "distance",
    "closest",
    "where",
    "read",
    "name",
    "identify",
    "yes-no",
    "open",
]


@dataclass(frozen=True)
class Request:
    question: str
    topic: Topic
    thing: str = ""
    """Which date, amount, field or name: a key of `phrases.THINGS`."""
    context: str = ""
    """What else the user said, such as "I'm allergic to nuts"."""


NUTRIENTS = r"""calorie|kcal|energy|sugar|salt|sodium|saturate|\bfat\b|protein|carb|fib(?:re|er)
    |cholesterol|caffeine|calcium|\biron\b|potassium|vitamin|alcohol|serving"""
_PILLS = r"(?:pill|tablet|capsule|caplet)s?"
_UNITS = rf"(?:{_PILLS}|drops?|puffs?|sprays?|doses?|\w*spoon\w*|sachets?)"
_UNLABELLED = """the|what|which|a|any|this|that|its|is|s|big|large|first|last|red|white|black
    |plate|door|room|house|bus|jersey|player|shirt|page|floor|channel"""
"""Such numbers are printed on their own, so a question about one is an open question."""
_WHEN = r"(?:\bwhen\b|\bdate\b|\bday\b|how old)"

# The first match wins, so the more dangerous readings of a question come first.
_RULES: tuple[tuple[Topic, str, str], ...] = (
    ("traffic", "", r"""\b(?:safe|ok|okay|clear|can i|should i|may i|can we|time)\b.*\bcross\b
        |\bcross(?:ing)? (?:now|the (?:road|street))|\b(?:cars?|traffic|bus|train|bikes?) coming
        |\b(?:road|street|way|path|crossing|crosswalk) (?:ahead )?(?:is )?(?:clear|safe)
        |^(?!.*\bsign\b).*(?:traffic|crossing|pedestrian|walk) (?:light|signal)|green man
        |is the light (?:green|red)|safe to (?:walk|go|step|drive)\b|\b(?:can|should) i (?:go|walk
        |step) (?:now|ahead|forward)"""),
    ("dose", "dose", rf"""\bdos(?:e|es|age|ing)\b|how (?:often|frequently)|times (?:a|per|each) day
        |how (?:many|much)\b.*\b(?:take|give|swallow|inject|apply|a day|per day|daily|at once)\b
        |how (?:many|much)\b.*\b(?:can|should|may|do) (?:i|we|he|she|they|my \w+|an? \w+) (?:have
        |use|get)|(?:how|when) (?:do|should|can|must|to|am) (?:i |we )?(?:supposed to )?(?:take
        |give)\b|\b(?:i|we|to) (?:take|give) (?:\w+ )?(?:\d+|one|two|three|four|five|six|another
        |more|double)\b|how long\b.*\b(?:between|take (?:it|this|these|them))
        |\b(?:the most|max\w*)\b.*\b(?:take|give)\b
        |(?:max\w*|most)\b.*\b{_UNITS}|how (?:many|much)\b.*\bfor (?:an? |my )?(?:adult|child|kid
        |baby|\w+.year)"""),
    ("date", "expiry", r"""\bexp\b|expir|best (?:before|by)|(?:use|used|sell).?by|out of date
        |in date|\b(?:good|valid|ok|okay|fresh|keeps?|lasts?) (?:un)?till?\b
        |\b(?:go|goes|gone) (?:off|bad)|still (?:good|fresh|valid)|shelf life
        |how long\b.*\b(?:good|valid|keep|last)\b|when\b.*\b(?:use|eat|drink|consume)\b.*\b(?:by
        |before)\b|(?:until|till) when|when\b.*\brun out"""),
    ("safety", "", r"""\b(?:un)?safe(?:ly)?\b(?! (?:code|number))|dangerous|poison|toxic|edible
        |harmful|\b(?:can|may|should|could|ok to
        |okay to) (?:i |we |my \w+ |an? \w+ |children |kids )?(?:still )?(?:eat|drink|take|give|mix
        |combine|drive|touch|swallow)\b(?! me)|pregnan|breast.?feed|\bmou?ldy?\b|spoil(?:ed|t)
        |rotten|cooked (?:through|enough|properly)|is\b.*\b(?:cooked|raw)\W*$|infect|\brash\b|cancer
        |overdose|interact|(?:stove|oven|hob|gas|burner|iron) (?:still |turned )?o(?:n|ff)\W*$"""),
    ("field", "strength", r"""strength|how strong|\b(?:milligrams?|micrograms?|mg
        |mcg)\b(?! of (?:sodium|salt))"""),
    ("field", "nutrient", rf"""(?:how (?:much|many)|amount of|grams of
        |percent\w*)\b.*(?:{NUTRIENTS})|calorie|(?:{NUTRIENTS})\w* (?:content|level|size|percent)
        |^what(?:'?s| is| are) the (?:{NUTRIENTS})\w*\W*$"""),
    ("contains", "", r"""allerg|intoleran|\bcontains?\b(?! *\W*$)|\w.free\b|free (?:from|of)
        |traces? of|\b(?:is|are) there\b.*\bin (?:it|this|these|them|here)\b
        |^\W*any\b.*\bin (?:it|this|these|them|here)\b|\b(?:have|has|got)\b.*\bin (?:it|them)\b
        |\b(?:vegan|vegetarian|halal|kosher|co?eliac)s?\b|suitable for"""),
    ("field", "ingredients", r"""ingredient|made (?:of|with)\b.*\b(?:food|drink)
        |what does (?:it|this) contain"""),
    ("field", "warnings", r"warning|caution|side.?effects?"),
    ("field", "storage", r"""\bstorage\b|(?:how|where)\b.*\b(?:store|keep) (?:it|this|them|these)
        |refrigerated?\b"""),
    ("field", "directions", r"""directions|instructions|cook(?:ing)? time
        |how (?:do i|to|should i) use|(?:how|what temperature)\b.*\b(?:cook|bake|microwave|heat
        |prepare|boil|wash)\b"""),
    ("date", "birth", r"date of birth|birth.?date|when\b.*\b(?:born|birthday)\b|\bdob\b"),
    ("date", "made", rf"""{_WHEN}.*(?:\bmade\b|manufactur|produc(?:ed|tion)|packed)
        |(?:manufactur|production|pack)\w* date"""),
    ("date", "due", rf"""{_WHEN}.*\bdue\b|due date|deadline|when\b.*\b(?:have|need|must
        |should)\b.*\bpay|pay\b.*\bby\W*$"""),
    ("date", "bought", rf"""{_WHEN}.*\b(?:bought|buy|purchas\w+|paid|pay|shop\w*|transaction|visit
        |sale|sold)\b|purchase date"""),
    ("date", "date", r"\bdated?\b|(?:what|which) day\b|^\W*when\b"),
    ("barcode", "code", r"\bbar.?codes?\b|\bq\.? ?r\b|\b(?:ean|upc|data.?matrix)\b"),
    ("light", "", r"""\blight(?:ing)? level|level of light|how (?:bright|dark|light) is (?:it
        |the room|this room)\b|how much light|how(?:'?s| is) the light(?:ing)?\W*$|is (?:it|the room
        |this room) (?:too )?(?:bright|dark|dim|light|lit)(?: or \w+| enough)?(?: (?:in )?here)?\W*$
        |(?:is|are) (?:the|my) lights? (?:on|off)(?: or \w+)?(?: in (?:here|th\w+ room))?\W*$
        |is there enough light|^\W*(?:light|brightness)\W*$"""),
    ("field", "email", r"\be.?mail\b"),
    ("field", "website", r"web.?site|web (?:address|page)|\burl\b"),
    ("field", "phone", r"""\b(?:tele)?phone (?:number|no\b)|number\b.*\b(?:call|ring|dial)\b
        |(?:contact|mobile) number|the (?:tele)?phone\W*$(?<!on the phone.)"""),
    ("field", "password", r"""pass.?(?:word|code|phrase)|(?:wi.?fi|network|wireless|wpa) (?:key
        |code)"""),
    ("field", "network", r"\bssid\b|(?:wi.?fi|network) name|name of the (?:wi.?fi|network)"),
    ("field", "serial", r"\bserial\b"),
    ("field", "model", r"model (?:number|no\b|code)"),
    ("field", "batch", r"\bbatch\b|\blot (?:number|no\b|code)"),
    ("amount", "subtotal", r"\bsub.?total|before (?:the )?(?:tax|vat)"),
    ("amount", "change", r"(?:much|the|my|what) change\b|get back"),
    ("amount", "tax", r"""(?<!with )(?<!including )(?<!after )\b(?:tax|vat
        |gst)\b(?! (?:id|number|invoice|code))"""),
    ("amount", "tip", r"(?:much|the) (?:tip|gratuity)\b|service charge"),
    ("amount", "discount", r"discount|did i save"),
    ("amount", "cash", r"much cash|hand over|tendered"),
    ("amount", "balance", r"\bbalance\b"),
    ("amount", "total", r"""\btotal\b(?! (?:weight|number|volume))|\bowe\b|\bcomes? to\b|\bcame to\b
        |altogether|(?:how much|what)\b.*\b(?:pay|paid|spend|spent|charged?|due)\b|amount\b(?! of)
        |\bthe (?:sum|damage)\b|how much\b.*\b(?:bill|receipt|invoice)\b|what(?:'?s| is| was) (?:the
        |my) bill\W*$"""),
    ("field", "weight", r"\bweigh|how heavy|how many (?:grams?|kilo\w*|ounces|pounds)"),
    ("field", "volume", r"""\bvolume\b(?! (?:button|control|knob|up|down))|capacity
        |how many (?:\w*lit(?:re|er)s|mls?|fluid|pints|gallons)"""),
    ("field", "count", rf"how many (?:{_UNITS}|pieces|\w*bags|sheets)\b"),
    ("amount", "price", r"""\bprices?\b|\bcosts?\b|how much (?:is|are|was|were
        |for)\b(?! (?:in|left|there))|how expensive"""),
    ("name", "addressee", r"""addressed|addressee|recipient|\bpatient\b|prescribed (?:for|to)
        |\bwho(?:m|'?s)?\b.*\b(?:for|to)\W*$|(?:for|to) whom|whose (?:name|letter|mail|medicine
        |prescription|pills)"""),
    ("field", "address", r"""\baddress\b|where\b.*\b(?:shop|store|restaurant|business)\b.*\blocated
        |(?:what|which) street"""),
    ("field", "code", rf"""\b(?!(?:{_UNLABELLED})\b)\w+\s+(?:number|code|id)\b(?! of)
        |\b(?:pin|isbn|iban|postcode|cvv|reference)\b"""),
    ("distance", "", r"how (?:far|close|near)\b|what distance"),
    ("closest", "", r"""\b(?:what|which|who)(?:'?s|(?: one| thing| object)? (?:is|are)) (?:the )?
        (?:clos|near|f[au]rth)e(?:st|r)\b(?! to the (?:left|right))
        |which \w+ is (?:clos|near|f[au]rth)e(?:st|r)\b"""),
    ("name", "shop", r"""(?:what|which) (?:\w+\s)?(?:shop|store|restaurant|cafe|business|pharmacy
        |supermarket|place)\b|name of (?:the|this|that) (?:shop|store|restaurant|cafe|business
        |pharmacy|supermarket|place)|(?:shop|store|restaurant|business)(?:'s)? (?:name|called)
        |\b(?:merchant|vendor|retailer|seller)\b|who (?:sold|issued)
        |the (?:shop|store)\W*$(?<!in the store.)|where\b.*\b(?:buy|bought|purchased?|shop|shopping
        |eat)\b|where\b.*\breceipt\b.*\bfrom"""),
    ("name", "sender", r"""\bsender\b|who sent|who(?:'?s| is)\b.*\bfrom\W*$
        |where\b.*\b(?:letter|mail|parcel|bill)\b.*\bfrom"""),
    ("name", "doctor", r"\b(?:doctor|prescriber|physician)\b|who prescribed"),
    ("name", "author", r"\bauthor\b|who wrote|the writer\b|written by|who(?:'?s| is)\b.*\bby\W*$"),
    ("name", "brand", r"""\bbrand|\bmaker\b|manufacture|who (?:makes|made|produce)
        |whose (?:make|product)|(?:what|which|the) make\b|\bcompany\b|\blogo\b"""),
    ("name", "title", r"""\btitled?\b|(?:what|which) (?:book|film|movie|album|magazine|dvd|cd
        |game)\b"""),
    ("pill", "", rf"""(?:what|which|identify)\b.*\b(?:{_PILLS}|medicine|medication|drug|meds)\b
        |\bis (?:this|that|it)\b.*\b(?:pill|capsule|caplet)\b"""),
    ("name", "name", r"\bnamed?\b|\bcalled\b|^\W*who\b(?!.*\b(?:room|there|front)\b)"),
    ("where", "", r"""^\W*(?:and )?where(?:'?s| is| are| did i (?:put|leave))\b(?!.*\b(?:from|made
        |going|held|heading|place|located)\W*$)|\b(?:find|locate) (?:my|the|a)\b
        |tell me where (?:the|my)"""),
    ("read", "", r"""what(?:'?s| is) on (?:the|this|my) (?:screen|display|page|paper|label|sign)\W*$
        |\bsay(?:s|ing)?\W*$|what\b.*\b(?:says?|written|printed) (?:on|here|there|at|in)\b
        |what(?:'?s| is) (?:written|printed)|^\W*(?:(?:can|could|would) you )?read\b
        |(?:what|any) (?:text|words?|writing)\b|what(?:'?s| is) the (?:text|writing)"""),
    ("identify", "", r"""what(?:'?s| is| are)? (?:this|that|it|these|those)(?: (?:thing|item|object
        |product)s?)?(?: (?:is|are))?(?: (?:a )?(?:picture|photo) of)?(?: (?:here|in my hand
        |i'?m holding))?\W*$|what (?:am i|i'?m|i am) (?:holding|looking at)|what (?:do|can) you see
        |^\W*describe\b|identify (?:this|it)|what(?:'?s| is) (?:in front of me|in my hand
        |in (?:this|the) (?:picture|photo|image))|what (?:item|object|product) is"""),
    ("yes-no", "", r"""^\W*(?:and |if |whether )?(?:is|are|was|were|do|does|did|has|have
        |am)\b(?! you (?:know|tell))|\b(?:tell me|know) (?:if|whether)\b"""),
)  # fmt: skip
_COMPILED = [(topic, thing, pattern(expression)) for topic, thing, expression in _RULES]
_ELLIPSIS = pattern(r"^\W*(?:and\b|what about|how about|for\b)")
_WHOLE_QUESTION = pattern(
    r"\b(?:who|when|where|which|why|is|are|does|do|what(?! about)|how(?! about))\b"
)
_ASKS_PRESENCE = pattern(r"\b(?:any|have|has|got|with|without|include\w*|there)\b")


def classify(question: str, context: str = "") -> Request:
    topic: Topic
    topic, thing = next(
        ((topic, thing) for topic, thing, rule in _COMPILED if rule.search(question)), ("open", "")
    )
    asks_presence = _ASKS_PRESENCE.search(question) or len(question.split()) <= 2
    if topic in ("yes-no", "open") and asks_presence and named_allergens(question):
        topic = "contains"
    return Request(question, topic, thing, context)


def follow_up(request: Request, previous: Request | None) -> Request:
    """ "And for children?" asks the last question again, about something else."""
    question = request.question
    if previous is None or not _ELLIPSIS.search(question) or _WHOLE_QUESTION.search(question):
        return request
    if request.topic == "open" and previous.topic in ("dose", "contains", "where", "amount"):
        return replace(request, topic=previous.topic, thing=previous.thing)
    if previous.thing == "nutrient" and re.search(pattern(NUTRIENTS), question):
        return replace(request, topic="field", thing="nutrient")
    return request
