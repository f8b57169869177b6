"""Things to look at while a run goes on. Each picture has a text file with the same facts."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from model.core.files import write_atomically
from train.core.state import Progress
from train.scoring.clauses import Mark


def write_losses(folder: Path, progress: Progress) -> None:
    rows, last = ["step,training loss,loss on examples kept back"], 0
    for step, checked in progress.checks:
        rows.append(f"{step},{np.mean(progress.losses[last:step]):.4f},{checked}")
        last = step
    write_atomically(folder / "losses.csv", "\n".join(rows) + "\n")
    figure = Figure(layout="constrained")
    axes = figure.subplots(subplot_kw={"xlabel": "step", "ylabel": "loss", "yscale": "log"})
    span = max(len(progress.losses) // 100, 1)
    smooth = np.convolve(progress.losses, np.ones(span) / span, "valid")
    axes.plot(range(span, len(progress.losses) + 1), smooth, label="training")
    axes.plot(*zip(*progress.checks, strict=True), "o-", label="kept back")
    axes.legend()
    figure.savefig(picture := io.BytesIO(), format="png")
    write_atomically(folder / "losses.png", picture.getvalue())


def write_samples(folder: Path, marks: Sequence[Mark]) -> None:
    lines, last = [], None
    for one in marks:
        if one.example is not last:
            last = one.example
            lines += ["", f"{last.name}: {last.scene.text[:300]!r}"]
        verdict = "right" if one.right else f"wrong, wanted {one.wanted or 'a pass'!r}"
        said = f"{one.clause.text or 'a pass'!r}, {one.clause.confidence:.2f}"
        lines.append(f"  {one.question.text!r} got {said}: {verdict}")
    write_atomically(folder / "samples.txt", "\n".join(lines[1:]) + "\n")
