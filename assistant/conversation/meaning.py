"""What some words mean to the conversation: by the grammar, and then by the utterance model."""

from typing import Protocol

from assistant.conversation.commands import COMMANDS
from assistant.conversation.declaring import Meaning
from assistant.conversation.grammar import (
    is_filler,
    parse_awaited,
    parse_command,
    parse_page,
    parse_press,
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


class Interpreter:
    def __init__(self, model: Model | None = None) -> None:
        self.model = model
        """Until it is set, all that is not in the grammar is a question."""
        self.hears_late_endings = True
        """If the microphone closes after a turn, that must not end early."""
        self.on_screen = False
        """This computer's screen is held."""

    def __call__(self, text: str) -> Meaning:
        command = parse_command(text, self.on_screen)
        if command or self.model is None:
            return Meaning(command, bool(command))
        chances, unfinished = self.model.meant(text), self.model.unfinished(text)
        best = max(COMMANDS.values(), key=lambda one: chances.get(one.name, 0))
        likely = chances.get(best.name, 0) >= LIKELY_COMMAND and not best.unless(tokens(text))
        known = (parse_order, parse_search, asks_to_sum_up, parse_awaited)
        press = parse_press(text, self.on_screen)
        likely &= parse_page(text) is None and not (press or any(parse(text) for parse in known))
        for_the_screen = parse_awaited(text) or (self.on_screen and press)
        overheard = 0 if for_the_screen else chances[OVERHEARD]
        return Meaning(best if likely else None, False, overheard, chances[ENDING], unfinished)

    def patience(self, text: str) -> float:
        """How long a silence ends a turn that has these words so far."""
        return max(self._patience(text), 0 if self.hears_late_endings else USUAL)

    def _patience(self, text: str) -> float:
        meaning = self(text)
        if meaning.command and meaning.exact:
            return AT_ONCE if meaning.command.name in ("stop", "pause") else BRIEF
        broken_off = meaning.unfinished > 0.95 and len(tokens(text)) < 8  # too little to judge by
        if self.model is None or (meaning.overheard > 0.5 and not broken_off) or is_filler(text):
            return USUAL
        if meaning.unfinished > UNFINISHED or text.endswith(("...", ",", "-")):
            return LONG
        return BRIEF if meaning.unfinished < FINISHED else USUAL
