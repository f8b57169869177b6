"""Times ten times the text, ten times the batch, and each refusal: python -m bench.scaling"""

import json
import tempfile
import time
from pathlib import Path
from random import Random

from model import Reader
from model.answering import MAX_QUESTION_LENGTH
from model.core.words import word_list
from model.runtime import hub
from tests.support.pictures import MEDICINE, RECEIPT, label, page, save
from tests.support.running import run

USUAL_LINES, USUAL_ROWS, COLUMN = 50, 10, 100
QUESTIONS = ("When does it expire?", "What's the dose?", "Any nuts in it?", "What is it about?")


def sheet(count, words=4):
    """Lines of one size, in as many columns as it takes."""
    rng = Random(count)
    lines = [f"{' '.join(rng.sample(word_list('qualities'), words))[:30]}." for _ in range(count)]
    lines[count // 2] = "EXP 11/2028"
    width = 100 * words + 40
    columns = [
        (40 + width * n, 40, lines[x : x + COLUMN]) for n, x in enumerate(range(0, count, COLUMN))
    ]
    return page(columns, (80 + width * len(columns), 80 + 36 * min(count, COLUMN)))


def page_seconds(reader, picture):
    answers = [reader.read(picture), *(reader.ask(picture, question) for question in QUESTIONS)]
    assert "11/2028" in answers[1].text, answers[1].text
    return sum(answer.seconds for answer in answers), len(answers[0].evidence)


def batch_seconds(folder, count):
    pictures = [save(label(x), folder / f"{n}.png") for n, x in enumerate((MEDICINE, RECEIPT))]
    rows = [
        {"id": n, "image": pictures[n % 2].name, "question": "What's the date?"}
        for n in range(count)
    ]
    (folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    started = time.perf_counter()
    answers = list(map(json.loads, run("batch", folder / "rows.jsonl").stdout.splitlines()))
    return time.perf_counter() - started, sum(answer["seconds"] for answer in answers)


def main():
    hub.quieten_libraries()
    reader = Reader()
    page_seconds(reader, label(MEDICINE))
    (usual, few), (large, many) = (page_seconds(reader, sheet(n * USUAL_LINES)) for n in (1, 10))
    print(f"{few} lines: {usual:.1f} s. {many}: {large:.1f} s, {large / usual:.1f} times.")
    refusals = {
        "1,500 lines": reader.read(sheet(1500, words=1)),
        "A long question": reader.ask(label(MEDICINE), "why " * MAX_QUESTION_LENGTH),
    }
    for name, answer in refusals.items():
        print(f"{name}: {answer.status} in {answer.seconds:.1f} s. {answer.text[:80]}")
    with tempfile.TemporaryDirectory() as folder:
        short, long = (batch_seconds(Path(folder), n * USUAL_ROWS) for n in (1, 10))
    for name, before, after in zip(("in all", "without loading"), short, long, strict=True):
        print(
            f"10 and 100 rows, {name}: {before:.1f} s, {after:.1f} s, {after / before:.1f} times."
        )


if __name__ == "__main__":
    main()
