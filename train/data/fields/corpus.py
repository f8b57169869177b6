"""Everything that a run learns from, and the part of it that is kept back for checking."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace

from tqdm import tqdm

from model.answering.models import Models
from train.core.command import Report
from train.core.presets import Preset
from train.core.scene_cache import SceneCache
from train.data.fields import asking
from train.data.fields.answered import read_answered
from train.data.fields.examples import Asked, Example, of_stage, read_painted, read_photos
from train.data.fields.locating import key
from train.data.fields.photos import Collection
from train.data.fields.wordings import Wordings, wordings
from train.data.rendered.misreading import Noise, measure
from train.data.rendered.staging import KINDS, Stage

KEPT_BACK = 8
"""One in this many painted pictures, and one in this many shops or brands."""
MADE_FOR_EACH, LONGEST_ANSWER = 6, 40


@dataclass(frozen=True)
class Corpus:
    photos: list[Example]
    answered: list[Example]
    painted: list[tuple[Stage, Example]]
    checking_photos: list[Example]
    checking_answered: list[Example]
    checking_painted: list[Example]
    pairs: list[Asked]
    """People's questions about print, each with its answer and no photo."""
    noise: Noise
    wordings: Wordings


def owner(example: Example) -> int:
    name = example.facts.get("shop") or example.facts.get("brand") or (example.scene.text,)
    return zlib.crc32(key(name[0])[:5].encode())


def split(photos: list[Example]) -> tuple[list[Example], list[Example]]:
    """Those to learn from, and those kept back, of each kind. No shop or brand is on both sides."""
    kept: set[int] = set()
    for kind in {one.name for one in photos}:
        owners = sorted({owner(one) for one in photos if one.name == kind})
        kept.update(owners[1::KEPT_BACK])
    return [x for x in photos if owner(x) not in kept], [x for x in photos if owner(x) in kept]


def gather(
    found: Collection,
    preset: Preset,
    cache: SceneCache,
    readers: Callable[[int], Models],
    report: Report,
    quiet: bool,
) -> Corpus:
    """Runs perception on whatever is not yet in the cache. `readers` is for `read_answered`."""
    intents = readers(0).intents
    shown = tqdm(found.photos, "Reading photos", unit="photo", disable=quiet or not found.photos)
    photos, checking = split(list(read_photos(shown, cache, preset.whole_share, report)))
    rows = tqdm(found.answered.items(), "Reading photos", disable=quiet or not found.answered)
    answered = list(read_answered(rows, cache, readers, preset.whole_share, report))
    pairs = [
        read_painted(f"painted {number}", KINDS, cache, preset.whole_share)
        for number in tqdm(range(preset.painted), "Rendering scenes", unit="scene", disable=quiet)
    ]
    painted = [(staged, of_stage(staged, scene)) for staged, scene in pairs]
    asked = wordings(preset.wordings, found.questions)

    def widened(one: Example) -> Example:
        return replace(one, asked=(*one.asked, *asking.agreed(one.scene, intents, MADE_FOR_EACH)))

    return Corpus(
        photos=list(map(widened, photos)),
        answered=[widened(one) for kept_back, one in answered if not kept_back],
        painted=[pair for number, pair in enumerate(painted) if number % KEPT_BACK],
        checking_photos=checking,
        checking_answered=[one for kept_back, one in answered if kept_back],
        checking_painted=[example for _, example in painted[::KEPT_BACK]],
        pairs=[
            Asked(question, (answer,))
            for question in asked.of_print
            for answer in found.answers.get(question, ())
            if 0 < len(key(answer)) <= LONGEST_ANSWER and not answer.startswith("unanswerable")
        ],
        noise=measure(pairs),
        wordings=asked,
    )
