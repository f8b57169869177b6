"""Every menu item, with its key. Each gives a command, or names a method of the window."""

from typing import NamedTuple


class Item(NamedTuple):
    label: str
    keys: str
    says: str = ""
    calls: str = ""


MENUS = {
    "&File": (
        Item("&Open a picture...", "Ctrl+O", calls="choose_picture"),
        Item("&Paste a picture", "Ctrl+V", calls="paste_picture"),
        Item("Look at my s&creen", "Ctrl+Shift+S", "look at my screen"),
        Item("&Back to the camera", "Ctrl+K", "look again"),
        Item("&Settings...", "Ctrl+,", calls="edit_settings"),
        Item("&Undo the last change", "Ctrl+Shift+F9", "undo that"),
        Item("&Quit", "Ctrl+Q", calls="close"),
    ),
    "&Commands": (
        Item("&Talk", "Ctrl+T", calls="talk"),
        Item("&Stop", "Esc", calls="stop"),
        Item("&Describe", "Ctrl+D", "describe"),
        Item("Tell me &more", "Ctrl+Shift+D", "tell me more"),
        Item("S&um it up", "Ctrl+Shift+U", "sum it up"),
        Item("&Read everything", "Ctrl+R", "read everything"),
        Item("&Hold or let go", "Ctrl+Shift+H", calls="toggle_hold"),
        Item("R&epeat", "Ctrl+E", "repeat"),
        Item("S&pell that", "Ctrl+Shift+E", "spell that"),
        Item("&Are you sure?", "Ctrl+U", "are you sure?"),
        Item("&Live reading", "Ctrl+L", "live reading"),
        Item("S&can this", "Ctrl+S", "scan this"),
        Item("&Find...", "Ctrl+F", calls="start_search"),
        Item("&Barcode", "Ctrl+B", "read the barcode"),
        Item("C&olour", "Ctrl+Shift+C", "what colour is this?"),
        Item("L&ight level", "Ctrl+Shift+L", "what is the light level?"),
        Item("Remember this u&nder a name...", "Ctrl+M", calls="start_remembering"),
        Item("&What have you remembered?", "Ctrl+Shift+M", "what have you remembered?"),
    ),
    "D&ocument": (
        Item("&Back a sentence", "F7", "back"),
        Item("&Next sentence", "F8", "next"),
        Item("&Pause", "F9", "pause"),
        Item("&Continue", "Shift+F9", "continue"),
        Item("Previous pa&ragraph", "Shift+F7", "previous paragraph"),
        Item("Next para&graph", "Shift+F8", "next paragraph"),
        Item("Previous h&eading", "Shift+F6", "previous heading"),
        Item("Next &heading", "F6", "next heading"),
        Item("Previous r&ow", "Alt+Shift+Up", "previous row"),
        Item("Nex&t row", "Alt+Shift+Down", "next row"),
        Item("Previous co&lumn", "Alt+Shift+Left", "previous column"),
        Item("Next colu&mn", "Alt+Shift+Right", "next column"),
        Item("Sweep the p&age", "Ctrl+Shift+R", "sweep the page"),
        Item("Pre&vious page", "Ctrl+PgUp", "previous page"),
        Item("Ne&xt page", "Ctrl+PgDown", "next page"),
        Item("&What is this about?", "Ctrl+G", "what is this about?"),
        Item("Cop&y the answer", "Ctrl+Y", "copy that"),
        Item("&Save the text", "Ctrl+Shift+Y", "save this"),
    ),
    "&View": (
        Item("&Question", "Ctrl+1", calls="focus_question"),
        Item("&Transcript", "Ctrl+2", calls="focus_transcript"),
        Item("Te&xt in view", "Ctrl+3", calls="focus_text"),
        Item("&Larger type", "Ctrl++", calls="larger_type"),
        Item("&Smaller type", "Ctrl+-", calls="smaller_type"),
        Item("&Normal type", "Ctrl+0", calls="normal_type"),
    ),
    "H&elp": (
        Item("&Help", "F1", "help"),
        Item("&More help", "Shift+F1", "more help"),
        Item("&Tour", "Ctrl+F1", "tour"),
    ),
}
