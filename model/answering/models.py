"""Every model that an answer can need: those of perception, the readers, and our own."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from model.answering.belongings.memory import Memory
from model.answering.selection.selector import Selector
from model.answering.text.intents import IntentModel
from model.answering.text.values import prepare_parsers
from model.answering.understanding.utterances import UtteranceModel
from model.captioner.captioner import Captioner
from model.core.catalogue import CPU_VLM, LANGUAGE_MODEL, ModelChoice
from model.core.request import TAUGHT
from model.core.weights import load_weights
from model.perception.models import PerceptionModels
from model.runtime import hub
from model.runtime.encoders import Encoder, encoder_in
from model.runtime.int8.store import was_cold
from model.vlm import Vlm
from model.vlm.adapter import Adapter
from model.vlm.loading import announcements, vlm_loaders
from model.vlm.local import load_runner
from model.vlm.runner import Runner

SURE_ALONE, GUESS_ALONE = 0.75, 0.31
"""The captioner's confidence has its own calibration, so a new selector must not move these."""


class Models(PerceptionModels):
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
    def captioner(self) -> Captioner | None:
        def load() -> Captioner:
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
        return self._first("language", [lambda: encoder_in(hub.verify(LANGUAGE_MODEL))])

    @cached_property
    def extractor(self) -> Encoder | None:
        """Our changes to its weights are for one model. Any other is used as it is."""
        name, changes = self.choice.extractor, self.choice.fitted("extractor")
        ours = changes if load_weights(changes)[1]["model"] == name else None
        return self._first("extractor", [lambda: Encoder(hub.verify(name), ours)]) if name else None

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
        path, language = self.choice.fitted("utterances"), self.language
        if language is None:
            return None
        return self._first("utterances", [lambda: UtteranceModel(path, language)])

    @cached_property
    def selector(self) -> Selector:
        selector = Selector.load(self.choice.fitted("selector"))
        alone = self.choice.answerer == "captioner"
        return replace(selector, sure=SURE_ALONE, guess=GUESS_ALONE) if alone else selector

    @cached_property
    def memory(self) -> Memory:
        return Memory(self)

    def load_for_answers(self) -> None:
        """Ahead of the first question, so that it does not wait."""
        parsers = threading.Thread(target=prepare_parsers, daemon=True)
        parsers.start()  # they mostly run Python, and the networks mostly do not
        _ = self.ocr, self.extractor, self.vlm, self.adapter, self.captioner
        parsers.join()
        _ = self.intents

    @property
    def loads_quickly(self) -> bool:
        """Whether `load_for_answers` should take only a second or two."""
        built_in = self.choice.vlm in ("auto", CPU_VLM) and self.choice.int8
        return built_in and self.device == "cpu" and not was_cold.is_set()

    @property
    def perceives_all(self) -> bool:
        """Whether the captioner always gets objects, depth and concepts, as in the papers.

        On a CPU they cost a second and gain nothing, so they wait for a question that needs them.
        """
        return self.captioner is not None and self.device != "cpu"

    def load_the_rest(self) -> None:
        """It may run beside the thread that answers."""
        if self.perceives_all:
            _ = self.detector, self.features, self.depth, self.concepts
