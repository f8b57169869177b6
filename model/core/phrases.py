"""Every sentence that the assistant can say, in one place for review and translation.

A hedge must be audible: each reply that is not sure starts with one. A refusal gives its true
cause, and no wording takes a piece of the question.
"""

import re
from collections.abc import Sequence


def listed(items: Sequence[str], word: str = "and") -> str:
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else "".join(items)


def sentence(clause: str) -> str:
    return clause[:1].upper() + clause[1:] + ("" if clause.rstrip('"')[-1:] in ".!?" else ".")


def without_folders(error: Exception) -> str:
    """An error with only a file's own name left to listen to."""
    return re.sub(r"\S*[/\\]", "", str(error))


def one_clause(clauses: Sequence[str]) -> str:
    if len(clauses) == 1:
        return clauses[0]
    return BOTH.format(first=", ".join(clauses[:-1]), second=clauses[-1])


# Answers, as clauses that `sentence` finishes.
SAYS = 'it says "{text}"'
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
IS_PAST, IS_NOT_PAST = "It has expired", "It has not expired"
PAST, LEFT, TODAY = "That was {time} ago", "That is {time} from now", "That is today"
AT_LEAST = "at least {time}"
SPANS = (("day", "days"), ("month", "months"), ("year", "years"))
NO_YEAR = "No year is printed, so I can't tell if that has passed."
TWO_READINGS = "That can be read in two ways, so I can't tell if it has passed."

# Hedges.
UNSURE_NUMBERS = "I'm not sure of every number in this.\n{text}"
UNLABELLED = "I'm not sure, as no label says that this is the expiry date: {clause}"
OF_EVERYTHING = "I'm not sure which items you mean. Of them all, {clause}"
GUESS = "I think {clause}"
GUESS_IT_IS = "I think it's {clause}"
NOT_SURE_ALL = "I'm not sure which part you want, but {clause}"
LOOKS_LIKE = "it looks like {clause}"
CUT_OFF = "I'm not sure, as the text is cut off: {clause}"
UNCLEAR = "I'm not sure, as the print is unclear: {clause}"
UNSURE_NUMBER = "I'm not sure of the number: {clause}"
NOT_SURE = "I'm not sure: {clause}"
NOT_SURE_WHICH = "I'm not sure which: {clause}"
NOT_SURE_SAFE = "I can't be sure what is safe, but {clause}"
NOT_SURE_OF_REST = "I'm not sure of the rest."
DIM_LIGHT = "I'm not sure, as the light is dim: {clause}"
LAMP_UNKNOWN = "I'm not sure whether a lamp is on, but {clause}"
FROM_HELD = {
    "camera": "From the held picture: {text}",
    "picture": "From your picture: {text}",
    "screen": "From this computer's screen: {text}",
}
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
NO_GUESSES = "I can't tell that from print, and I don't guess a yes or no. I can describe it."
NO_HAZARD_ADVICE = "I can't tell whether that is safe. Please don't rely on me for that."
NO_SAFETY_ADVICE = "I can't see a warning about that, and I can't judge whether it is safe."
NO_MEDICAL_ADVICE = "I can't see a warning about that. Please ask a pharmacist or doctor."
NO_LOOSE_PILLS = "I can't identify a pill by its looks. Show me its packet, or ask a pharmacist."
NO_DEPTH = "I can't judge distance without the depth model. Run qc-assistant download to get it."
NO_DISTANCES = "I can tell nearer from farther, but I can't measure distance."
NO_OBJECTS = "I can't make out separate objects here."
NEEDS_MODEL = "I can't answer that without the {part} model. Run qc-assistant download to get it."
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

# What the captioner is taught to say before the print that it copies, for each field.
CAPTIONS = {
    **{
        field: f"the {THINGS[field][0]} is"
        for field in """date expiry made due total subtotal price change tax tip discount cash
        balance strength weight volume phone email website address password network serial model
        batch brand shop title author addressee sender doctor""".split()
    },
    **{
        field: f"the {field} is"
        for field in "time flavour seat gate destination size temperature reference code".split()
    },
    **dict.fromkeys(("dose", "warnings", "storage", "directions", "ingredients"), "it says"),
    **{field: f"the {field} is" for field in "fat sugar protein carbohydrate".split()},
    "salt": "the salt or sodium is",
    "calories": "the energy is",
    "medicine": "the medicine is",
    "product": "the product is",
    "person": "the name is",
    "count": "the quantity is",
    "account": "the account number is",
    "prescription": "the prescription number is",
    "refills": "the number of refills is",
    "hours": "the hours are",
    "error": "the error is",
}

# The conversation.
STARTING = "Starting. One moment."
READY = "Ready."
READY_TO_PRESS = "Ready. Press Enter to talk."
READY_FOR_WAKE_WORD = "Ready. Start with {word} to talk to me."
STILL_STARTING = "I'm still starting, and will answer in a moment."
READY_WITH_READER = "Ready. I'm speaking through {name}, so press Enter to talk."
FROM_ANY_PROGRAM = "From any other program, press {keys}."
READER_STARTED = "I'm speaking through {name} now."
PRESS_TO_TALK = "Press Enter to talk."
READER_ENDED = "I'm using my own voice now."
READER_SETS_RATE = "Your screen reader sets the speed."
HELP = (
    "Point the camera at something and ask about it. You can also say: describe, read everything,"
    " repeat, spell that, faster, slower, stop, hold this, look again, stop listening,"
    " start listening, or quit. The Escape key stops my speech, and the Enter key lets you talk."
    ' Say "more help" for the rest.'
)
MORE_HELP = (
    'Ask "are you sure?" to hear the printed line.'
    " In a document, say next, back, pause or continue."
    ' Say "live reading" to hear text as it comes into view, "scan this" before you turn a box,'
    ' or "find" and what to look for. Ask for the barcode, the colour or the light level.'
    ' You can also say: look at my screen, hints off, hints on, "the camera faces me",'
    ' "the camera faces away", or tour.'
)
READ_BACK = 'I read it from this print: "{text}".'
READ_BACK_UNSURE = "No, I'm not sure. " + READ_BACK
READ_FROM_CODE = 'I read it from the code, which holds "{text}".'
NOT_FROM_PRINT = "I'm not sure. That wasn't printed. It's only how it looks to me."
NOTHING_TO_CHECK = "I couldn't read an answer. That doesn't mean that it isn't there."
NO_DOCUMENT = 'Say "read everything" first.'
DOCUMENT_END = "That's the end."
LIVE_READING = 'Live reading. Say "stop" to end it.'
SCANNING = "Scanning. Turn it slowly, and keep it in view. Ask when you like."
SIDE_SEEN = "Side {number}."
SCAN_AFRESH = "It left the view, so I'm starting afresh."
SCAN_OTHER = "This looks like a different one, so I'm starting afresh."
SCAN_ENDED = "I've stopped scanning, and forgotten the sides."
FINDING = "Looking for {name}. Move slowly."
ONLY_IN_PRINT = "I can find that only where it's written."
STILL_FINDING = "Still looking."
NOT_FOUND = "I haven't found {name}, so I've stopped looking. It may still be there."
FOUND_AT = "It's at {hour} o'clock in the view, {place}."
FOUND_IN_MIDDLE = "It's in the middle of the view."
CLOCK_PLACES = (
    "straight up", "up and to your right", "up and to your right", "to your right",
    "down and to your right", "down and to your right", "straight down", "down and to your left",
    "down and to your left", "to your left", "up and to your left", "up and to your left",
)  # fmt: skip
"""From 12 o'clock, round to 11."""
HINTS = {
    "dark": "Too dark. Add light, or uncover the camera.",
    "covered": "The lens is covered.",
    "bright": "Glare. Tilt it away from the light.",
    "blank": "Only a blank surface. Move back.",
    "noisy": "Only noise. Add light.",
    "blurred": "Blurred. Move back a little.",
    "crowded": "Too much text. Move closer.",
    "moving": "Hold still.",
    "large": "Text is cut off on both sides. Move back.",
    "small": "The print is small. Move closer.",
    "good": "Good.",
}
CUT_OFF_HINTS = {
    "away": {
        "left": "Text is cut off at the left. Move the camera left.",
        "right": "Text is cut off at the right. Move the camera right.",
        "top": "Text is cut off at the top. Move the camera up.",
        "bottom": "Text is cut off at the bottom. Move the camera down.",
    },
    "towards": {
        "left": "Text is cut off at your left. Move it right.",
        "right": "Text is cut off at your right. Move it left.",
        "top": "Text is cut off at the top. Move it down.",
        "bottom": "Text is cut off at the bottom. Move it up.",
    },
}
"""By which way the camera faces, and then by the user's own side."""
HINTS_SET = {
    "words": "Aiming hints are on.",
    "tones": "Aiming hints are tones.",
    "off": "Aiming hints are off.",
}
FACING_SET = {
    "towards": "Directions are now for a camera that faces you.",
    "away": "Directions are now for a camera that faces away from you.",
}
SETTINGS_SAVED = "Settings saved."

# The first run.
TOUR = (
    'Welcome. Say "describe" to hear what is in view, "read everything" to hear its text,'
    ' or "help" for more.'
)
CAMERA_WORKS = {
    "towards": "The camera works, and I take it to face you.",
    "away": "The camera works.",
}
MICROPHONE_WORKS = "The microphone works."
MICROPHONE_SILENT = "The microphone is silent so far."
DOWNLOAD_STARTS = (
    "I need to download my models, once: {size}. If you close me, I'll resume next time."
    ' To go on without them, type "skip" and press Enter.'
)
DOWNLOAD_RESUMES = "I'm resuming the download of my models, with {size} to go."
DOWNLOAD_PROGRESS = "{percent} percent downloaded."
STILL_DOWNLOADING = "I'm still downloading my models, and {percent} percent is done."
DOWNLOAD_DONE = "The download is finished. I work offline from now on."
DOWNLOAD_SKIPPED = "I've paused the download, and will resume it when you next start me."
DOWNLOAD_FAILED = (
    "I couldn't download my models. Check the internet connection and the free disk space,"
    " then start me again, and I'll resume."
)
NOT_DOWNLOADING = "I'm not downloading anything."
GIGABYTES, MEGABYTES = "{amount:.1f} gigabytes", "{amount:.0f} megabytes"

# What the window shows as the assistant's state.
STATES = {
    "starting": "Starting",
    "downloading": "Downloading: {percent}%",
    "listening": "Listening",
    "waiting": "Press Enter to talk",
    "paused": "Not listening",
    "thinking": "Thinking",
    "held": "Holding a picture",
    "live": "Live reading",
    "scan": "Scanning",
    "find": "Looking",
}

# Replies to commands.
FASTER, SLOWER = "Faster.", "Slower."
FASTEST, SLOWEST = "That's my fastest.", "That's my slowest."
HOLDING = 'Holding this picture. Say "look again" to let it go.'
LISTENING = "I'm listening."
NOT_LISTENING = 'I\'ve stopped listening, except for the words "start listening".'
CONFIRM_QUIT = "Do you want to quit? Say yes or no."
STOPPED = "Stopped."
NOT_QUITTING = "Carrying on."
GOODBYE = "Goodbye."
NOTHING_TO_REPEAT = "I haven't answered anything yet."
NOT_UNDERSTOOD = "I didn't catch that. Please say it again."
NOTHING_HEARD = "I didn't hear anything."
YOU_SAID = "You said: {text}"
VOICE_TEST = "This is my voice."

# Faults.
KEEP_TRYING = " I'll keep trying."
CANNOT_START = "I can't start: {reason}."
FAILED = "Something went wrong, and I couldn't answer. Please try again."
CRASHED = "Something went wrong, and I have to close. Please start me again."
NO_CAMERA = "I can't find the camera. Check that it's plugged in." + KEEP_TRYING
CAMERA_BUSY = "The camera is busy or blocked. Close other programs that use it." + KEEP_TRYING
CAMERA_LOST = "I've lost the camera. Check its cable." + KEEP_TRYING
CAMERA_FROZEN = "The camera's picture has frozen." + KEEP_TRYING
CAMERA_BACK = "The camera is working again."
CANNOT_SEE = "I can't see anything, because the camera isn't working."
NO_MICROPHONE = "I can't find a microphone. You can type your questions." + KEEP_TRYING
MICROPHONE_LOST = "I've lost the microphone. You can type your questions." + KEEP_TRYING
MICROPHONE_BACK = "The microphone is working again."
OTHER_MICROPHONE = "I can't find the microphone you chose, so I'm using the default one."
OTHER_SPEAKER = "I can't find the speaker you chose, so I'm using the default one."
OTHER_VOICE = "I can't find the voice you chose, so I'm using the default one."
NO_VOICE = "My voice isn't working, so answers are only shown as text. Run qc-assistant doctor."
NO_SPEAKER = "I can't play sound, so answers are only shown as text. Run qc-assistant doctor."
CANNOT_HEAR = (
    "I can't understand speech, because its model is missing or damaged."
    " You can type your questions. Run qc-assistant download to mend it."
)
OTHER_RECOGNISER = "I can't load {wanted}, so I'm listening with {used}."
MODEL_MISSING = "The {part} model is missing or damaged. Run qc-assistant download to mend it."
NO_CAPTIONER = "I can't use the {part} model. Run qc-assistant doctor to hear why."
MODEL_REPLACED = "I can't load the chosen {part} model, so I'm using another."
GOING_WITHOUT = "I'm working without these models: {parts}."
PARTS = {
    "ocr": "text reading",
    "captioner": "captioning",
    "vlm": "picture answering",
    "detector": "object finding",
    "features": "appearance",
    "depth": "depth",
    "concepts": "concepts",
    "language": "language",
    "ranker": "ranking",
    "extractor": "answer finding",
}
NOT_CONVERTED = (
    "I couldn't prepare my quick model, so answers will be slower. Check the disk space."
)
GPU_FULL = "The graphics card is out of memory, so I'm using the processor. Answers will be slower."
SETTINGS_BROKEN = "I can't read the settings file, so I'm using the defaults. It's left as it was."
SETTINGS_PARTLY_BROKEN = (
    "The settings file has a mistake in {names}, so I'm using the default there."
)
NO_DISPLAY = "There is no display, so I'm using the terminal."
NOT_A_PICTURE = "That isn't a picture on this computer. Save it first, and then open it."
NO_WINDOW = "I can't open my window, so I'm using the terminal. Run qc-assistant doctor."
WINDOW_FAILED = "Something went wrong in my window. Please try again."
WINDOW_LOST = "My window has closed by itself. You can still talk to me, or use the terminal."
NO_HOT_KEYS = "I can't use {keys} from other programs. Choose other keys in the settings."
CANNOT_OPEN = "I can't open that: {reason}."
CANNOT_USE_CAMERA = "I can't use that camera: {reason}."
NO_PICTURE_TO_PASTE = "There's no picture to paste. Copy a picture, or a picture's file, first."
NO_SCREEN = "I can't see the screen here. Take a screenshot, and paste or open that."
READER_FAILED = "Your screen reader isn't taking my speech, so I'm using my own voice."
SETTINGS_NOT_SAVED = "I couldn't save that setting, so it lasts until I close."

# Words for reading print aloud.
MONTHS = (
    "January February March April May June July August September October November December"
).split()
UNITS = {
    "mg": ("milligram", "milligrams"),
    "mcg": ("microgram", "micrograms"),
    "\u00b5g": ("microgram", "micrograms"),
    "\u03bcg": ("microgram", "micrograms"),
    "ug": ("microgram", "micrograms"),
    "g": ("gram", "grams"),
    "kg": ("kilogram", "kilograms"),
    "ml": ("millilitre", "millilitres"),
    "cl": ("centilitre", "centilitres"),
    "dl": ("decilitre", "decilitres"),
    "l": ("litre", "litres"),
    "fl oz": ("fluid ounce", "fluid ounces"),
    "oz": ("ounce", "ounces"),
    "lb": ("pound", "pounds"),
    "lbs": ("pound", "pounds"),
    "iu": ("international unit", "international units"),
    "kcal": ("kilocalorie", "kilocalories"),
    "kj": ("kilojoule", "kilojoules"),
    "tsp": ("teaspoon", "teaspoons"),
    "tbsp": ("tablespoon", "tablespoons"),
    "hr": ("hour", "hours"),
    "hrs": ("hour", "hours"),
    "min": ("minute", "minutes"),
    "mins": ("minute", "minutes"),
    "mm": ("millimetre", "millimetres"),
    "cm": ("centimetre", "centimetres"),
    "km": ("kilometre", "kilometres"),
    "\u00b0c": ("degree Celsius", "degrees Celsius"),
    "\u00b0f": ("degree Fahrenheit", "degrees Fahrenheit"),
    "%": ("percent", "percent"),
}
CURRENCIES = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "\u00a3": ("pound", "pounds", "penny", "pence"),
    "\u20ac": ("euro", "euros", "cent", "cents"),
    "\u20b9": ("rupee", "rupees", "paisa", "paise"),
    "RM": ("ringgit", "ringgit", "sen", "sen"),
}
FRACTIONS = {
    "1/2": "one half",
    "1/3": "one third",
    "2/3": "two thirds",
    "1/4": "one quarter",
    "3/4": "three quarters",
    "1/5": "one fifth",
    "1/8": "one eighth",
    "3/8": "three eighths",
    "5/8": "five eighths",
    "7/8": "seven eighths",
}
ABBREVIATIONS = {"exp": "expiry", "mfg": "manufactured", "mfd": "manufactured", "wt": "weight"}
SYMBOLS = {
    "<": "less than",
    ">": "more than",
    "\u2264": "at most",
    "\u2265": "at least",
    "&": "and",
    "@": "at",
    "#": "hash",
    "/": "slash",
    "\\": "backslash",
    "+": "plus",
    "=": "equals",
    "_": "underscore",
    "*": "star",
    "\u00d7": "times",
}
SPELLED_SYMBOLS = {
    **SYMBOLS,
    " ": "space",
    ".": "dot",
    ",": "comma",
    "-": "dash",
    ":": "colon",
    ";": "semicolon",
    "!": "exclamation mark",
    "?": "question mark",
    "'": "apostrophe",
    "$": "dollar sign",
    "%": "percent sign",
    "(": "open bracket",
    ")": "close bracket",
}
CAPITAL = "capital {letter}"
TO, PER, POINT, AND, MINUS, OCLOCK, OH = "to", "per", "point", "and", "minus", "o'clock", "oh"
