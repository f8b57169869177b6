"""Peak memory of preparing a data set and training on it, at one size and at ten times that.

python -m bench.prepared
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SCENES = 600


def peak_megabytes(module, *flags):
    command = [sys.executable, "-m", module, *map(str, flags)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{module} failed")
    return round(usage.ru_maxrss / 1000)


def main():
    # Java would be counted too, and METEOR's tables outweigh all the rest.
    os.environ["PATH"] = ""
    for scenes in (SCENES, 10 * SCENES):
        with tempfile.TemporaryDirectory() as folder:
            data, out = Path(folder, "data"), Path(folder, "run")
            sizes = ["--scenes", scenes, "--shard-size", 32, "--epochs", 1, "--painted", 0]
            preparing = peak_megabytes("train.build", "rendered", "--out", data, *sizes)
            flags = ["--preset", "short", "--steps", 150, "--data", data, "--out", out]
            training = peak_megabytes("train.run", *flags)
            print(f"{scenes} scenes: {preparing} MB to prepare, {training} MB to train and score")


if __name__ == "__main__":
    main()
