"""The papers' metrics, against values worked out by hand and against pycocoevalcap itself."""

import json
import math

import pytest

from train import evaluate
from train.scoring import scorer, tokenising
from train.scoring.ablations import ABLATIONS
from train.scoring.captions import CaptionRow
from train.scoring.comparison import as_tables, verdict
from train.scoring.control import SelfCider, answer_recall, distinct

ROWS = [
    {"id": 1, "caption": "A can of Harlow's soup.", "references": ["a can of harlow's soup"]},
    {
        "id": 2,
        "caption": "a red sign by the door",
        "references": ["A red sign by a tall gate", "a sign"],
    },
    {"id": 3, "caption": "", "references": ["Two books, on a desk!"]},
]


def written(tmp_path, rows, encoding="utf-8"):
    (file := tmp_path / "captions.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding)
    return ["--captions", str(file)]


@pytest.fixture
def no_java(monkeypatch):
    for module in (scorer, tokenising):
        monkeypatch.setattr(module, "java_version", lambda: 0)


@pytest.mark.slow
def test_the_scores_are_pycocoevalcaps_times_a_hundred(tmp_path, capfd):
    from pycocoevalcap.cider.cider import Cider
    from pycocoevalcap.tokenizer.ptbtokenizer import PTBTokenizer

    assert evaluate.main([*written(tmp_path, ROWS, "utf-8-sig"), "--json"]) == 0
    scores = json.loads(capfd.readouterr().out)
    references = {x["id"]: [{"caption": one} for one in x["references"]] for x in ROWS}
    texts = map(PTBTokenizer().tokenize, (references, {x["id"]: [x] for x in ROWS}))
    assert scores["CIDEr"] == pytest.approx(100 * Cider().compute_score(*texts)[0], abs=0.01)
    # 10 of the 12 words are right, and the nearest references have 6, 7 and 5.
    assert scores["BLEU-1"] == pytest.approx(100 * 10 / 12 * math.exp(1 - 18 / 12), abs=0.01)
    assert 20 < scores["METEOR"] < 60 and {"BLEU-4", "ROUGE-L"} < set(scores)
    assert not {"AnsRecall", "Div-1"} & set(scores)


def test_without_java_it_says_what_is_left_out(tmp_path, capsys, no_java):
    perfect = [
        row | {"caption": row["references"][0], "references": row["references"][0]} for row in ROWS
    ]
    assert evaluate.main(written(tmp_path, perfect)) == 0
    printed = capsys.readouterr()
    assert "BLEU-4: 100.00\nROUGE-L: 100.00\nCIDEr: 1000.00\n" in printed.out
    assert printed.err.count("METEOR and SPICE are left out") == 1
    assert evaluate.main([*written(tmp_path, perfect), "--spice"]) == 1


def test_the_tokeniser_without_java_agrees_with_stanfords(request):
    texts = [
        'A "Harlow" can\u2019t (12 oz.), $4.99!',
        "It's 10:30 on 3/4/2026; a close-up",
        "a\rb\u2028c",
        "",
        "Cafe\u0301",
    ]
    assert tokenising.java_version()
    stanford = tokenising.tokenised(texts)
    request.getfixturevalue("no_java")
    assert tokenising.tokenised(texts) == stanford and stanford[2:] == ["a b c", "", "caf\u00e9"]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"id": 1}, 'row 3 has the same "id" as row 1'),
        ({"caption": None}, 'row 3 has no "caption"'),
        ({"references": []}, 'row 3 has no "references"'),
        ({"references": [1]}, "not a list of texts"),
    ],
)
def test_a_bad_row_is_one_line_and_exit_2(tmp_path, capsys, change, named):
    assert evaluate.main(written(tmp_path, [*ROWS[:2], ROWS[2] | change])) == 2
    printed = capsys.readouterr()
    assert named in printed.err and printed.err.count("\n") == 1 and not printed.out


def test_answer_recall_is_summed_over_the_set_and_counts_only_copies():
    one = CaptionRow(
        "a can of harlow farm soup", [""], answers=["Harlow Farm", "soup"], copied=["HARLOW,"]
    )
    other = CaptionRow("number 23", [""], answers=["23"])
    assert answer_recall([one, other]) == 2 / 4


def test_diversity():
    assert (distinct(["a b c", "a b d"], 1), distinct(["a b c", "a b d"], 2)) == (4 / 6, 3 / 6)
    self_cider = SelfCider([["p q"], ["r s"]])
    assert self_cider(["a b c d"] * 3) == pytest.approx(0, abs=1e-6)
    assert self_cider(["a b c d", "e f g h", "i j k l"]) == pytest.approx(1)
    assert self_cider(["", ""]) == 0
    # They share 3 of 4 words, 2 of 3 pairs, 1 of 2 triples, and no run of four.
    alike = (3 / 4 + 2 / 3 + 1 / 2) / 4
    expected = math.log2(1 + math.sqrt((1 - alike) / (1 + alike)))
    assert self_cider(["a b c d", "a b c e"]) == pytest.approx(expected)


def test_variants_stand_for_captions_in_diversity_alone(no_java):
    said = [CaptionRow("a b c d", ["a b c d"], "x", variant) for variant in ("a b c d", "e f g h")]
    scores = scorer.Scorer(print).score([*said, CaptionRow("p q r s", ["p q r s"], "y")])
    assert (scores["BLEU-4"], scores["Div-1"], scores["SelfCIDEr"]) == (100, 100, 100)


def test_a_change_within_the_noise_does_not_help():
    ciders = {one.name: [100.0] for one in ABLATIONS}
    ciders |= {
        "GQAM": [99, 100, 101],
        "Plus depth": [104],
        "Plus DeFUM": [114],
        "GQAM, pseudo": [80],
    }
    results = {name: [{"all": {"CIDEr": x}} for x in row] for name, row in ciders.items()}
    # A standard deviation of 1, and Student's 4.30 for two degrees of freedom.
    assert verdict(results, "Plus depth", "GQAM", "all") == "Does not help: +4.0, give or take 5.0"
    tables = as_tables(results)
    assert (
        "| Plus DeFUM | Plus depth | Helps: +10.0" in tables and "| GQAM | Harms: -20.0" in tables
    )
    assert "| GQAM | 100.0 | 231.74 | 201.35 | 105.3 |" in tables and "differ from ours" in tables
