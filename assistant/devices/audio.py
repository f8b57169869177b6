"""Picks an audio device by name. Run as a helper process, it lists the devices."""

from contextlib import closing
from typing import Any, Literal

from assistant.devices.processes import Child, HelperError, Parent, serve

Direction = Literal["input", "output"]


def _all(direction: Direction) -> list[dict[str, Any]]:
    import sounddevice

    return [d for d in sounddevice.query_devices() if d[f"max_{direction}_channels"] > 0]


def pick(direction: Direction, name: str) -> tuple[dict[str, Any], bool]:
    """The device whose name holds `name`, else the default. Also whether it is the one wanted."""
    import sounddevice

    devices = _all(direction)
    if not devices:
        raise HelperError("none was found")
    named = [device for device in devices if name and name.casefold() in device["name"].casefold()]
    if named:
        return min(named, key=lambda device: len(device["name"])), True
    try:
        return sounddevice.query_devices(kind=direction), not name
    except sounddevice.PortAudioError:
        return devices[0], not name


def open_stream(kind: Any, device: dict[str, Any], most_channels: int, **options: Any) -> Any:
    """Open at the device's own rate, in mono where it allows that."""
    import sounddevice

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
    parent.send("devices", list(dict.fromkeys(device["name"] for device in _all(direction))))


if __name__ == "__main__":
    serve(_list)
