"""Runs the product and stock SmolVLM2 on a question file: python -m bench.compare QUESTIONS.jsonl

It prints accuracy, the time of each stage, and peak memory. Run it on an idle machine.
"""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from bench import contestants
from model.core.catalogue import ANSWERERS
from model.core.errors import InputError
from model.core.words import content_words
from train.scoring import answers as scoring


def in_own_process(work, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def spread(rows, count):
    return (
        [rows[(2 * n + 1) * len(rows) // (2 * count)] for n in range(count)]
        if count < len(rows)
        else rows
    )


def accuracy(rows, replies):
    marks = [scoring.mark(row, replies[row["id"]]) for row in rows]
    counts = scoring.figures(marks) | scoring.right_by_set(marks) | credit(rows, replies)
    return {name: f"{100 * x / of:.1f}% of {of}" for name, (x, of) in counts.items() if of}


def names_the_thing(row, reply):
    """Whether its words before the print share one with the photo's captions, less their print."""
    lead = reply["text"].partition('"')[0]
    printed = " ".join(one["text"] for one in reply.get("evidence", ()))
    own = set(content_words(lead)) - set(content_words(f"{printed} says saying reads marked think"))
    return bool(own & set(content_words(f"{row['initial_caption']} {row['caption']}")))


def credit(rows, replies):
    """What the captioner did for the right answers."""
    pairs = [(row, replies[row["id"]]) for row in rows if row["wanted"]]
    right = [(row, reply) for row, reply in pairs if scoring.mark(row, reply)["right"]]
    flags = {
        "right, by the captioner, no VLM": [
            x["source"] == "captioner" and "VLM" not in x["stages"] for _, x in right
        ],
        "right, naming the thing": [names_the_thing(*x) for x in right if "caption" in x[0]],
    }
    return {name: (sum(found), len(found)) for name, found in flags.items()}


def by_kind(rows, replies):
    """The replies to first questions, to follow-ups, and to the follow-ups of each model."""
    first = [replies[row["id"]] for row in rows if row["first"]]
    later = [replies[row["id"]] for row in rows if not row["first"]]
    return {
        "first question": first,
        "follow-up": later,
        "follow-up without the VLM": [one for one in later if "VLM" not in one["stages"]],
        "follow-up with the VLM": [one for one in later if "VLM" in one["stages"]],
    }


def report_times(name, replies, stock_median):
    seconds = [one["seconds"] for one in replies]
    median, slow = np.percentile(seconds, (50, 95))
    quicker = f", {stock_median / median:.1f} times quicker" if stock_median else ""
    print(f"{name}, {len(seconds)}: median {median:.3f} s, 95th percentile {slow:.3f} s{quicker}")
    for stage in sorted({stage for one in replies for stage in one["stages"]}):
        spent = [one["stages"][stage] for one in replies if stage in one["stages"]]
        print(f"    {stage}, in {len(spent)}: median {np.median(spent):.3f} s")


def report(rows, sample, ours, theirs):
    columns = {"product": accuracy(rows, ours)}
    if theirs:
        columns |= {
            "product, on the sample": accuracy(sample, ours),
            "stock": accuracy(sample, theirs),
        }
    print(f"{'':36}", *(f"{title:>24}" for title in columns))
    for figure in columns["product"]:
        print(f"{figure:36}", *(f"{column.get(figure, '-'):>24}" for column in columns.values()))
    stock_median = theirs and np.median([one["seconds"] for one in theirs.values()])
    if theirs:
        report_times("stock, any question", list(theirs.values()), None)
    for kind, replies in by_kind(rows, ours).items():
        if replies:
            report_times(kind, replies, stock_median)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--device", choices=("cpu", "cuda", "mps"), default="cpu")
    parser.add_argument("--answerer", choices=ANSWERERS, default="auto")
    parser.add_argument(
        "--stock",
        type=int,
        default=12,
        metavar="COUNT",
        help="an even sample of this many goes to the slow stock model",
    )
    parser.add_argument("--without", nargs="*", default=[], metavar="SET", help="sets to leave out")
    parser.add_argument("--misses", action="store_true", help="list the product's wrong replies")
    parser.add_argument("--out", type=Path, metavar="FILE", help="keep the product's replies")
    given = parser.parse_args(arguments)
    try:
        rows = scoring.load_questions(given.questions, given.without)
        sample = spread(rows, given.stock)
        runs = {"product": in_own_process(contestants.product, rows, given.device, given.answerer)}
        if sample:
            runs["stock"] = in_own_process(contestants.stock, sample, given.device)
    except InputError as error:
        parser.exit(2, f"{error}\n")
    replies = {name: {one["id"]: one for one in run[0]} for name, run in runs.items()}
    if given.out:
        given.out.write_text("".join(json.dumps(one) + "\n" for one in runs["product"][0]))
    for row in rows if given.misses else ():
        if not scoring.mark(row, reply := replies["product"][row["id"]])["right"]:
            print(json.dumps([row["id"], row["question"], reply["status"], reply["text"]]))
    report(rows, sample, replies["product"], replies.get("stock"))
    for name, (_, memory) in runs.items():
        print(*(f"{name}, {what}: {amount:.2f}" for what, amount in memory.items()), sep="\n")


if __name__ == "__main__":
    main()
