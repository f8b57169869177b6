"""A letter before a webcam: merged from several frames, or swept in parts."""

from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from assistant.app.jobs import Jobs
from assistant.core import phrases
from assistant.core.messages import Job, Mode, Notice
from assistant.sight.current_picture import CurrentPicture
from model import answering
from model.core.errors import Cancelled, never_cancelled
from model.core.phrases import TOO_SMALL
from model.perception.merging import Merge, merged
from model.perception.mosaic import Mosaic
from model.perception.perceiver import read_scene
from tests.support.letters import filmed, letter, wrong_characters, wrong_words
from tests.support.pictures import handheld, label

PAGE, TEXT = letter(1)


class Webcam:
    steady, still_since, shows_a_file = True, 0.0, False

    def __init__(self, frames):
        self.frames = frames

    def newest(self):
        return self.frames[0]

    sharpest = newest

    def recent(self):
        return self.frames[:4]

    def burst(self, count, _):
        return self.frames[:count]


def jobs_for(models, webcam, post=print):
    return Jobs(models, CurrentPicture(webcam, models), webcam, Mock(), post)


def test_a_page_is_read_from_merged_frames(models):
    webcam = Webcam(filmed(PAGE, (1920, 1080), 1))
    jobs = jobs_for(models, webcam)
    answer = jobs.do(Job(1, "read"), never_cancelled).answer
    single = answering.page_text(jobs._picture.last_read)
    assert answer.status == "answered" and not answer.evidence[0].earlier
    assert wrong_characters(answer.text, TEXT) < wrong_characters(single, TEXT) / 2


def test_print_that_is_too_small_is_said_to_be_before_it_is_read(models):
    jobs = jobs_for(models, Webcam(filmed(letter(0)[0][:1200], (1280, 720), 0.45, 0.25)))
    answer = jobs.do(Job(1, "read"), never_cancelled).answer
    assert (
        answer.status != "answered" and f"{TOO_SMALL} {phrases.OFFER_TO_SWEEP}" in answer.text[:250]
    )


def test_a_digit_that_changes_is_not_blended_and_glare_is_seen_past(models):
    random = np.random.default_rng(0)
    old, new = (label(["Pump number four", f"Litres {n}7.20", "Thank you"]) for n in (3, 8))
    frames = [cv2.blur(handheld(old, random), (3, 3)) for _ in range(5)] + [handheld(new, random)]
    assert "Litres 87.20" in read_scene(models, merged(frames)).text
    y, x = np.ogrid[:720, :960]
    glare = (
        1.3 * np.exp(-((x - across) ** 2 + (y - 175) ** 2) / 3000)
        for across in (220, 330, 120, 420)
    )
    frames = [
        handheld(np.uint8(old + (255 - old) * g.clip(0, 1)[..., None]), random) for g in glare
    ]
    assert "Litres 37.20" not in read_scene(models, frames[0]).text
    assert "Litres 37.20" in read_scene(models, merged(frames)).text


def test_a_merge_that_was_cancelled_goes_on_to_the_same_picture():
    random = np.random.default_rng(0)
    frames = [handheld(label(["Pump number four", "Thank you"]), random) for _ in range(3)]
    merge, rest = Merge(frames), Mock()
    with pytest.raises(Cancelled):
        merge.picture(Mock(side_effect=[None, None, Cancelled]))
    assert np.array_equal(merge.picture(rest), merged(frames)) and rest.call_count == 1


def part(middle, page=PAGE):
    return filmed(page, (1280, 720), 2.4, middle, seed=round(100 * middle), frames=4)


def test_a_sweep_is_guided_and_loses_and_repeats_nothing(models):
    posted, webcam = [], Webcam([])
    jobs, mode = jobs_for(models, webcam, posted.append), Mode(1, "sweep")
    for middle in (0.19, 0.81, 0.5, 0.81):
        webcam.frames, webcam.still_since = part(middle), float("inf")
        done = jobs.do(Job(1, "step", mode=mode), never_cancelled)
    *notices, opened = posted
    on = Notice(phrases.SWEEP_ON["below"])
    assert notices == [on, Notice(phrases.SWEEP_LOST), on] and done.ends_mode
    assert wrong_words(answering.page_text(read_scene(models, opened.image)), TEXT) <= 3


def test_a_sweep_that_is_ended_early_says_what_was_not_seen(models):
    posted, mode = [], Mode(1, "sweep")
    jobs = jobs_for(models, Webcam(part(0.19)), posted.append)
    for kind in ("step", "read"):
        jobs.do(Job(1, kind, mode=mode), never_cancelled)
    jobs._picture.hold(True, posted[-1])
    answer = jobs.do(Job(2, "read"), never_cancelled).answer
    assert answer.sentences[0].text.startswith("I may not have seen the bottom of the page.")


def test_a_part_of_another_letter_with_some_of_the_same_words_is_not_joined():
    mosaic = Mosaic()
    assert mosaic.add(part(0.19)[0]) and not mosaic.add(part(0.19, letter(11)[0])[0])
