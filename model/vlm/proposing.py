"""Turns a Scene and a prompt into a proposal, with whichever runner suits the model."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Protocol

from model.core import phrases
from model.core.errors import CancelCheck
from model.core.scene import Scene
from model.core.timing import stage

CONVERTIBLE = ("smolvlm", 960, 32)
"""The type, width and depth of SmolVLM2-500M, which can run in 8-bit integers."""


class Proposal(NamedTuple):
    text: str
    probability: float
    """That of its least likely word piece."""


class Runner(Protocol):
    def generate(
        self, scene: Scene, prompt: str, limit: int, check: CancelCheck
    ) -> list[tuple[int, float]]:
        """The greedy tokens, each with its probability. Work on the same picture is reused."""

    def text(self, *tokens: int) -> str: ...


class Vlm:
    def __init__(
        self, folder: Path, device: str, notify: Callable[[str], None], int8: bool = True
    ) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        text = config.get("text_config", {})
        kind = config["model_type"], text.get("hidden_size"), text.get("num_hidden_layers")
        self._tiled = config["model_type"] in ("smolvlm", "idefics3")
        self._seen: tuple[object, str] = None, ""
        quick = int8 and kind == CONVERTIBLE and device == "cpu"
        self.runner = self._runner(folder, device, notify, quick)

    def _runner(
        self, folder: Path, device: str, notify: Callable[[str], None], quick: bool
    ) -> Runner:
        if quick:
            from model.vlm.quick import QuickRunner

            try:
                return QuickRunner.load(folder)
            except Exception:  # a full disk or an odd processor only costs speed
                notify(phrases.NOT_CONVERTED)
        from model.vlm.stock import StockRunner

        return StockRunner(folder, device, notify, self._tiled)

    def look(self, scene: Scene, check: CancelCheck, opening: str = "") -> None:
        """Encodes the picture and the start of the next prompt, where that work can be kept."""
        image, prompt = self._seen
        if self._tiled and not (image is scene.image and prompt.startswith(opening)):
            self.propose(scene, opening, 1, check)

    def propose(self, scene: Scene, prompt: str, limit: int, check: CancelCheck) -> Proposal:
        """The greedy reply to `prompt`, of at most `limit` tokens."""
        # Print such as "<image>" must not be taken for one of the model's control tokens.
        defused = prompt.replace("<", "\u2039").replace(">", "\u203a")
        with stage("VLM"):
            chosen = self.runner.generate(scene, defused, limit, check)
        self._seen, text = (scene.image, prompt), self.runner.text
        chances = [chance for token, chance in chosen if any(map(str.isalnum, text(token)))]
        return Proposal(text(*(token for token, _ in chosen)).strip(), min(chances, default=0.0))
