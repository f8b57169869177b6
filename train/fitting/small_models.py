"""The shipped models that depend on no other, as parts of `python -m train.run`."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from train.core.command import report
from train.fitting import alphabets, figures, segments, utterances

SMOKE_STEPS = 20


def fit_small_models(parts: Sequence[str], given: Namespace, out: Path) -> None:
    """One that `out` already holds is kept, so a run that was stopped goes on."""
    backgrounds = sorted(given.backgrounds.iterdir()) if given.backgrounds else []

    def passed(option: str) -> list[str]:
        return [f"--{option}={value}"] if (value := getattr(given, option)) else []

    commands = {
        "utterances": (utterances.run, out / "answering", passed("questions")),
        "figures": (figures.run, out / "readers", passed("lines")),
        "alphabets": (alphabets.run, out / "readers", []),
        "segments": (segments.run, out / "readers", [*map(str, backgrounds), *passed("meters")]),
    }
    for part, (run, folder, options) in commands.items():
        done = any(path.suffix != ".resume" for path in folder.glob(f"{part}*"))
        if part in parts and not done:
            report(f"Fitting the model of {part}, in {folder}.")
            run([str(folder), *options, *[f"--steps={SMOKE_STEPS}"] * (given.preset == "smoke")])
