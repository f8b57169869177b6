"""A network's shape, its data and its schedule."""

from dataclasses import dataclass, replace

from model.captioner.config import Config

STRATEGIES = ("auto", "pseudo", "rand")


@dataclass(frozen=True, kw_only=True)
class Preset:
    config: Config
    steps: int
    scenes: int
    """In each step, shared among the processes."""
    questions: int = 3
    """About each scene."""
    painted: int = 600
    """How many rendered pictures go through real perception."""
    whole_share: float = 0.15
    """The share of pictures that get objects, depth and concepts as well as OCR."""
    wordings: int = 90
    """For each thing that can be asked for."""
    photo_share: float = 0.25
    painted_share: float = 0.08
    rate: float
    text_rate: float = 0.1
    """For a trained text encoder, as a share of `rate`."""
    weight_decay: float = 0.0
    warm_up: int
    drops: tuple[float, ...] = ()
    """Where the rate falls tenfold, in shares of the run. With none, it falls steadily to zero."""
    max_norm: float = 1.0
    save_every: int


_AS_PUBLISHED = Config(
    layout=False, lines=False, clauses=False, shared_scene=False, scoring="sigmoid"
)
"""The papers' network, without our additions."""

PRESETS = {
    "smoke": Preset(
        config=Config(width=32, heads=2, feed_forward=64, appearance_width=16, decoder_layers=1),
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
        config=Config(),
        steps=3600,
        scenes=16,
        questions=8,
        rate=1e-3,
        weight_decay=0.05,
        warm_up=200,
        save_every=200,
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
