"""Fits the selector, and sets its thresholds on predictions made with whole sources left out."""

import zlib
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from model.answering.ranking import is_settled
from model.answering.selection.selector import Selector
from model.core.errors import InputError, ModelError
from model.core.weights import save_weights
from train.fitting.lessons import Case

FOLDS = 5
RENDERED_WEIGHT = 0.4
MOST_WRONG_AND_SURE, MOST_WRONG_AND_HEDGED, LEAST_DECLINED = 0.021, 0.14, 0.75
"""The thresholds are the lowest that keep within these."""
_THRESHOLDS = np.arange(0.1, 0.99, 0.01).round(2).tolist()


def fold_of(source: str) -> int:
    return zlib.crc32(source.encode()) % FOLDS


def grow(cases: list[Case], trees: int) -> Selector:
    marked = [(case, one) for case in cases for one in (*case["rounds"], *case["variants"])]
    rows = [row for _, one in marked for row in one["rows"]]
    right = [x for _, one in marked for x in one["right"]]
    if len(set(right)) < 2:
        raise InputError("there are too few questions to fit the selector on")
    weights = [1 if case["real"] else RENDERED_WEIGHT for case, one in marked for _ in one["rows"]]
    names = sorted(rows[0])
    model = HistGradientBoostingClassifier(
        learning_rate=0.04,
        max_iter=trees,
        max_leaf_nodes=15,
        min_samples_leaf=min(150, len(rows) // 20 + 1),
        l2_regularization=10,
        max_features=0.25,
        early_stopping=False,
        random_state=0,
    )
    x = np.array([[row[name] for name in names] for row in rows], np.float32)
    grown = [tree.nodes for (tree,) in model.fit(x, right, weights)._predictors]
    nodes, sizes = np.concatenate(grown), list(map(len, grown))
    leaves, places = nodes["is_leaf"] > 0, np.concatenate(list(map(np.arange, sizes)))
    votes = nodes["value"] + model._baseline_prediction.item() / len(grown)
    arrays = {
        "root": np.cumsum([0, *sizes[:-1]]),
        "feature": nodes["feature_idx"].astype(np.uint8),
        "number": np.where(leaves, votes, nodes["num_threshold"]),
        "step": np.where(leaves, 0, nodes["right"] - places).astype(np.int32),
    }
    selector = Selector(arrays, names, boosted=True)
    if not np.allclose(selector.odds(rows[:100]), model.decision_function(x[:100]), atol=1e-4):
        raise ModelError("this scikit-learn keeps its trees in another form")
    return selector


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
    for number, one in enumerate(case["rounds"]):
        chances = selector.chances(one["rows"]).tolist()
        best = max(zip(chances, one["right"], one["plain"], strict=True), default=(0, False, False))
        if is_settled(best[0], number):
            break
    return best


def fit_selector(cases: list[Case], path: Path, trees: int) -> dict[str, float]:
    """Writes the selector, and returns its figures on the sources that were left out."""
    folds = [
        grow([x for x in cases if fold_of(x["source"]) != fold], trees) for fold in range(FOLDS)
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
    described = asdict(replace(grow(cases, trees), slope=slope, bias=bias, sure=sure, guess=guess))
    save_weights(path, described.pop("arrays"), described)
    scores = {name: round(float(x), 3) for name, x in figures(guess, sure).items()}
    return {"requests": len(judged), "sure from": sure, "guess from": guess, **scores}
