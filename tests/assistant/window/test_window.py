"""The real window under Xvfb, driven by the keyboard alone and read through AT-SPI."""

import re
import signal
import sys
import time

import numpy as np
import pytest

from assistant.conversation.commands import COMMANDS
from assistant.conversation.grammar import parse_command
from assistant.core import phrases
from assistant.window.menus import MENUS
from model.core.phrases import NO_BARCODE
from tests.support.pictures import RECEIPT, SOUP, label, save
from tests.support.pulse import wait_until
from tests.support.running import ROOT, SMALL

OTHER_PROGRAM = """
from PySide6.QtWidgets import QApplication, QLabel
application = QApplication(["other"])
label = QLabel("Meeting room 4B\\n\\nPassword: tulip42", windowTitle="Another program", margin=60)
label.setStyleSheet("font-size: 40px")
label.show()
application.exec()
"""
MARKUP = "<b>Bold</b> & <img src=x>"


@pytest.fixture
def app(launch, desktop, medicine_file):
    app = launch("--camera", medicine_file, *SMALL, env=desktop.env, window=True)
    desktop.wait_for_window("qc-assistant")
    app.expect("description", "Velmarin")
    return app


def focused(desktop):
    (control,) = (x for x in desktop.controls() if {"focusable", "focused"} <= set(x["states"]))
    return control


def yellow_pixels(desktop):
    left, top, width, height = next(
        x["box"] for x in desktop.controls() if x["name"] == "Camera preview"
    )
    preview = np.asarray(desktop.screenshot())[top : top + height, left : left + width]
    return np.argwhere((preview[..., :3] == (255, 255, 0)).all(axis=2)) / (height, width)


def test_asking_reading_and_copying_by_keyboard(app, desktop):
    assert not len(yellow_pixels(desktop)) or yellow_pixels(desktop)[:, 0].max() < 0.4
    desktop.enter("When does it expire?")
    app.expect("answer", "11/2028")
    wait_until(lambda: yellow_pixels(desktop)[:, 0].min(initial=0.99) > 0.5, what="the outline")
    assert len(yellow_pixels(desktop)) and "MFG 03/2026" in desktop.control("Text in view")["text"]

    order = []
    for _ in range(9):
        control = focused(desktop)
        order.append((control["name"], control["role"].removeprefix("push ")))
        assert control["keys"], f"{control['name']} has no shortcut"
        desktop.press("Tab")
    buttons = [(name, "button") for name in "Ask Talk Describe Read Stop Hold".split()]
    panes = [("Transcript", "text"), ("Text in view", "text")]
    assert order == [("Question", "text"), *buttons, *panes]

    desktop.press("alt+t", "Up")
    assert focused(desktop)["line"].strip() == "You said: When does it expire?"
    desktop.press("ctrl+u")
    app.expect("answer", "EXP 11/2028")
    desktop.press("Down", "shift+End", "ctrl+c")
    assert desktop.pasted() == "The expiry date is 11/2028."

    desktop.press("alt+q")
    for keys, kind, text in [
        ("alt+d", "description", "Velmarin"),
        ("alt+h", "notice", phrases.HOLDING),
        ("ctrl+r", "answer", "From the held picture: Velmarin"),
        ("F8", "answer", "tablet"),
        ("ctrl+k", "description", "Velmarin"),
        ("ctrl+b", "answer", NO_BARCODE),
        ("F1", "speech_start", phrases.HELP),
    ]:
        desktop.press(keys)
        app.expect(kind, text, timeout=30)
    desktop.press("Escape")
    app.expect("speech_end", phrases.HELP, stopped=True)

    desktop.enter(MARKUP)
    app.expect("answer")
    assert MARKUP in desktop.control("Transcript")["text"]

    app.process.send_signal(signal.SIGSTOP)  # as frozen as any model could make it
    desktop.enter("repeat")
    desktop.press("Tab")
    assert focused(desktop)["name"] == "Ask"
    app.process.send_signal(signal.SIGCONT)
    app.expect("heard", "repeat")
    desktop.press("ctrl+q")
    assert app.ended_cleanly() == 0 and not app.events("error")


def test_pictures_the_screen_and_hot_keys(app, desktop, pulse, tmp_path):
    desktop.press("ctrl+o")
    desktop.wait_for_window("Open a picture")
    desktop.enter(str(save(label(SOUP), tmp_path / "my soup.png")))
    app.expect("description", 'From your picture: It says "Harlow Farm')
    desktop.wait_for_window("qc-assistant")
    desktop.copy(save(label(RECEIPT), tmp_path / "receipt.png"), "image/png")
    desktop.press("ctrl+v")
    app.expect("description", "Kestrel")
    desktop.enter("What is the total?")
    assert app.expect("answer")["text"] == "From your picture: The total is $8.10."
    (tmp_path / "notes.png").write_text("no picture")
    (tmp_path / "files").write_text((tmp_path / "notes.png").as_uri())
    desktop.copy(tmp_path / "files", "text/uri-list")
    desktop.press("ctrl+v")
    app.spoken("error", "I can't open that: notes.png is not a JPEG")

    other = desktop.start(sys.executable, "-c", OTHER_PROGRAM)
    desktop.wait_for_window("Another program")
    app.type("help\n")
    app.expect("speech_start", phrases.HELP)
    desktop.press("ctrl+shift+F8")
    app.expect("speech_end", phrases.HELP, stopped=True)
    app.type("stop listening\n")
    app.spoken("notice", phrases.NOT_LISTENING)
    desktop.press("ctrl+shift+space")
    time.sleep(0.6)
    pulse.say("How much did I pay?")
    app.expect("answer", "8.10")
    assert desktop.focused_title() == "Another program"

    desktop.press("alt+Tab")
    desktop.wait_for_window("qc-assistant")
    desktop.press("ctrl+shift+s")
    app.expect("description", 'In front is "Another program"')
    desktop.wait_for_window("qc-assistant")
    text = desktop.control("Text in view")["text"]
    assert "tulip42" in text and "Transcript" not in text
    other.kill()

    (helper,) = (x for x in app.survivors() if "assistant.window.helper" in x.cmdline())
    helper.kill()
    app.spoken("error", phrases.WINDOW_LOST)
    assert "tulip42" in app.ask("What's the password?")["text"]


def test_settings_type_size_and_contrast(app, desktop, private_settings):
    height = desktop.control("Ask")["box"][3]
    desktop.press(*["ctrl+plus"] * 4)
    wait_until(lambda: desktop.control("Ask")["box"][3] > 1.6 * height, what="larger type")
    for control in (x for x in desktop.controls() if "focusable" in x["states"]):
        left, top, width, height = control["box"]
        assert left >= 0 and top >= 0 and left + width <= 1280 and top + height <= 800

    desktop.press("ctrl+comma")
    desktop.wait_for_window("settings")
    assert all(x["name"] or x["label"] for x in desktop.controls() if "focusable" in x["states"])
    for keys, setting in (("alt+v", "Voice"), ("alt+m", "Microphone")):
        desktop.press(keys)
        wait_until(
            lambda: desktop.press("Down") or "default" not in focused(desktop)["name"], what=setting
        )
        assert focused(desktop)["label"] == setting
    desktop.press("alt+g", "alt+k", "ctrl+a")
    desktop.enter("Q")
    desktop.wait_for_window("mistake")
    desktop.press("Return")
    desktop.wait_for_window("settings")
    desktop.press("ctrl+a")
    desktop.enter("control alt j")
    app.spoken("notice", phrases.SETTINGS_SAVED)
    saved = dict(re.findall(r"(\w+) = (.*)", private_settings.read_text()))
    assert {"voice", "microphone"} <= set(saved) and "rate" not in saved
    assert (saved["type_size"], saved["high_contrast"], saved["talk_key"]) == (
        "200",
        "true",
        '"Ctrl+Alt+J"',
    )
    left, top, width, height = desktop.control("Transcript")["box"]
    assert np.median(np.asarray(desktop.screenshot())[top : top + height, left : left + width]) == 0
    assert not app.events("error")


@pytest.mark.parametrize(
    ("env", "said"), [({}, "no display"), ({"DISPLAY": "none"}, "can't open my window")]
)
def test_with_no_usable_display_the_terminal_is_used(launch, medicine_file, env, said):
    app = launch("--camera", medicine_file, *SMALL, env=env, window=True)
    wait_until(lambda: said in app.output, what=said)
    app.type("help\n")
    app.expect("notice", phrases.HELP)


def test_a_dropped_file_is_opened_and_a_web_link_is_not(monkeypatch, medicine_file):
    """A drop needs a mouse, so this one is sent to the window in this process."""
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    from dataclasses import asdict

    from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
    from PySide6.QtGui import QDragEnterEvent, QDropEvent
    from PySide6.QtWidgets import QApplication

    from assistant.core.settings import Settings
    from assistant.window.main_window import MainWindow

    application, sent = QApplication.instance() or QApplication([]), []
    window = MainWindow(lambda *message: sent.append(message), asdict(Settings()))
    for url in (QUrl.fromLocalFile(medicine_file), QUrl("https://example.org/label.png")):
        content = QMimeData()
        content.setUrls([url])
        how = (QPointF(9, 9), Qt.CopyAction | Qt.MoveAction, content, Qt.LeftButton, Qt.NoModifier)
        for event in (QDragEnterEvent(*how), QDropEvent(*how)):
            application.sendEvent(window, event)
            assert event.dropAction() == Qt.CopyAction
    assert sent[-2:] == [("open", str(medicine_file)), ("fault", phrases.NOT_A_PICTURE)]


def test_the_guide_lists_every_command_and_key():
    guide = (ROOT / "docs/guide.md").read_text()
    rows = re.findall(r"^\| (.+?) \|", guide, re.MULTILINE)
    cells = [cell for row in rows for cell in re.split(", | or ", row)]
    assert set(COMMANDS.values()) - set(map(parse_command, cells)) == {
        COMMANDS["yes"],
        COMMANDS["no"],
    }
    names = {"Ctrl": "Control", "Esc": "Escape", "+": "Plus", "-": "Minus", ",": "Comma"}
    names |= {"PgUp": "Page Up", "PgDown": "Page Down"}
    for item in (item for items in MENUS.values() for item in items):
        keys = " ".join(names.get(key, key) for key in re.split(r"(?<=\w)\+", item.keys))
        assert keys in cells, f"{keys} is not in the guide"
