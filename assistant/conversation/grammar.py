"""Tells commands from questions. Only a whole utterance is a command, never a word inside one."""

import re
from enum import Enum

from rapidfuzz import fuzz

from model.core.page_names import page_named_in
from model.core.words import tokens

_ALL_THE_TEXT = "(this|everything|it all|(all )?(the|this) (text|page|document|letter))"


class Command(Enum):
    """Each value is a pattern for the ways of saying it, in lower case without punctuation."""

    DESCRIBE = r"describe( (it|this|that|again|the (scene|view|picture)|what you see))?"
    READ = (
        r"repeat everything|(read|reed|red) ?(every ?thing|all|it all|all of (it|this)|it|this|that"
        r"|(all )?(of )?the text|(the|this) (whole )?(page|document)|the whole (thing|label))"
        r"?( out| aloud| out loud)?( to me)?"
    )
    REPEAT = (
        r"repeat( (that|it|this|the (last )?answer))?|(say (that |it )?)?again|pardon"
        r"|what did you say"
    )
    SPELL = r"spel(l|led|t)( (that|it|this))?( out)?|how (do you spell|is) (that|it)( spel(led|t))?"
    FASTER = r"((speak|talk|go|read) )?(a (bit|little) )?(faster|quicker)|speed up"
    SLOWER = r"((speak|talk|go|read) )?(a (bit|little) )?(slower|more slowly)|slow down"
    STOP = (
        r"(stop ?)+( (it|that|talking|speaking|reading))?|(be )?quiet|cancel|never ?mind|shut up"
        r"|enough|forget (about )?it"
    )
    HOLD = r"(hold|keep|freeze)( (this|that|it|the))( (picture|one|view|image))?|hold"
    LOOK = r"look again|(take )?(another|a new) (look|picture)|release( it)?|let (it )?go"
    STOP_LISTENING = r"(stop|pause) listening|go to sleep|mute( the microphone)?"
    START_LISTENING = r"(start?|resume) listening( again)?|wake up|unmute( the microphone)?"
    NEXT = r"(the )?next( (sentence|line|one))?|(go |skip )?forward"
    BACK = r"(go )?back( (a|one) (sentence|line))?|(the )?previous( (sentence|line|one))?"
    NEXT_ROW = r"((go|move) to )?(the )?next row|(go |move )?down (a|one) row|row down"
    PREVIOUS_ROW = r"((go|move) to )?(the )?previous row|(go |move )?(back|up) (a|one) row|row up"
    NEXT_COLUMN = r"((go|move) to )?(the )?next (column|cell)|(go |move )?right (a|one) column"
    PREVIOUS_COLUMN = (
        r"((go|move) to )?(the )?previous (column|cell)|(go |move )?(back|left) (a|one) column"
    )
    NEXT_PAGE = r"((go|move|turn|skip) (on )?to |read )?(the )?next page|turn (the page|over)"
    PREVIOUS_PAGE = (
        r"((go|move|turn) (back )?to |read )?(the )?previous page|(go )?back (a|one) page"
    )
    NEXT_HEADING = r"((go|move|skip) to )?(the )?next (heading|section)"
    PREVIOUS_HEADING = (
        r"((go|move) (back )?to )?(the )?previous (heading|section)|(go )?back a heading"
    )
    NEXT_PARAGRAPH = r"((go|move|skip) to )?(the )?next paragraph|skip (this |the )?paragraph"
    PREVIOUS_PARAGRAPH = r"((go|move) (back )?to )?(the )?previous paragraph|(go )?back a paragraph"
    COPY_ANSWER = r"copy( (that|it|the answer))?( to (the|my) clipboard)?"
    COPY_TEXT = rf"copy {_ALL_THE_TEXT}( to (the|my) clipboard)?"
    SAVE_ANSWER = r"save (that|the answer)( (to|as|in) a( text)? file)?"
    SAVE_TEXT = rf"save( it| {_ALL_THE_TEXT})?( (to|as|in) a( text)? file)?"
    PAUSE = r"(pause|paws)( (it|that|reading))?|wait"
    CONTINUE = r"(continue|resume|carry on|go on|keep)( reading)|continue|resume|(carry|go|read) on"
    SURE = (
        r"(are you|you) (really |quite )?(sure|certain)( (about|of) (that|it|this))?"
        r"|how do you know( that)?|where does it say (that|so)|read (me )?(that|the) line( back)?"
    )
    LIVE = (
        r"(start |begin |turn on )?(live (reading|read|text)|read(ing)? live)( on)?|start reading"
        r"|read (as i (go|move)|continuously)"
    )
    SCAN = r"(start )?scan(ning)?( (it|this|that|(this|the) (bottle|box|jar|can|tin|pack\w*)))?"
    SWEEP = (
        r"(start )?(sweep|sweeping|swipe|sweet)( (it|this|(this|the) (page|letter|document)))"
        r"|(start )?sweep(ing)?|read (it|this|(this|the) (page|letter)) in parts"
    )
    FINISH = (
        r"(stop|end|finish|cancel) (the )?(scan(ning)?|live reading|looking|finding|search(ing)?)"
        r"|live reading off|(stop|end|finish) (the )?sweep(ing)?|(im |i am |all )?(done|finished)"
    )
    SCREEN = (
        r"(look at|ask about) (my|the) (computer )?screen|(describe|whats on|what is on) my screen"
        r"|(take a )?screen ?shot"
    )
    READ_SCREEN = r"read my (computer )?screen"
    HINTS_ON = r"(turn )?((aiming )?hints on|on (the )?(aiming )?hints)|hints as words"
    HINTS_OFF = r"(turn )?((aiming )?hints off?|off (the )?(aiming )?hints)|(no|stop) hints"
    HINT_TONES = r"hints (as|in) tones|use tones"
    FACES_ME = r"(the )?camera (faces|is facing|facing|points at) (towards? )?me"
    FACES_AWAY = r"(the )?camera (faces|is facing|facing|points) away( from me)?"
    UNDO = (
        r"undo( (that|it|this|(that|the|the last|my last) (change|setting)))?|change (it|that) back"
    )
    SKIP = r"skip( (it|the download))?|(stop|pause|cancel) (the )?download(ing)?"
    TOUR = r"((start|give me|take) )?(the |a )?tour( again)?"
    MORE_HELP = r"more (help|commands)|what else can (i say|you do)"
    HELP = r"help( me)?|what can (i say|you do)|(list )?(the )?commands"
    QUIT = r"(quit|exit|close)( the (app|program|assistant))?|good ?bye|shut down"
    YES = r"(yes|yeah|yep|y|sure|confirm)( (quit|i do|i am))?"
    NO = r"(no|nope|n)( (dont|do not)( quit)?)?"


_BEFORE = r"((hey|ok|okay|now|and|um|uh|please|just|(can|could|would|will) you) )*"
_AFTER = r"( (please|now|thanks|thank you|for me))*"
_COMMANDS = {command: re.compile(f"{_BEFORE}({command.value}){_AFTER}") for command in Command}
_FILLER = re.compile(
    r"((u+[hm]+|h?m+|a+h+|o+h*|huh|so|well|you|the|ok|okay|right|alright|good|great|cool|bye"
    r"|hi|hello|thanks|thank you)( very much| so much| for watching)?( |$))*"
)
_SEARCH = re.compile(
    rf"{_BEFORE}(help me (to )?)?(find|look for|search for|watch for|locate)( me)?"
    rf" (?P<target>\S{{1,40}}( \S{{1,40}}){{0,5}}?){_AFTER}",
    re.IGNORECASE,
)
_TO_A_PAGE = re.compile(rf"{_BEFORE}((go|turn|move|skip|jump)( back)? to |read |open )?(please )?")
_NOT_A_THING = re.compile(r"^(out|what|when|who|how|if|whether)\b|\band\b", re.IGNORECASE)
MAX_COMMAND_WORDS = 10


def parse_command(text: str) -> Command | None:
    words = tokens(text)
    if len(words) > MAX_COMMAND_WORDS:
        return None
    said = " ".join(words)
    return next((command for command, rule in _COMMANDS.items() if rule.fullmatch(said)), None)


def parse_search(text: str) -> str | None:
    """What "find the exit" is after: "the exit". "Find out what it costs" is a question."""
    match = _SEARCH.fullmatch(
        " ".join(re.sub(r"[\"\u201c\u201d]|[,.?!]+(?= |$)", "", text).split())
    )
    return match["target"] if match and not _NOT_A_THING.search(match["target"]) else None


def parse_page(text: str) -> int | None:
    """The number in "go to page 12"."""
    number, rest = page_named_in(" ".join(tokens(text)))
    return number if _TO_A_PAGE.fullmatch(f"{rest} ".lstrip()) else None


def is_filler(text: str) -> bool:
    """A murmur or a courtesy, which is also what Whisper makes of a cough."""
    words = tokens(text)
    return len(words) <= MAX_COMMAND_WORDS and bool(_FILLER.fullmatch(" ".join(words)))


def after_wake_word(text: str, wake_word: str) -> str | None:
    """What follows the wake word, or None if the text does not start with it."""
    wanted = "".join(tokens(wake_word))
    words = list(re.finditer(r"[\w'\u2019]+", text))[: len(wake_word.split()) + 2]
    starts = [0, 1] if words and words[0].group().lower() in ("hey", "hi", "ok", "okay") else [0]
    scored = [
        (fuzz.ratio("".join(tokens(text[words[start].start() : word.end()])), wanted), word.end())
        for start in starts
        for word in words[start:]
    ]
    score, end = max(scored, default=(0, 0))
    return text[end:].lstrip(" ,.!?:;") if score >= 82 else None
