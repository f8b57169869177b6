"""Fetching and reading the published data sets, from a server on loopback."""

import json
from contextlib import closing

import pytest

from model.core.errors import InputError, ModelError
from tests.support import caption_sets
from train.data.papers.archives import fetch
from train.data.papers.sources import PUBLICATIONS, obtain, splits

pytestmark = pytest.mark.slow

ARCHIVE = "images/train_val_images.zip"


@pytest.fixture
def server():
    with closing(caption_sets.Server(caption_sets.textcaps())) as server:
        yield server


def cut_short(server, folder):
    server.cut_at = 5000
    with pytest.raises(ModelError, match="The same command resumes"):
        fetch(f"{server.url}/{ARCHIVE}", folder)
    server.cut_at, server.sent = None, server.sent[:1]


def pictures(folder):
    return len(list(folder.glob("train_images/*.jpg")))


@pytest.mark.parametrize(
    ("change", "start"), [("none", 5000), ("no ranges", 0), ("another file", 0)]
)
def test_a_download_goes_on_from_where_it_stopped_if_it_can(server, tmp_path, change, start):
    cut_short(server, tmp_path)
    server.takes_ranges = change != "no ranges"
    if change == "another file":
        server.files[ARCHIVE] = b"\0" + server.files[ARCHIVE]
    for _ in range(2):
        fetch(f"{server.url}/{ARCHIVE}", tmp_path)
    assert server.sent == [(ARCHIVE, 0), (ARCHIVE, start)] and pictures(tmp_path) == 6
    assert [path.suffix for path in tmp_path.glob("*.*")] == [".unpacked"]


def test_a_download_that_was_stopped_at_its_last_byte(server, tmp_path):
    cut_short(server, tmp_path)
    next(tmp_path.glob("*.partial")).write_bytes(server.files[ARCHIVE])
    fetch(f"{server.url}/{ARCHIVE}", tmp_path)
    assert len(server.sent) == 2 and pictures(tmp_path) == 6


def test_a_damaged_download_is_fetched_again(server, tmp_path):
    cut_short(server, tmp_path)
    next(tmp_path.glob("*.partial")).write_bytes(b"x" * 5000)
    with pytest.raises(ModelError, match="arrived damaged"):
        fetch(f"{server.url}/{ARCHIVE}", tmp_path)
    fetch(f"{server.url}/{ARCHIVE}", tmp_path)
    assert pictures(tmp_path) == 6


def from_folder(name, files, tmp_path, report=pytest.fail):
    (given := tmp_path / "given").mkdir()
    for path, content in files.items():
        (given / path.rpartition("/")[2]).write_bytes(content)
    return splits(
        PUBLICATIONS[name], obtain(PUBLICATIONS[name], str(given), tmp_path / "unpacked"), report
    )


def test_vizwiz_loses_its_spam_and_says_what_is_missing(tmp_path):
    said = []
    found = from_folder("vizwiz", caption_sets.vizwiz(), tmp_path, said.append)
    assert [len(part) for part in found.values()] == [3, 1, 1]
    assert found["train"][1].captions == caption_sets.captions(caption_sets.NAMES[2])
    assert found["validation"][0].path != found["test"][0].path
    assert len(said) == 1 and "VizWiz_train_00000001.jpg" in said[0]
    assert len(list((tmp_path / "given").iterdir())) == 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_annotations_that_were_saved_again(tmp_path, encoding):
    files = caption_sets.textcaps()
    for path in [path for path in files if path.endswith(".json")]:
        files[path] = json.dumps(json.loads(files[path]), indent=2).encode(encoding)
    assert [len(part) for part in from_folder("textcaps", files, tmp_path).values()] == [4, 1, 1]


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b'{"data": [{"image_id": "a"}]}', "lacks 'caption_str'"),
        (b'{"data": [', "not in the format"),
        (b"[]", "no captions"),
    ],
)
def test_annotations_in_another_format_are_named(tmp_path, content, named):
    files = caption_sets.textcaps() | {"data/textcaps/TextCaps_0.1_train.json": content}
    with pytest.raises(InputError, match=f"TextCaps_0.1_train.json .*{named}"):
        from_folder("textcaps", files, tmp_path)
