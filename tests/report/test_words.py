import pytest

from tsplib.report.templates import percent
from tsplib.report.words import verdict


@pytest.mark.parametrize(
    ("p_value", "accuracy", "level"),
    [
        (0.75, 0.85, "weak"),
        (0.001, 0.55, "mixed"),
        (0.03, 0.8, "moderate"),
        (0.005, 0.8, "strong"),
        (None, 1, "untested"),
    ],
)
def test_the_verdict_needs_both_a_small_p_and_a_rule_that_works(p_value, accuracy, level):
    row = {"p_value": p_value, "balanced_accuracy": accuracy, "baseline_balanced_accuracy": 0.5}
    assert verdict(row).level == level


def test_only_a_perfect_result_reads_as_one():
    assert [percent(value) for value in (1, 0.999, 0.767, None)] == ["100%", ">99%", "77%", ""]
