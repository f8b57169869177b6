"""Answers given against errors, beside two peers: python -m bench.curve QUESTIONS.jsonl...

The peers are the product's own VLM with the OCR text, always answering, and the same with a
threshold on its probability. Ours is swept over the selector's threshold.
"""

import argparse
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from tqdm import tqdm

from model import answering
from model.answering.models import Models
from model.answering.readers.seeing import TEXT_PROMPT, ask_vlm, is_refusal
from model.core.catalogue import ModelChoice
from model.core.errors import InputError, never_cancelled
from model.core.pictures import load_picture
from model.perception.perceiver import read_scene
from model.runtime import hub
from train.scoring.answers import load_questions, mark

PEER_TEXT = 1500
ERRORS = (0.01, 0.02, 0.04, 0.08, 0.12, 0.16, 0.2, 0.3)


def replies(models, rows):
    """For ours and for the peer: the confidence of each answer given, and whether it is right."""
    models.selector = replace(models.selector, guess=0.0)
    ours, theirs = [], []
    for row in tqdm(rows, unit="question", disable=None):
        if row["first"]:
            scene = read_scene(models, load_picture(row["image"]))
        answer = answering.answer(models, scene, row["question"])
        if answer.status != "declined":
            # A reply that a rule hedged has no chance of its own, and ranks below every sure one.
            chance = answer.chance * (1 if answer.status == "answered" else models.selector.sure)
            ours.append((chance, mark(row, answer.to_json())["right"]))
        text = answering.page_text(scene)[:PEER_TEXT].replace("\n", ", ")
        prompt = TEXT_PROMPT.format(text=text, question=row["question"])
        peer = ask_vlm(models.vlm, scene, prompt, never_cancelled)
        reply = {"text": peer.text, "status": "answered"}
        if (right := mark(row, reply)["right"]) or not is_refusal(peer.text):
            theirs.append((peer.score, right))
    return ours, theirs


def curve(answers):
    """(given, wrong) at each threshold, from the strictest."""
    ranked = sorted(answers, key=lambda one: -one[0])
    wrong = accumulate(not right for _, right in ranked)
    steps = {score: (n, x) for n, ((score, _), x) in enumerate(zip(ranked, wrong, strict=True), 1)}
    return [(0, 0), *steps.values()]


def report(ours, theirs, count):
    print(f"Answers given, of {count} questions, with at most so many wrong:")
    print(f"{'wrong':>8}{'ours':>8}{'VLM with a threshold':>24}")
    for most in (round(share * count) for share in ERRORS):
        given = [max(n for n, wrong in points if wrong <= most) for points in (ours, theirs)]
        print(f"{most:>8}{given[0]:>8}{given[1]:>24}")
    for name, points in (("Ours", ours), ("The VLM", theirs)):
        given, wrong = points[-1]
        print(f"{name}, with no threshold: {given} given, {given - wrong} right, {wrong} wrong.")


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path, nargs="+")
    parser.add_argument("--without", nargs="*", default=[], metavar="SET", help="sets to leave out")
    parser.add_argument("--device", choices=("cpu", "cuda", "mps"), default="cpu")
    given = parser.parse_args(arguments)
    hub.quieten_libraries()
    try:
        rows = [row for path in given.questions for row in load_questions(path, given.without)]
    except InputError as error:
        parser.exit(2, f"{error}\n")
    ours, theirs = replies(Models(ModelChoice(device=given.device), print), rows)
    report(curve(ours), curve(theirs), len(rows))


if __name__ == "__main__":
    main()
