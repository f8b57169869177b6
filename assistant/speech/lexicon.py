"""The words for what is printed as a figure, a sign or an abbreviation."""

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
    "%rh": ("percent humidity", "percent humidity"),
}
CURRENCIES = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "\u00a3": ("pound", "pounds", "penny", "pence"),
    "\u20ac": ("euro", "euros", "cent", "cents"),
    "\u20b9": ("rupee", "rupees", "paisa", "paise"),
    "RM": ("ringgit", "ringgit", "sen", "sen"),
}
SCALES = {
    "k": "thousand",
    "m": "million",
    "bn": "billion",
    **{word: word for word in ("thousand", "lakh", "million", "crore", "billion")},
}
BALANCES = {"CR": "credit", "DR": "debit"}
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
    "\u2713": "ticked",
    "\u2714": "ticked",
    "\u25cf": "marked",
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
    "\u00b1": "plus or minus",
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
POWERS, POWER = {"2": "squared", "3": "cubed"}, "to the power {number}"
NOTE = "note {number},"
