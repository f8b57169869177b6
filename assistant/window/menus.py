"""Every menu item, with its key. The commands declare their own, and the rest stand here."""

from typing import NamedTuple

from assistant.conversation.commands import COMMANDS


class Item(NamedTuple):
    label: str
    keys: str
    says: str = ""
    calls: str = ""
    """A method of the window."""


def _declared(menu: str) -> list[Item]:
    parts = ((one, *one.menu.partition("/")[::2]) for one in COMMANDS.values())
    return [
        Item(label, one.key, one.says or label.replace("&", "").lower())
        for one, home, label in parts
        if home == menu
    ]


MENUS = {
    "&File": (
        Item("&Open a picture...", "Ctrl+O", calls="choose_picture"),
        Item("&Paste a picture", "Ctrl+V", calls="paste_picture"),
        *_declared("File"),
        Item("&Settings...", "Ctrl+,", calls="edit_settings"),
        Item("&Quit", "Ctrl+Q", calls="close"),
    ),
    "&Commands": (
        Item("&Talk", "Ctrl+T", calls="talk"),
        Item("&Stop", "Esc", calls="stop"),
        *_declared("Commands"),
        Item("Tell me &more", "Ctrl+Shift+D", "tell me more"),
        Item("S&um it up", "Ctrl+Shift+U", "sum it up"),
        Item("&Hold or let go", "Ctrl+Shift+H", calls="toggle_hold"),
        Item("&Find...", "Ctrl+F", calls="start_search"),
        Item("&Barcode", "Ctrl+B", "read the barcode"),
        Item("C&olour", "Ctrl+Shift+C", "what colour is this?"),
        Item("L&ight level", "Ctrl+Shift+L", "what is the light level?"),
        Item("Remember this u&nder a name...", "Ctrl+M", calls="start_remembering"),
        Item("&What have you remembered?", "Ctrl+Shift+M", "what have you remembered?"),
    ),
    "D&ocument": (
        *_declared("Document"),
        Item("&What is this about?", "Ctrl+G", "what is this about?"),
    ),
    "Scree&n": (
        *_declared("Screen"),
        Item("&Press...", "Ctrl+P", calls="start_pressing"),
        Item("&Tell me when it says...", "Ctrl+Shift+F", calls="start_waiting"),
    ),
    "&View": (
        Item("&Question", "Ctrl+1", calls="focus_question"),
        Item("&Transcript", "Ctrl+2", calls="focus_transcript"),
        Item("Te&xt in view", "Ctrl+3", calls="focus_text"),
        Item("&Larger type", "Ctrl++", calls="larger_type"),
        Item("&Smaller type", "Ctrl+-", calls="smaller_type"),
        Item("&Normal type", "Ctrl+0", calls="normal_type"),
    ),
    "H&elp": (*_declared("Help"),),
}
