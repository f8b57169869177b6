"""What is said of a window as it changes."""

import time

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from assistant.core import phrases
from assistant.screen import watching
from assistant.screen.watching import Watch
from model.perception.screen.changes import Tracker
from tests.support.dialogs import buttons


def news(watch, seconds=15):
    due = time.monotonic() + seconds

    def check():
        if time.monotonic() > due:
            raise TimeoutError

    return watch.wait(check)


@pytest.mark.parametrize(("toolkit", "dark"), [("qt", False), ("gtk", True)])
def test_new_text_progress_and_a_moving_highlight(
    user, program, monitors, toolkit, dark, monkeypatch
):
    monkeypatch.setattr(watching, "FIGURES_EVERY", 0)
    dialogs, rows = program(toolkit), ["Documents", "Pictures", "Music"]
    dialogs.show(title="Setup", message="Getting ready.", rows=rows, dark=dark)
    watch = Watch(user.screen, user.engine)
    assert watch.opening() == 'Watching "Setup". Say "stop" to end it.'
    for text in ("Copying files: 10%", "Copying files: 70%", "Do not turn it off."):
        dialogs.say(text)
        assert news(watch) == (text, False, False)
    for row in rows[1:]:
        monitors.press("Down")
        assert news(watch) == (row, True, False)
    dialogs.close()
    assert news(watch) == (phrases.WATCHED_GONE, False, True)


def test_it_waits_in_silence_and_follows_a_new_dialog(user, program):
    dialogs = program()
    dialogs.show(message="Wait until it has finished.", controls=buttons("Cancel"))
    watch = Watch(user.screen, user.engine, "finished")
    assert "already says" in watch.opening()
    dialogs.say("Some unfinished work is left.")
    with pytest.raises(TimeoutError):
        news(watch, 2)
    dialogs.show(message="Setup has finished.", controls=buttons("OK"))
    assert news(watch) == ('The window now says "Setup has finished."', False, True)


def frame(text, pan):
    ground = np.random.default_rng(0).integers(0, 255, (12, 40, 3), np.uint8)
    picture = Image.fromarray(ground).resize((1200, 360), Image.Resampling.BICUBIC)
    picture = picture.crop((pan, 0, pan + 640, 360))
    how = {"anchor": "ms", "stroke_width": 2, "stroke_fill": "black"}
    ImageDraw.Draw(picture).text(
        (320, 330), text, "white", ImageFont.truetype("DejaVuSans", 24), **how
    )
    return np.asarray(picture)


def test_each_subtitle_is_given_once_though_the_film_moves(models):
    lines = ["I can do it tonight.", "I can't do it tonight.", "", "No.", *[""] * 4, "No."]
    tracker, said = Tracker(models.ocr), []
    for n, text in enumerate(line for line in lines for _ in range(5)):
        said += [change.piece.text for change in tracker.step(frame(text, 9 * n), n / 5)]
    assert said == list(filter(None, lines))


def test_a_sign_in_a_new_shot_is_not_read_but_its_subtitle_is(models):
    shot = Image.fromarray(frame("Wait here.", 400))
    ImageDraw.Draw(shot).text(
        (60, 60),
        "HARBOUR HOTEL",
        "white",
        ImageFont.load_default(40),
        stroke_width=3,
        stroke_fill="black",
    )
    tracker, frames = Tracker(models.ocr), [frame("", 0)] * 3 + [np.asarray(shot)] * 3
    said = [x.piece.text for n, one in enumerate(frames) for x in tracker.step(one, n / 5)]
    assert said == ["Wait here."]


def test_only_what_changed_is_read(models, monkeypatch):
    def page(*lines):
        picture = Image.new("RGB", (500, 300), "white")
        ImageDraw.Draw(picture).multiline_text(
            (20, 20), "\n".join(lines), "black", ImageFont.load_default(18), spacing=40
        )
        return np.asarray(picture)

    tracker, read, recognise = Tracker(models.ocr), [], models.ocr.recognise
    first = [tracker.step(page("Checking the disk", "Step one"), n) for n in range(2)]
    assert [x.piece.text for x in first[1]] == ["Checking the disk", "Step one"]
    monkeypatch.setattr(models.ocr, "recognise", lambda crop: read.append(1) or recognise(crop))
    assert not tracker.step(page("Checking the disk", "Step one"), 2) and not read
    grown = [
        x for n in (3, 3.1) for x in tracker.step(page("Checking the disk", "Step one is done"), n)
    ]
    assert [x.piece.text for x in grown] == ["is done"] and len(read) == 1
