"""`python -m train.run`: trains every model that is shipped, or some of them.

See docs/training.md.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from model.captioner.config import NAMED, named
from model.core.catalogue import DEVICES, ModelChoice
from model.core.errors import InputError
from train.core.command import Parser, at_least, cache_folder, check_writable, exit_status, report
from train.core.presets import PRESETS, STRATEGIES
from train.data.fields.photos import Collection, collect
from train.data.prepared.dataset import DataSet, is_prepared

SMALL_MODELS = ("utterances", "figures", "alphabets", "segments")
PARTS = ("captioner", "questions", "extractor", "adapter", "selector", *SMALL_MODELS)


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = Parser("python -m train.run", description="Trains our models, or resumes a run.")
    add, cache = parser.add_argument, cache_folder("scenes")
    add("--preset", choices=PRESETS, default="compact", help="the size and schedule")
    add("--config", choices=NAMED, default="full", help="which of the papers' stages are on")
    add("--data", type=Path, action="append", default=[], metavar="DIR", help="may be repeated")
    add("--fit", choices=PARTS, action="append", help="only this part; may be repeated")
    add(
        "--answers",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="photos' questions",
    )
    add("--texts", type=Path, action="append", default=[], metavar="FILE", help="with OCR words")
    add("--questions", type=Path, metavar="FILE", help="real ones, for the utterance model")
    add("--lines", type=Path, metavar="FILE", help="photos with labelled lines")
    add("--meters", type=Path, metavar="FILE", help="crops of real displays")
    add("--backgrounds", type=Path, metavar="DIR", help="photos with no display in them")
    add("--pictures", type=Path, metavar="DIR", help="where else those files' pictures are")
    add("--out", type=Path, metavar="DIR", help="runs/PRESET if not given")
    add("--cache", type=Path, default=cache, metavar="DIR", help="where read pictures are kept")
    add("--strategy", choices=STRATEGIES, default="rand", help="which initial captions to use")
    add("--from", dest="start", type=Path, metavar="DIR", help="a checkpoint to go on from")
    add("--steps", type=at_least(1), help="instead of the preset's")
    add("--painted", type=at_least(0), help="how many rendered pictures go through real OCR")
    add("--seed", type=at_least(0), default=0)
    add("--device", choices=DEVICES, default="auto")
    add("--mixed-precision", choices=("no", "bf16", "fp16"), help="by default, as suits the device")
    return parser.parse_args(arguments)


def _data(folders: list[Path]) -> Collection | DataSet:
    prepared = [folder for folder in folders if is_prepared(folder)]
    if prepared and len(folders) > 1:
        raise InputError(f"{prepared[0]} is a prepared data set, so it must be the only --data")
    if prepared:
        return DataSet.open(prepared[0])
    return collect(folders, report if os.environ.get("RANK", "0") == "0" else lambda _: None)


def _run(arguments: Sequence[str]) -> None:
    given = _parse(arguments)
    preset = PRESETS[given.preset]
    sizes = {name: n for name in ("steps", "painted") if (n := getattr(given, name)) is not None}
    preset = replace(preset, config=named(given.config, preset.config), **sizes)
    for path in filter(None, (given.questions, given.lines, given.meters, given.backgrounds)):
        if not path.exists():  # or it would be found out hours later
            raise InputError(f"{path} does not exist")
    data, out = _data(given.data), given.out or Path("runs", given.preset)
    for folder in (out, given.cache):
        check_writable(folder)
    from model.runtime.device_choice import choose_device
    from train.data.spans import read_told
    from train.fitting.answering import FULL, SMOKE, AnsweringRun
    from train.fitting.captioner.task import Run
    from train.fitting.captioner.training import train
    from train.fitting.lessons import answered, labelled, read_answers

    device, precision = choose_device(given.device), given.mixed_precision
    written = read_answers(given.answers, given.pictures)
    lessons, told = list(answered(written)), list(read_told(given.texts))
    if isinstance(data, Collection):
        data.answered = written
    for_the_app = given.config == "full" and given.preset in ("compact", "smoke")
    parts = given.fit or (PARTS if for_the_app and isinstance(data, Collection) else PARTS[:1])
    choice = ModelChoice(device=device, checkpoint=str(out) if "captioner" in parts else "")
    effort = SMOKE if given.preset == "smoke" else FULL
    lessons += labelled(data.photos if isinstance(data, Collection) else [], effort.scenes // 2)
    answering = AnsweringRun(effort, choice, lessons, out / "answering", given.cache)
    first = os.environ.get("RANK", "0") == "0"
    if first:
        answering.fit_readers(parts, told)
    if "captioner" in parts:
        chosen = given.strategy, given.seed, device, precision, given.start
        train(Run(preset, data, out, given.cache, *chosen), report)
    if first and "selector" in parts:
        answering.fit_selector()
    if first and set(parts) & set(SMALL_MODELS):
        from train.fitting.small_models import fit_small_models

        fit_small_models(parts, given, out)


def main(arguments: Sequence[str]) -> int:
    return exit_status("train.run", lambda: _run(arguments))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
