"""Asks a trained network about a Scene."""

from collections.abc import Sequence
from pathlib import Path

from model.captioner.caption import Caption, Clause
from model.captioner.checkpoint import Checkpoint, check_appearance, load_checkpoint
from model.captioner.clauses import ClauseReader
from model.captioner.cues import Cues
from model.captioner.decoding import beam_search
from model.captioner.graphed import GraphedDecoder
from model.captioner.inputs import Turn, moved, prompt_of, scene_inputs, stack
from model.captioner.language import Language
from model.captioner.tokens import tokenise
from model.core.errors import CancelCheck, never_cancelled
from model.core.request import Candidate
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
        config, placed, vocabulary = self.config, self._placed, self._trained.vocabulary
        asked = " ".join(turn.questions) if config.questions else ""
        tokens = tokenise(scene, config.max_tokens, asked)
        perceived = stack([scene_inputs(scene, tokens, self._language, config)])
        cues = Cues(scene, tokens, self._language) if config.cues else None
        prompt = stack([prompt_of([turn], self._language, config, cues)])
        count = max(len(turn.questions), 1) if config.clauses else 1

        reader = ClauseReader(self._trained, self._language, tokens, turn.initial)

        def work() -> list[Clause]:
            memory = placed.network.encode(moved(perceived, placed.put), moved(prompt, placed.put))
            decoder = placed.network.decoder
            if self.fixed_shapes and beam == 1 and self._graphed.fits(memory):
                decoder, memory = self._graphed, self._graphed.begin(memory)
            (path,) = beam_search(decoder, memory, tokens, vocabulary, count, beam, placed.put)
            asked = zip(path.done, [*turn.questions, ""], strict=False)
            return [reader.clause(done, question) for done, question in asked]

        return placed.run(work, check)
