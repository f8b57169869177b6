import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from assistant.core.settings import Settings, SettingsFile
from model.core.errors import InputError

VERSION_1 = """\
version = 1
# Caf\u00e9 set-up
camera = 1
microphone = "USB"
speaker = "Headphones"
voice = "en-us"
rate = 320
listening = "push-to-talk"
wake_word = "computer"
headset = true
recognizer = "vosk"
whisper = "openai/whisper-tiny"
vosk = "my-vosk"
device = "cpu"
answerer = "vlm"
checkpoint = "my-captioner"
ocr = "paddleocr"
ocr_folder = "my-ocr"
vlm = "my/vlm"
detector = "my/detector"
features = "my/features"
depth = ""
concepts = ""
"""
STORED = Settings(
    camera="1", microphone="USB", speaker="Headphones", voice="en-us", rate=320,
    listening="push-to-talk", wake_word="computer", headset=True, recognizer="vosk",
    whisper="openai/whisper-tiny", vosk="my-vosk", device="cpu", answerer="vlm", ocr="paddleocr",
    ocr_folder="my-ocr", vlm="my/vlm", detector="my/detector", features="my/features", depth="",
    concepts="", checkpoint="my-captioner",
)  # fmt: skip


@pytest.fixture
def store(tmp_path):
    return SettingsFile(tmp_path / "settings.toml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_version_1_opens_whole_however_it_was_saved(store, encoding, newline):
    store.path.write_bytes(VERSION_1.replace("\n", newline).encode(encoding))
    loaded = store.load()
    assert (loaded.settings, loaded.problem) == (STORED, "")


def test_the_file_lives_in_the_config_folder(private_settings):
    SettingsFile().save(rate=200)
    assert private_settings.read_text() == "version = 1\nrate = 200\n"


def test_saving_keeps_comments_and_other_settings(store):
    store.path.write_text(VERSION_1, "utf-8")
    store.save(rate=360)
    assert store.path.read_text("utf-8") == VERSION_1.replace("320", "360")


def test_a_failed_save_leaves_the_old_file_and_nothing_else(store, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    store.path.write_text(VERSION_1)
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space"):
        store.save(rate=360)
    assert store.path.read_text() == VERSION_1
    assert [x for x in store.path.parent.iterdir() if x.suffix != ".lock"] == [store.path]


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"rate = = 3", "line 1"),
        (b"\x89PNG\x00\x00", "not a text file"),
        (b"version = 99\nrate = 300", "version 99"),
        (b"rate = 9000", "rate must be a number from 80 to 500"),
        (b"listening = 'often'", "listening must be one of"),
        (b"raet = 300", "raet is not a setting"),
    ],
)
def test_a_broken_file_is_named_and_never_overwritten(store, content, named):
    store.path.write_bytes(content)
    loaded = store.load()
    shut = not named.startswith("rate")  # any of the others could have limited listening
    assert loaded.settings == Settings(listening="push-to-talk" if shut else "hands-free")
    assert named in loaded.problem and loaded.keeps_microphone_shut == shut
    with pytest.raises(InputError):
        store.save(rate=200)
    assert store.path.read_bytes() == content


def test_one_mistake_does_not_cost_the_other_settings(store):
    store.path.write_text("rate = 300\nheadset = 'perhaps'")
    loaded = store.load()
    assert (loaded.settings.rate, loaded.bad_names) == (300, ("headset",))


def test_a_quoted_version_and_a_pasted_name_are_understood(store):
    store.path.write_text('version = "1"\nmicrophone = "USB\u00a0Audio"', encoding="utf-8")
    assert (store.load().settings.microphone, store.load().problem) == ("USB Audio", "")


@pytest.mark.parametrize("written", ["ctrl+alt+j", "Control Alt J", " CTRL - option - j "])
def test_a_hot_key_however_it_is_written(store, written):
    store.path.write_text(
        f"talk_key = '{written}'\nstop_key = ''\ntype_size = 150\nfacing = 'Away'"
    )
    wanted = Settings(talk_key="Ctrl+Alt+J", stop_key="", type_size=150, facing="away")
    assert store.load().settings == wanted


@pytest.mark.parametrize("written", ["J", "Shift+Space", "Ctrl+", "Hyper+J"])
def test_a_hot_key_that_would_get_in_the_way_of_typing_is_refused(store, written):
    store.path.write_text(f"talk_key = '{written}'")
    assert store.load().bad_names == ("talk_key",)


@pytest.mark.parametrize(
    "path", [r"C:\Users\Zo\vlm", r"D:\new\test", r"\\server\share\vlm", "C:\\models\\", r"..\my"]
)
def test_a_windows_path_is_taken_as_it_was_typed(store, path):
    store.path.write_text(f'listening = "push-to-talk"\nvlm = "{path}"  # mine\nrate = 300\n')
    assert store.load().settings == Settings(listening="push-to-talk", vlm=path, rate=300)
    store.save(voice='The "old" one', checkpoint=path)
    again = store.load().settings
    assert (again.vlm, again.checkpoint, again.voice) == (path, path, 'The "old" one')


def test_copies_that_save_at_once_keep_each_others_settings(store):
    names = "microphone speaker voice wake_word whisper vosk vlm detector".split()
    with ThreadPoolExecutor(len(names)) as copies:
        list(copies.map(lambda name: SettingsFile(store.path).save(**{name: "mine"}), names))
    assert store.load().settings == Settings(**dict.fromkeys(names, "mine"))
