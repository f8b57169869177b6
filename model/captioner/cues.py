"""Ours: how the print at and around each token matches a question, and where the token lies.

A small network cannot learn from a few photos that any word matches itself, or its synonyms. The
pretrained word vectors know, so the matches are worked out here, and it learns only their worth.
"""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.process import cdist

from model.captioner.language import Language
from model.captioner.tokens import Token
from model.core.request import Candidate
from model.core.scene import Scene
from model.core.words import content_words, squashed

CUE_SIZE, HINT_SIZE = 32, 8
MOST_WORDS, LEAST_RANGE = 12, 30


class Cues:
    def __init__(self, scene: Scene, tokens: Sequence[Token], language: Language) -> None:
        self._language, self._texts = language, [token.text.casefold() for token in tokens]
        self._tokens = tokens
        if not tokens:
            return
        self._vectors = language.words([token.text for token in tokens])
        numbers = [token.line_number for token in tokens]
        _, self._starts, self._line = np.unique(numbers, return_index=True, return_inverse=True)
        self._around = _around([tokens[start] for start in self._starts])
        centres = np.array([token.word.box.centre for token in tokens])
        boxes = np.reshape([one.box for one in scene.objects or ()], (-1, 1, 4))
        self._inside = ((boxes[..., :2] < centres) & (centres < boxes[..., 2:])).all(-1)  # (O, N)
        self._labels = language.words([one.label for one in scene.objects or ()])
        self._own = np.column_stack([*_standing(tokens), self._inside.any(0)])

    def of(self, question: str) -> np.ndarray:
        """(N, CUE_SIZE)"""
        if not self._texts:
            return np.zeros((0, CUE_SIZE), np.float32)
        words = list(dict.fromkeys(content_words(question)))[-MOST_WORDS:] or ["?"]
        vectors = self._language.words(words)
        long = np.outer([len(x) > 3 for x in words], [len(x) > 4 for x in self._texts])
        run_on = cdist(words, self._texts, scorer=fuzz.partial_ratio, score_cutoff=100) * long * 0.9
        spelt = np.maximum(cdist(words, self._texts, scorer=fuzz.ratio), run_on) / 40 - 1.5
        meant = vectors @ self._vectors.T * 1.25 - 0.25
        named = (self._labels @ vectors.T).max(1)[:, None] * self._inside
        matches = (*self._spread(spelt.clip(0)), *self._spread(meant.clip(0)))
        return np.column_stack([*matches, named.max(0, initial=0), self._own]).astype(np.float32)

    def hinted(self, spans: Sequence[Candidate]) -> np.ndarray:
        """(N, HINT_SIZE): the chances that the answer starts here, goes on here, or is near."""
        tokens, chances = self._tokens, np.zeros((len(self._tokens), 4))
        for span in spans:
            boxes = {line.box for line in span.lines}
            near = [n for n, token in enumerate(tokens) if token.line.box in boxes]
            keys = [squashed(tokens[n].text) for n in near]
            held = [near[n] for n in _holding(keys, squashed(span.text))]
            for column, rows in enumerate((held[:1], held[1:], near)):
                chances[rows, column] += span.score
            chances[:, 3] += span.score
        given = np.full((len(tokens), 1), bool(spans))
        logs = np.log1p(100 * chances) / 2
        return np.hstack([logs, 2 * chances[:, [0, 1, 3]], given]).astype(np.float32)

    def _spread(self, match: np.ndarray) -> list[np.ndarray]:
        """From (words, N): the best match near each token, and the share of words that match."""
        own, by_line = match.max(0), np.maximum.reduceat(match, self._starts, 1)
        found = [own, np.append(0, own[:-1]), np.full_like(own, match.max(1).mean())]
        for near in self._around:
            best = (by_line[:, None] * near).max(-1)[:, self._line]
            found += [best.max(0), best.mean(0)]
        return found


def _holding(keys: list[str], wanted: str) -> list[int]:
    """The keys that spell it. A 2 by itself goes before the 2 in 125."""
    owners = [n for n, key in enumerate(keys) for _ in key]
    if wanted in keys:
        return [keys.index(wanted)]
    match = fuzz.partial_ratio_alignment(wanted, "".join(keys), score_cutoff=60)
    return list(dict.fromkeys(owners[match.dest_start : match.dest_end])) if match else []


def _around(firsts: Sequence[Token]) -> list[np.ndarray]:
    """(lines, lines) each: a line itself, the rest of its row, and those just over and under it."""
    left, top, right, bottom = np.array([token.line.page for token in firsts]).T
    rows, height = np.array([token.line.row for token in firsts]), bottom - top
    itself, level = np.eye(len(rows), dtype=bool), rows[:, None] == rows
    stacked = (left[:, None] < right) & (left < right[:, None]) & ~level
    close = top[:, None] - bottom < 1.2 * np.maximum(height[:, None], height)
    over = stacked & close & (top[:, None] > top)
    return [itself, level & ~itself, over, over.T]


def _standing(tokens: Sequence[Token]) -> list[np.ndarray]:
    """Each token's place, depth and size beside the others', and how it looks."""

    def scaled(values: np.ndarray, least: float) -> np.ndarray:
        return (2 * values - values.min() - values.max()) / max(np.ptp(values), least)

    x, y = np.array([token.line.page.centre for token in tokens]).T
    heights = np.array([max(token.line.page.height, 1e-4) for token in tokens])
    return [
        scaled(x, 0.1),
        scaled(y, 0.1),
        scaled(np.array([token.word.depth or 0 for token in tokens]), LEAST_RANGE),
        heights / heights.max(),
        np.array([4 * (1 - token.line.confidence) for token in tokens]),
        np.array([token.start == 0 for token in tokens]),
        np.array([any(map(str.isdigit, token.text)) for token in tokens]),
        np.log([len(token.line.text) for token in tokens]) / 3,
    ]
