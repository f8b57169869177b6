"""Prints a question file from labelled photos: python -m bench.held_out LABELS.jsonl

Each row of LABELS has `image`, and either `brand` or `company`, `date` and `total`. Each
`--part` is other photos. Grounding was tuned on parts 0 and 1, so the default is 2.
If the captioner was trained on them, answer with `--answerer vlm`.
"""

import argparse
import json
import random
from pathlib import Path

PHOTOS = {"total": 50, "brand": 40}
WORDINGS = {
    "company": ("name", ["Which business gave me this?", "Where was I shopping?", "What store?"]),
    "total": ("amount", ["How much was I charged?", "What was the final amount?", "The total?"]),
    "date": ("date", ["Which day is this from?", "When was I there?", "Tell me the date."]),
    "brand": ("name", ["Who is the maker?", "Can you tell the brand?", "Whose product is it?"]),
}
ABSENT = [
    "What is the room number?",
    "How many pills should I take?",
    "What time does the train leave?",
    "Who is the patient?",
    "What's the PIN?",
    "What size is the shirt?",
]


def questions(labels: Path, part: int):
    rows = [json.loads(line) for line in labels.read_text(encoding="utf-8").splitlines()]
    random.Random(0).shuffle(rows)
    choose = random.Random(1).choice
    for field, count in PHOTOS.items():
        for row in [row for row in rows if field in row][part * count : (part + 1) * count]:
            image = str(labels.resolve().parent / row["image"])
            for name, (kind, wordings) in WORDINGS.items():
                if row.get(name):
                    wanted = [{"kind": kind, "any_of": [row[name]]}]
                    yield {
                        "set": name,
                        "image": image,
                        "question": choose(wordings),
                        "wanted": wanted,
                    }
            yield {"set": "absent", "image": image, "question": choose(ABSENT), "wanted": []}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--part", type=int, default=2)
    given = parser.parse_args()
    for number, question in enumerate(questions(given.labels, given.part)):
        print(json.dumps({"id": number, **question}))
