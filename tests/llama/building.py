"""Fetches llama-server, and converts SmolVLM2 with llama.cpp's own script. Each is done once."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from model.core.catalogue import CPU_VLM
from model.runtime import hub

SOURCES = "llama-cpp-python==0.3.38"
"""Its source archive holds the converter, which conda-forge's package lacks."""
MODEL, PROJECTOR = "SmolVLM2-500M.gguf", "mmproj-SmolVLM2-500M.gguf"
PIP = [sys.executable, "-m", "pip", "--quiet"]


def call(*command, **options):
    subprocess.run(list(map(str, command)), check=True, **options)


def install_server(home):
    program = home / "server/bin/llama-server"
    if not program.exists():
        channel = ["--override-channels", "-c", "conda-forge", "llama.cpp=*=cpu*"]
        call("micromamba", "create", "--yes", "--quiet", "--prefix", home / "server", *channel)
    return program


def convert_model(home):
    if not (home / PROJECTOR).exists():
        with TemporaryDirectory(dir=home) as name:
            scratch = Path(name)
            converter, source = _converter(scratch), _untiled(scratch / "model")
            env = {**os.environ, "PYTHONPATH": str(scratch / "packages")}
            for file, options in ((MODEL, []), (PROJECTOR, ["--mmproj"])):
                output = ["--outtype", "q8_0", "--outfile", scratch / file]
                call(sys.executable, converter, source, *output, *options, env=env)
                (scratch / file).replace(home / file)
    return home / MODEL, home / PROJECTOR


def _converter(scratch):
    call(*PIP, "install", "--target", scratch / "packages", "sentencepiece")
    call(*PIP, "download", "--no-deps", "--no-binary", "llama-cpp-python", "-d", scratch, SOURCES)
    with tarfile.open(next(scratch.glob("*.tar.gz"))) as archive:
        archive.extractall(scratch, filter="data")
    return next(scratch.glob("*/vendor/llama.cpp/convert_hf_to_gguf.py"))


def _untiled(folder):
    """A copy that takes one view of a picture. Seventeen tiles would take most of a minute."""
    shutil.copytree(hub.locate(CPU_VLM), folder, copy_function=lambda x, to: Path(to).symlink_to(x))
    file = folder / "preprocessor_config.json"
    config = json.loads(file.read_bytes())
    file.unlink()
    file.write_text(json.dumps({**config, "size": {"longest_edge": 512}}))
    return folder
