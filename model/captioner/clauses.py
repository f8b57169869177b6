"""Turns the decoder's choices into words."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from model.captioner.caption import Clause, run_on
from model.captioner.description import Description
from model.captioner.language import Language
from model.captioner.tokens import Token, spell_out
from model.captioner.vocabulary import ECHOES, END, INITIAL, PASS, PRINT, RECALLS, WORDING

Scored = Sequence[tuple[int, float]]
"""Choices, each with its log probability."""
LEAST_FLUENCY = 0.15
"""A wording with any step less likely than this is apt to be no sentence."""


class ClauseReader:
    def __init__(
        self, trained: Description, language: Language, tokens: Sequence[Token], initial: str
    ) -> None:
        self._config, self._vocabulary = trained.config, trained.vocabulary
        self._calibration, self._language, self._tokens = trained.calibration, language, tokens
        recalls = zip(RECALLS, language.split(initial).values(), strict=False)
        self._of_initial = {INITIAL: initial, **dict(recalls)}

    def clause(self, scored: Scored, asked: str) -> Clause:
        config, vocabulary = self._config, self._vocabulary
        choices = [choice for choice, _ in scored if choice != END]
        # A fluent clause can be worded in many ways. What matters is where it starts to copy.
        deciding = [step for step in scored if step[0] == PASS or step[0] >= len(vocabulary)]
        counted = deciding[:1] if config.fluent else scored
        confidence = self._calibration(math.exp(sum(score for _, score in counted)))
        copied = self._copied(choices)
        words = [vocabulary.words[choice] for choice in choices if choice < len(vocabulary)]
        if (PASS in choices and WORDING not in words) or (config.fluent and not deciding):
            return Clause("", (), "", confidence)
        if PASS in choices:  # it ran out of steps, but only in its wording
            return Clause(spell_out(copied), copied, "", confidence)
        echoes = dict(zip(ECHOES, self._language.split(asked).values(), strict=False))
        taken = {WORDING: "", PRINT: "", **self._of_initial, **echoes}
        clause = Clause(
            "",
            copied,
            " ".join(word for word in words if word not in taken),
            confidence,
            echoed=" ".join(echoes[word] for word in words if word in echoes),
            has_initial=any(word in self._of_initial for word in words),
        )
        if not config.rewords:
            return self._in_order(clause, choices, taken)
        place = words.index(PRINT)
        lead, tail = _joined(words[:place], taken), _joined(words[place:], taken)
        clause = replace(clause, lead=lead, tail=tail)
        clause = replace(clause, text=clause.before + clause.value + clause.after)
        least = min(score for _, score in scored[-len(words) :])
        return clause if math.exp(least) >= LEAST_FLUENCY else replace(clause, lead="", tail="")

    def _copied(self, choices: Sequence[int]) -> tuple[Token, ...]:
        tokens = self._tokens
        return tuple(tokens[n] for x in choices for n in self._vocabulary.copied(x, tokens))

    def _in_order(self, clause: Clause, choices: list[int], taken: dict[str, str]) -> Clause:
        """As in the papers, the print stands where it was copied."""
        vocabulary, said = self._vocabulary, []
        for copying, run in groupby(choices, lambda choice: choice >= len(vocabulary)):
            if copying:
                said.append(spell_out(self._copied(list(run))))
            else:
                said.append(_joined([vocabulary.words[choice] for choice in run], taken))
        if not (self._config.fluent and len(said) == 2 and copying):
            return replace(clause, text=" ".join(said))
        clause = replace(clause, lead=said[0])
        return replace(clause, text=clause.before + clause.value + clause.after)


def _joined(words: Sequence[str], taken: dict[str, str]) -> str:
    text = run_on([said for word in words if (said := taken.get(word, word))])
    text = re.sub(r"(?<=\w) ([-']) (?=\w)", r"\1", text)
    return re.sub(r"\ba (?=[aeio]|um|up)", "an ", re.sub(r"\ban (?=[^\Waeiouh])", "a ", text))
