"""Every metric that can be had, on the papers' scale: a hundred times the fraction."""

import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import cache, cached_property
from pathlib import Path
from statistics import mean
from typing import Any

from model.core.errors import ModelError, first_line
from train.scoring.captions import CaptionRow
from train.scoring.control import SelfCider, answer_recall, distinct
from train.scoring.tokenising import java_version, tokenised

Scores = dict[str, float]
Texts = dict[int, list[str]]
LAST_JAVA_FOR_SPICE = 14
"""Later ones lack the script engine that it writes its results with."""


def _prepared(said: Sequence[CaptionRow]) -> tuple[Texts, Texts]:
    """The references and the captions, as pycocoevalcap takes them."""
    texts = iter(tokenised([text for one in said for text in (one.caption, *one.references)]))
    rows = [[next(texts) for _ in range(1 + len(one.references))] for one in said]
    return {n: row[1:] for n, row in enumerate(rows)}, {n: row[:1] for n, row in enumerate(rows)}


def cider(said: Sequence[CaptionRow]) -> float:
    from pycocoevalcap.cider.cider import Cider

    return round(100 * float(Cider().compute_score(*_prepared(said))[0]), 2)


class Scorer:
    def __init__(self, report: Callable[[str], None], fetch_spice: bool = False) -> None:
        """`report` is told once of each metric that is left out."""
        self._report, self._fetch_spice = cache(report), fetch_spice

    def score_by_kind(self, said: Sequence[CaptionRow]) -> dict[str, Scores]:
        """Under "all", and under each kind of picture if there are several."""
        kinds = sorted({one.kind for one in said})
        groups = {kind: [one for one in said if one.kind == kind] for kind in kinds if kinds[1:]}
        return {name: self.score(group) for name, group in {"all": said, **groups}.items()}

    def score(self, said: Sequence[CaptionRow]) -> Scores:
        from pycocoevalcap.bleu.bleu import Bleu
        from pycocoevalcap.cider.cider import Cider
        from pycocoevalcap.rouge.rouge import Rouge

        if len(said) == 1:
            self._report(
                "CIDEr is 0 for one caption, as it weighs words by their rarity in the set."
            )
        texts = _prepared(said)
        bleu = Bleu(4).compute_score(*texts, verbose=0)[0]
        scores = {
            **{f"BLEU-{n}": value for n, value in enumerate(bleu, 1)},
            "METEOR": self._meteor(*texts),
            "ROUGE-L": Rouge().compute_score(*texts)[0],
            "CIDEr": Cider().compute_score(*texts)[0],
            "SPICE": self._spice(*texts),
            "AnsRecall": answer_recall(said),
            **_diversity(said, texts[0]),
        }
        return {name: round(100 * float(x), 2) for name, x in scores.items() if x is not None}

    @cached_property
    def _meteor_process(self) -> Any:
        from pycocoevalcap.meteor.meteor import Meteor

        return Meteor()

    def _meteor(self, references: Texts, captions: Texts) -> float | None:
        if not java_version():
            self._report("There is no Java: METEOR and SPICE are left out, and the rest are close.")
            return None
        meteor = self._meteor_process
        try:
            return meteor.compute_score(references, captions)[0]
        except (OSError, ValueError) as error:
            raise ModelError(f"METEOR failed in Java: {first_line(error)}") from error
        finally:
            if meteor.lock.locked():  # or its destructor would wait for ever
                meteor.lock.release()

    def _spice(self, references: Texts, captions: Texts) -> float | None:
        from pycocoevalcap.spice import get_stanford_models as parts
        from pycocoevalcap.spice.spice import Spice

        there = Path(parts.SPICEDIR, parts.SPICELIB, f"{parts.JAR}-models.jar").exists()
        if not (0 < java_version() <= LAST_JAVA_FOR_SPICE and (there or self._fetch_spice)):
            needs = f"SPICE needs Java 8 to {LAST_JAVA_FOR_SPICE}"
            if self._fetch_spice:
                raise ModelError(needs)
            if java_version():
                self._report(f"{needs}, and --spice once to download its parser. It is left out.")
            return None
        try:
            with redirect_stdout(sys.stderr):
                return Spice().compute_score(references, captions)[0]
        except Exception as error:  # its download and its Java can fail in any way
            raise ModelError(f"SPICE failed: {first_line(error)}") from error


def _diversity(said: Sequence[CaptionRow], references: Texts) -> dict[str, float]:
    """The mean over pictures that have two captions or more."""
    pictures: dict[str | int, list[int]] = {}
    for number, one in enumerate(said):
        pictures.setdefault(one.image or number, []).append(number)
    if len(pictures) == len(said):
        return {}
    texts = tokenised([one.caption if one.variant is None else one.variant for one in said])
    groups = [[texts[n] for n in rows] for rows in pictures.values() if len(rows) > 1]
    self_cider = SelfCider([[x for n in rows for x in references[n]] for rows in pictures.values()])
    return {
        "Div-1": mean(distinct(group, 1) for group in groups),
        "Div-2": mean(distinct(group, 2) for group in groups),
        "SelfCIDEr": mean(map(self_cider, groups)),
    }
