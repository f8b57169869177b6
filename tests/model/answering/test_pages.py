"""PDFs and TIFFs, through the public interface."""

import pytest
from PIL import Image

from model import InputError, Reader
from model.answering.pages import paging
from model.core import documents, phrases
from model.core.page_names import LAST, page_named_in
from tests.support.documents import APPOINTMENT, BILL, pdf, scan
from tests.support.pictures import label, save


@pytest.fixture(scope="module")
def reader(models):
    reader = Reader()
    reader._models = models
    return reader


@pytest.fixture(scope="module", params=["typed.pdf", "scan.pdf", "scan.tif"])
def letter(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("post") / request.param
    return (pdf if request.param == "typed.pdf" else scan)(path, [BILL, APPOINTMENT])


def test_every_page_is_read_in_order(reader, letter):
    answer = reader.read(letter)
    wanted = ["Page 1 of 2", "Northwind Water", "$86.40", "Page 2 of 2", "9 September 2031"]
    assert sorted(wanted, key=answer.text.index) == wanted
    assert {one["page"] for one in answer.to_json()["evidence"]} == {1, 2}
    assert reader.ask(letter, "Read everything.").text == answer.text


@pytest.mark.parametrize(
    ("question", "page", "value"),
    [("What's the total?", 1, "$86.40"), ("What is the phone number?", 2, "020 7946 0312")],
)
def test_a_question_ranges_over_the_pages_and_names_its_own(reader, letter, question, page, value):
    text = reader.ask(letter, question).text
    assert text.startswith(f"On page {page}, ") and value.replace(" ", "") in text.replace(" ", "")


def test_a_page_can_be_named_and_two_totals_are_both_given(reader, tmp_path):
    bills = pdf(tmp_path / "b.pdf", [BILL, [*BILL[:-1], "Total due: $19.75"]])
    assert (
        reader.ask(bills, "What's the total on page two?").text == "On page 2, the total is $19.75."
    )
    both = reader.ask(bills, "What's the total?").text
    assert both == "On page 1, the total is $86.40. On page 2, the total is $19.75."
    assert reader.ask(bills, "What's the total on page 3?").text == phrases.NO_SUCH_PAGE


def test_one_page_is_found_among_many_and_the_first_is_read_alone(reader, tmp_path):
    pages = [[f"Chapter {n}", "The harbour was quiet that winter."] for n in range(40)]
    pages[31] = ["Access", "The gate code is 7745."]
    book = pdf(tmp_path / "book.pdf", pages)
    assert next(reader.read_pages(book)).text.startswith("Page 1 of 40")
    text = reader.ask(book, "What is the gate code?").text
    assert "page 32" in text and "7745" in text


def test_what_a_letter_is_about(reader, tmp_path):
    picture = label([x if isinstance(x, str) else (x[0], 56) for x in BILL], size=(1200, 760))
    for letter in (pdf(tmp_path / "l.pdf", [BILL]), save(picture, tmp_path / "l.png")):
        text = reader.ask(letter, "What is this about?").text
        assert all(x in text for x in ("Northwind Water", "Please pay it by 14 May 2031", "$86.40"))


def test_limits_are_said(reader, tmp_path, monkeypatch):
    three = scan(tmp_path / "s.tif", [BILL] * 3)
    monkeypatch.setattr(paging, "MAX_SCANNED", 1)
    assert reader.ask(three, "What's the total?").text == phrases.NAME_A_PAGE
    monkeypatch.setattr(documents, "MAX_PAGES", 2)
    with pytest.raises(InputError, match="over the limit of 2 pages"):
        reader.read(three)


def test_a_damaged_or_locked_pdf_says_so(tmp_path):
    whole = pdf(tmp_path / "a.pdf", [BILL]).read_bytes()
    (tmp_path / "cut.pdf").write_bytes(whole[:300])
    lock = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <%s> /U <%s> >> /Root" % (
        b"ab" * 32,
        b"cd" * 32,
    )
    (tmp_path / "locked.pdf").write_bytes(whole.replace(b"/Root", lock))
    for name, cause in (("cut.pdf", "is a damaged PDF"), ("locked.pdf", "protected by a password")):
        with pytest.raises(InputError, match=cause):
            documents.open_document(tmp_path / name)


def test_a_tiffs_thumbnail_is_no_page(tmp_path):
    page, small = Image.new("L", (400, 300)), Image.new("L", (40, 30))
    small.encoderinfo = {"tiffinfo": {254: 1}}
    page.save(tmp_path / "t.tif", save_all=True, append_images=[small, page])
    assert len(documents.open_document(tmp_path / "t.tif")) == 2


@pytest.mark.parametrize(
    ("said", "number", "rest"),
    [
        ("What's the date on page 12?", 12, "What's the date?"),
        ("On page twenty-one, who signed?", 21, "who signed?"),
        ("Read the last page", LAST, "Read"),
        ("What's the total on the 2nd page?", 2, "What's the total?"),
        ("What's the web page?", None, "What's the web page?"),
    ],
)
def test_a_page_in_the_users_words(said, number, rest):
    assert page_named_in(said) == (number, rest)
