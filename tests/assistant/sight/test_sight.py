import threading
from itertools import chain, repeat
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from assistant.app.jobs import Jobs
from assistant.core.messages import Job, PictureOpened, ViewLeft, ViewSteady
from assistant.sight.current_picture import CurrentPicture
from assistant.sight.views import ViewTracker, thumbnail
from assistant.sight.watcher import Watcher
from model import answering
from model.core import timing
from model.core.errors import Cancelled, never_cancelled
from model.core.phrases import from_earlier
from model.perception.perceiver import read_scene
from tests.support.pictures import MEDICINE, SOUP, handheld, held_up, label, with_code


def events_for(frames):
    tracker = ViewTracker()
    events = (tracker.feed(thumbnail(frame), 0.12 * n) for n, frame in enumerate(frames))
    return [event for event in events if event]


class TestViews:
    def test_tremor_and_a_change_of_exposure_are_one_view(self):
        dimmer = (label(SOUP) * 0.8).astype(np.uint8)
        assert events_for(held_up(label(SOUP)) + held_up(dimmer)) == [ViewSteady()]

    def test_another_label_is_a_new_view(self):
        frames = held_up(label(SOUP)) + held_up(label(MEDICINE))
        assert events_for(frames) == [ViewSteady(), ViewLeft(), ViewSteady()]

    def test_a_sweep_is_never_steady(self):
        assert events_for(np.roll(label(SOUP), 40 * n, axis=1) for n in range(20)) == []


class TestWatcher:
    def test_the_sharpest_recent_frame_is_chosen(self):
        sharp = label(SOUP)
        frames = iter([sharp, *(cv2.GaussianBlur(sharp, (0, 0), 2 + n / 10) for n in range(2))])

        class Slow:
            fault, frame = "", None

            def newest(self):
                if threading.current_thread() is not threading.main_thread():
                    self.frame = next(frames, None)
                    if self.frame is None:
                        watcher.close()
                return self.frame

            def close(self):
                pass

        camera = Slow()
        watcher = Watcher(camera, lambda _: None)
        thread = threading.Thread(target=watcher.run)
        thread.start()
        thread.join()
        camera.frame = cv2.GaussianBlur(sharp, (0, 0), 3)
        assert np.array_equal(watcher.sharpest(), sharp[..., ::-1])


class Hand:
    """Holds a picture up to the camera."""

    steady, still_since, bursts_smoothly = True, 0.0, True

    def __init__(self, lines):
        self.lines, self._random = lines, np.random.default_rng(0)

    def newest(self):
        return handheld(label(self.lines), self._random)

    sharpest = newest

    def burst(self, count, _):
        return [self.newest() for _ in range(count)]


NAME, STRENGTH, DOSE = BOTTLE = [("Velmarin", 72), "20 mg tablets.", "Take 2 tablets a day."]
LOOK_ALIKES = [
    [NAME, STRENGTH, "Take 3 tablets a day."],
    [("Velmaxin", 72), STRENGTH, DOSE],
    [NAME, "40 mg tablets.", DOSE],
]


class TestLookAlikeBottles:
    def reply(self, models, subject, while_thinking=lambda: None):
        scene = subject.scene(never_cancelled)
        answer = answering.answer(models, scene, "What's the dose?")
        while_thinking()
        return subject.confirmed(answer, scene, never_cancelled).text

    def test_a_swap_between_questions_gets_its_own_answer(self, models):
        hand = Hand(BOTTLE)
        subject = CurrentPicture(hand, models)
        assert self.reply(models, subject) == 'For "Velmarin", it says "Take 2 tablets a day."'
        assert subject.scene(never_cancelled) is subject.scene(never_cancelled)
        hand.lines = LOOK_ALIKES[0]
        assert self.reply(models, subject) == 'For "Velmarin", it says "Take 3 tablets a day."'

    @pytest.mark.parametrize("other", LOOK_ALIKES)
    def test_a_swap_while_thinking_is_said(self, models, other):
        hand = Hand(BOTTLE)
        text = self.reply(
            models, CurrentPicture(hand, models), lambda: setattr(hand, "lines", other)
        )
        assert text == from_earlier('For "Velmarin", it says "Take 2 tablets a day."')

    @pytest.mark.parametrize("other", LOOK_ALIKES)
    def test_a_swap_before_the_answer_is_recalled_is_noticed(self, models, other):
        hand = Hand(BOTTLE)
        jobs = Jobs(models, CurrentPicture(hand, models), hand, Mock(), print)
        answer = jobs.do(Job(1, "question", "What's the dose?"), never_cancelled).answer
        recall = Job(2, "recall", "repeat", recalled=answer)
        assert not jobs.do(recall, never_cancelled).out_of_view
        hand.lines = other
        assert jobs.do(recall, never_cancelled).out_of_view

    def test_a_description_that_was_cancelled_at_the_last_moment_is_given_again(self, models):
        hand, finished = Hand(BOTTLE), []
        jobs = Jobs(models, subject := CurrentPicture(hand, models), hand, Mock(), print)
        subject.confirmed = lambda answer, *_: finished.append(answer) or answer

        def check():
            if finished:
                raise Cancelled

        with pytest.raises(Cancelled):
            jobs.do(Job(1, "glance"), check)
        assert "Velmarin" in jobs.do(Job(2, "glance"), never_cancelled).answer.text
        assert jobs.do(Job(3, "glance"), never_cancelled).answer is None

    def test_a_code_is_read_again_before_it_is_recalled(self, models):
        hand = Hand([])
        hand.sharpest = lambda: with_code(label(BOTTLE), "LOT 41")
        subject = CurrentPicture(hand, models)
        answer = answering.answer(models, subject.scene(never_cancelled), "Read the QR code.")
        assert subject.shows(answer, never_cancelled)
        hand.sharpest = lambda: with_code(label(BOTTLE), "LOT 47")
        assert not subject.shows(answer, never_cancelled)

    def test_a_held_picture_is_said(self, models):
        hand = Hand(BOTTLE)
        subject = CurrentPicture(hand, models)
        subject.hold(True)
        hand.lines = LOOK_ALIKES[0]
        assert (
            self.reply(models, subject)
            == 'From the held picture: For "Velmarin", it says "Take 2 tablets a day."'
        )
        subject.hold(False)
        assert "Take 3" in self.reply(models, subject)

    def test_a_blank_control_gets_no_advice_about_the_camera(self, models):
        subject = CurrentPicture(Hand(BOTTLE), models)
        subject.hold(True, PictureOpened(np.full((40, 200, 3), 230, np.uint8), "screen"))
        said = self.reply(models, subject)
        assert said == "From this computer's screen: I can't make anything out."

    def test_a_swap_while_the_user_talks_gets_the_new_bottles_answer(self, models):
        hand = Hand(BOTTLE)
        jobs = Jobs(models, subject := CurrentPicture(hand, models), hand, Mock(), print)
        subject.prepare(never_cancelled)
        hand.lines = LOOK_ALIKES[0]
        done = jobs.do(Job(1, "question", "What's the dose?"), never_cancelled)
        assert done.answer.text == 'For "Velmarin", it says "Take 3 tablets a day."'

    def test_print_that_changed_as_it_was_asked_about_is_answered_as_it_is_now(self, models):
        hand = Hand(LOOK_ALIKES[0])
        hand.sharpest = Mock(side_effect=chain([Hand(BOTTLE).newest()], repeat(hand.newest())))
        jobs = Jobs(models, CurrentPicture(hand, models), hand, Mock(), print)
        done = jobs.do(Job(1, "question", "What's the dose?"), never_cancelled)
        assert done.answer.text == 'For "Velmarin", it says "Take 3 tablets a day."'

    def test_a_warning_that_only_the_look_alike_bears_is_found(self, models):
        hand = Hand(BOTTLE)
        jobs = Jobs(models, subject := CurrentPicture(hand, models), hand, Mock(), print)
        subject.scene(never_cancelled)
        hand.lines = [*BOTTLE, "Contains peanut oil."]
        subject.prepare(never_cancelled)
        done = jobs.do(Job(1, "question", "Any peanuts in it?"), never_cancelled)
        assert subject.reused and "peanut oil" in done.answer.text

    def test_a_view_that_was_described_is_read_again_only_if_it_changed_or_failed(self, models):
        hand = Hand(BOTTLE)
        subject = CurrentPicture(hand, models)
        subject.scene(never_cancelled)

        def reads_it_all():
            with timing.recording() as read:
                subject.prepare(never_cancelled)
            return "text finding" in read

        assert not reads_it_all()
        hand.lines = LOOK_ALIKES[0]
        assert reads_it_all() and not reads_it_all()
        subject.doubted = True
        assert not reads_it_all()
        hand.lines = [*hand.lines, ("Contains peanut oil.", 20)]
        assert reads_it_all()

    @pytest.mark.parametrize("lines", [BOTTLE, LOOK_ALIKES[0]])
    def test_a_cancelled_reading_goes_on_unless_the_print_has_changed(self, models, lines):
        hand, frames = Hand(BOTTLE), []
        hand.sharpest = lambda: frames.append(hand.newest()) or frames[-1]
        subject = CurrentPicture(hand, models)
        with timing.recording() as read, pytest.raises(Cancelled):
            subject.scene(lambda: "text reading" in read and Mock(side_effect=Cancelled)())
        hand.lines = lines
        scene = subject.scene(never_cancelled)
        assert lines[2] in scene.text and (scene.image is frames[0]) == (lines is BOTTLE)
        with timing.recording() as read:
            assert read_scene(models, scene.image).text == scene.text
        assert "text finding" not in read

    def test_a_question_about_a_date_finds_all_its_reading_done_in_idle_time(self, models):
        hand = Hand(BOTTLE)
        jobs = Jobs(models, CurrentPicture(hand, models), hand, Mock(), print)
        jobs.do(Job(1, "glance"), never_cancelled)
        jobs.use_idle_time(never_cancelled)
        with timing.recording() as read:
            answer = jobs.do(Job(2, "question", "When does it expire?"), never_cancelled).answer
        assert answer.status == "declined" and "text finding" not in read

    @pytest.mark.parametrize("turns", [0, 1])
    def test_an_unchanged_label_is_confirmed_without_reading_the_whole_frame(self, models, turns):
        hand = Hand(BOTTLE)
        hand.newest = hand.sharpest = lambda: np.rot90(Hand.newest(hand), turns).copy()
        subject = CurrentPicture(hand, models)
        scene = subject.scene(never_cancelled)
        answer = answering.answer(models, scene, "What's the dose?")
        with timing.recording() as read:
            assert subject.confirmed(answer, scene, never_cancelled) == answer
        assert "text finding" not in read
