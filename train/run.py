"""`python -m train.run`: trains the captioner. See docs/training.md."""

import argparse
import os
import sys
import tempfile
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from platformdirs import user_cache_path
from tqdm import tqdm

from model import hub
from model.captioner.config import NAMED, named
from model.catalogue import DEVICES
from model.errors import InputError, ModelError, first_line
from train.data.photos import collect
from train.presets import PRESETS, STRATEGIES


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def _at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"must be at least {least}")
        return int(text)

    return number


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = _Parser("python -m train.run", description="Trains the captioner, or resumes a run.")
    add, cache = parser.add_argument, user_cache_path("qc-assistant", appauthor=False) / "scenes"
    add("--preset", choices=PRESETS, default="compact", help="the size and schedule")
    add("--config", choices=NAMED, default="full", help="which of the papers' stages are on")
    add("--data", type=Path, action="append", default=[], metavar="DIR", help="may be repeated")
    add("--out", type=Path, metavar="DIR", help="runs/PRESET if not given")
    add("--cache", type=Path, default=cache, metavar="DIR", help="where read pictures are kept")
    add("--strategy", choices=STRATEGIES, default="rand", help="which initial captions to use")
    add("--steps", type=_at_least(1), help="instead of the preset's")
    add("--painted", type=_at_least(0), help="how many rendered pictures go through real OCR")
    add("--seed", type=_at_least(0), default=0)
    add("--device", choices=DEVICES, default="auto")
    add("--mixed-precision", choices=("no", "bf16", "fp16"), help="by default, as suits the device")
    return parser.parse_args(arguments)


def _report(text: str) -> None:
    tqdm.write("".join(c if c.isprintable() else " " for c in text), sys.stderr)


def _check_writable(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{folder} cannot be written to: {error.strerror}") from None


def _run(arguments: Sequence[str]) -> None:
    given = _parse(arguments)
    preset = PRESETS[given.preset]
    sizes = {name: n for name in ("steps", "painted") if (n := getattr(given, name)) is not None}
    preset = replace(preset, config=named(given.config, preset.config), **sizes)
    found = collect(given.data, _report if os.environ.get("RANK", "0") == "0" else lambda _: None)
    out = given.out or Path("runs", given.preset)
    for folder in (out, given.cache):
        _check_writable(folder)
    hub.quieten_libraries()
    from model.devices import choose_device
    from train.training import Run, train

    device = choose_device(given.device)
    train(
        Run(
            preset,
            found,
            out,
            given.cache,
            given.strategy,
            given.seed,
            device,
            given.mixed_precision,
        ),
        _report,
    )


def main(arguments: Sequence[str]) -> int:
    try:
        _run(arguments)
    except KeyboardInterrupt:
        _report("Stopped. Run the same command to go on from the last save.")
        return 130
    except Exception as error:
        if os.environ.get("QC_ASSISTANT_DEBUG"):
            traceback.print_exception(error)
        known = isinstance(error, InputError | ModelError)
        _report(f"train.run: {error if known else first_line(error)}")
        return 2 if isinstance(error, InputError) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
