"""Runs a PyTorch network on ONNX Runtime, so that a CPU needs PyTorch only to convert it, once."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from model.core.errors import CancelCheck, Cancelled, never_cancelled
from model.runtime.blueprint import FACTS, Blueprint
from model.runtime.int8.store import converted, session


class Runner(Protocol):
    facts: dict[str, Any]

    def __call__(
        self, part: str, *inputs: np.ndarray, check: CancelCheck = never_cancelled
    ) -> list[np.ndarray]: ...


class Exported:
    def __init__(self, folder: Path) -> None:
        self.facts: dict[str, Any] = json.loads((folder / FACTS).read_bytes())
        self._sessions = {path.stem: session(path) for path in folder.glob("*.onnx")}

    def __call__(
        self, part: str, *inputs: np.ndarray, check: CancelCheck = never_cancelled
    ) -> list[np.ndarray]:
        """Each input of a graph is named by its position, as one that is not used is left out."""
        check()
        graph = self._sessions[part]
        return list(graph.run(None, {x.name: inputs[int(x.name[1:])] for x in graph.get_inputs()}))


def exported(source: Path, plan: Callable[[], Blueprint], extra: Path | None) -> Exported | None:
    """None if it cannot be converted, or the cache cannot be written. That only costs speed."""

    def convert(_: object, folder: Path) -> None:
        from model.runtime.tracing import check_agreement, export

        export(planned := plan(), folder)
        check_agreement(planned, Exported(folder))

    try:
        return converted(source, convert, Exported, extra=extra)
    except Cancelled:
        raise
    except Exception:
        return None


def runner_for(
    source: Path,
    plan: Callable[[], Blueprint],
    device: str,
    notify: Callable[[str], None],
    extra: Path | None = None,
) -> Runner:
    """`extra` is a file outside `source` that the plan reads."""
    if device == "cpu" and (runner := exported(source, plan, extra)):
        return runner
    from model.runtime.tracing import Placed

    return Placed(plan(), device, notify)
