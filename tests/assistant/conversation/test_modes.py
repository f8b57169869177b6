"""Live reading, scanning and finding: on frames through real OCR, and then on videos."""

from dataclasses import replace

import numpy as np
import pytest

from assistant.conversation.grammar import parse_search
from assistant.conversation.modes.live_reading import LiveReading
from assistant.conversation.modes.scan import Scan
from assistant.conversation.modes.search import Search, clock_position
from assistant.core import messages as m
from assistant.core import phrases
from assistant.sight.views import miniature
from model import answering
from model.core.errors import never_cancelled
from model.perception.perceiver import read_scene
from tests.support.pictures import MEDICINE, SOUP, label, page, shifted, video, with_code
from tests.support.pulse import wait_until
from tests.support.running import SMALL
from tests.support.scenes import typed
from tests.support.talk import EXPIRY, Talk

FRONT = [("Velmarin 200 mg", 72), "24 coated tablets"]
BACK = ["Adults: take 2 tablets every 6 hours.", "EXP 11/2028"]
TABLE = label([], paper=(96, 110, 122))
CLUTTER = np.kron(
    np.random.default_rng(0).integers(40, 130, (9, 12, 3)), np.ones((80, 80, 1))
).astype(np.uint8)


def side(lines, paper="white"):
    return label(lines, top=260, paper=paper)


class TestLiveReading:
    def heard(self, *frames):
        live = LiveReading()
        return [answer.text for frame in frames if (answer := live.step(frame))]

    def test_each_line_once_even_if_a_letter_is_misread(self):
        frames = typed("Keep out of the reach"), typed("Keep out of the reacn", "Store upright.")
        assert self.heard(*frames, *frames) == ["Keep out of the reach", "Store upright."]

    def test_another_number_or_a_negation_is_another_line(self):
        lines = ["Take 2 tablets with food daily", "Take 3 tablets with food daily"]
        lines += ["Do take this with a glass of milk", "Do not take this with a glass of milk"]
        assert self.heard(*map(typed, lines)) == lines

    def test_a_line_that_is_cut_off_waits_and_is_then_hedged(self, models):
        whole = label(["Take 12 tablets a day"])
        cut, seen = (read_scene(models, x) for x in (shifted(whole, right=-130), whole))
        assert self.heard(cut, cut, seen, seen, *[cut] * 5) == ["Take 12 tablets a day"]
        (hedged,) = self.heard(*[cut] * 6)
        assert hedged.startswith("I'm not sure, as the text is cut off")

    def test_a_dose_near_the_edge_or_with_a_broken_number_is_hedged(self, models):
        near = read_scene(models, label(["Take 2 tablets a day"], top=18))
        assert not near.lines[0].cut_off
        for frame in (near, typed("Velmarin", "Coated.", "Take I tablet with food.")):
            (said,) = self.heard(*[frame] * 6)
            assert said.startswith("I'm not sure")

    def test_half_of_a_dose_waits_for_the_other_half(self):
        whole = typed("Do not take more than", "4 tablets a day.")
        cut = replace(whole, lines=(replace(whole.lines[0], cut_off=True), *whole.lines[1:]))
        assert self.heard(cut, cut, whole) == ["Do not take more than 4 tablets a day."]
        (said,) = self.heard(*[cut] * 6)
        assert said.startswith("I'm not sure") and "Do not take more than 4" in said


class Turning:
    def __init__(self, models):
        self.models, self.told, self.now = models, [], 0.0
        self.scan = Scan(self.told.append, 0.0)

    def show(self, picture, by_way_of=None, seconds=1):
        passed = [
            (self.now + n / 8, miniature(by_way_of)) for n in range(1, 5) if by_way_of is not None
        ]
        self.now += seconds
        self.scene = read_scene(self.models, picture)
        self.scan.step(self.scene, passed, self.now)
        return self

    def ask(self, question):
        return answering.answer(
            self.models, answering.View(self.scene, self.scan.others(self.scene)), question
        )


class TestScanning:
    def test_each_part_comes_from_its_side_and_says_so(self, models):
        box = Turning(models).show(side(BACK)).show(side([])).show(side(FRONT, (250, 200, 60)))
        answer = box.ask("How strong is it, and when does it expire?")
        strength, expiry = answer.parts
        assert "200 mg" in strength.text and "11/2028" in expiry.text
        assert expiry.status == "answered" and box.told == ["Side 1.", "Side 2."]
        assert ["earlier" in part.text for part in answer.parts] == [False, True]
        earlier = {x.text: x.earlier for x in answer.evidence}
        assert (earlier[FRONT[0][0]], earlier[BACK[1]]) == (False, True)

    def test_a_warning_on_the_back_is_not_hidden_by_the_front(self, models):
        box = Turning(models).show(side(["May contain nuts."])).show(side(["Nut free recipe."]))
        text = box.ask("Any nuts in it?").text
        assert "May contain nuts" in text and "Nut free" in text

    @pytest.mark.parametrize("between", [TABLE, CLUTTER], ids=["plain", "cluttered"])
    def test_a_quick_swap_between_two_looks_starts_afresh(self, models, between):
        box = Turning(models).show(side(BACK)).show(side(FRONT), by_way_of=between)
        assert box.told == ["Side 1.", phrases.SCAN_AFRESH, "Side 1."]
        assert box.ask("When does it expire?").status == "declined"

    def test_nothing_is_answered_once_it_has_gone(self, models):
        assert Turning(models).show(side(BACK)).show(CLUTTER).ask("Expiry?").status == "declined"
        lingering = Turning(models).show(side(BACK)).show(side([]), seconds=5)
        assert lingering.ask("Expiry?").status == "declined"

    def test_a_look_alike_starts_afresh(self, models):
        box = Turning(models).show(side(FRONT)).show(side(BACK))
        box.show(side([("Velmarin 400 mg", 72), FRONT[1]]))
        assert (
            phrases.SCAN_OTHER in box.told
            and box.ask("What's the adult dose?").status == "declined"
        )


class TestFinding:
    def found(self, models, target, picture, faces="away", now=1):
        search = Search(m.Mode(1, "find", target, faces), models, print, 0)
        return search.step(read_scene(models, picture), now, never_cancelled)

    def test_the_clock(self):
        places = [(0.5, 0.1), (0.9, 0.5), (0.5, 0.9), (0.1, 0.5), (0.85, 0.3)]
        assert [clock_position(*place).split()[2] for place in places] == ["12", "3", "6", "9", "2"]
        assert clock_position(0.55, 0.45) == phrases.FOUND_IN_MIDDLE

    def test_a_sign_is_quoted_whole_and_placed_from_the_users_side(self, models):
        sign = page([(900, 420, ["NO EXIT"])], height=50)
        assert self.found(models, "the exit", sign).text == (
            "It says \"NO EXIT\". It's at 3 o'clock in the view, to your right."
        )
        assert "9 o'clock" in self.found(models, "the exit", sign, "towards").text

    def test_a_date_of_making_is_not_the_expiry_date(self, models):
        found = self.found(models, "the expiry date", label(MEDICINE))
        assert found.text.startswith("The expiry date is 11/2028.")
        assert self.found(models, "the expiry date", label(MEDICINE[:5])) is None
        assert (
            self.found(models, "the expiry date", label(MEDICINE[:5]), now=200).status == "declined"
        )

    @pytest.mark.parametrize("target", ["the dose", "tablets"])
    def test_a_dose_near_the_edge_is_hedged(self, models, target):
        near, clear = (label(["Take 2 tablets a day"], top=top) for top in (18, 200))
        assert self.found(models, target, near).status == "unsure"
        assert self.found(models, target, clear).status == "answered"

    def test_a_broken_number_is_hedged(self, models):
        search = Search(m.Mode(1, "find", "the dose", "away"), models, print, 0)
        assert (
            search.step(
                typed("Velmarin", "Coated.", "Take 1O mg daily."), 0, never_cancelled
            ).status
            == "unsure"
        )

    def test_a_code(self, models):
        assert (
            "2 o'clock"
            in self.found(models, "a QR code", with_code(page([]), "Hello", at=(920, 170))).text
        )

    def test_a_search_or_a_question(self):
        assert parse_search("Can you find the exit, please?") == "the exit"
        assert parse_search('Look for "Gate 12"') == "Gate 12"
        assert not parse_search("Find out what it costs") and not parse_search(
            "Where do I find it?"
        )


class TestInConversation:
    def test_a_watch_steps_until_stopped_and_lets_a_question_in(self):
        talk = Talk().hear("live reading")
        assert talk.finish(None).jobs[0].kind == "step"
        assert talk.send(m.TalkKey()).hear("When does it expire?").job.kind == "question"
        assert talk.finish(EXPIRY).jobs[0].kind == "step"
        assert not talk.send(m.StopKey()).wait(5).jobs

    def test_live_reading_waits_for_silence_and_cannot_pile_up(self):
        talk = Talk().hear("live reading")
        talk.talking = True
        assert [bool(talk.finish(EXPIRY).jobs) for _ in range(4)] == [True, True, True, False]
        talk.talking = False
        assert talk.send(m.ViewLeft()).said == [EXPIRY.text]

    def test_a_scan_outlasts_the_stop_key_but_not_a_lost_camera(self):
        talk = Talk().hear("scan this")
        scan = talk.job.mode
        assert talk.send(m.StopKey()).job.mode == scan
        talk.send(m.CameraState(phrases.CAMERA_LOST), m.CameraState()).hear("Expiry?")
        assert talk.job.mode not in (scan, None)
        assert talk.hear("stop scanning").said == [phrases.SCAN_ENDED] and not talk.jobs


def test_live_reading_and_finding_in_a_video(launch, tmp_path):
    lines = ["Platform two", "Mind the step", "Tickets and travel", "Way out", "EXP 11/2028"]
    poster = page([(80, 400 + 260 * n, [line]) for n, line in enumerate(lines)], (800, 2000), 44)
    shots = [(poster[top : top + 500], 0.1) for top in range(0, 1500, 15)]
    app = launch("--camera", video(tmp_path / "pan.avi", shots), *SMALL)
    app.expect("ready")
    app.type("live reading\n")

    def read():
        return "; ".join(row["text"] for row in app.events("answer"))

    wait_until(lambda: all(line in read() for line in lines), what=read)
    app.type("find the expiry date\n")
    app.expect("notice", "Looking for the expiry date")
    assert sorted(read().split("; ")) == sorted(lines)
    assert app.expect("answer", "o'clock")["text"].startswith("The expiry date is 11/2028.")
    assert app.ask("Are you sure?")["text"].endswith(phrases.READ_BACK.format(text=lines[-1]))


def test_turning_a_box_in_a_video(launch, tmp_path):
    def turning(first, second):
        return [(np.roll(first if n < 3 else second, 90 * n, 1), 0.1) for n in (1, 2, 4, 5)]

    back, front = side(BACK), side(FRONT)
    shots = [
        (back, 3),
        *turning(back, front),
        (front, 7),
        (TABLE, 1),
        (side(SOUP[1:]), 6),
        (TABLE, 1),
    ]
    app = launch("--camera", video(tmp_path / "turn.avi", shots), *SMALL)
    app.expect("ready")
    app.type("scan this\n")
    app.expect("notice", "Side 2.")
    answer = app.ask("When does it expire?")
    assert answer["text"] == "From a side I saw earlier: the expiry date is 11/2028."
    app.expect("notice", phrases.SCAN_AFRESH)
    app.expect("notice", "Side 1.")
    assert app.ask("When does it expire?")["status"] == "declined"
