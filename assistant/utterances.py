"""Tells commands from questions. Only a whole utterance is a command, never a word inside one."""

import re
from enum import Enum

from rapidfuzz import fuzz

from model.words import tokens


class Command(Enum):
    """Each value is a pattern for the ways of saying it, in lower case without punctuation."""

    DESCRIBE = r"describe( (it|this|that|again|the (scene|view|picture)|what you see))?"
    READ = (
        r"repeat everything|(read|reed|red) ?(every ?thing|all|it all|all of (it|this)|it|this|that"
        r"|(all )?(of )?the text|the whole (thing|page|label))?( out| aloud| out loud)?( to me)?"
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
        r"|enough"
    )
    HOLD = r"(hold|keep|freeze)( (this|that|it|the))( (picture|one|view|image))?|hold"
    LOOK = r"look again|(take )?(another|a new) (look|picture)|release( it)?|let (it )?go"
    STOP_LISTENING = r"(stop|pause) listening|go to sleep|mute( the microphone)?"
    START_LISTENING = r"(start?|resume) listening( again)?|wake up|unmute( the microphone)?"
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
MAX_COMMAND_WORDS = 10


def parse_command(text: str) -> Command | None:
    words = tokens(text)
    if len(words) > MAX_COMMAND_WORDS:
        return None
    said = " ".join(words)
    return next((command for command, rule in _COMMANDS.items() if rule.fullmatch(said)), None)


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


def is_echo(heard: str, said: str) -> bool:
    """Whether the microphone caught a stretch of our own words. A short command never counts."""
    words, ours = tokens(heard), " ".join(tokens(said))
    if len(words) < 3 and " ".join(words) != ours:
        return False
    text = " ".join(words)
    return bool(ours) and len(text) <= 1.3 * len(ours) and fuzz.partial_ratio(text, ours) >= 85
