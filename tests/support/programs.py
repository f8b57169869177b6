"""Shell scripts that stand in for the programs of other systems."""

import os


class Programs:
    def __init__(self, folder, monkeypatch):
        self.folder = folder / "programs"
        self.folder.mkdir()
        monkeypatch.setenv("PATH", str(self.folder), prepend=os.pathsep)

    def add(self, name, script):
        path = self.folder / name
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return path
