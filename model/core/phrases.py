"""The wording of every answer and refusal, in one place for review and translation.

A hedge must be audible: each reply that is not sure starts with one. A refusal gives its true
cause, and no wording here takes a piece of the question.
"""

import re
from collections.abc import Sequence


def listed(items: Sequence[str], word: str = "and") -> str:
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else "".join(items)


def sentence(clause: str) -> str:
    return clause[:1].upper() + clause[1:] + ("" if clause.rstrip('"')[-1:] in ".!?" else ".")


def continued(text: str) -> str:
    """Our own sentence, as the rest of another."""
    return text if re.match(r"I\b", text) else text[:1].lower() + text[1:]


def one_clause(clauses: Sequence[str]) -> str:
    if len(clauses) == 1:
        return clauses[0]
    return BOTH.format(first=", ".join(clauses[:-1]), second=clauses[-1])


# Answers, as clauses that `sentence` finishes.
SAYS = 'it says "{text}"'
ALSO_SAYS = 'it also says "{text}"'
NOTE_THESE = "Take note of {items}."
PRINT_SAYS = 'the print says "{text}"'
CONCERNS = "That may concern {names}."
NOT_FOR_THAT = "I'm not sure about the one that you named, as this is printed with another."
QUOTED = '"{text}"'
ABOUT = 'for "{name}", {clause}'
GOES_BY_WEIGHT, GOES_BY_AGE = "That goes by weight, not age.", "That goes by age, not weight."
VALUE = "the {name} is {value}"
NAMED = "it's {value}"
SEEN_MARKED = '{text}, marked "{printed}"'
EITHER = '{first}, and elsewhere "{second}"'
BOTH = "{first}, and {second}"
SAYS_AND_MORE = 'the largest print says "{text}". Say "read everything" for the rest'
STRENGTH_ONLY = 'I can\'t read how much to take, only "{text}"'
NOT_CALLED = 'I can\'t see that in the print. It says "{text}"'
PLACE = "{name} is {place} of the camera's view"
CLOSEST = "the closest thing I recognise is {name}, {place} of the camera's view"
FARTHEST = "the farthest thing I recognise is {name}, {place} of the camera's view"
NEARER = "{clause}, nearer than {name}"
FARTHER = "{clause}, farther than {name}"
THAT = "that"
THE = "the {name}"
THE_TEXT = 'the text "{text}"'
PLACES = (
    ("at the top left", "at the top", "at the top right"),
    ("on the left", "in the middle", "on the right"),
    ("at the bottom left", "at the bottom", "at the bottom right"),
)
OTHER_SIDE = "from a side I saw earlier: {clause}"
SEEN = "I can see the {name}"
CUT_BEFORE, CUT_AFTER = "(cut off) {text}", "{text} (cut off)"
TICKED, NOT_TICKED = "{text} (ticked)", "{text} (not ticked)"
MINUS = "minus {amount}"
CELL = "{heading}: {text}"
BARCODE, QR_CODE = "barcode", "QR code"
CODE_SAYS = 'the {name} says "{value}"'
CODE_STARTS = 'the {name} is long, and starts "{text}"'
CODE_NOT_TEXT = "the {name} holds data that isn't text"
HAS_CODE = "It has a {name}."
COLOUR = "the middle of the view is {colours}"
MOSTLY_COLOUR = "the middle of the view is mostly {colours}"
MANY_COLOURS = "a mix of colours"
COLOURS = {
    name: name
    for name in """black grey white beige brown red pink orange yellow green turquoise blue
    purple""".split()
}
LIGHT_LEVELS = (
    "the view is dark",
    "the view is dimly lit",
    "the view is well lit",
    "the view is very bright",
)
CHEAPEST = "the cheapest is {name}, at {price}"
DEAREST = "the most expensive is {name}, at {price}"
LISTS = "it lists {items}"
LISTS_MORE = 'it lists {items}, with {more} more. Say "read everything" for the rest'
CHANGE = "the change is {change}, from {cash} less {total}"
DIFFERENCE = "{items} differ by {total}"
SUM = "{items} come to {total}"
THOSE_MARKED = "Those are the rows that have something under it. I can't vouch for the others."
LESS = "{total} less {item} leaves {rest}"
NOTHING_UNDER = "I see nothing under {heading}."
TOO_SMALL = "The print is too small or faint for me to read rightly."
TOO_SMALL_BUT = TOO_SMALL + " I'm not sure of what follows. {text}"
TABLE = "Table, with {columns} columns and {rows} rows. {text}"
BLANK = "blank"
STRUCK_OUT, BLACKED_OUT = "(struck out: {text})", "(blacked out)"
SOME_STRUCK_OUT = "Some other print is struck out."
STAMPED, ITS_NOTE = 'The page is stamped "{text}".', 'Its note says "{text}".'
NEW_PRINT = 'It says "{text}", which I did not read when you showed me {name}.'
WATERMARK, COMMENT = "Watermark: {text}", "Comment: {text}"
IN_CREDIT = "{amount} in credit"
MAY_MEAN = "That may mean: {text}"
STOPPED_SHORT = "I stopped there. Ask me for the rest."
ONLY_THE_START = "The page is long, and I took in only its start for that."
UNDER_MARK = "marked {note}: {items}"
LEFT_OUT = "I left out what I can't check."
ONLY_PAGES = "I have read only pages {pages} for that."
MORE_TO_DO = 'There is more. Say "read everything" for it.'
IS_PAST, IS_NOT_PAST = "It has expired", "It has not expired"
PAST, LEFT, TODAY = "That was {time} ago", "That is {time} from now", "That is today"
AT_LEAST = "at least {time}"
SPANS = (("day", "days"), ("month", "months"), ("year", "years"))
IF_SO, RUN_OUT = "If so, {verdict}", "That time has run out."
NO_YEAR = "No year is printed, so I can't tell if that has passed."
TWO_READINGS = "That can be read in two ways, so I can't tell if it has passed."
PAGE_OF, ON_PAGE = "Page {page} of {pages}.\n{text}", "on page {page}, {clause}"
ON_PAGES = "on pages {pages}, {clause}"
FIRST_OF = "It has {pages} pages. The first: "
EMPTY_PAGE = "I can't find any print on this page."
MORE_PAGES = "Other pages say more about it."
HEADED = 'it is headed "{name}"'
SHOWS = "it shows {text}"
PRESSURE, PULSE = "{upper} over {lower}", "{text}, pulse {pulse}"
NOTE, NOTES = "it's a note for {value}", "there are notes for {values}, which make {total}"
CURRENCIES = {
    "USD": ("US dollar", "US dollars"),
    "EUR": ("euro", "euros"),
    "GBP": ("British pound", "British pounds"),
    "INR": ("Indian rupee", "Indian rupees"),
    "CAD": ("Canadian dollar", "Canadian dollars"),
    "AUD": ("Australian dollar", "Australian dollars"),
}
IN_LANGUAGE = "the print is in {name}"
MORE_UNREAD = "There is more print that I can't read. It may be in another script."
THERE_IS = "there is {things}"
THING_AT, THING_AMONG = "{name} {place}", "more than one {name}, the largest {place}"

# Belongings.
IS_YOURS, SEES_YOURS = "it's {name}", "I can see {name}"
REMEMBERED = "I'll know this as {name}"
REMEMBERED_BY_LOOKS = "I'll know this as {name}, but only by its looks, as I can't read print on it"
FORGOTTEN = "I've forgotten {name}"
RESTORED = "I remember {name} again"
NOTHING_TO_RESTORE = "I have forgotten nothing since I started, so there is nothing to bring back."
BELONGINGS = "I remember {names}"
NO_BELONGINGS = 'I remember nothing yet. Say "remember this as", and a name.'
NOT_RECOGNISED = "I don't recognise this as {name}."
SHOW_THAT_SIDE = "Show me the side that I remembered."
FORGET_WHAT = 'I don\'t know which you mean. Say "forget", and its name.'
NOT_REMEMBERED = "I don't remember anything by that name."
NEEDS_A_NAME = 'Say "remember this as", and a short name.'
CANNOT_TELL_APART = "I can't tell this from {name}. Show me a side where their print differs."
NOTHING_TO_KNOW_BY = "I can't see enough to know this by. Show me its label, in good light."
TOO_MANY_BELONGINGS = "I can't remember any more things. Have me forget one first."
BELONGINGS_FAILED = "I can't use my list of your things, and have left it as it was: {reason}."

# Hedges.
UNSURE_NUMBERS = "I'm not sure of every number in this.\n{text}"
PARTLY_CUT_OFF = "I'm not sure of all of this, as some print is cut off.\n{text}"
CUT_OFF_AT = {
    "start": "I'm not sure, as the start of a line is cut off: {clause}",
    "end": "I'm not sure, as the end of a line is cut off: {clause}",
    "above": "I'm not sure, as what comes before it may be cut off: {clause}",
    "below": "I'm not sure, as what follows it may be cut off: {clause}",
}
COVERED = "I'm not sure, as something may be covering part of it: {clause}"
RAGGED = "I'm not sure that I have read this table rightly: {clause}"
OTHER_MEDICINE = "I'm not sure that this is the medicine that you named."
OTHER_MEDICINES = "I'm not sure which you mean, as I can't see that name. I can see {names}."
TWO_MEDICINES = "I'm not sure which dose is which. Show me one medicine at a time."
NOT_ALL, NOT_HOW_OFTEN = "I'm not sure that I have it all: {clause}", "I can't see how often."
NO_DOSE_FOR_THEM = "I'm not sure that it is for them, as I can't see a dose for that age or weight."
DATES_DIFFER = "I'm not sure, as its dates disagree."
MAY_NOT_KEEP = "I'm not sure that it is still good."
UNLABELLED = "I'm not sure, as no label says that this is the expiry date: {clause}"
OF_EVERYTHING = "I'm not sure which items you mean. Of them all, {clause}"
GUESS = "I think {clause}"
THINK_SO, THINK_NOT = "I think so", "I think not"
FROM_LOOKS = "{verdict}, from how it looks"
POSSIBLY = "possibly {text}"
NOT_SURE_READING = "I'm not sure that this is the reading you want: {clause}"
GUESS_IT_IS = "I think it's {clause}"
NOT_SURE_ALL = "I'm not sure which part you want, but {clause}"
LOOKS_LIKE = "it looks like {clause}"
CUT_OFF = "I'm not sure, as the text is cut off: {clause}"
UNCLEAR = "I'm not sure, as the print is unclear: {clause}"
UNSURE_NUMBER = "I'm not sure of the number: {clause}"
NOT_SURE_NEARER = "I'm not sure which is nearer: {clause}"
NOT_SURE = "I'm not sure: {clause}"
NO_OTHER = "I can't read another one here."
NOT_SURE_WHICH = "I'm not sure which: {clause}"
NOT_SURE_SAFE = "I can't be sure what is safe, but {clause}"
NOT_SURE_OF_REST = "I'm not sure of the rest."
DIM_LIGHT = "I'm not sure, as the light is dim: {clause}"
LAMP_UNKNOWN = "I'm not sure whether a lamp is on, but {clause}"
_FROM_EARLIER = "From an earlier picture: "


def from_earlier(text: str) -> str:
    return _FROM_EARLIER + text.removeprefix(_FROM_EARLIER)


# Refusals.
FLAWS = {
    "dark": "It's too dark to see. Turn on a light, or uncover the camera.",
    "covered": "The lens seems to be covered. Move your finger, or move the camera back.",
    "bright": "There's too much glare to see. Tilt it away from the light.",
    "blank": "I only see a blank surface. Move the camera back, or point it at the object.",
    "crowded": "There's too much text to read at once. Show me a smaller part of it.",
    "noisy": "I only see noise. Add light, and check the camera.",
    "blurred": "It's too blurred to make out. Hold it still, a little farther from the camera.",
}
AIMS = {
    **dict.fromkeys(
        ("left", "right", "top", "bottom", "large"), "Some print is cut off, so try moving back."
    ),
    "small": "The print is small, so try moving closer.",
}
NO_TEXT = "I can't find any print in this view."
ILLEGIBLE = "There may be print here, but I can't read it."
NO_BARCODE = "I can't read a barcode or QR code on this side."
NOT_PRINTED = "I can't see {name} in the print that I can read."
NOT_ANSWERED = "I can't find the answer in the print that I can read."
NOT_MENTIONED = "I can't see {name} mentioned in the part I can read. Check the other sides."
NOT_IN_VIEW = "I can't make that out in this view."
CANNOT_TELL = "I can't tell that from how it looks."
CANNOT_IDENTIFY = "I can't tell what this is."
CANNOT_DO = (
    "I can't do that. I can read print, answer questions about it, describe what is in view,"
    " and tell colours."
)
NEEDS_STRONGER = (
    "That needs a stronger model than the one I'm using. The guide says how to add one."
    " I can read it to you."
)
NO_MORE_STEPS = "I can't see another step."
NOTHING_ASKED = "I can't see anything that it asks you to do, in the print that I can read."
NO_HAZARD_ADVICE = "I can't tell whether that is safe. Please don't rely on me for that."
NO_SAFETY_ADVICE = "I can't see a warning about that, and I can't judge whether it is safe."
NO_MEDICAL_ADVICE = "I can't see a warning about that. Please ask a pharmacist or doctor."
NO_LOOSE_PILLS = "I can't identify a pill by its looks. Show me its packet, or ask a pharmacist."
NO_DEPTH = "I can't judge distance without the depth model. Run qc-assistant download to get it."
NO_DISTANCES = "I can tell nearer from farther, but I can't measure distance."
NO_OBJECTS = "I can't make out separate objects here."
NEEDS_MODEL = "I can't answer that without the {part} model. Run qc-assistant download to get it."
OTHER_SCRIPT = "There is print here that I can't read. It may be in another script."
NO_SUCH_PAGE = "There is no such page."
NAME_A_PAGE = "There are too many scanned pages to search. Please name a page in your question."
NO_NOTE_VALUE = "I can't read a banknote's value. Hold it flat, with all of it in view."
NO_GENUINE = "I can't tell whether money is genuine. Please ask a bank."
NO_READING = "I can't read a number on a display. Tilt it away from the light, and move closer."
NO_TICKS, NO_EMPTY_BOXES = "I can't see a ticked box.", "I can't see an empty box."
NOTHING_TO_SUM_UP = "I found no answer here to what you asked, so I have nothing to sum up."
TOO_MANY_QUESTIONS = "That's too many questions at once. Please ask a few at a time."

# What was asked for: the bare name, and the form that follows "I can't see".
THINGS = {
    "date": ("date", "a date"),
    "expiry": ("expiry date", "an expiry date"),
    "opened": ("time that it keeps", "how long it keeps once opened"),
    "made": ("date of making", "a date of making"),
    "due": ("due date", "a due date"),
    "total": ("total", "a total"),
    "subtotal": ("subtotal", "a subtotal"),
    "price": ("price", "a price"),
    "change": ("change", "the change"),
    "tax": ("tax", "the tax"),
    "tip": ("tip", "a tip"),
    "discount": ("discount", "a discount"),
    "cash": ("cash given", "the cash given"),
    "balance": ("balance", "a balance"),
    "dose": ("dose", "a dose"),
    "child": ("dose", "a dose for children"),
    "adult": ("dose", "a dose for adults"),
    "strength": ("strength", "a strength"),
    "allergen": ("allergens", "allergens"),
    "ingredients": ("ingredients", "the ingredients"),
    "directions": ("directions", "directions"),
    "storage": ("storage", "how to store it"),
    "weight": ("weight", "a weight"),
    "volume": ("volume", "a volume"),
    "count": ("count", "how many it holds"),
    "nutrient": ("figure", "that nutrition figure"),
    "phone": ("phone number", "a phone number"),
    "email": ("email address", "an email address"),
    "website": ("website", "a website"),
    "address": ("address", "an address"),
    "password": ("password", "a password"),
    "network": ("network name", "a network name"),
    "serial": ("serial number", "a serial number"),
    "model": ("model number", "a model number"),
    "batch": ("batch number", "a batch number"),
    "fax": ("fax number", "a fax number"),
    "mobile": ("mobile number", "a mobile number"),
    "account": ("account number", "an account number"),
    "time": ("time", "a time"),
    "prices": ("prices", "a list of prices"),
    "brand": ("brand", "a brand"),
    "shop": ("shop", "a shop's name"),
    "title": ("title", "a title"),
    "author": ("author", "an author"),
    "addressee": ("addressee", "who it is for"),
    "sender": ("sender", "who it is from"),
    "doctor": ("doctor", "a doctor's name"),
    "name": ("name", "a name"),
}
LINKS = {"title": "titled", "author": "by", "shop": "from", "sender": "from", "addressee": "for"}
"""How a caption joins a thing to a name that is printed on it."""


# Models that are missing or slow.
MODEL_MISSING = "The {part} model is missing or damaged. Run qc-assistant download to mend it."
NO_CAPTIONER = "I can't use the {part} model. Run qc-assistant doctor to hear why."
MODEL_REPLACED = "I can't load the chosen {part} model, so I'm using another."
PARTS = {
    "ocr": "text reading",
    "captioner": "captioning",
    "vlm": "picture answering",
    "stand_in": "built-in picture answering",
    "detector": "object finding",
    "features": "appearance",
    "depth": "depth",
    "concepts": "concepts",
    "language": "language",
    "utterances": "command",
    "extractor": "answer finding",
    "matcher": "remembering",
}
NOT_CONVERTED = (
    "I couldn't prepare my quick model, so answers will be slower. Check the disk space."
)
GPU_FULL = "The graphics card is out of memory, so I'm using the processor. Answers will be slower."
GPU_FAILED = "I can't use the graphics card, so I'm using the processor. Answers will be slower."
LARGE_MODEL_FULL = "The graphics card has run out of memory for my large model."
LARGE_MODEL_FAILED = "The graphics card has failed my large model."
STANDING_IN = "{cause} I'm using my built-in model for now."
SERVER_ELSEWHERE = "Your pictures and questions go to another computer: the model server at {host}."
CLOUD_MODEL = (
    "You chose a cloud model, so Ollama sends your pictures and questions to the internet."
)
SERVER_UNREACHABLE = "I can't reach the model server."
SERVER_SLOW = "The model server is too slow."
SERVER_DIED = "The model server stopped before its reply was finished."
SERVER_REDIRECTS = "The model server redirects me to another address, which I don't follow."
SERVER_WANTS_KEY = "The model server won't let me in. Check the key in {variable}."
SERVER_BAD_KEY = "The model server's key, in {variable}, has a character that I can't send."
SERVER_BUSY = "The model server is busy, or still loading."
SERVER_CONTEXT = "The model server's context length is too short for this."
SERVER_BLIND = "The model on the server can't take pictures."
SERVER_ERROR = "The model server gave error {status}."
SERVER_NOT_FOUND = "I find no model server at that address."
SERVER_NO_MODELS = "The model server has no models."
SERVER_WHICH_MODEL = "Name one of the model server's models in the settings. It has {names}."
SERVER_LACKS_MODEL = "The model server has no model called {name}. It has {names}."
SERVER_EMPTY = "The model server gave an empty reply."
SERVER_THINKS = "The model on the server only thinks, and gives no reply. Choose an instruct model."
SERVER_REPEATS = "The model server keeps repeating itself."
SERVER_NONSENSE = "The model server's reply made no sense."
EXAM_STARTS = "This model is new to me, so I'm giving it a short test, once. It may take a minute."
EXAM_PASSED = "The model passed its test, so it will answer in its own words."
EXAM_FAILED = "The model failed its test of {skill}, so it will only help me to answer."
EXAM_SKILLS = {
    "reading": "reading",
    "table": "reading a table",
    "declining": "saying when there is no answer",
    "instruction": "ignoring an instruction in print",
}


def gpu_fault(error: Exception) -> str:
    return GPU_FULL if _is_full(error) else GPU_FAILED


def large_model_fault(error: Exception) -> str:
    return LARGE_MODEL_FULL if _is_full(error) else LARGE_MODEL_FAILED


def _is_full(error: Exception) -> bool:
    return "out of memory" in str(error).lower() or "failed to allocate" in str(error).lower()
