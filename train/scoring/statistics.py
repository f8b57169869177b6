"""The figures of the paper's Table 1."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, islice

from model.core.words import singular
from train.core.caption_words import words_of
from train.core.tables import table
from train.data.papers.parsing import parser
from train.data.prepared.dataset import DataSet, Row
from train.data.prepared.scenes import read_pictures
from train.scoring.captions import CaptionRow
from train.scoring.scorer import cider

SCORED = 5000
"""CIDEr holds its captions in memory, so it gets an even sample of a larger split."""


def measure(data: DataSet, split: str) -> dict[str, float]:
    sums = Counter[str]()
    for shard in data.shards(split):
        pictures = read_pictures(shard)
        for image, group in groupby(shard.rows(), lambda row: row.image):
            rows = list(group)
            if any(row.questions for row in rows):
                sums.update(images=1, ocr=len(pictures[image].scene.words), **_objects(rows))
            for row in (row for row in rows if row.questions):
                texts = {"caption": row.caption, "pseudo": row.pseudo, "automatic": row.automatic}
                texts["asked"] = " ".join(row.questions)
                sums.update({name: len(words_of(text)) for name, text in texts.items()})
                sums.update(tuples=1, questions=len(row.questions))
    every = -(-sums["tuples"] // SCORED)
    sample = list(islice(data.tuples(split), 0, None, every))

    def per(name: str, count: str) -> float:
        return round(sums[name] / sums[count], 1)

    return {
        "Tuples": sums["tuples"],
        "Questions": sums["questions"],
        "Images": sums["images"],
        "Words in a caption": per("caption", "tuples"),
        "Words in a question": per("asked", "questions"),
        "OCR tokens in an image": per("ocr", "images"),
        "Words in a pseudo initial caption": per("pseudo", "tuples"),
        "Words in an automatic initial caption": per("automatic", "tuples"),
        "CIDEr of pseudo initial captions": cider(
            [CaptionRow(x.pseudo, [x.caption]) for x in sample]
        ),
        "CIDEr of automatic ones": cider([CaptionRow(x.automatic, [x.caption]) for x in sample]),
        "Object precision of automatic ones": round(100 * sums["true"] / max(sums["nouns"], 1), 2),
    }


def _objects(rows: Sequence[Row]) -> dict[str, int]:
    """The nouns of one picture's automatic caption, and those that any of its captions has."""
    true = {singular(word) for row in rows for word in words_of(row.caption)}
    nouns = {singular(x.lower_) for x in parser()(rows[0].automatic) if x.pos_ in ("NOUN", "PROPN")}
    return {"nouns": len(nouns), "true": len(nouns & true)}


def as_table(statistics: dict[str, dict[str, float]]) -> str:
    columns = list(statistics.values())
    rows = ([name, *(f"{column[name]:,}" for column in columns)] for name in columns[0])
    return table(["Statistic", *map(str.capitalize, statistics)], rows)
