"""Loads each model when it is first needed. One that fails is reported once, and done without."""

import time
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from model import hub, phrases
from model.catalogue import OPTIONAL_PARTS, ModelChoice
from model.errors import ModelError, first_line
from model.grounding.consulting import Proposer
from model.perception.engines import Engine, PaddleEngine, RapidEngine

if TYPE_CHECKING:
    from model.captioner.captioner import Captioner
    from model.perception.concepts import ConceptRanker
    from model.perception.depth import DepthEstimator
    from model.perception.objects import Appearance, Detector

T = TypeVar("T")


class Models:
    def __init__(self, choice: ModelChoice, notify: Callable[[str], None]) -> None:
        self.choice = choice
        self.notify = notify
        self.problems: dict[str, str] = {}
        """Why each part that was tried could not be loaded as chosen."""
        self.loading_seconds = 0.0

    @cached_property
    def device(self) -> str:
        """Raises `InputError` if the chosen device is not there."""
        if self.choice.device == "cpu":
            return "cpu"
        started = time.perf_counter()
        from model.devices import choose_device

        self.loading_seconds += time.perf_counter() - started
        return choose_device(self.choice.device)

    @cached_property
    def ocr(self) -> Engine | None:
        import onnxruntime

        cuda = (
            "CUDAExecutionProvider" in onnxruntime.get_available_providers()
            and self.device == "cuda"
        )
        folder = Path(self.choice.ocr_folder).expanduser() if self.choice.ocr_folder else None
        chosen = PaddleEngine if self.choice.ocr == "paddleocr" else RapidEngine
        return self._first("ocr", [lambda: chosen(folder, cuda), RapidEngine])

    def ocr_to_cpu(self) -> None:
        """After the GPU has failed it."""
        self.__dict__["ocr"] = self._first("ocr", [RapidEngine])
        self.notify(phrases.GPU_FULL)

    @cached_property
    def vlm(self) -> Proposer | None:
        def load(name: str) -> Callable[[], Proposer]:
            def loader() -> Proposer:
                folder = hub.verify(name)
                from model.vlm import Vlm

                return Vlm(folder, device, self.notify, self.choice.int8)

            return loader

        if self.choice.answerer == "captioner":
            return None
        device = self.device
        return self._first("vlm", [load(name) for name in self.choice.vlms(device)])

    @cached_property
    def captioner(self) -> "Captioner | None":
        def load() -> "Captioner":
            from model.captioner.captioner import Captioner

            choice = self.choice
            return Captioner.load(
                choice.captioner_folder, choice.features, device, lambda text: self.notify(text)
            )

        if self.choice.answerer == "vlm":
            return None
        device = self.device
        return self._first("captioner", [load])

    @cached_property
    def detector(self) -> "Detector | None":
        return self._optional("detector", "objects", "Detector")

    @cached_property
    def features(self) -> "Appearance | None":
        return self._optional("features", "objects", "Appearance")

    @cached_property
    def depth(self) -> "DepthEstimator | None":
        return self._optional("depth", "depth", "DepthEstimator")

    @cached_property
    def concepts(self) -> "ConceptRanker | None":
        return self._optional("concepts", "concepts", "ConceptRanker")

    def absent(self) -> list[str]:
        """The optional parts that are chosen but not on disk, which then go unmentioned."""
        for part in OPTIONAL_PARTS:
            try:
                if name := getattr(self.choice, part):
                    hub.locate(name)
            except ModelError as error:
                self.problems[part] = str(error)
        return [part for part in OPTIONAL_PARTS if part in self.problems]

    def _optional(self, part: str, module: str, kind: str) -> Any:
        name = getattr(self.choice, part)
        if not name or part in self.problems:
            return None
        device = self.device

        def load() -> object:
            folder = hub.verify(name)
            loaded = getattr(import_module(f"model.perception.{module}"), kind)
            return loaded(folder, device, self.notify)

        return self._first(part, [load])

    def _first(self, part: str, loaders: list[Callable[[], T]]) -> T | None:
        started = time.perf_counter()
        loaded = None
        for load in loaders:
            try:
                loaded = load()
                break
            except Exception as error:  # a damaged file can fail in any way
                self.problems.setdefault(part, first_line(error))
        self.loading_seconds += time.perf_counter() - started
        if part in self.problems:
            wording = phrases.MODEL_REPLACED if loaded else phrases.MODEL_MISSING
            wording = phrases.NO_CAPTIONER if part == "captioner" else wording
            self.notify(wording.format(part=phrases.PARTS[part]))
        return loaded
