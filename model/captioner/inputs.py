"""A Scene and its questions as arrays, for training and for the app alike.

Each is made for one scene, and `padded` adds the first dimension. Zero is always the padding.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from model.captioner import token_features
from model.captioner.config import Config
from model.captioner.cues import CUE_SIZE, HINT_SIZE, Cues
from model.captioner.language import Language
from model.captioner.tokens import Token
from model.captioner.vocabulary import ECHOES, RECALLS
from model.core.request import Candidate
from model.core.scene import Box, Scene, SceneObject, Word

T = TypeVar("T")
Array = Any
"""NumPy's as it is made here, and PyTorch's once it is given to the network."""
_FRAME = SceneObject("", Box(0, 0, 1, 1), 1.0)
"""Always the first object, so that attention has something to rest on in an empty scene."""


class Regions(NamedTuple):
    appearance: Array  # (B, O or N, appearance_size): zeros where there is none
    words: Array  # (B, O or N, word_size)
    boxes: Array  # (B, O or N, 4): upright, in fractions of the bounds of all the text
    depth: Array  # (B, O or N): the depth plus one, or 0 where it is unknown
    mask: Array  # (B, O or N)


class Concepts(NamedTuple):
    words: Array  # (B, C, word_size)
    scores: Array  # (B, C)
    mask: Array  # (B, C)


class SceneInputs(NamedTuple):
    objects: Regions
    tokens: Regions
    concepts: Concepts
    phoc: Array  # (B, N, 604)
    confidence: Array  # (B, N)
    shapes: Array  # (B, N, SHAPE_SIZE): this and the next are empty without `Config.layout`
    relations: Array  # (B, N, N)
    runs_on: Array  # (B, N): more of its line follows


class Prompt(NamedTuple):
    """Every turn about a scene, end to end."""

    pieces: Array  # (B, P) ids for a trained text encoder, else (B, P, word_size)
    turn: Array  # (B, P): from 1
    slot: Array  # (B, P): 0 for the initial caption, the questions' numbers, then `earlier`
    position: Array  # (B, P): within its own text
    word: Array  # (B, P): from 1, which of the repeating words stands for the one starting here
    cues: Array  # (B, Q, N, cues and hints): this and the next are empty without `Config.cues`
    cued: Array  # (B, Q, 2): the turn and slot of each question


class Steps(NamedTuple):
    """What the decoder is given at each step: the choice made at the step before."""

    word: Array  # (B, S)
    token: Array  # (B, S): the index of the token copied last plus one, or 0
    turn: Array  # (B, S)
    slot: Array  # (B, S): the clause's number, from 1
    position: Array  # (B, S): within its clause


class Turn(NamedTuple):
    questions: Sequence[str]
    initial: str
    earlier: str = ""
    """What was asked about the same thing before, and is not to be answered again."""
    hints: Sequence[Sequence[Candidate]] = ()
    """For each question, the spans that the extractor marks."""


def arrays_in(*items: Any) -> list[Array]:
    """Those of named tuples, in the order of their fields."""
    return [x for one in items for x in (arrays_in(*one) if isinstance(one, tuple) else [one])]


def refilled(item: T, arrays: Iterator[Array]) -> T:
    """The same named tuples, with these arrays."""
    parts: Any = item
    if isinstance(parts, tuple):
        return type(parts)(*(refilled(part, arrays) for part in parts))  # type: ignore[return-value]
    return next(arrays)


def padded(arrays: Sequence[Array]) -> np.ndarray:
    """Stacked, at one size of at least 1."""
    size = [max(*sides, 1) for sides in zip(*(x.shape for x in arrays), strict=True)]
    whole = np.zeros((len(arrays), *size), np.asarray(arrays[0]).dtype)
    for row, array in zip(whole, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = np.asarray(array)
    return whole


def _floats(values: Any) -> np.ndarray:
    return np.asarray(values, np.float32)


def _boxes(scene: Scene, objects: Sequence[SceneObject], tokens: Sequence[Token]) -> np.ndarray:
    """(O + N, 4). Objects are brought onto the upright, level page that the lines are on."""
    height, width = scene.image.shape[:2][:: -1 if scene.orientation.quarter_turns % 2 else 1]

    def upright(boxes: Sequence[Box]) -> np.ndarray:
        corners = scene.orientation.turn(np.reshape(boxes, (-1, 2))).reshape(-1, 2, 2)
        return np.sort(corners, 1) * (width, height) / max(width, height)

    things = upright([one.box for one in objects])
    if not tokens:
        return (things / things[0, 1]).reshape(-1, 4)
    words = np.reshape([token.line.page for token in tokens], (-1, 2, 2))
    things += (words - upright([token.line.box for token in tokens])).mean((0, 1))
    along = np.array([(one.start, one.end) for one in tokens]) / [
        [len(x.line.text)] for x in tokens
    ]
    words[:, :, 0] = words[:, :1, 0] + along * (words[:, 1:, 0] - words[:, :1, 0])
    low, high = words.min((0, 1)), words.max((0, 1))
    return ((np.concatenate([things, words]) - low) / np.maximum(high - low, 1e-4)).reshape(-1, 4)


def _regions(
    seen: Sequence[SceneObject | Word], words: np.ndarray, boxes: np.ndarray, config: Config
) -> Regions:
    appearance = np.zeros((len(seen), config.appearance_size), np.float32)
    for row, one in zip(appearance, seen, strict=True):
        if one.features is not None:
            row[:] = one.features / max(float(np.linalg.norm(one.features)), 1e-6)
    depth = [0 if one.depth is None or not config.depth else one.depth + 1 for one in seen]
    mask = np.ones(len(seen), bool)
    return Regions(_floats(appearance), _floats(words), _floats(boxes), _floats(depth), mask)


def scene_inputs(
    scene: Scene, tokens: Sequence[Token], language: Language, config: Config
) -> SceneInputs:
    """Takes what the Scene has. Objects, depth, appearance and concepts may all be absent."""
    objects = [_FRAME, *(scene.objects or ())[: config.max_objects]]
    concepts = scene.concepts or ()
    boxes = np.split(_boxes(scene, objects, tokens), [len(objects)])
    texts = [token.text for token in tokens]
    phoc = np.reshape([token_features.phoc(text) for text in texts], (-1, token_features.PHOC_SIZE))
    laid_out = tokens if config.layout else ()
    return SceneInputs(
        objects=_regions(objects, language.words([x.label for x in objects]), boxes[0], config),
        tokens=_regions([token.word for token in tokens], language.words(texts), boxes[1], config),
        concepts=Concepts(
            _floats(language.words([concept.label for concept in concepts])),
            _floats([concept.score for concept in concepts]),
            np.full(len(concepts), config.concepts),
        ),
        phoc=_floats(phoc),
        confidence=_floats([token.word.confidence for token in tokens]),
        shapes=_floats(token_features.shapes(laid_out)),
        relations=token_features.relations(laid_out).astype(np.int64),
        runs_on=np.array([one.end < len(one.line.text) for one in tokens], bool),
    )


def prompt_of(
    turns: Sequence[Turn], language: Language, config: Config, cues: Cues | None = None
) -> Prompt:
    places = []
    for number, turn in enumerate(turns, 1):
        places += [(x, number, slot) for slot, x in enumerate((turn.initial, *turn.questions))]
        if config.fluent and turn.earlier:
            places.append((turn.earlier, number, config.max_questions + 1))
    texts = [text for text, _, _ in places]
    if config.text_layers:
        pieces = [np.array(language.pieces(text), np.int64) for text in texts]
    else:
        pieces = list(map(language.sentence, texts))
    marks, asked = [], [one for one in places if 0 < one[2] <= config.max_questions]
    for place, piece in zip(places, pieces, strict=True):
        words = {}
        if config.fluent and place in asked:
            words = dict(zip(language.split(place[0]), range(1, len(ECHOES) + 1), strict=False))
        elif config.rewords and not place[2]:
            numbers = range(len(ECHOES) + 1, len(ECHOES) + len(RECALLS) + 1)
            words = dict(zip(language.split(place[0]), numbers, strict=False))
        marks += [(*place[1:], at, words.get(at, 0)) for at in range(len(piece))]
    found, cued = np.zeros((0, 0, CUE_SIZE + HINT_SIZE * config.hints)), np.zeros((0, 2), np.int64)
    if cues and asked:
        found, cued = np.stack([cues.of(x[0]) for x in asked]), np.array([x[1:] for x in asked])
    if cues and asked and config.hints:
        spans = (x for turn in turns for x in turn.hints or [()] * len(turn.questions))
        found = np.concatenate([found, np.stack(list(map(cues.hinted, spans)))], -1)
    turn_of, slot, position, word = np.array(marks, np.int64).T
    return Prompt(np.concatenate(pieces), turn_of, slot, position, word, _floats(found), cued)
