"""The benchmarks count rightly."""

import pytest

from bench import captions, compare, curve, gpu, medicine
from model.core.files import json_rows
from tests.support.scenes import typed
from train.data.fields.examples import Asked, Example


@pytest.mark.slow
def test_the_benchmark_reports_accuracy_stages_and_memory(tmp_path, capsys):
    questions = medicine.write(tmp_path, each=1, seed=0)
    compare.main(
        [str(questions), "--stock", "0", "--answerer", "captioner", "--out", str(tmp_path / "out")]
    )
    printed = capsys.readouterr().out
    for figure in ("wrong and sure", "first question, 5", "text reading", "product, peak memory"):
        assert figure in printed
    assert len(json_rows(tmp_path / "out")) == len(json_rows(questions))


@pytest.mark.slow
def test_captions_are_scored_beside_their_baselines(models):
    def example(shop, total):
        scene, asked = typed(shop, ("Total", total)), (Asked("What's the total?", (total,)),)
        caption = f"A receipt with a total of {total}."
        return Example(scene, "", {}, frozenset(), asked, "a receipt", caption)

    examples = [example("Kestrel Stores", "8.10"), example("Orvane Bakery", "3.25")]
    scores, seconds = captions.scores(models.captioner, examples)
    (ours, recall), *baselines = scores.values()
    assert (recall, len(seconds)) == (100, 2)
    assert len(baselines) == 3 and all(
        likeness < ours and not recall for likeness, recall in baselines
    )


def test_the_curve_counts_errors_from_the_surest_answer_down(capsys):
    ours = curve.curve([(0.9, True), (0.2, False), (0.9, True), (0.5, False), (0.4, True)])
    assert ours == [(0, 0), (2, 0), (3, 1), (4, 1), (5, 2)]
    curve.report(ours, curve.curve([(0.9, False)]), 25)
    assert "Ours, with no threshold: 5 given, 3 right, 2 wrong." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('The van says "Orvane Bakery".', True),
        ('I think it says "Orvane Bakery van".', False),
        ("The shop is Orvane Bakery.", False),
    ],
)
def test_a_reply_names_the_thing_only_in_words_of_its_own(text, named):
    row = {"initial_caption": "a white van", "caption": 'A van that says "Orvane Bakery".'}
    reply = {"text": text, "evidence": [{"text": "Orvane Bakery"}]}
    assert compare.names_the_thing(row, reply) is named


@pytest.mark.slow
def test_the_gpu_benchmark_runs_every_path_with_nothing_downloaded(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    assert gpu.main(["--device", "cpu", "--tiny", "--repeats", "1"]) == 0
    printed = capsys.readouterr().out
    assert printed.count("agrees") == len(gpu.PATHS) and "Question to answer" in printed


def test_the_gpu_benchmark_tells_a_wrong_result():
    right = [1.0, -2.0, 3.0]
    assert gpu.difference([1.0, -2.001, 3.0], right) < gpu.TOLERANCE
    for wrong in ([1.0, 2.0, 3.0], [1.0, float("nan"), 3.0], [1.0], [0.0] * 3):
        assert gpu.difference(wrong, right) > gpu.TOLERANCE
    assert gpu.difference([0.0], [0.0]) > gpu.TOLERANCE, "all zeros would agree with anything"
