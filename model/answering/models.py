"""Every model that an answer can need: those of perception, the readers, and our own."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from model.answering.belongings.memory import Memory
from model.answering.selection.selector import Selector
from model.answering.text.intents import IntentModel
from model.answering.text.values import prepare_parsers
from model.answering.understanding.utterances import UtteranceModel
from model.core.catalogue import CPU_VLM, LANGUAGE_MODEL, ModelChoice
from model.core.request import TAUGHT
from model.core.weights import load_weights
from model.perception.models import PerceptionModels
from model.runtime import hub
from model.runtime.encoders import Encoder
from model.vlm import Vlm
from model.vlm.adapter import Adapter
from model.vlm.loading import announcements, vlm_loaders
from model.vlm.local import load_runner
from model.vlm.runner import Runner

if TYPE_CHECKING:
    from model.captioner.captioner import Captioner

SURE_ALONE, GUESS_ALONE = 0.75, 0.31
"""The captioner's confidence has its own calibration, so a new selector must not move these."""


class Models(PerceptionModels):
    _put_off = False

    def __init__(self, choice: ModelChoice, notify: Callable[[str], None]) -> None:
        super().__init__(choice, notify)
        self.inform: Callable[[str], None] = lambda text: self.notify(text)
        """Told of the exam, which is news but no fault."""
        for announcement in announcements(choice):
            notify(announcement)

    @cached_property
    def vlm(self) -> Vlm | None:
        if self.choice.answerer == "captioner":
            return None
        return self._first("vlm", vlm_loaders(self, self.inform, self.load_stand_in))

    def load_stand_in(self) -> Runner | None:
        """The built-in VLM, on the CPU, as the GPU has either failed or is a server's."""
        with self._one_at_a_time:
            return self._first(
                "stand_in", [lambda: load_runner(CPU_VLM, "cpu", self.choice.int8, self.notify)]
            )

    @cached_property
    def captioner(self) -> "Captioner | None":
        return self._load_captioner()

    def _load_captioner(self) -> "Captioner | None":
        def load() -> "Captioner":
            from model.captioner.captioner import Captioner

            choice = self.choice
            return Captioner.load(
                choice.captioner_folder, choice.features, device, lambda text: self.notify(text)
            )

        if self.choice.answerer == "vlm":
            return None
        device = self.device
        with self._one_at_a_time:
            return self._first("captioner", [load])

    @property
    def leads(self) -> bool:
        return self.vlm is not None and self.vlm.leads

    @property
    def assistant(self) -> "Vlm | None":
        """The VLM, unless it leads. One that does is asked once, and not again by each skill."""
        return None if self.leads else self.vlm

    @cached_property
    def adapter(self) -> Adapter | None:
        """None for another VLM, or for a selector that does not know what to make of it."""
        known = f"{TAUGHT.name} score" in self.selector.features
        ours = self.choice.vlm in ("auto", CPU_VLM)
        return Adapter(self.choice.fitted("adapter")) if known and ours else None

    @cached_property
    def language(self) -> Encoder | None:
        return self._encoder("language", LANGUAGE_MODEL)

    @cached_property
    def ranker(self) -> Encoder | None:
        return self._encoder("ranker", self.choice.ranker)

    @cached_property
    def extractor(self) -> Encoder | None:
        """Our changes to its weights are for one model. Any other is used as it is."""
        changes = self.choice.fitted("extractor")
        fitting = load_weights(changes)[1]["model"] == self.choice.extractor
        return self._encoder("extractor", self.choice.extractor, changes if fitting else None)

    @cached_property
    def intents(self) -> IntentModel:
        """Without the language model it goes by the letters alone, and less well."""
        started = time.perf_counter()
        prepare_parsers()
        self.loading_seconds += time.perf_counter() - started
        return IntentModel.load(self.choice.fitted("questions"), self.language)

    @cached_property
    def utterances(self) -> UtteranceModel | None:
        """Without the language model, which has been reported already, there is none."""
        path = self.choice.fitted("utterances")
        loaders = [lambda: UtteranceModel(path, hub.locate(LANGUAGE_MODEL))]
        return self._first("utterances", loaders) if self.language else None

    @cached_property
    def selector(self) -> Selector:
        selector = Selector.load(self.choice.fitted("selector"))
        alone = self.choice.answerer == "captioner"
        return replace(selector, sure=SURE_ALONE, guess=GUESS_ALONE) if alone else selector

    @cached_property
    def memory(self) -> Memory:
        return Memory(self)

    def load_for_reading(self) -> None:
        """These mostly run Python, so they can load on a thread beside the networks."""
        _ = self.ocr
        prepare_parsers()

    def load_readers(self) -> None:
        _ = self.ranker, self.extractor, self.vlm

    def load_for_answers(self) -> None:
        """Ahead of the first question, so that it does not wait."""
        self.load_readers()
        _ = self.ocr, self.intents, self.captioner

    def put_off_captioner(self) -> None:
        """Until `load_the_rest`, as PyTorch takes seconds to import. The VLM answers meanwhile."""
        if self.vlm and "captioner" not in vars(self):
            self.captioner, self._put_off = None, True

    def load_the_rest(self) -> None:
        """It may run beside the thread that answers."""
        captioner = self._load_captioner() if self._put_off else self.captioner
        if captioner:
            _ = self.detector, self.features, self.depth, self.concepts
        self.captioner, self._put_off = captioner, False

    def _encoder(self, part: str, name: str, changes: Path | None = None) -> Encoder | None:
        unused = part == "ranker" and self.choice.answerer == "captioner"
        return (
            None
            if unused or not name
            else self._first(part, [lambda: Encoder(hub.verify(name), changes)])
        )
