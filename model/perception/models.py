"""The models that turn pixels into a Scene."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TypeVar
from weakref import WeakKeyDictionary

from model.core import phrases
from model.core.catalogue import OPTIONAL_PARTS
from model.core.errors import ModelError
from model.core.scene import Pixels, Scene
from model.perception.concepts import ConceptRanker
from model.perception.depth import DepthEstimator
from model.perception.held import Matcher
from model.perception.objects import Appearance, Detector
from model.perception.ocr.engines import Engine, PaddleEngine, RapidEngine
from model.perception.ocr.remembering import RememberingEngine
from model.perception.seeing import Notify
from model.runtime import hub
from model.runtime.loading import Loader

T = TypeVar("T")


class PerceptionModels(Loader):
    _ocr_at_work: RememberingEngine | None = None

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

    def ocr_for(self, picture: Pixels) -> Engine:
        if self.ocr is None:
            raise ModelError(phrases.MODEL_MISSING.format(part=phrases.PARTS["ocr"]))
        work = self._ocr_at_work
        if work is None or work.picture is not picture or work.engine is not self.ocr:
            work = self._ocr_at_work = RememberingEngine(self.ocr, picture)
        return work

    def ocr_to_cpu(self, error: Exception) -> None:
        """After the GPU has failed it."""
        self.__dict__["ocr"] = self._first("ocr", [RapidEngine])
        self.notify(phrases.gpu_fault(error))

    @cached_property
    def detector(self) -> Detector | None:
        return self._optional("detector", Detector)

    @cached_property
    def features(self) -> Appearance | None:
        return self._optional("features", Appearance)

    @cached_property
    def depth(self) -> DepthEstimator | None:
        return self._optional("depth", DepthEstimator)

    @cached_property
    def concepts(self) -> ConceptRanker | None:
        return self._optional("concepts", ConceptRanker)

    @cached_property
    def matcher(self) -> Matcher | None:
        name = self.choice.matcher
        return self._first("matcher", [lambda: Matcher(hub.verify(name))]) if name else None

    @cached_property
    def completed(self) -> WeakKeyDictionary[Scene, Scene]:
        """Each Scene that they have completed, with the result."""
        return WeakKeyDictionary()

    def absent(self) -> list[str]:
        """The optional parts that are chosen but not on disk, which then go unmentioned."""
        for part in OPTIONAL_PARTS:
            try:
                if name := getattr(self.choice, part):
                    hub.locate(name)
            except ModelError as error:
                self.problems[part] = str(error)
        return [part for part in OPTIONAL_PARTS if part in self.problems]

    def _optional(self, part: str, kind: Callable[[Path, str, Notify], T]) -> T | None:
        name = getattr(self.choice, part)
        if not name or part in self.problems:
            return None
        device = self.device
        with self._one_at_a_time:
            return self._first(part, [lambda: kind(hub.verify(name), device, self.notify)])
