"""Keys in the terminal."""

from assistant.core.messages import StopKey, TalkKey, Typed
from assistant.devices.keyboard import LineEditor


def test_keys():
    events = []
    LineEditor(events.append, lambda _: None).feed("\x1bdosx\x7fe\x1b[A?\r\n\n")
    assert events == [StopKey(), Typed("dose?"), TalkKey()]
