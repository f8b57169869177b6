"""Asks a trained network about a Scene."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from model.captioner.caption import Caption, Clause, run_on
from model.captioner.checkpoint import Checkpoint, check_appearance, load_checkpoint
from model.captioner.cues import Cues
from model.captioner.decoding import beam_search
from model.captioner.graphed import GraphedDecoder
from model.captioner.inputs import Turn, moved, prompt_of, scene_inputs, stack
from model.captioner.language import Language
from model.captioner.tokens import Token, spell_out, tokenise
from model.captioner.vocabulary import ECHOES, END, INITIAL, PASS
from model.core.errors import CancelCheck, never_cancelled
from model.core.scene import Scene
from model.core.timing import stage
from model.runtime import hub
from model.runtime.devices import DeviceNetwork, Notify

EARLIER = 2
"""How many of the earlier questions it is given."""


class Captioner:
    def __init__(
        self, trained: Checkpoint, language: Language, device: str = "cpu", notify: Notify = print
    ) -> None:
        self.config = trained.network.config
        self._trained, self._language = trained, language
        self._placed = DeviceNetwork(trained.network, device, notify)
        self._graphed = GraphedDecoder(trained.network.decoder)
        self.fixed_shapes = device == "cuda"

    @classmethod
    def load(cls, folder: Path, features: str, device: str, notify: Notify) -> "Captioner":
        """`features` is the appearance model that Scenes will come from."""
        trained = load_checkpoint(folder)
        check_appearance(trained.network.config, features)
        language = Language(hub.verify(trained.network.config.language_model))
        return cls(trained, language, device, notify)

    def caption(
        self,
        scene: Scene,
        questions: Sequence[str],
        initial: str = "",
        beam: int = 1,
        check: CancelCheck = never_cancelled,
        earlier: Sequence[str] = (),
    ) -> Caption:
        """With no question, a caption of its most telling print."""
        most, clauses = self.config.max_questions, list[Clause]()
        questions = questions or [""] * self.config.fluent
        for start in range(0, max(len(questions), 1), most):
            with stage("captioner"):
                turn = Turn(questions[start : start + most], initial, " ".join(earlier[-EARLIER:]))
                clauses += self._turn(scene, turn, beam, check)
        return Caption(tuple(clauses), self.config.fluent and len(questions) <= most)

    def _turn(self, scene: Scene, turn: Turn, beam: int, check: CancelCheck) -> list[Clause]:
        config, placed, vocabulary = self.config, self._placed, self._trained.vocabulary
        asked = " ".join(turn.questions) if config.questions else ""
        tokens = tokenise(scene, config.max_tokens, asked)
        perceived = stack([scene_inputs(scene, tokens, self._language, config)])
        cues = Cues(scene, tokens, self._language) if config.cues else None
        prompt = stack([prompt_of([turn], self._language, config, cues)])
        count = max(len(turn.questions), 1) if config.clauses else 1

        def work() -> list[Clause]:
            memory = placed.network.encode(moved(perceived, placed.put), moved(prompt, placed.put))
            decoder = placed.network.decoder
            if self.fixed_shapes and beam == 1 and self._graphed.fits(memory):
                decoder, memory = self._graphed, self._graphed.begin(memory)
            (path,) = beam_search(decoder, memory, tokens, vocabulary, count, beam, placed.put)
            asked = zip(path.done, [*turn.questions, ""], strict=False)
            return [self._clause(done, tokens, turn.initial, question) for done, question in asked]

        return placed.run(work, check)

    def _clause(
        self, scored: Sequence[tuple[int, float]], tokens: Sequence[Token], initial: str, asked: str
    ) -> Clause:
        vocabulary = self._trained.vocabulary
        choices = [choice for choice, _ in scored if choice != END]
        # A fluent clause can be worded in many ways. What matters is where it starts to copy.
        deciding = [one for one in scored if one[0] == PASS or one[0] >= len(vocabulary)]
        counted = deciding[:1] if self.config.fluent else scored
        confidence = self._trained.calibration(math.exp(sum(score for _, score in counted)))
        if PASS in choices or (self.config.fluent and not deciding):
            return Clause("", (), "", confidence)
        echoes = dict(zip(ECHOES, self._language.split(asked).values(), strict=False))
        taken = {INITIAL: initial, **echoes}
        said, words, copied = [], [], []
        for copying, run in groupby(choices, lambda choice: choice >= len(vocabulary)):
            if copying:
                printed = [tokens[n] for choice in run for n in vocabulary.copied(choice, tokens)]
                said.append(spell_out(printed))
                copied += printed
            else:
                words += (own := [vocabulary.words[choice] for choice in run])
                said.append(_with_articles(run_on([x for w in own if (x := taken.get(w, w))])))
        clause = Clause(
            " ".join(said),
            tuple(copied),
            " ".join(word for word in words if word not in taken),
            confidence,
            lead=said[0] if self.config.fluent and len(said) == 2 and copying else "",
            echoed=" ".join(echoes[word] for word in words if word in echoes),
            has_initial=INITIAL in words,
        )
        return replace(clause, text=clause.saying(clause.value)) if clause.lead else clause


def _with_articles(text: str) -> str:
    return re.sub(r"\ba (?=[aeio]|um|up)", "an ", text)
