"""Moving through a page by sentence."""

from assistant.core import messages as m
from assistant.core import phrases
from model import answering
from model.core.answer import Answer, Sentence
from model.core.phrases import from_earlier
from tests.support.newsletter import NEWSLETTER, SENTENCES
from tests.support.pictures import save
from tests.support.running import SMALL
from tests.support.scenes import typed
from tests.support.talk import BOTTLE, EXPIRY, Talk


def reading():
    talk = (
        Talk().hear("read everything").finish(answering.read_all(typed("One.", "Two.", "Three.")))
    )
    talk.talking = True
    return talk


def test_next_and_back_read_on_until_paused():
    talk = reading()
    assert talk.hear("next").said == ["Two.\nThree."]
    talk.send(m.SentenceReached(talk.actions[-1].mark, 1), m.SentenceReached(1, 0)).hear("pause")
    talk.talking = False
    assert talk.hear("back").said == ["Two."] and talk.recall("repeat").said == ["Two."]
    assert talk.hear("back").hear("back").said == ["One."]
    assert talk.hear("next").hear("next").hear("next").said == [phrases.DOCUMENT_END]
    assert talk.hear("back").hear("continue").said == ["Two.\nThree."]


def test_a_page_that_was_put_down_says_so_once():
    talk = reading().send(m.StopKey(), m.ViewLeft())
    talk.talking = False
    assert talk.hear("next").said == [from_earlier("Two.")]
    assert talk.hear("next").said == ["Three."]
    assert Talk().hear("next").said == [phrases.NO_DOCUMENT]


def test_are_you_sure_reads_back_the_print_and_claims_no_more():
    talk = Talk().hear("When does it expire?").finish(EXPIRY)
    line = phrases.READ_BACK.format(text="EXP 11/2028")
    assert talk.recall("Are you sure?").said == talk.recall("Are you sure?").said == [line]
    assert talk.send(m.ViewLeft()).hear("Are you sure?").said == [from_earlier(line)]
    assert talk.hear("Are you sure?").said == [from_earlier(line)]
    assert talk.hear("describe").finish(BOTTLE).hear("Are you sure?").said == [
        phrases.NOT_FROM_PRINT
    ]


def test_pausing_real_speech_keeps_the_place(launch, tmp_path):
    app = launch("--camera", save(NEWSLETTER, tmp_path / "page.png"), *SMALL)
    app.expect("ready")
    whole = app.ask("read everything")
    app.expect("speech_end", id=whole["id"], stopped=False)
    assert app.ask("back")["text"] == SENTENCES[-2]
    assert app.ask("back")["text"] == SENTENCES[-3]
    rest = app.ask("continue")
    assert rest["text"].splitlines() == SENTENCES[-3:]
    app.expect("speech_start", id=rest["id"])
    app.type("pause\n")
    app.expect("speech_end", id=rest["id"], stopped=True)


def page_of(*sentences, follow=False):
    steps = tuple(Sentence(text, paragraph=n, is_heading=text.isupper()) for n, text in sentences)
    return Answer("page", "answered", "ocr", sentences=steps, pages_follow=follow)


def test_moving_by_heading_and_paragraph():
    page = page_of((0, "ONE"), (1, "a"), (1, "b"), (2, "c"), (3, "TWO"), (4, "d"))
    talk = Talk().hear("read everything").finish(page)
    moves = {
        "next paragraph": "a",
        "next heading": "TWO",
        "previous paragraph": "c",
        "previous heading": "ONE",
    }
    for command, first in moves.items():
        assert talk.hear(command).said[0].split("\n")[0] == first
    assert talk.hear("next heading").hear("next heading").said == [phrases.NO_MORE_HEADINGS]


def test_the_end_of_a_page_leads_to_the_next():
    talk = Talk().hear("read everything").finish(page_of((0, "a"), follow=True))
    for command, which in (
        ("next paragraph", "next"),
        ("go to page twelve", "12"),
        ("previous page", "previous"),
    ):
        assert (talk.hear(command).job.kind, talk.job.question) == ("page", which)
    assert talk.hear("what is the total on page 2?").job.kind == "question"


def test_a_table_is_moved_through_by_row_and_by_column():
    rows = [
        ("Name", "Morning", "Night"),
        ("Quenalol", "2 tablets", "1 tablet"),
        ("Sorvane", "", "4"),
    ]
    talk = Talk().hear("read everything").finish(answering.read_all(typed(*rows))).hear("pause")
    talk.send(m.Tick())
    moves = {
        "next row": "Quenalol, Morning: 2 tablets, Night: 1 tablet",
        "next column": "Name: Quenalol",
        "Next cell.": "Morning: 2 tablets",
        "down a row": "Sorvane: blank",
        "row down": phrases.EDGE_OF_TABLE,
        "right a column": "Night: 4",
        "the next column": phrases.EDGE_OF_TABLE,
        "previous row": "Quenalol: 1 tablet",
        "previous column": "Morning: 2 tablets",
    }
    assert {said: talk.hear(said).said[0] for said in moves} == moves
    assert reading().hear("next column").said == [phrases.NOT_IN_A_TABLE]


def test_done_ends_a_sweep_by_reading_it():
    talk = Talk().hear("sweep the page")
    assert talk.said == [phrases.SWEEPING]
    (job,) = (one for one in talk.hear("I'm done").actions if isinstance(one, m.Job))
    assert (job.kind, job.mode.kind) == ("read", "sweep")
