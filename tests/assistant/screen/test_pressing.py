"""Real dialogs of real programs, read from their pixels and pressed with the real pointer."""

import pytest

from assistant.core import phrases
from assistant.devices.desktop.screen import Screen
from assistant.devices.desktop.system import DesktopError
from assistant.screen.looking import front_shot
from assistant.screen.naming import match
from model import answering
from model.perception.screen.as_scene import scene_of
from model.perception.screen.controls import Item
from model.perception.screen.pieces import Rect
from tests.support.dialogs import buttons
from tests.support.pulse import wait_until

FAILED = "The download could not be finished."
CONTROLS = [
    ("tick box", "Remember my choice", True, False),
    ("tick box", "Open the log", False, False),
    ("button", "Try again", False, False),
    ("button", "Install", False, True),
    ("button", "Cancel", False, False),
]


@pytest.mark.parametrize(
    ("toolkit", "dark", "scale", "left"),
    [("qt", False, 1, 60), ("qt", True, 1.5, 600), ("gtk", False, 2, 20), ("gtk", True, 1, 900)],
)
def test_a_dialog_is_told_of_and_pressed(user, program, toolkit, dark, scale, left):
    """The second and the last are on the second monitor."""
    dialogs, then = program(toolkit, scale), {"Try again": "Connected."}
    dialogs.show(
        title="Setup", message=FAILED, controls=CONTROLS, then=then, dark=dark, at=(left, 40)
    )
    assert user.look() == (
        f'In front is "Setup". It says "{FAILED}"'
        " Tick boxes: Remember my choice, ticked; Open the log, not ticked."
        " Buttons: Try again; Install, greyed out; Cancel."
    )
    assert user.press("open the log", "tick") == '"Open the log" is now ticked.'
    assert user.press("open the log", "tick") == "No need: Open the log, ticked."
    assert user.press("the try again button please") == 'It now says "Connected."'
    assert dialogs.pressed() == ["Open the log", "Try again"]
    assert user.told == ['Pressed "Open the log".', 'Pressed "Try again".']


@pytest.mark.parametrize("toolkit", ["qt", "gtk"])
def test_a_menu_is_opened_and_chosen_from(user, program, toolkit):
    dialogs, menus = program(toolkit), {"File": ["Open", "Save as"], "Edit": ["Undo"], "View": []}
    dialogs.show(message=FAILED, menus=menus, then={"Save as": "Saved."}, controls=buttons("OK"))
    assert "Menus, tabs or rows: File; Edit; View." in user.look()
    assert user.press("file") == "In front is a menu. Menus, tabs or rows: Open; Save as."
    assert "Saved." in user.press("save as")
    assert dialogs.pressed() == ["File", "Save as"]


def test_type_of_a_fixed_width_is_not_cut_at_its_spaces(user, program):
    program().show(message="Gate 47 closes at 18:35", font="DejaVu Sans Mono", size=16)
    assert 'It says "Gate 47 closes at 18:35".' in user.look()


def test_a_row_takes_a_double_click_and_a_right_click(user, program):
    dialogs, rows = program(), ["Documents", "Pictures", "Music"]
    dialogs.show(message="Folders", rows=rows, row=1, then={"right Pictures": "Menu"})
    assert "Documents; Pictures, selected; Music." in user.look()
    assert user.press("music", "double-click") == '"Music" is now selected.'
    user.press("pictures", "right-click")
    assert {"twice Music", "right Pictures"} <= set(dialogs.pressed())


def test_whatever_is_in_doubt_is_asked_about_first(user, program):
    dialogs, controls = program(), [*CONTROLS, ("link", "Cancel", False, False)]
    dialogs.show(title="Setup", message=FAILED, controls=controls, then={"Cancel": "Cancelled."})
    assert user.press("try again", sure=False) == 'Shall I press "Try again", in "Setup"?'
    for name in ("try", "tri agane", "try again for the download"):
        assert user.press(name) == f'I can\'t find "{name}" in "Setup". Shall I press "Try again"?'
    assert user.press("install") == 'Shall I press "Install, greyed out"?'
    assert user.press("format the disk").startswith('I can\'t find "format the disk" in "Setup"')
    assert user.press("cancel") == (
        'Number 1: Cancel, link, under "Open the log". Number 2: Cancel, button, beside'
        ' "Try again". Which number shall I press?'
    )
    assert not dialogs.pressed()
    assert user.choose(1) == 'It now says "Cancelled."' and dialogs.pressed() == ["Cancel"]


def test_a_yes_is_not_carried_over_to_another_message_or_window(user, program):
    dialogs, asked = program(), {"controls": buttons("Yes", "No"), "then": {"Yes": "Done."}}
    dialogs.show(message="Keep one draft?", **asked)
    user.press("yes", sure=False)
    dialogs.say("Erase all photos?")
    again = user.choose()
    assert phrases.PLACE_CHANGED in again and again.endswith('photos?" Shall I press "Yes"?')
    dialogs.say("Erase all your mail?")
    assert user.press("yes").endswith('mail?" Shall I press "Yes"?')
    dialogs.show(message="Send your password?", **asked)
    assert user.choose().startswith(phrases.PLACE_CHANGED)
    dialogs.show(message="Restart the computer?", **asked)
    assert "Restart the computer?" in user.press("yes") and user.offer
    assert not dialogs.pressed()


def test_a_countdown_does_not_keep_a_button_out_of_reach(user, program):
    dialogs = program()
    dialogs.show(
        message="Going back in 14 seconds.", controls=buttons("Keep"), then={"Keep": "Kept."}
    )
    user.press("keep", sure=False)
    for seconds in (11, 8):
        dialogs.say(f"Going back in {seconds} seconds.")
        user.choose()
    assert dialogs.pressed() == ["Keep"]


def test_it_looks_again_just_before_the_click(user, program):
    dialogs, swapped = program(), []
    dialogs.show(message=FAILED, controls=buttons("Keep", "Erase"))
    user.look()

    def swap():
        if not swapped:
            swapped.append(dialogs.rename("Keep", "Wipe"))

    assert user.press("keep", check=swap).startswith(phrases.PLACE_CHANGED)
    assert not dialogs.pressed()


def test_a_question_knows_what_is_ticked(user, program, models):
    program().show(message=FAILED, controls=CONTROLS)
    user.look()
    scene = scene_of(user.last.shot.image, user.last.items)
    said = answering.answer(models, scene, "Which boxes are ticked?").text
    assert "Remember my choice" in said and "Open the log" not in said


def test_our_own_window_is_passed_over_and_blanked(user, program):
    other, ours = program(), program()
    other.show(title="Theirs", message=FAILED, controls=buttons("OK"))
    ours.show(title="Ours", message="Transcript", at=(150, 100))
    screen = Screen({ours.process.pid})
    windows = screen.system.windows()
    assert screen.shot(screen.front(windows), windows).covered
    shot = front_shot(screen)
    assert (shot.window.title, shot.covered) == ("Theirs", False)
    other.close()
    wait_until(lambda: len(screen.system.windows()) == 1)
    with pytest.raises(DesktopError, match="can't find another"):
        front_shot(screen)


def test_wayland_is_named(monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    with pytest.raises(DesktopError, match="Wayland doesn't let me"):
        Screen()


@pytest.mark.parametrize(
    ("name", "printed", "found", "exact"),
    [
        ("save", "*Save|*Save as|*Don't Save", "Save", True),
        ("save", "*Don't Save|*Cancel", "Don't Save", False),
        ("install", "Install|*Install now", "Install|Install now", False),
        ("install now", "*Install|*Install now", "Install now", True),
        ("okay", "*OK|*Cancel", "OK", True),
        ("on the next button", "*< Back|*Next >", "Next >", True),
        ("save and exit", "*Save & exit", "Save & exit", True),
        ("seven", "*7|*8", "7", True),
        ("5", "*-5|*6", "-5", False),
        ("back", "*Back|*< Back", "Back|< Back", False),
        ("?", "*OK", "", False),
    ],
)
def test_only_a_name_that_fits_one_item_is_exact(name, printed, found, exact):
    items = [
        Item(text.lstrip("*"), place, place, kind="button" if text[0] == "*" else "text")
        for n, text in enumerate(printed.split("|"))
        for place in [Rect(0, n, 9, 9)]
    ]
    matched = match(name, items)
    assert ("|".join(x.text for x in matched.items), matched.exact) == (found, exact)
