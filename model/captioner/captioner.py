"""Asks a trained network about a Scene."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from model.captioner.caption import Caption, Clause
from model.captioner.clauses import ClauseReader
from model.captioner.config import Config
from model.captioner.cues import Cues
from model.captioner.decoding import Hypothesis, Stepper, beam_search
from model.captioner.description import (
    DESCRIPTION,
    Description,
    check_appearance,
    read_description,
)
from model.captioner.exported import ExportedNetwork, Inputs, blueprint
from model.captioner.inputs import Turn, prompt_of, scene_inputs
from model.captioner.language import Language
from model.captioner.tokens import Token, tokenise
from model.core.errors import CancelCheck, never_cancelled
from model.core.request import Candidate
from model.core.scene import Box, Line, Quality, Scene, Word
from model.core.timing import stage
from model.runtime import hub
from model.runtime.blueprint import Blueprint
from model.runtime.encoders import encoder_in
from model.runtime.exported import exported

if TYPE_CHECKING:
    from model.captioner.checkpoint import Checkpoint
    from model.captioner.placed import PlacedNetwork

EARLIER = 2
"""How many of the earlier questions it is given."""
Notify = Callable[[str], None]


def _inputs(
    scene: Scene, tokens: Sequence[Token], turn: Turn, language: Language, config: Config
) -> Inputs:
    cues = Cues(scene, tokens, language) if config.cues else None
    return scene_inputs(scene, tokens, language, config), prompt_of([turn], language, config, cues)


def _example(language: Language, config: Config) -> Inputs:
    box = Box(0, 0, 1, 1)
    line = Line("Total 8.10", box, 1, (Word("Total", box, 1), Word("8.10", box, 1)), box)
    scene = Scene(np.zeros((8, 8, 3), np.uint8), Quality(1, 1, 1), (line,))
    turn = Turn(["How much?", "What for?"], "a receipt")
    return _inputs(scene, tokenise(scene, config.max_tokens), turn, language, config)


class Captioner:
    def __init__(
        self, trained: Description, language: Language, network: "ExportedNetwork | PlacedNetwork"
    ) -> None:
        self.config, self.network = trained.config, network
        self._trained, self._language = trained, language

    @classmethod
    def in_pytorch(
        cls, trained: "Checkpoint", language: Language, device: str = "cpu", notify: Notify = print
    ) -> "Captioner":
        from model.captioner.placed import PlacedNetwork

        return cls(trained.description, language, PlacedNetwork(trained.network, device, notify))

    @classmethod
    def load(cls, folder: Path, features: str, device: str, notify: Notify) -> "Captioner":
        """`features` is the appearance model that Scenes will come from."""
        trained = read_description(folder)
        check_appearance(config := trained.config, features)
        language = Language(encoder_in(hub.verify(config.language_model)))

        def plan() -> Blueprint:
            return blueprint(folder, _example(language, config))

        # A trained text encoder's shapes depend on its inputs' values, which tracing cannot follow.
        traceable = device == "cpu" and not config.text_layers
        if traceable and (graphs := exported(folder, plan, folder / DESCRIPTION)):
            return cls(trained, language, ExportedNetwork(graphs))
        from model.captioner.checkpoint import load_checkpoint

        return cls.in_pytorch(load_checkpoint(folder), language, device, notify)

    def caption(
        self,
        scene: Scene,
        questions: Sequence[str],
        initial: str = "",
        beam: int = 1,
        check: CancelCheck = never_cancelled,
        earlier: Sequence[str] = (),
        hints: Sequence[Sequence[Candidate]] = (),
    ) -> Caption:
        """With no question, a caption of its most telling print. `hints` are as in a `Turn`."""
        most, clauses = self.config.max_questions, list[Clause]()
        questions = questions or [""] * self.config.fluent
        for start in range(0, max(len(questions), 1), most):
            with stage("captioner"):
                some, before = slice(start, start + most), " ".join(earlier[-EARLIER:])
                turn = Turn(questions[some], initial, before, hints[some])
                clauses += self._turn(scene, turn, beam, check)
        return Caption(tuple(clauses), self.config.fluent and len(questions) <= most)

    def _turn(self, scene: Scene, turn: Turn, beam: int, check: CancelCheck) -> list[Clause]:
        config, vocabulary = self.config, self._trained.vocabulary
        asked = " ".join(turn.questions) if config.questions else ""
        tokens = tokenise(scene, config.max_tokens, asked)
        count = max(len(turn.questions), 1) if config.clauses else 1

        def search(step: Stepper) -> list[Hypothesis]:
            return beam_search(step, config, tokens, vocabulary, count, beam)

        inputs = _inputs(scene, tokens, turn, self._language, config)
        (path,) = self.network.decode(inputs, search, beam == 1, check)
        reader = ClauseReader(self._trained, self._language, tokens, turn.initial)
        clauses = zip(path.done, [*turn.questions, ""], strict=False)
        return [reader.clause(done, question) for done, question in clauses]
