"""Scores the spoken commands: python -m bench.commands [QUESTIONS.jsonl]

`wordings.toml` was written apart from what the model learns from, and any wording that is in both
is left out. Each row of QUESTIONS has a real `question`, and only the half that the model did not
learn from is counted.
"""

import argparse
import json
import re
import tomllib
from pathlib import Path

from assistant.conversation.commands import COMMANDS
from assistant.conversation.meaning import Interpreter
from assistant.conversation.overhearing import MAY_BE_OVERHEARD, OVERHEARD
from assistant.core.pauses import LONG, USUAL
from assistant.core.settings import Settings
from model.answering.models import Models
from model.answering.understanding.utterances import bare
from train.data.utterances import SPEECH_FILES, is_learnt_from, written


def share(what, flags):
    flags = list(flags)
    print(f"{what}: {100 * sum(flags) / len(flags):.1f} percent, {sum(flags)} of {len(flags)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path, nargs="?")
    parser.add_argument("--answering", default="", help="the folder of a refitted model")
    given = parser.parse_args()
    interpret = Interpreter(Models(Settings(answering=given.answering), print).utterances)
    ours = tomllib.loads(Path(__file__).with_name("wordings.toml").read_text(encoding="utf-8"))
    texts = {name: re.findall(r"[^|\s][^|\n]*", text) for name, text in ours.items()}
    learnt = {bare(text) for text, _ in written(*SPEECH_FILES)}
    others = [interpret(text) for text in texts.pop("overheard") if bare(text) not in learnt]
    meant = [
        (name, interpret(text))
        for name, group in texts.items()
        for text in group
        if bare(text) not in learnt
    ]
    taken = [(name, x.command.name) for name, x in meant if x.command]
    share(
        "commands, right",
        (x.command is not None and x.command.name == name for name, x in meant),
    )
    share(
        "commands, by the grammar alone",
        (x.exact and x.command.name == name for name, x in meant),
    )
    print(f"commands, taken for another command: {sum(a != b for a, b in taken)}")
    share("overheard, taken for a command", (bool(x.command) for x in others))
    rows = given.questions.read_text(encoding="utf-8").splitlines() if given.questions else []
    real = [x for x in (json.loads(row)["question"] for row in rows) if not is_learnt_from(x)]
    asked = list(map(interpret, real))
    for when, limit in (("when idle", OVERHEARD), ("at work or in company", MAY_BE_OVERHEARD)):
        share(f"overheard, ignored {when}", (x.overheard >= limit for x in others))
        if real:
            share(f"real questions, ignored {when}", (x.overheard >= limit for x in asked))
    if real:
        share("real questions, taken for any command", (bool(x.command) for x in asked))
        reading = (None, COMMANDS["read"], COMMANDS["describe"])
        share("the same, but for read and describe", (x.command not in reading for x in asked))
        share("real questions, ended early", (interpret.patience(x) < USUAL for x in real))
        halves = [" ".join(x[: len(x) // 2]) for x in map(str.split, real) if len(x) > 3]
        share("their first halves, waited for", (interpret.patience(x) == LONG for x in halves))


if __name__ == "__main__":
    main()
