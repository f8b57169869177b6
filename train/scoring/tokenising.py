"""Splits captions into words as the COCO evaluation does."""

import re
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from model.core.errors import ModelError
from train.core.caption_words import one_line

_WORD = re.compile(
    r"""\w+(?=n't\b)|n't\b|\bcan(?=not\b)|(?<=\w)'(?:s|re|ve|ll|d|m)\b|(?:[a-z]\.){2,}
    |\d+(?:[.,:/-]\d+)+\w*|\w+(?:[-&./@]\w+|'(?!(?:s|re|ve|ll|d|m)\b)\w+)*|[^\w\s"]""",
    re.VERBOSE,
)
_TREEBANK = {"(": "-lrb-", ")": "-rrb-", "[": "-lsb-", "]": "-rsb-", "\u00a3": "#", "\u20ac": "$"}
_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\u2026", "''\"\"--.")


@cache
def java_version() -> int:
    """0 if there is none that runs."""
    try:
        said = subprocess.run(["java", "-version"], capture_output=True, check=True).stderr
    except (OSError, subprocess.CalledProcessError):
        return 0
    found = re.search(rb'version "(?:1\.)?(\d+)', said)
    return int(found[1]) if found else 0


def tokenised(texts: Sequence[str]) -> list[str]:
    """Lower-case words with spaces between them, and no punctuation."""
    from pycocoevalcap.tokenizer.ptbtokenizer import PUNCTUATIONS

    lines = list(map(one_line, texts))
    split = _by_stanford(lines) if java_version() else map(_by_pattern, lines)
    return [" ".join(word for word in words if word not in PUNCTUATIONS) for words in split]


def _by_stanford(lines: list[str]) -> list[list[str]]:
    """pycocoevalcap's own wrapper writes into its package, and takes no notice of a failure."""
    from pycocoevalcap.tokenizer import ptbtokenizer

    jar = Path(ptbtokenizer.__file__).with_name(ptbtokenizer.STANFORD_CORENLP_3_4_1_JAR)
    command = ["java", "-cp", str(jar), "edu.stanford.nlp.process.PTBTokenizer"]
    # The line of a full stop between captions keeps one from changing how the last one ends.
    given = "".join(f"{line}\n.\n" for line in lines).encode()
    done = subprocess.run(
        [*command, "-preserveLines", "-lowerCase"], input=given, capture_output=True, check=False
    )
    split = done.stdout.decode(errors="replace").splitlines()
    if done.returncode or len(split) != 2 * len(lines):
        raise ModelError(f"Java's tokeniser failed: {done.stderr.decode(errors='replace')[:200]}")
    return [line.split() for line in split[::2]]


def _by_pattern(line: str) -> list[str]:
    return [_TREEBANK.get(word, word) for word in _WORD.findall(line.lower().translate(_QUOTES))]
