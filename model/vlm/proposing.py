"""Turns a Scene and a prompt into the model's inputs, and its tokens into a proposal."""

from pathlib import Path
from typing import Any, NamedTuple, Protocol

from transformers import AutoConfig, AutoProcessor

from model.core import phrases
from model.core.errors import CancelCheck
from model.core.scene import Scene
from model.core.timing import stage
from model.runtime.devices import Notify, uploaded

SMALL_SIDE, LARGE_SIDE = 512, 1024
CONVERTIBLE = ("smolvlm", 960, 32)
"""The type, width and depth of SmolVLM2-500M, which can run in 8-bit integers."""


class Proposal(NamedTuple):
    text: str
    probability: float
    """That of its least likely word piece."""


class Runner(Protocol):
    @property
    def device(self) -> str: ...

    def generate(
        self, image: object, inputs: Any, limit: int, check: CancelCheck
    ) -> list[tuple[int, float]]:
        """The greedy tokens, each with its probability. Work on the same `image` is reused."""


class Vlm:
    def __init__(self, folder: Path, device: str, notify: Notify, int8: bool = True) -> None:
        self._processor: Any = AutoProcessor.from_pretrained(folder, local_files_only=True)
        config = AutoConfig.from_pretrained(folder, local_files_only=True)
        text = config.get_text_config()
        kind = config.model_type, text.hidden_size, text.num_hidden_layers
        int8 = int8 and kind == CONVERTIBLE
        self._tiled = config.model_type in ("smolvlm", "idefics3")
        self._seen: object = None
        self.runner = self._runner(folder, config, device, notify, int8 and device == "cpu")

    def _runner(self, folder: Path, config: Any, device: str, notify: Notify, int8: bool) -> Runner:
        if int8:
            from model.vlm.quick import QuickRunner

            try:
                return QuickRunner.load(folder, config)
            except Exception:  # a full disk or an odd processor only costs speed
                notify(phrases.NOT_CONVERTED)
        from model.vlm.stock import StockRunner

        # Other families number their positions by the picture's grid, so a cache cannot be cut.
        return StockRunner(folder, device, notify, reuses=self._tiled)

    def look(self, scene: Scene, check: CancelCheck) -> None:
        """Encodes the picture ahead of a question, where that work can be kept."""
        if self._tiled and self._seen is not scene.image:
            self.propose(scene, "", 1, check)

    def propose(self, scene: Scene, prompt: str, limit: int, check: CancelCheck) -> Proposal:
        """The greedy reply to `prompt`, of at most `limit` tokens."""
        with stage("VLM"):
            chosen = self.runner.generate(scene.image, self._inputs(scene, prompt), limit, check)
        self._seen = scene.image

        def text(*tokens: int) -> str:
            return str(self._processor.decode(list(tokens), skip_special_tokens=True))

        chances = [chance for token, chance in chosen if any(map(str.isalnum, text(token)))]
        return Proposal(text(*(token for token, _ in chosen)).strip(), min(chances, default=0.0))

    def _inputs(self, scene: Scene, prompt: str) -> Any:
        # Print such as "<image>" must not be taken for one of the model's control tokens.
        defused = prompt.replace("<", "\u2039").replace(">", "\u203a")
        content = [{"type": "image"}, {"type": "text", "text": defused}]
        chat = self._processor.apply_chat_template(
            [{"role": "user", "content": content}], add_generation_prompt=True
        )
        side = SMALL_SIDE if self._tiled else LARGE_SIDE
        picture = uploaded(scene.image, self.runner.device, side, scene.orientation)
        options: dict[str, Any] = {}
        if self._tiled:  # one view, not 17 tiles: OCR supplies the small print
            options = {"do_image_splitting": False, "size": {"longest_edge": SMALL_SIDE}}
        return self._processor(text=[chat], images=[[picture]], return_tensors="pt", **options)
