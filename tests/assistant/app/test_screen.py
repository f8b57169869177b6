"""The running app uses another program, by keyboard, by voice and from NVDA's gestures."""

import json
import time

from assistant.core import phrases
from model.core.files import data_folder
from tests.support.dialogs import Dialogs, buttons
from tests.support.pulse import wait_until
from tests.support.running import SMALL


def test_through_an_installer_with_eyes_shut(launch, desktop, pulse, person, medicine_file):
    dialogs, then = Dialogs(desktop), {"Try again": "Connected.", "Install": "Copying files."}
    controls = buttons("Try again", "Install", "Cancel")
    dialogs.show(title="Setup", message="Press Cancel now.", controls=controls, then=then)
    app = launch("--camera", medicine_file, *SMALL, env=desktop.env, window=True)
    desktop.wait_for_window("qc-assistant")
    app.expect("description", "Velmarin")

    desktop.enter("look at my screen")
    told = app.spoken("description", "In front is")["text"]
    assert (
        told
        == 'In front is "Setup". It says "Press Cancel now." Buttons: Try again; Install; Cancel.'
    )
    time.sleep(0.5)
    pulse.play_samples(person("Press try again."))
    app.spoken("description", 'Shall I press "Try again"?')
    assert not dialogs.pressed()
    time.sleep(0.5)
    pulse.play_samples(person("Yes."))
    app.expect("description", 'It now says "Connected."')

    def request(**fields):
        (draft := data_folder() / "draft").write_text(json.dumps({"version": 1, **fields}))
        draft.rename(data_folder() / "requests" / "one.json")

    request(do="press", name="Cancel")
    app.expect("error", phrases.ODD_REQUEST)
    request(do="choose")
    app.expect("description", phrases.CHOOSE)
    wait_until(
        lambda: (
            "focused" in desktop.control("On the screen")["states"] or desktop.control("Connected.")
        )
    )
    desktop.press("Down", "Down", "Return")
    app.expect("description", "Copying files.")
    assert dialogs.pressed() == ["Try again", "Install"]

    desktop.wait_for_window("qc-assistant")
    dialogs.say("Error code 4471.")
    desktop.press("ctrl+1")
    desktop.enter("What is the error code?")
    app.expect("answer", "4471")
    desktop.wait_for_window("qc-assistant")
    desktop.enter("tell me when it says finished")
    app.expect("notice", "I'll tell you when")
    for text in ("It is 40% finished.", "Setup has finished."):
        dialogs.say(text)
    assert app.expect("answer")["text"] == 'The window now says "Setup has finished."'
