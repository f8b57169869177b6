"""Photos with questions that were written for them, and their answers."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from model.answering.captioning import hints_for
from model.answering.models import Models
from model.answering.query import Query
from model.answering.text.page import Page
from model.answering.understanding.requests import request_for
from model.core.errors import InputError, never_cancelled
from model.core.files import sha256
from model.core.pictures import load_picture
from train.core.command import Report
from train.core.scene_cache import SceneCache
from train.data.fields.captions import NAMED_FIELDS
from train.data.fields.examples import Asked, Example

Rows = list[dict[str, Any]]
KEPT_BACK, CLEAR = 5, 0.7


def source_of(path: Path, rows: Rows) -> str:
    """Photos from one source are alike, so they are learnt from or kept back together."""
    return str(rows[0].get("repo", path.name))


def half_of(source: str) -> int:
    return hashlib.sha256(source.encode()).digest()[0] % 2


def is_kept_back(digest: str, rows: Rows) -> bool:
    """By its source, or else by the picture's SHA-256. The captioner never learns from it."""
    if "repo" in rows[0]:
        digest = hashlib.sha256(str(rows[0]["repo"]).encode()).hexdigest()
    return int(digest[:8], 16) % KEPT_BACK == 0


def read_answered(
    photos: Iterable[tuple[Path, Rows]],
    cache: SceneCache,
    readers: Callable[[int], Models],
    whole_share: float,
    report: Report,
) -> Iterator[tuple[bool, Example]]:
    """Each with whether it is kept back. A question with several parts is left out.

    For each half of the sources, `readers` gives models that have not learnt from it.
    """
    for path, rows in photos:
        digest = bytes.fromhex(sha256(path))
        try:
            scene = cache.scene(digest, partial(load_picture, path), digest[1] < 256 * whole_share)
        except InputError as error:
            report(f"Skipped: {error}.")
            continue
        models = readers(half_of(source_of(path, rows)))
        page = Page(scene, models.intents)
        asked = tuple(_asked(row, models, page) for row in rows if len(row["wanted"]) < 2)
        initial, caption = (
            next((str(row[name]) for row in rows if row.get(name)), "")
            for name in ("initial_caption", "caption")
        )
        example = Example(scene, "", {}, frozenset(), asked, initial, caption)
        yield is_kept_back(digest.hex(), rows), example


def _asked(row: dict[str, Any], models: Models, page: Page) -> Asked:
    request = request_for(models.intents, row["question"])
    field = next((name for name in sorted(NAMED_FIELDS) if request.chance(name) > CLEAR), "")
    answers = tuple(answer for part in row["wanted"] for answer in part["any_of"])
    hints = tuple(hints_for(models, Query(page, request, never_cancelled)))
    return Asked(row["question"], answers, field, reply=str(row.get("reply") or ""), hints=hints)
