"""`python -m train.ablate`: trains and scores every ablation at one budget. See docs/papers.md."""

import argparse
import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from model.core.catalogue import DEVICES
from model.core.errors import InputError, ModelError
from model.core.files import json_rows, write_atomically
from train.core.command import (
    Parser,
    at_least,
    check_same_recipe,
    check_writable,
    exit_status,
    locked,
    report,
)
from train.core.presets import PRESETS
from train.data.prepared.dataset import DataSet
from train.scoring.ablations import ABLATIONS, REPEATED, Ablation

VERSION = 1
PLAN, RESULTS, LOG = "ablation.json", "results.json", "log.txt"


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = Parser("python -m train.ablate", description="Trains and scores the ablations.")
    add = parser.add_argument
    add("--data", type=Path, required=True, metavar="DIR", help="a prepared data set")
    add("--out", type=Path, default=Path("runs", "ablation"), metavar="DIR")
    add("--preset", choices=PRESETS, default="short", help="the size and schedule")
    add("--steps", type=at_least(1), help="instead of the preset's")
    add("--seeds", type=at_least(1), default=1, help=f"for each row; {REPEATED} gets at least 3")
    add("--jobs", type=at_least(1), default=1, help="runs at a time")
    add("--device", choices=DEVICES, default="auto")
    add("--json", action="store_true", help="print every run's scores, not the tables")
    return parser.parse_args(arguments)


def _keep_to_one_budget(out: Path, plan: dict[str, object]) -> None:
    if not (out / PLAN).exists():
        write_atomically(out / PLAN, json.dumps({"version": VERSION, **plan}) + "\n")
    stored = json_rows(out / PLAN)[0][1]
    if not isinstance(stored, dict) or stored.get("version") != VERSION:
        raise InputError(f"{out / PLAN} is damaged, or from a later release; use another --out")
    check_same_recipe(f"{out} holds runs that differ", stored, plan)


def _folder(out: Path, ablation: Ablation, seed: int) -> Path:
    return out / f"{ablation.config}-{ablation.strategy}-{seed}"


def _train_all(runs: dict[Path, list[str]], jobs: int) -> None:
    """Each is a `train.run` of its own, with these flags. None outlives a failure or a stop."""
    waiting = [folder for folder in runs if not (folder / RESULTS).exists()]
    running: dict[Path, subprocess.Popen[bytes]] = {}
    threads = {"OMP_NUM_THREADS": str(max((os.cpu_count() or 1) // jobs, 1))} if jobs > 1 else {}
    bar = tqdm(None, "Training", len(runs), initial=len(runs) - len(waiting), unit="run")
    try:
        while waiting or running:
            if waiting and len(running) < jobs:
                check_writable(folder := waiting.pop(0))
                command = [sys.executable, "-m", "train.run", f"--out={folder}", *runs[folder]]
                with (folder / LOG).open("wb") as log:
                    running[folder] = subprocess.Popen(
                        command, stdout=log, stderr=log, env={**threads, **os.environ}
                    )
            time.sleep(0.1)
            for folder in [x for x, process in running.items() if process.poll() is not None]:
                _check(folder, running.pop(folder).returncode)
                bar.update()
    finally:
        bar.close()
        for process in running.values():
            process.kill()
            process.wait()


def _check(folder: Path, status: int) -> None:
    if status:
        said = (folder / LOG).read_text(errors="replace").strip().splitlines()[-1:]
        error = InputError if status == 2 else ModelError
        raise error(f"{folder} failed with status {status}: {''.join(said)}")


def _ablate(arguments: Sequence[str]) -> None:
    given = _parse(arguments)
    data, out = DataSet.open(given.data), given.out
    budget = {"preset": given.preset, "steps": given.steps or PRESETS[given.preset].steps}
    seeds = {
        x: range(max(given.seeds, 3) if x.name == REPEATED else given.seeds) for x in ABLATIONS
    }
    runs = {}
    # A run that is cut short has a whole table soonest if further seeds come last.
    pairs = [(one, seed) for one in ABLATIONS for seed in seeds[one]]
    for one, seed in sorted(pairs, key=lambda pair: pair[1] * (pair[0].name != REPEATED)):
        flags = {"config": one.config, "strategy": one.strategy, "seed": seed, **budget}
        flags |= {"data": given.data, "device": given.device}
        runs[_folder(out, one, seed)] = [f"--{name}={value}" for name, value in flags.items()]
    with locked(out):
        _keep_to_one_budget(out, {"data": data.digest, **budget})
        _train_all(runs, given.jobs)
    results = {
        one.name: [json_rows(_folder(out, one, seed) / RESULTS)[0][1] for seed in seeds[one]]
        for one in ABLATIONS
    }
    from train.scoring.comparison import as_tables

    tables = as_tables(results)
    write_atomically(out / "tables.md", tables + "\n")
    print(json.dumps(results) if given.json else tables)
    if not data.recipe["depth"] and data.recipe["name"] != "rendered":
        report("This data set was prepared with no depth model, so its rows for depth say nothing.")


def main(arguments: Sequence[str]) -> int:
    return exit_status("train.ablate", lambda: _ablate(arguments))


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its runs are ended too
    sys.exit(main(sys.argv[1:]))
