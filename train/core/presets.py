"""A network's shape, its data and its schedule."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from model.captioner.config import OF_QUESTIONS, Config

STRATEGIES = ("auto", "pseudo", "rand")


@dataclass(frozen=True, kw_only=True)
class Preset:
    config: Config
    steps: int
    scenes: int
    """In each step, shared among the processes."""
    questions: int = 3
    """About each scene."""
    painted: int = 64
    """How many rendered pictures go through real perception."""
    whole_share: float = 0.15
    """The share of pictures that get objects, depth and concepts as well as OCR."""
    wordings: int = 90
    """For each thing that can be asked for."""
    photo_share: float = 0.1
    painted_share: float = 0.02
    answered_share: float = 0.36
    planted_share: float = 0.18
    signs_share: float = 0.07
    """These five are shares of the scenes. The rest are rendered things that are only laid out."""
    rate: float
    text_rate: float = 0.1
    """For a trained text encoder, as a share of `rate`."""
    weight_decay: float = 0.0
    second_beta: float = 0.98
    warm_up: int
    drops: tuple[float, ...] = ()
    """Where the rate falls tenfold, in shares of the run. With none, it falls steadily to zero."""
    max_norm: float = 1.0
    save_every: int


_AS_PUBLISHED = Config(
    layout=False, lines=False, clauses=False, shared_scene=False, scoring="sigmoid"
)
"""The papers' network, without our additions."""
_OURS = Config(fluent=True, cues=True, hints=True, rewords=True, max_questions=4)

PRESETS = {
    "smoke": Preset(
        config=replace(
            _OURS, width=32, heads=2, feed_forward=64, appearance_width=16, decoder_layers=1
        ),
        steps=40,
        scenes=4,
        questions=4,
        painted=4,
        whole_share=0.0,
        wordings=4,
        rate=5e-3,
        warm_up=4,
        save_every=10,
    ),
    "compact": Preset(
        config=replace(_OURS, width=192, feed_forward=384),
        steps=3600,
        scenes=16,
        questions=8,
        rate=1e-3,
        weight_decay=0.05,
        warm_up=200,
        save_every=200,
    ),
    "brief": Preset(
        config=replace(_OURS, width=64, feed_forward=128, appearance_width=32, decoder_layers=2),
        steps=300,
        scenes=16,
        questions=8,
        answered_share=0.7,
        planted_share=0.1,
        rate=3e-3,
        weight_decay=0.05,
        warm_up=30,
        save_every=300,
    ),
    "short": Preset(
        config=replace(_AS_PUBLISHED, width=128, feed_forward=256, max_tokens=128),
        steps=2000,
        scenes=32,
        rate=2e-3,
        warm_up=100,
        max_norm=0.25,
        save_every=500,
    ),
    "paper": Preset(
        config=replace(
            _AS_PUBLISHED,
            width=768,
            heads=12,
            feed_forward=3072,
            appearance_width=512,
            decoder_layers=4,
            dropout=0.1,
            max_objects=100,
            max_tokens=80,
            text_layers=3,
        ),
        steps=12_000,
        scenes=50,
        painted=3000,
        whole_share=1.0,
        rate=1e-4,
        warm_up=1000,
        drops=(10 / 12, 11 / 12),
        max_norm=0.25,
        save_every=1000,
    ),
}
PRESETS["device"] = replace(
    PRESETS["paper"], steps=9000, scenes=64, drops=(7 / 9,), second_beta=0.999
)
"""DEVICE's own schedule. Where its paper is silent, it is GQAM's."""

_CHANGED = """width feed_forward max_questions steps painted photo_share painted_share
    answered_share planted_share""".split()


def as_begun(preset: Preset, recipe: Mapping[str, Any]) -> Preset:
    """A run from an earlier release goes on with the network and sizes that it had."""
    if not recipe or "rewords" in recipe:
        return preset
    had = {name: recipe[name] for name in _CHANGED if name in recipe}
    shape = {name: had.pop(name) for name in _CHANGED if hasattr(preset.config, name)}
    shape |= {name: recipe.get(name, False) for name in OF_QUESTIONS}
    return replace(preset, config=replace(preset.config, **shape), **had)
