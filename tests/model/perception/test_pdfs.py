"""A PDF is what a sighted person sees on it."""

import pytest

from assistant.speech.pronunciation import speakable
from model import Reader
from tests.support.pdfs import lying, text, written
from tests.support.pictures import page

TITLE = text(72, 760, "Marlowe Clinic", 18)
FIELD = "/Subtype /Widget /F 4 /DA (/F1 11 Tf 0 g)"
BOX = f"{FIELD} /FT /Btn /AP << /N << /Yes 6 0 R >> >>"
STRIKE = "/Rect [138 697 171 711] /QuadPoints [138 711 171 711 138 697 171 697]"


@pytest.fixture
def reader(models):
    reader = Reader()
    reader._models = models
    return reader


@pytest.fixture
def read(reader, tmp_path):
    def read(content, **options):
        answer = reader.read(written(tmp_path / "a.pdf", TITLE + content, **options))
        return " ".join(one.text for one in answer.sentences).removeprefix("Marlowe Clinic ")

    return read


@pytest.mark.parametrize(
    "hidden",
    [
        text(72, 700, "Fee: 918.00") + "1 g 70 695 200 20 re f 0 g\n",
        text(72, 600, "Fee: 918.00", before="1 g"),
        text(72, 700, "Fee: 918.00", before="3 Tr"),
        text(72, 600, "Fee: 918.00", before="0 0 10 10 re W n"),
        text(700, 600, "Fee: 918.00"),
        text(72, 600, "Fee: 918.00", 0.5),
        text(72.3, 700, "Fee: 265.50"),
    ],
)
def test_text_that_cannot_be_seen_is_not_read(read, hidden):
    assert read(hidden + text(72, 700, "Fee: 265.50")) == "Fee: 265.50"


def test_white_print_on_a_dark_band_is_read(read):
    assert read("0 g 60 690 300 30 re f\n" + text(72, 700, "Final notice", before="1 g")) == (
        "Final notice"
    )


@pytest.mark.parametrize(
    "swaps", [{"6": "9"}, {"6": "5"}, {"F": "W", "e": "\u0436"}, {"2": "\ue000"}]
)
def test_a_layer_with_the_wrong_characters_is_not_believed(read, swaps):
    assert read(text(72, 700, "Fee: 265.50"), letters=lying(swaps)) == "Fee: 265.50"


def test_what_is_typed_on_or_pictured_is_read(read):
    notes = [
        "/Subtype /FreeText /Rect [72 640 400 660] /DA (/F1 12 Tf) /Contents (Take HALF instead.)",
        "/Subtype /Text /Rect [500 700 520 720] /Contents (Ring us first)",
        "/Subtype /FreeText /F 2 /Rect [72 600 400 620] /Contents (A hidden draft)",
    ]
    picture = page([(20, 20, ["STOP THE OLD ONES"])], (600, 100), 48)
    content = text(72, 700, "Take 1 tablet daily.") + "q 300 0 0 50 72 500 cm /Im Do Q"
    assert read(content, notes=notes, picture=picture) == (
        "Take 1 tablet daily. Take HALF instead. STOP THE OLD ONES Comment: Ring us first"
    )


def test_a_form_has_each_whole_entry_after_its_label(read):
    listed = "Pollen, wasps, shellfish, plasters and codeine"
    notes = [
        f"{FIELD} /FT /Tx /T (a) /V ({listed}) /Rect [160 695 250 713]",
        f"{FIELD} /FT /Tx /T (b) /V (secret) /Ff 8192 /Rect [400 400 500 418]",
        f"{BOX} /T (c) /V /Yes /AS /Yes /Rect [72 658 84 670]",
        f"{BOX} /T (d) /V /Off /AS /Off /Rect [72 638 84 650]",
    ]
    content = text(72, 700, "Allergies:") + text(90, 660, "By post") + text(90, 640, "By phone")
    heard = read(content, notes=notes)
    assert heard == f"Allergies: {listed} By post (ticked) By phone (not ticked)"


def raised(before, mark, after):
    return f"BT /F1 12 Tf 72 700 Td ({before}) Tj /F1 8 Tf 4 Ts ({mark}) Tj 0 Ts {after} ET\n"


def test_a_footnotes_mark_is_no_digit_and_its_note_is_part_of_the_dose(reader, tmp_path):
    content = raised("Take 3", "1", "/F1 12 Tf ( capsules every night.) Tj")
    content += text(72, 90, "1 Halve this if you feel faint.", 9)
    answer = reader.ask(written(tmp_path / "a.pdf", content), "What's the dose?")
    assert "three capsules, note one, every night. note one, Halve" in speakable(answer.text)


def test_a_fraction_and_cents_that_are_set_small(read):
    half = raised("Take 2", "1", "/F1 12 Tf (/) Tj /F1 8 Tf (2) Tj /F1 12 Tf ( ml) Tj")
    assert read(half) == "Take 2\u00bd ml"
    assert read(raised("Now $14", "99", "")) == "Now $14.99"


@pytest.mark.parametrize(
    ("stroke", "notes"),
    [
        ("138 704 m 171 704 l S\n", []),
        ("137 697 m 172 712 l S\n", []),
        ("", [f"/Subtype /StrikeOut {STRIKE}"]),
    ],
)
def test_struck_out_print_is_said_to_be_and_is_no_answer(reader, read, tmp_path, stroke, notes):
    content = text(72, 700, "Your rent is  $61.00 $74.00 a week.") + stroke
    assert read(content, notes=notes) == "Your rent is (struck out: $61.00) $74.00 a week."
    answer = reader.ask(tmp_path / "a.pdf", "How much is the rent?").text
    assert "74.00" in answer and "61" not in answer


def test_a_slanting_stroke_takes_the_first_and_last_words_too(read):
    content = text(72, 700, "Take one capsule each night") + "70 697 m 224 712 l S"
    assert read(content) == "(struck out: Take one capsule each night)"


def test_a_redaction_is_said_and_what_is_under_it_is_not(read):
    content = text(72, 700, "It was signed by Ida Marsh in the spring.") + "160 696 55 15 re f\n"
    heard = read(content + "72 300 400 14 re f").replace(",", "")
    assert heard == "It was signed by (blacked out) in the spring."


def test_an_underline_strikes_nothing(read):
    assert read(text(72, 700, "Pay by Friday") + "72 698.5 m 150 698.5 l S") == "Pay by Friday"


def test_a_watermark_is_said_once_and_after_the_page(read):
    slant = "0.8 g 0.8 0.6 -0.6 0.8 {} 600 cm"
    marks = "".join(text(0, 0, "SAMPLE", 60, slant.format(x)) for x in (40, 300))
    heard = read(marks + text(72, 700, "Your claim was paid on 3 May 2031."))
    assert heard == "Your claim was paid on 3 May 2031. Watermark: SAMPLE"


def test_a_broken_word_is_joined_and_a_compound_keeps_its_hyphen(reader, read, tmp_path):
    rows = ["These bars hold roasted al-", "monds, but they are gluten-", "free all the same."]
    heard = read("".join(text(72, 700 - 14 * n, row) for n, row in enumerate(rows)))
    assert heard == "These bars hold roasted almonds, but they are gluten-free all the same."
    assert "almonds,\nbut" in reader.read(tmp_path / "a.pdf").text


def test_a_dense_page_is_read(read):
    places = [(row, column) for row in range(70) for column in range(15)]
    heard = read("".join(text(30 + 37 * x, 740 - 10 * y, 1000 + 15 * y + x, 7) for y, x in places))
    assert [int(word.strip(",")) for word in heard.split()] == list(range(1000, 2050))


def test_a_page_that_is_stored_on_its_side(reader, tmp_path):
    content = text(0, 0, "Ward 7 opens at noon.", before="0 1 -1 0 100 72 cm")
    answer = reader.read(written(tmp_path / "a.pdf", content, page="/Rotate 90"))
    assert (answer.text, answer.evidence[0].confidence) == ("Ward 7 opens at noon.", 1)


@pytest.mark.parametrize(
    ("name", "heard"),
    [
        ("federal-register-2020-17221", "The FAA must receive comments on this proposed AD by"),
        ("multicolumn", "consectetuer adipiscing elit. Ut purus elit, vestibulum ut"),
        ("la-precinct-bulletin-2014-p1", "NEEL KASHKARI, REP, 247 EDMUND G BROWN, DEM, 69 LIEU"),
        ("background-checks", "Pre-Pawn Handgun: 14, Pre-Pawn Long Gun: 15"),
        ("google-doc-document", "Capital, Indonesia: Jakarta, Germany: Berlin"),
        ("cupertino_usd_4-6-16", "1. CALL TO ORDER"),
    ],
)
def test_public_documents(reader, shared, name, heard):
    first = next(reader.read_pages(shared / "pdfs" / f"{name}.pdf"))
    text = " ".join(one.text for one in first.sentences)
    assert heard in text and "ticked" not in text


def ruled(rows):
    cells = (
        (72 + 150 * x, 700 - 20 * y, c) for y, row in enumerate(rows) for x, c in enumerate(row)
    )
    return "".join(f"{x} {y} 150 20 re S\n" + text(x + 4, y + 6, c) for x, y, c in cells)


def test_boxes_in_a_table_are_said_with_their_question_and_heading(reader, tmp_path):
    content = ruled([("Question", "Yes", "No"), ("Any asthma?", "", ""), ("Any stents?", "", "")])
    content += "".join(f"{x} {y} 11 11 re S\n" for x in (240, 390) for y in (684, 664))
    for x, y in ((240, 684), (390, 664)):
        content += f"{x} {y} m {x + 11} {y + 11} l {x} {y + 11} m {x + 11} {y} l S\n"
    path = written(tmp_path / "a.pdf", TITLE + content)
    assert "Any asthma? Yes: (ticked), No: (not ticked)" in reader.read(path).text
    assert reader.ask(path, "Which boxes are ticked?").text == (
        'It says "Any asthma? Yes: (ticked); Any stents? No: (ticked)".'
    )


def test_a_bill_keeps_its_columns_and_a_price_is_not_only_its_rate(reader, tmp_path):
    rows = [
        ("Item", "Rate", "Amount"),
        ("Drainage", "$2.10", "$60.90"),
        ("Hire charge", "", "$18.00"),
    ]
    path = written(tmp_path / "a.pdf", TITLE + ruled(rows))
    assert "Hire charge, Amount: $18.00" in reader.read(path).text
    answer = reader.ask(path, "How much is the drainage charge?").text
    assert "$60.90" in answer and "$18.00" not in answer


def test_an_answer_has_its_footnote_and_the_pages_stamp(reader, tmp_path):
    content = raised("Bookings last 30 days", "1", "") + text(72, 90, "1 Only 7 in August.", 9)
    content += text(0, 0, "VOID", 60, "0.8 g 0.8 0.6 -0.6 0.8 200 400 cm")
    answer = reader.ask(written(tmp_path / "a.pdf", content), "How long do bookings last?").text
    assert answer.endswith('Its note says "Only 7 in August". The page is stamped "VOID".')


def test_an_empty_field_does_not_get_its_neighbours_value(reader, tmp_path):
    content = text(72, 700, "Mobile number") + text(72, 670, "Home number 01632 960 114")
    assert reader.ask(written(tmp_path / "a.pdf", content), "Mobile number?").status == "declined"


def test_an_item_keeps_its_new_price_across_the_old_one(reader, tmp_path):
    content = text(72, 700, "Kettle") + text(250, 700, "$39.99") + text(320, 700, "$24.99")
    content += "250 704 m 287 704 l S\n" + text(72, 670, "Toaster") + text(320, 670, "$18.50")
    path = written(tmp_path / "a.pdf", TITLE + content)
    assert "$43.49" in reader.ask(path, "What would the kettle and the toaster come to?").text
