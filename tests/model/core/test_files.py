import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.core.errors import InputError
from model.core.files import json_rows, read_text

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"]
WESTERN = "caf\u00e9 \u00a35 \u20ac3.20 \u201cM\u00fcller\u201d \u00bd 5\u00b5g \u00ae dose".split()
WIDER = ["\u65e5\u672c\u8a9e", "\u041f\u0440\u0438\u0432\u0435\u0442", "\U0001f600"]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("text") / "rows.jsonl"


@given(st.data(), st.sampled_from([*UNICODE, "cp1252"]), st.sampled_from(["\n", "\r\n", "\r"]))
def test_rows_open_however_they_were_saved(file, data, encoding, newline):
    words = st.sampled_from(WESTERN + WIDER * (encoding != "cp1252"))
    rows = [{"question": word} for word in data.draw(st.lists(words, min_size=1, max_size=4))]
    text = newline.join(json.dumps(row, ensure_ascii=False) for row in rows)
    file.write_bytes(text.encode(encoding))
    assert [row for _, row in json_rows(file)] == rows


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_at_the_end_of_a_long_file_and_an_end_mark(file, encoding):
    text = "plain words\n" * 100_000 + "caf\u00e9"
    file.write_bytes(text.encode(encoding) + b"\x1a")
    assert read_text(file) == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n" + bytes(40), "not a text file"),
        (b"a" * 10**6 + b"b", "over the limit"),
    ],
    ids=["binary", "large"],
)
def test_what_cannot_be_read_whole_is_refused(file, content, cause):
    file.write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_text(file, megabytes=1)
