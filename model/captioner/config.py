"""The captioner's sizes and switches. The papers' baselines are settings of the switches."""

from dataclasses import dataclass, replace
from typing import Literal

from model.core.catalogue import LANGUAGE_MODEL, ModelChoice


@dataclass(frozen=True, kw_only=True)
class Config:
    # The papers' stages.
    questions: bool = True
    """The questions and the initial caption are inputs."""
    question_encoder: bool = True
    geometry: bool = True
    depth: bool = True
    defum: bool = True
    concepts: bool = True
    sgam: bool = True

    # Our additions.
    layout: bool = True
    """Tokens know their shape, their neighbours and their reading order."""
    lines: bool = True
    """The pointer can copy the rest of a line in one step."""
    clauses: bool = True
    """Each question gets its own clause, with its own confidence, and may be passed on."""
    shared_scene: bool = True
    """Regions do not attend to the questions, so that many turns can share one encoding."""
    fluent: bool = False
    """The clauses run on as one sentence, which can repeat the initial caption and the words of a
    question. Earlier questions are an input too."""
    cues: bool = False
    """The pointer is told how the print around each token matches the question."""
    hints: bool = False
    """Among its cues are the spans that pretrained language layers mark as the answer."""
    rewords: bool = False
    """A clause points first, and is worded after. It can repeat any word of the initial caption."""

    scoring: Literal["softmax", "sigmoid"] = "softmax"
    width: int = 256
    heads: int = 4
    feed_forward: int = 512
    appearance_width: int = 64
    defum_layers: int = 2
    geometry_layers: int = 2
    decoder_layers: int = 3
    dropout: float = 0.0
    max_objects: int = 8
    max_tokens: int = 384
    max_questions: int = 3
    max_steps: int = 30
    """For each clause."""

    language_model: str = LANGUAGE_MODEL
    """Frozen. It gives the word vectors, and encodes questions unless `text_layers` is set."""
    word_size: int = 384
    text_model: str = "google-bert/bert-base-uncased"
    text_layers: int = 0
    """How many of `text_model`'s first layers are trained to encode questions."""
    text_size: int = 768
    appearance_model: str = ModelChoice.features
    appearance_sha256: str = ""
    appearance_size: int = 512

    def __post_init__(self) -> None:
        needs = {
            "question_encoder": "questions",
            "clauses": "questions",
            "fluent": "clauses",
            "cues": "clauses",
            "hints": "cues",
            "rewords": "fluent",
            "defum": "depth",
            "sgam": "concepts",
        }
        for switch, needed in needs.items():
            if getattr(self, switch) and not getattr(self, needed):
                raise ValueError(f"{switch} needs {needed}")
        if self.width % self.heads or self.scoring not in ("softmax", "sigmoid"):
            raise ValueError("the heads must divide the width, and scoring be softmax or sigmoid")


OF_QUESTIONS = ("clauses", "fluent", "cues", "hints", "rewords")
"""Those of our additions that need a clause for each question."""
_GQAM = ("questions", "question_encoder", "geometry")
_DEVICE = ("depth", "defum", "concepts", "sgam")
NAMED = {
    "m4c-captioner": (),
    "control-m4cc": ("questions",),
    "gqam-without-ge": ("questions", "question_encoder"),
    "gqam": _GQAM,
    "gqam-depth": (*_GQAM, *_DEVICE[:1]),
    "gqam-defum": (*_GQAM, *_DEVICE[:2]),
    "gqam-concepts": (*_GQAM, *_DEVICE[:3]),
    "device": _DEVICE,
    "full": (*_GQAM, *_DEVICE),
}


def named(name: str, base: Config) -> Config:
    """`base`, with just the stages that this model has."""
    on = {stage: stage in NAMED[name] for stage in NAMED["full"]}
    ours = {name: getattr(base, name) and on["questions"] for name in OF_QUESTIONS}
    return replace(base, **on, **ours)  # type: ignore[arg-type]
