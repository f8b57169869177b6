"""Photos with questions that were written for them, and their answers."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from model.answering.text.intents import IntentModel
from model.core.errors import InputError
from model.core.files import sha256
from model.core.pictures import load_picture
from train.core.command import Report
from train.core.scene_cache import SceneCache
from train.data.fields.captions import NAMED_FIELDS
from train.data.fields.examples import Asked, Example

Rows = list[dict[str, Any]]
KEPT_BACK, CLEAR = 5, 0.7


def is_kept_back(digest: str) -> bool:
    """By the picture's SHA-256. The captioner never learns from it."""
    return int(digest[:8], 16) % KEPT_BACK == 0


def read_answered(
    photos: Iterable[tuple[Path, Rows]], cache: SceneCache, intents: IntentModel, report: Report
) -> Iterator[tuple[bool, Example]]:
    """Each with whether it is kept back. A question with several parts is left out."""
    for path, rows in photos:
        digest = sha256(path)
        try:
            scene = cache.scene(bytes.fromhex(digest), lambda: load_picture(path), True)  # noqa: B023
        except InputError as error:
            report(f"Skipped: {error}.")
            continue
        asked = tuple(_asked(row, intents) for row in rows if len(row["wanted"]) < 2)
        initial, caption = (
            next((str(row[name]) for row in rows if row.get(name)), "")
            for name in ("initial_caption", "caption")
        )
        yield is_kept_back(digest), Example(scene, "", {}, frozenset(), asked, initial, caption)


def _asked(row: dict[str, Any], intents: IntentModel) -> Asked:
    chances = intents.asked(row["question"])
    field = next((name for name in sorted(NAMED_FIELDS) if chances.get(name, 0) > CLEAR), "")
    answers = tuple(answer for part in row["wanted"] for answer in part["any_of"])
    return Asked(row["question"], answers, field)
