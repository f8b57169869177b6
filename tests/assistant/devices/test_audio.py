import sys
from itertools import permutations
from types import SimpleNamespace

import pytest

from assistant.devices import audio

NAMES = ("Built-in Microphone", "USB Headset", "USB Headset Monitor")


@pytest.mark.parametrize("order", list(permutations(NAMES)))
def test_a_chosen_device_is_found_wherever_replugging_has_put_it(monkeypatch, order):
    devices = [{"name": x, "index": n, "max_input_channels": 1} for n, x in enumerate(order)]
    monkeypatch.setitem(sys.modules, "sounddevice", SimpleNamespace(query_devices=lambda: devices))
    device, found = audio.pick("input", "USB Headset")
    assert found and device["index"] == order.index("USB Headset")
