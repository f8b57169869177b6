"""What some words mean to the conversation: by the grammar, and then by the utterance model."""

from typing import NamedTuple, Protocol

from assistant.conversation.grammar import (
    Command,
    is_filler,
    parse_command,
    parse_page,
    parse_search,
)
from assistant.core.pauses import AT_ONCE, BRIEF, LONG, USUAL
from model.answering.understanding.summing_up import asks_to_sum_up
from model.answering.understanding.utterances import ENDING, OVERHEARD
from model.core.memory_orders import parse_order
from model.core.words import tokens

LIKELY_COMMAND = 0.4
FINISHED, UNFINISHED = 0.5, 0.7


class Model(Protocol):
    def meant(self, text: str) -> dict[str, float]: ...

    def unfinished(self, text: str) -> float: ...


class Meaning(NamedTuple):
    command: Command | None = None
    exact: bool = False
    """It is in the grammar, and so needs no model."""
    overheard: float = 0.0
    ending: float = 0.0
    unfinished: float = 0.0


class Interpreter:
    def __init__(self, model: Model | None = None) -> None:
        self.model = model
        """Until it is set, all that is not in the grammar is a question."""
        self.hears_late_endings = True
        """If the microphone closes after a turn, that must not end early."""

    def __call__(self, text: str) -> Meaning:
        command = parse_command(text)
        if command or self.model is None:
            return Meaning(command, bool(command))
        chances, unfinished = self.model.meant(text), self.model.unfinished(text)
        commands = {one: chances.get(one.name.lower(), 0.0) for one in Command}
        best = max(commands, key=lambda one: commands[one])
        likely = commands[best] >= LIKELY_COMMAND
        likely &= not _may_be_a_question(best, tokens(text))
        known = (parse_order, parse_search, asks_to_sum_up)
        likely &= parse_page(text) is None and not any(parse(text) for parse in known)
        return Meaning(
            best if likely else None, False, chances[OVERHEARD], chances[ENDING], unfinished
        )

    def patience(self, text: str) -> float:
        """How long a silence ends a turn that has these words so far."""
        return max(self._patience(text), 0 if self.hears_late_endings else USUAL)

    def _patience(self, text: str) -> float:
        meaning = self(text)
        if meaning.exact:
            return AT_ONCE if meaning.command in (Command.STOP, Command.PAUSE) else BRIEF
        broken_off = meaning.unfinished > 0.95 and len(tokens(text)) < 8  # too little to judge by
        if self.model is None or (meaning.overheard > 0.5 and not broken_off) or is_filler(text):
            return USUAL
        if meaning.unfinished > UNFINISHED or text.endswith(("...", ",", "-")):
            return LONG
        return BRIEF if meaning.unfinished < FINISHED else USUAL


def _may_be_a_question(command: Command, words: list[str]) -> bool:
    """ "What does it say?" has its own answer, and "the screen" may be one that is in view."""
    if command in (Command.SCREEN, Command.READ_SCREEN):
        return not any(word == "my" or word.endswith("shot") for word in words)
    return command in (Command.READ, Command.DESCRIBE) and words[:1] in (["what"], ["whats"])
