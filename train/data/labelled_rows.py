"""Rows of a labels file, each with the fields that it must have."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from model.core.errors import InputError
from model.core.files import json_rows


def rows_with(path: Path, *fields: str) -> Iterator[dict[str, Any]]:
    for number, row in json_rows(path):
        if not isinstance(row, dict) or not set(fields) <= set(row):
            raise InputError(f"{path}, line {number}: it needs {', '.join(fields)}")
        yield row
