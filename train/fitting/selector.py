"""Fits the selector, and sets its thresholds on predictions made with whole sources left out."""

import zlib
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression

from model.answering.ranking import is_settled
from model.answering.selection.selector import Selector
from model.core.errors import InputError
from model.core.weights import save_weights
from train.fitting.lessons import Case

FOLDS, LEAF = 5, 20
RENDERED_WEIGHT = 0.4
MOST_WRONG_AND_SURE, MOST_WRONG_AND_HEDGED, LEAST_DECLINED = 0.021, 0.18, 0.72
"""The thresholds are the lowest that keep within these."""
_THRESHOLDS = np.arange(0.1, 0.99, 0.01).round(2).tolist()


def fold_of(source: str) -> int:
    return zlib.crc32(source.encode()) % FOLDS


def forest(cases: list[Case], trees: int) -> Selector:
    marked = [(case, one) for case in cases for one in (*case["rounds"], *case["variants"])]
    rows = [row for _, one in marked for row in one["rows"]]
    right = [x for _, one in marked for x in one["right"]]
    if len(set(right)) < 2:
        raise InputError("there are too few questions to fit the selector on")
    weights = [1 if case["real"] else RENDERED_WEIGHT for case, one in marked for _ in one["rows"]]
    names = sorted(rows[0])
    model = ExtraTreesClassifier(
        trees, min_samples_leaf=LEAF, max_features=0.25, random_state=0, n_jobs=-1
    )
    model.fit([[row[name] for name in names] for row in rows], right, weights)
    grown = [one.tree_ for one in model.estimators_]
    steps = [(x.children_right - np.arange(x.node_count)).clip(0) for x in grown]
    numbers = [np.where(x.children_left < 0, x.value[:, 0, 1], x.threshold) for x in grown]
    arrays = {
        "root": np.cumsum([0, *(x.node_count for x in grown[:-1])]),
        "feature": np.concatenate([x.feature.clip(0) for x in grown]).astype(np.uint8),
        "number": np.concatenate(numbers).astype(np.float16),
        "step": np.concatenate(steps).astype(np.int32),
    }
    return Selector(arrays, names)


def _calibration(folds: list[Selector], cases: list[Case]) -> tuple[float, float]:
    """A slope and a bias, from the best claim of each request whose source was left out."""
    lasts = [(folds[fold_of(case["source"])], case["rounds"][-1]) for case in cases]
    pairs = (zip(x.odds(one["rows"]), one["right"], strict=True) for x, one in lasts if one["rows"])
    odds, right = zip(*map(max, pairs), strict=True)
    if len(set(right)) < 2:
        return 1.0, 0.0
    line = LogisticRegression().fit(np.array(odds)[:, None], right)
    return float(line.coef_.item()), float(line.intercept_.item())


def _outcome(selector: Selector, case: Case) -> tuple[float, bool, bool]:
    """The chosen claim's chance, whether it is right, and whether its print is beyond doubt."""
    for one in case["rounds"]:
        chances = selector.chances(one["rows"]).tolist()
        best = max(zip(chances, one["right"], one["plain"], strict=True), default=(0, False, False))
        if is_settled(best[0]):
            break
    return best


def fit_selector(cases: list[Case], path: Path, trees: int) -> dict[str, float]:
    """Writes the selector, and returns its figures on the sources that were left out."""
    folds = [
        forest([x for x in cases if fold_of(x["source"]) != fold], trees) for fold in range(FOLDS)
    ]
    judged = [case for case in cases if case["real"]] or cases
    slope, bias = _calibration(folds, judged)
    folds = [replace(one, slope=slope, bias=bias) for one in folds]
    outcomes = [_outcome(folds[fold_of(case["source"])], case) for case in judged]
    chance, right, plain = map(np.array, zip(*outcomes, strict=True))
    answerable = np.array([case["answerable"] for case in judged])

    def figures(guess: float, sure: float) -> dict[str, float]:
        given, plainly = chance >= guess, (chance >= sure) & plain
        return {
            "right": (given & right).sum() / max(answerable.sum(), 1),
            "right and sure": (plainly & right).sum() / max(answerable.sum(), 1),
            "declined": 1 - (given & ~answerable).sum() / max((~answerable).sum(), 1),
            "wrong and sure": (plainly & ~right).mean(),
            "wrong and hedged": (given & ~plainly & ~right).mean(),
        }

    def is_careful(guess: float) -> bool:
        found = figures(guess, sure)
        few = found["wrong and hedged"] <= MOST_WRONG_AND_HEDGED
        return guess >= sure or (few and found["declined"] >= LEAST_DECLINED)

    safe = (x for x in _THRESHOLDS if figures(x, x)["wrong and sure"] <= MOST_WRONG_AND_SURE)
    sure = max(next(safe, 0.99), 0.6)
    guess = next(filter(is_careful, _THRESHOLDS), sure)
    described = asdict(
        replace(forest(cases, trees), slope=slope, bias=bias, sure=sure, guess=guess)
    )
    save_weights(path, described.pop("arrays"), described)
    scores = {name: round(float(x), 3) for name, x in figures(guess, sure).items()}
    return {"requests": len(judged), "sure from": sure, "guess from": guess, **scores}
