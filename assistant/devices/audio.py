"""Picks an audio device by name. Run as a helper process, it lists the devices."""

import ctypes
import sys
from contextlib import closing
from typing import Any, Literal

from assistant.devices.processes import Child, HelperError, Parent, serve

Direction = Literal["input", "output"]


CORE_AUDIO, SYSTEM_OBJECT = "/System/Library/Frameworks/CoreAudio.framework/CoreAudio", 1
WINDOWS_APIS = ("Windows WASAPI", "MME")
"""Windows lists each device under four host APIs. MME cuts names short, and PortAudio's blocking
streams do nothing under DirectSound or WDM-KS."""


def _api_of(device: dict[str, Any]) -> str:
    import sounddevice

    return str(sounddevice.query_hostapis(device["hostapi"])["name"])


def _listings(direction: Direction) -> list[list[dict[str, Any]]]:
    """Each way to list the devices that works, the best first. None is empty."""
    import sounddevice

    devices = [d for d in sounddevice.query_devices() if d[f"max_{direction}_channels"] > 0]
    listings = [devices]
    if sys.platform == "win32":
        listings = [[d for d in devices if _api_of(d) == api] for api in WINDOWS_APIS]
    return [listing for listing in listings if listing]


def pick(direction: Direction, name: str) -> tuple[dict[str, Any], bool]:
    """The device whose name holds `name`, else the default. Also whether it is the one wanted."""
    import sounddevice

    if not (listings := _listings(direction)):
        raise HelperError("none was found")
    for devices in listings if name else ():
        if named := [device for device in devices if name.casefold() in device["name"].casefold()]:
            return min(named, key=lambda device: len(device["name"])), True
    try:
        return sounddevice.query_devices(kind=direction), not name
    except sounddevice.PortAudioError:
        return listings[0][0], not name


def system_output() -> int:
    """A number for macOS's present choice of loudspeaker or headphones. Elsewhere it is 0.

    PortAudio reads that choice only as it starts, and a stream stays on the device that it opened.
    """
    device = ctypes.c_uint32()
    if sys.platform == "darwin":
        address = (ctypes.c_uint32 * 3)(int.from_bytes(b"dOut"), int.from_bytes(b"glob"), 0)
        size = ctypes.c_uint32(ctypes.sizeof(device))
        ctypes.CDLL(CORE_AUDIO).AudioObjectGetPropertyData(
            SYSTEM_OBJECT, address, 0, None, ctypes.byref(size), ctypes.byref(device)
        )
    return device.value


def open_stream(kind: Any, device: dict[str, Any], most_channels: int, **options: Any) -> Any:
    """Open at the device's own rate, in mono where it allows that."""
    import sounddevice

    if sys.platform == "win32" and _api_of(device) == WINDOWS_APIS[0]:
        options["extra_settings"] = sounddevice.WasapiSettings(auto_convert=True)
    rates = dict.fromkeys((int(device["default_samplerate"]), 48000, 44100, 16000))
    failure: Exception = HelperError("it has no usable format")
    for rate in rates:
        for channels in dict.fromkeys((1, min(2, most_channels), most_channels)):
            try:
                return kind(
                    device=device["index"],
                    samplerate=rate,
                    channels=channels,
                    dtype="float32",
                    **options,
                )
            except sounddevice.PortAudioError as error:
                failure = error
    raise failure


def device_names(direction: Direction) -> list[str]:
    with closing(Child(__name__, direction)) as child:
        return list(child.receive(10)[1])


def _list(parent: Parent, direction: Direction) -> None:
    devices = next(iter(_listings(direction)), [])
    parent.send("devices", list(dict.fromkeys(device["name"] for device in devices)))


if __name__ == "__main__":
    serve(_list)
