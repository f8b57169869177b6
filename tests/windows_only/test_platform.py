"""The code that only Windows runs. These tests run on the Windows Python."""

import os
import subprocess
import sys
import winreg
from contextlib import closing

import pytest

from assistant.core import messages as m
from assistant.core import phrases
from assistant.core.settings import Settings
from assistant.devices import audio, privacy
from assistant.devices.camera_sources import CameraError, Device
from assistant.devices.hot_keys.link import HotKeys
from assistant.devices.screen_reader import helper
from assistant.hearing.recognisers import Vosk
from tests.support.pulse import wait_until


@pytest.mark.parametrize("direction", ["input", "output"])
def test_each_audio_device_is_offered_once_through_an_api_that_works(direction):
    import sounddevice

    def api(name):
        device, found = audio.pick(direction, name)
        return found and sounddevice.query_hostapis(device["hostapi"])["name"]

    names = audio.device_names(direction)
    assert len(names) == len(set(names)) > 1 and set(map(api, names)) == {"Windows WASAPI"}
    assert not api("Primary Sound") and api("Sound Mapper") == "MME"


def test_a_library_loads_while_piped_input_is_awaited():
    code = (
        "import os, threading, time; from assistant.devices.keyboard import read_keys;"
        "threading.Thread(target=read_keys, args=(print,)).start(); time.sleep(0.5);"
        "os.fstat(0); os.isatty(0); import onnxruntime, cv2; os._exit(7)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE) as process:
        assert process.wait(90) == 7


def test_input_from_nul_ends_at_once():
    code = "from assistant.devices import keyboard as k\nwith k.single_keys(): k.read_keys(exit)"
    done = subprocess.run([sys.executable, "-c", code], stdin=subprocess.DEVNULL, timeout=90)
    assert done.returncode == 0


def test_a_hot_key_that_another_program_holds_is_refused_aloud():
    faults, settings = [], Settings(stop_key="")
    with closing(HotKeys(print)) as first, closing(HotKeys(faults.append)) as second:
        first.configure(settings)
        wait_until(lambda: first.talk)
        second.configure(settings)
        assert wait_until(lambda: faults) == [m.Fault(phrases.NO_HOT_KEYS.format(keys=first.talk))]


@pytest.mark.parametrize("switch", ["webcam", r"webcam\NonPackaged"])
def test_a_camera_that_privacy_settings_withhold_is_named_as_such(switch):
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, rf"{privacy.CONSENT}\{switch}") as key:
        for value, fault in (("Deny", phrases.CAMERA_WITHHELD), ("Allow", phrases.NO_CAMERA)):
            winreg.SetValueEx(key, "Value", 0, winreg.REG_SZ, value)
            with pytest.raises(CameraError) as refusal:
                Device(9).open()
            assert str(refusal.value) == fault and not privacy.is_withheld("microphone")


def test_vosk_opens_a_model_under_letters_that_are_not_ascii():
    import numpy as np
    import vosk

    folder = os.environ["VOSK_MODEL"]
    with pytest.raises(Exception, match="Failed to create a model"):
        vosk.Model(folder)
    assert Vosk(folder).transcribe(np.zeros(8000)) == ""


def test_prism_knows_each_screen_reader_and_finds_none_running():
    for name in ("NVDA", "JAWS", "ZOOM_TEXT"):
        assert name in helper.BACKENDS
        with pytest.raises(Exception, match="Backend not available"):
            helper.Prism(name)
