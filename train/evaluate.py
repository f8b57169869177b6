"""`python -m train.evaluate`: scores captions by the papers' metrics. See docs/papers.md."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from train.core.command import Parser, exit_status, report
from train.scoring.captions import read_captions
from train.scoring.scorer import Scorer


def _evaluate(arguments: Sequence[str]) -> None:
    parser = Parser("python -m train.evaluate", description="Scores captions as the papers do.")
    add = parser.add_argument
    add("--captions", type=Path, required=True, metavar="FILE", help="id, caption and references")
    add("--json", action="store_true", help="print one JSON object")
    add("--spice", action="store_true", help="download SPICE's parser if it is not there")
    given = parser.parse_args(arguments)
    scores = Scorer(report, given.spice).score(read_captions(given.captions))
    lines = (f"{name}: {value:.2f}" for name, value in scores.items())
    print(json.dumps(scores) if given.json else "\n".join(lines))


def main(arguments: Sequence[str]) -> int:
    return exit_status("train.evaluate", lambda: _evaluate(arguments))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
