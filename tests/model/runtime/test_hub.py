"""Fetching models from the hub."""

from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

from model.core.catalogue import ModelChoice
from model.core.files import sha256
from model.runtime import hub
from tests.support.hub import Hub
from tests.support.running import PROGRAM, ROOT, run

pytestmark = pytest.mark.slow


def test_download_fetches_what_is_missing_and_mends_what_is_damaged(tmp_path):
    """The one test that uses the real hub."""
    cache = tmp_path / "hub"
    code = f"from model.runtime import hub; print(hub.download({ModelChoice.features!r}))"
    env = {"HF_HUB_OFFLINE": "0", "HF_HUB_CACHE": str(cache)}

    def download():
        done = run("-c", code, program=PROGRAM[:1], env=env)
        return ROOT / done.stdout.strip() / "model.safetensors"

    weights = download()
    whole = weights.read_bytes()
    weights.write_bytes(whole[:-4000] + bytes(4000))
    assert (
        download().read_bytes()
        == whole
        == (hub.locate(ModelChoice.features) / weights.name).read_bytes()
    )


@pytest.fixture
def mirror(tmp_path):
    """A loopback hub with one small model, and a way to download from it."""
    (folder := tmp_path / "model").mkdir()
    (folder / "config.json").write_text("{}")
    save_file({"w": np.arange(50_000, dtype=np.float32)}, folder / "model.safetensors")
    with closing(Hub("our/model", folder)) as server:
        env = {"HF_HUB_OFFLINE": "0", "HF_HUB_CACHE": str(tmp_path / "hub")}
        env |= {"HF_ENDPOINT": server.url}

        def call(code):
            return run("-c", f"from model.runtime import hub; {code}", program=PROGRAM[:1], env=env)

        yield server, call, (folder / "model.safetensors").read_bytes()


def test_a_download_that_was_killed_is_not_found_and_goes_on_from_its_last_byte(mirror):
    server, call, weights = mirror
    server.stall_at = 70_000
    watch = "lambda n: got.append(n) or sum(got) < 70_000 or os._exit(9)"
    killed = call(f"import os; got = []; hub.download('our/model', progress={watch})")
    assert killed.returncode == 9
    absent = "import pytest; pytest.raises(hub.ModelError, hub.locate, 'our/model')"
    assert call(absent).returncode == 0
    server.stall_at = None
    folder = Path(call("hub.download('our/model'); print(hub.locate('our/model'))").stdout.strip())
    assert server.starts == [0, 70_000] and (folder / "model.safetensors").read_bytes() == weights
    assert sorted(path.name for path in folder.iterdir()) == ["config.json", "model.safetensors"]


def test_weights_that_the_hubs_client_fetched_are_kept_unless_damaged(mirror):
    server, call, weights = mirror
    fetched = call("import huggingface_hub as h; print(h.snapshot_download('our/model'))")
    file = Path(fetched.stdout.strip(), "model.safetensors")
    assert call("hub.download('our/model')").returncode == 0 and server.starts == [0]
    file.write_bytes(weights[:-4] + bytes(4))
    assert call("hub.download('our/model')").returncode == 0 and file.read_bytes() == weights


@pytest.mark.parametrize("pinned", ["1" * 40, "2" * 40])
def test_a_pinned_revision_is_fetched_if_the_hub_has_it(mirror, pinned):
    server, call, weights = mirror
    server.head = "2" * 40  # it holds only the first
    pin = f"hub.REVISIONS['our/model'] = {pinned!r}"
    folder = Path(call(f"{pin}; print(hub.download('our/model'))").stdout.strip())
    assert (folder / "model.safetensors").read_bytes() == weights
    assert (folder.parents[1] / "refs" / "main").exists() == (pinned == server.head)


def test_a_mirror_that_names_a_commit_which_it_lacks_still_serves_and_mends(mirror):
    server, call, weights = mirror
    server.head = "2" * 40
    folder = Path(call("print(hub.download('our/model'))").stdout.strip())
    assert (folder / "model.safetensors").read_bytes() == weights
    (folder / "config.json").write_text("{")
    assert call("hub.download('our/model')").returncode == 0
    assert (folder / "config.json").read_text() == "{}"


def test_without_symbolic_links_weights_are_kept_once_and_checked(mirror, tmp_path, monkeypatch):
    server, call, weights = mirror
    monkeypatch.setenv("HF_HUB_DISABLE_SYMLINKS", "1")
    file = Path(call("print(hub.download('our/model'))").stdout.strip(), "model.safetensors")
    blob = file.parents[2] / "blobs" / sha256(file)
    earlier = file.parents[1] / ("0" * 40) / file.name
    damaged = weights[:-4] + bytes(4)

    def downloads_after(copies):
        file.unlink()
        for path, content in copies.items():
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content)
        server.starts.clear()
        assert call("hub.download('our/model')").returncode == 0 and file.read_bytes() == weights
        large = [x for x in (tmp_path / "hub").rglob("*") if x.stat().st_size == len(weights)]
        assert len({x.stat().st_ino for x in large}) == 1
        return len(server.starts)

    assert downloads_after({blob: weights, file: damaged}) == 0
    assert downloads_after({blob: damaged}) == 1
    assert downloads_after({earlier: weights}) == 0
