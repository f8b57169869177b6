"""What the decoder can choose at a step: a word of its own, an OCR token, or the rest of a line.

A choice is an index. The V words come first, then two for each token: alone, and with its line.
"""

from collections.abc import Iterable, Sequence

from model.captioner.tokens import Token, line_end

MARKS = ("<start>", "<end>", "<pass>", "<unknown>", "<copied>")
START, END, PASS, UNKNOWN, COPIED = range(len(MARKS))
INITIAL, QUOTE = "<initial>", '"'
ECHOES = tuple(f"<asked {number}>" for number in range(30))
"""A fluent network's last words. Each repeats one word of the question, whatever that is."""
RECALLS = tuple(f"<initial {number}>" for number in range(16))
"""In a network that rewords, these follow. Each repeats one word of the initial caption."""
WORDING, PRINT = "<wording>", "<print>"
"""In its clauses, the first ends the copying, and the second is where the print goes."""


class Vocabulary:
    def __init__(self, words: Iterable[str]) -> None:
        self.words = tuple(dict.fromkeys((*MARKS, *words)))
        self._numbers = {word: number for number, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def word(self, text: str) -> int:
        return self._numbers.get(text, UNKNOWN)

    def copy(self, token: int, with_line: bool = False) -> int:
        return len(self) + 2 * token + with_line

    def copied(self, choice: int, tokens: Sequence[Token]) -> range:
        """The indices of the tokens that a choice copies."""
        if choice < len(self):
            return range(0)
        first, with_line = divmod(choice - len(self), 2)
        return range(first, (line_end(tokens, first) if with_line else first) + 1)

    def fed_back(self, choice: int, tokens: Sequence[Token]) -> tuple[int, int]:
        """The `word` and `token` of the step after this choice."""
        copied = self.copied(choice, tokens)
        return (COPIED, copied[-1] + 1) if copied else (START if choice == END else choice, 0)
