"""Tells commands from questions. Only a whole utterance is a command, never a word inside one."""

import re

from assistant.conversation.commands import COMMANDS
from assistant.conversation.declaring import AFTER, BEFORE, Command
from assistant.core.messages import Click, Press
from model.core.page_names import page_named_in
from model.core.words import tokens

_FILLER = re.compile(
    r"((u+[hm]+|h?m+|a+h+|o+h*|huh|so|well|you|the|ok|okay|right|alright|good|great|cool|bye"
    r"|hi|hello|thanks|thank you)( very much| so much| for watching)?( |$))*"
)
_SEARCH = re.compile(
    rf"{BEFORE}(help me (to )?)?(find|look for|search for|watch for|locate)( me)?"
    rf" (?P<target>\S{{1,40}}( \S{{1,40}}){{0,5}}?){AFTER}",
    re.IGNORECASE,
)
_TO_A_PAGE = re.compile(rf"{BEFORE}((go|turn|move|skip|jump)( back)? to |read |open )?(please )?")
_NOT_A_THING = re.compile(r"^(out|what|when|who|how|if|whether)\b|\band\b", re.IGNORECASE)
_CLICKS: dict[Click, tuple[str, str]] = {
    "double-click": (r"double[- ]?(?:click|press|tap)", ""),
    "right-click": (r"(?:right|write)[- ]?click", ""),
    "press": (
        r"press|(?:left[- ]?)?click|push|hit",
        r"|tap|open|select|choose|pick|(?:go|switch) to(?! page)",
    ),
    "tick": (r"tick", r"|check(?=.* (?:check)?box$)"),
    "untick": (r"un-?(?:tick|check)", ""),
}
"""Their verbs, and those that mean it only while the screen is held."""
_WHEN_IT_SAYS = re.compile(
    rf"{BEFORE}((tell|alert|warn) me|let me know|wait|watch) (when|if|once|until|till)"
    rf" (it|(the|this|my) (window|screen)) (says|shows|reads)"
    rf" (?P<words>.{{1,80}}?){AFTER}",
    re.IGNORECASE,
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_NUMBERS = ("one|won", "two|to|too", "three", "four|for", "five", "six")
MAX_COMMAND_WORDS, MAX_NAME = 10, 200


def parse_command(text: str, on_screen: bool = False) -> Command | None:
    words = tokens(text)
    if len(words) > MAX_COMMAND_WORDS:
        return None
    said = " ".join(words)
    return next((one for one in COMMANDS.values() if one.is_said(said, on_screen)), None)


def _bare(text: str) -> str:
    return " ".join(re.sub(r"[\"\u201c\u201d]|[,.?!]+(?= |$)", "", text).split())


def parse_press(text: str, on_screen: bool = False) -> Press | None:
    """As in "press Try again". All that follows is the name: "Install now" is not "Install"."""
    asks = text.rstrip().endswith("?") and not re.match(
        r"(?i)\W*\w+ you\b", text
    )  # "Push or pull?"
    if len(text) > MAX_NAME or (asks and not on_screen):
        return None
    for how, (verbs, more) in _CLICKS.items():
        wording = rf"(?i){BEFORE}(?:{verbs}{more * on_screen}):? (?P<name>.+)"
        if found := re.fullmatch(wording, _bare(text)):
            return Press(how, found["name"])
    return None


def parse_choice(text: str, names: tuple[str, ...]) -> int | None:
    """Which of these "the second one" or "number 2" is, or "the music one" if only one has that."""
    said = " ".join(tokens(text))
    words = set(tokens(text)) - set("the one beside under by for to please".split())
    named = [n for n, name in enumerate(names) if words and words <= set(tokens(name))]
    named *= not (words & {"no", "not", "yes"} or any(map(str.isdecimal, words)))
    for n in range(len(names)):
        last = "|last" * (n == len(names) - 1)
        number = rf"(number )?({n + 1}|{_NUMBERS[n]})|(the )?({_ORDINALS[n]}{last})( one)?"
        if re.fullmatch(rf"{BEFORE}((press|click) (?=the |number ))?({number}){AFTER}", said):
            named.append(n)
    return named[0] if len(set(named)) == 1 else None


def parse_awaited(text: str) -> str | None:
    """The words in "tell me when it says finished"."""
    found = _WHEN_IT_SAYS.fullmatch(_bare(text))
    return found["words"] if found and tokens(found["words"]) else None


def parse_search(text: str) -> str | None:
    """What "find the exit" is after: "the exit". "Find out what it costs" is a question."""
    match = _SEARCH.fullmatch(_bare(text))
    return match["target"] if match and not _NOT_A_THING.search(match["target"]) else None


def parse_page(text: str) -> int | None:
    """The number in "go to page 12"."""
    number, rest = page_named_in(" ".join(tokens(text)))
    return number if _TO_A_PAGE.fullmatch(f"{rest} ".lstrip()) else None


def is_filler(text: str) -> bool:
    """A murmur or a courtesy, which is also what Whisper makes of a cough."""
    words = tokens(text)
    return len(words) <= MAX_COMMAND_WORDS and bool(_FILLER.fullmatch(" ".join(words)))
