"""Scores the aiming hints against people's votes: python -m bench.aiming VOTES.jsonl

Each row has `image`, and the votes `unrecognizable` and `no_flaw`, as in VizWiz-QualityIssues.
"""

import sys
from collections import Counter
from pathlib import Path

from model.answering.models import Models
from model.core.catalogue import ModelChoice
from model.core.files import json_rows
from model.core.pictures import load_picture
from model.perception.aiming import judge_aim
from model.perception.perceiver import read_scene
from model.runtime import hub

AGREEING = 3


def hints_by_verdict(models, votes, only=None):
    """For each verdict that enough people gave, how often each hint is given."""
    hints = {}
    for _, row in json_rows(votes):
        image = votes.parent / row.pop("image")
        verdicts = [name for name in only or row if row[name] >= AGREEING]
        aim = judge_aim(read_scene(models, load_picture(image))) if verdicts else None
        for verdict in verdicts:
            hints.setdefault(verdict, Counter())[aim] += 1
    return hints


def main(votes):
    hub.quieten_libraries()
    for verdict, hints in hints_by_verdict(Models(ModelChoice(), print), votes).items():
        print(
            f"{verdict}: {hints.total() - hints['good']} of {hints.total()} flagged, {dict(hints)}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
