"""Speaks through an Orca older than 49, which has no interface for that.

Every Orca speaks and brailles a notification that appears, whichever program has the focus. So each
message is served on the accessibility bus as a notification with one label, and with no window.
"""

import shutil
import subprocess
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from jeepney import (
    DBusAddress,
    HeaderFields,
    Message,
    MessageType,
    new_error,
    new_method_call,
    new_method_return,
    new_signal,
)
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import DBusErrorResponse, unwrap_msg

PATIENCE_SECONDS = 5.0
QUIET_SECONDS = 0.15
"""Orca has taken a message once it has read the label, and then asked nothing for this long."""
_ATSPI, _FOLDER = "org.a11y.atspi", "/org/a11y/atspi/accessible"
_REGISTRY = DBusAddress("/org/a11y/atspi/registry", f"{_ATSPI}.Registry", f"{_ATSPI}.Registry")
_ROLES = {"root": (75, "application"), "note": (101, "notification"), "label": (29, "label")}
_STATES = sum(1 << bit for bit in (8, 24, 25, 30))  # enabled, sensitive, showing, visible


def accessibility_bus() -> Any:
    with open_dbus_connection("SESSION") as session:
        launcher = DBusAddress("/org/a11y/bus", "org.a11y.Bus", "org.a11y.Bus")
        if not _call(session, message_bus.NameHasOwner(launcher.bus_name)):
            raise ConnectionError("no accessibility bus is running")
        return open_dbus_connection(_call(session, new_method_call(launcher, "GetAddress")))


def _call(bus: Any, message: Message) -> Any:
    return unwrap_msg(bus.send_and_get_reply(message, timeout=2))[0]


class OldOrca:
    name, reports_end, speaking = "Orca", False, False

    def __init__(self) -> None:
        self._number, self._text = 0, ""

    @cached_property
    def _bus(self) -> Any:
        return accessibility_bus()

    def running(self) -> bool:
        """Whether an Orca is listening on this desktop's bus, and not merely on this computer."""
        with accessibility_bus() as bus:  # on ours, waiting for a reply would drop Orca's calls
            if not _call(bus, message_bus.NameHasOwner(_REGISTRY.bus_name)):
                return False
            for listener, event in _call(bus, new_method_call(_REGISTRY, "GetRegisteredEvents")):
                if event == "Object:StateChanged:Showing":
                    with suppress(OSError, DBusErrorResponse):
                        process = _call(bus, message_bus.GetConnectionUnixProcessID(listener))
                        if "orca" in Path(f"/proc/{process}/comm").read_text():
                            return True
        return False

    def output(self, text: str) -> None:
        """Raises `TimeoutError` if Orca does not come for the text."""
        self._number, self._text = self._number + 1, text
        source = DBusAddress(self._reference("note")[1], interface=f"{_ATSPI}.Event.Object")
        details: tuple[object, ...] = ("showing", 1, 0, ("i", 0), {})
        self._bus.send(new_signal(source, "StateChanged", "siiva{sv}", details))
        deadline, label = time.monotonic() + PATIENCE_SECONDS, self._reference("label")[1]
        while self._serve_one(deadline - time.monotonic()) != label:
            if time.monotonic() > deadline:
                raise TimeoutError("Orca did not take the message")
        while self._serve_one(QUIET_SECONDS):
            pass

    def braille(self, text: str) -> None:
        """Orca brailles only what it also speaks."""

    def stop(self) -> None:
        if shutil.which("spd-say"):
            subprocess.run(["spd-say", "--cancel"], check=False, timeout=2)

    def idle(self) -> None:
        """Orca waits for every reply, so it must be answered between messages too."""
        while self._serve_one(0):
            pass

    def _reference(self, kind: str) -> tuple[str, str]:
        """Each message has its own paths, or Orca would say the text that it has cached."""
        name = kind if kind == "root" else f"{kind}_{self._number}"
        return self._bus.unique_name, f"{_FOLDER}/{name}"

    def _serve_one(self, timeout: float) -> str:
        """The path that was asked about, if any."""
        try:
            call = self._bus.receive(timeout=max(timeout, 0))
        except TimeoutError:
            return ""
        if call.header.message_type != MessageType.method_call:
            return "/"
        path, member = (call.header.fields[key] for key in (HeaderFields.path, HeaderFields.member))
        kind = path.rpartition("/")[2].partition("_")[0]
        try:
            signature, value = self._reply(kind, member, call.body)
        except KeyError:
            self._bus.send(new_error(call, "org.freedesktop.DBus.Error.UnknownMethod"))
        else:
            self._bus.send(new_method_return(call, signature, (value,)))
        return str(path)

    def _reply(self, kind: str, member: str, arguments: tuple[Any, ...]) -> tuple[str, Any]:
        if member == "GetItems":
            return "a((so)(so)(so)iiassusau)", []
        role, role_name = _ROLES[kind]
        nothing = self._bus.unique_name, "/org/a11y/atspi/null"
        text = {"root": "qc-assistant", "note": "", "label": self._text}[kind]
        parent = (
            nothing if kind == "root" else self._reference("root" if kind == "note" else "note")
        )
        children = [self._reference("label")] if kind == "note" else []
        extra = {"root": ["Application"], "note": [], "label": ["Text"]}[kind]
        if member == "Get":
            return "v", {
                "Name": ("s", text),
                "Description": ("s", ""),
                "Parent": ("(so)", parent),
                "ChildCount": ("i", len(children)),
                "CharacterCount": ("i", len(text)),
                "CaretOffset": ("i", 0),
                "ToolkitName": ("s", "qc-assistant"),
                "Version": ("s", "1"),
            }[arguments[1]]
        return {
            "GetRole": ("u", role),
            "GetRoleName": ("s", role_name),
            "GetLocalizedRoleName": ("s", role_name),
            "GetState": ("au", [_STATES, 0]),
            "GetInterfaces": ("as", [f"{_ATSPI}.{name}" for name in ("Accessible", *extra)]),
            "GetAttributes": ("a{ss}", {}),
            "GetRelationSet": ("a(ua(so))", []),
            "GetApplication": ("(so)", self._reference("root")),
            "GetChildren": ("a(so)", children),
            "GetChildAtIndex": ("(so)", children[0] if children else nothing),
            "GetIndexInParent": ("i", 0),
            "GetText": ("s", text),
        }[member]
