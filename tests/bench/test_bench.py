"""The benchmarks count rightly."""

import pytest

from bench import compare, curve, medicine
from model.core.files import json_rows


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


def test_the_curve_counts_errors_from_the_surest_answer_down(capsys):
    ours = curve.curve([(0.9, True), (0.2, False), (0.9, True), (0.5, False), (0.4, True)])
    assert ours == [(0, 0), (2, 0), (3, 1), (4, 1), (5, 2)]
    curve.report(ours, curve.curve([(0.9, False)]), 25)
    assert "Ours, with no threshold: 5 given, 3 right, 2 wrong." in capsys.readouterr().out
