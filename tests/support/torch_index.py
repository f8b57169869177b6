"""Stands in for PyTorch's site, on loopback. Its wheels only say which build they are."""

import os
import threading
import zipfile
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


def publish(index, build):
    for name in ("torch", "torchvision"):
        (folder := index / build / name).mkdir(parents=True)
        version, cuda = f"2.99+{build}", None if build == "cpu" else "13.0"
        with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
            wheel.writestr(f"{name}/__init__.py", f"build = {build!r}")
            wheel.writestr(f"{name}/version.py", f"cuda = {cuda!r}")
            about = f"{name}-{version}.dist-info"
            fields = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
            wheel.writestr(f"{about}/METADATA", fields)
            wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr(f"{about}/RECORD", "")


@contextmanager
def serving(index):
    """Yields the variables that send set-up there, and nowhere else."""
    handler = partial(SimpleHTTPRequestHandler, directory=index)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        yield {"QC_ASSISTANT_TORCH_INDEX": url, "PIP_CONFIG_FILE": os.devnull, "PIP_FIND_LINKS": ""}
        server.shutdown()
