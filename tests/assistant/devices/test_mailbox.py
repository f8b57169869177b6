"""The NVDA add-on, as it is built, and the folder through which it reaches the assistant."""

import configparser
import json
import queue
import sys
import threading
import zipfile
from contextlib import closing

import pytest
from platformdirs import user_data_path

from assistant.core import messages as m
from assistant.core import phrases
from assistant.devices.mailbox import Mailbox
from scripts.windows import addon
from tests.support.nvda import Nvda


@pytest.fixture
def folder(monkeypatch):
    data = user_data_path("qc-assistant", appauthor=False)
    monkeypatch.setenv("LOCALAPPDATA", str(data.parent))
    return data / "requests"


@pytest.fixture
def nvda(tmp_path, folder):
    return Nvda(addon.build(tmp_path))


@pytest.fixture
def taken():
    """Gives the next request that a running assistant takes."""
    inbox = queue.Queue()
    with closing(Mailbox()) as mailbox:
        assert mailbox.claim()
        threading.Thread(target=mailbox.serve, args=(inbox.put,), daemon=True).start()
        yield lambda: inbox.get(timeout=20)


def test_the_package_has_what_the_developer_guide_requires(tmp_path, nvda):
    manifest = configparser.ConfigParser()
    with zipfile.ZipFile(addon.build(tmp_path)) as archive:
        manifest.read_string("[fields]\n" + archive.read("manifest.ini").decode())
        assert all(value[0] == value[-1] == '"' for value in manifest["fields"].values())
        fields = {name: value.strip('"') for name, value in manifest["fields"].items()}
        readme = archive.read(f"doc/en/{fields['docfilename']}").decode().lower()
    assert fields["name"].isalnum() and fields["summary"] and fields["author"]
    assert fields["version"].replace(".", "").isdecimal()
    assert "2024.1" <= fields["minimumnvdaversion"] <= fields["lasttestednvdaversion"]
    assert all(x.__doc__ and keys[3:].lower() in readme for keys, x in nvda.scripts.items())


def test_each_gesture_reaches_the_assistant(nvda, taken):
    nvda.press("NVDA+alt+a", -300, 20, 100, 50)
    assert taken() == m.LookAtScreen("describe", (-300, 20, -200, 70))
    nvda.press("NVDA+alt+shift+a", 0, 0, 8, 9)
    assert taken() == m.LookAtScreen("read", (0, 0, 8, 9))
    nvda.press("NVDA+alt+space")
    assert taken() == m.TalkKey(by_request=True)
    for keys, name in {"w": "screen", "b": "buttons", "p": "choose", "shift+w": "watch"}.items():
        nvda.press(f"NVDA+alt+{keys}")
        assert taken() == m.Requested(name)
    nvda.run_timers()
    assert nvda.said == []


@pytest.mark.parametrize("has_run", [False, True])
def test_with_no_assistant_nvda_says_so(nvda, folder, has_run):
    if has_run:
        folder.mkdir()
    nvda.press("NVDA+alt+space")
    nvda.run_timers()
    assert ["not running" in text for text in nvda.said] == [True] and not [*folder.glob("*")]


def test_nothing_is_sent_for_a_hidden_control_or_from_a_secure_screen(nvda, folder):
    folder.mkdir()
    nvda.press("NVDA+alt+a")
    nvda.press("NVDA+alt+a", 5, 5, 0, 0)
    nvda.options.secure = True
    nvda.press("NVDA+alt+a", 5, 5, 90, 90)
    assert nvda.said == ["That is not on the screen."] * 2 and not [*folder.iterdir()]


@pytest.mark.parametrize(
    "content",
    [
        b"\xff{",
        b"[" * 1000,
        b'{"version": 2, "do": "listen"}',
        b'{"version": 1, "do": "read", "box": [0, 0, -5, 5]}',
        b'{"version": 1, "do": "listen"}' + b" " * 5000,
    ],
    ids=["rubbish", "too deep", "later version", "no area", "too long"],
)
def test_a_bad_request_is_owned_up_to(taken, folder, content):
    (folder / "draft").write_bytes(content)
    (folder / "draft").rename(folder / "1.json")
    assert taken() == m.Fault(phrases.ODD_REQUEST)


def test_the_folder_is_private_and_old_requests_are_dropped(folder):
    folder.mkdir()
    folder.chmod(0o777)
    (folder / "1.json").write_text(json.dumps({"version": 1, "do": "listen"}))
    with closing(Mailbox()) as mailbox:
        assert mailbox.claim() and not [*folder.iterdir()]
    assert sys.platform == "win32" or folder.stat().st_mode & 0o077 == 0


def test_a_second_start_hands_over_to_the_first(taken):
    with closing(Mailbox()) as second:
        assert second.hand_over() and taken() == m.ComeForward()


def test_a_start_after_the_last_one_closed_goes_ahead():
    for _ in range(2):
        with closing(Mailbox()) as mailbox:
            assert not mailbox.hand_over()


def test_on_demand_it_still_says_that_no_assistant_took_the_request(nvda, folder):
    folder.mkdir()
    nvda.set_speech_mode("onDemand")
    nvda.press("NVDA+alt+space")
    nvda.run_timers()
    assert len(nvda.said) == 1 and nvda.speech.speechMode == "onDemand"
