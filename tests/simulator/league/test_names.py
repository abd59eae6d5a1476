import pytest

from simulator.league.names import without_tags


@pytest.mark.parametrize(
    "tag", [" (c)", "(wk)", " (c/wk)", " (C & WK)", " (IND)", " (Asia/IND)", " (India)", "*", " †", " (c) (wk)", "[1]"]
)
def test_a_tag_is_not_part_of_a_name(tag):
    assert without_tags(f"MS Dhoni{tag}") == "MS Dhoni"


@pytest.mark.parametrize("name", ["Harmeet Singh (2)", "Rahul Sharma (Delhi)", "Shashank Singh (#12)", "A Rao (Jr)"])
def test_brackets_that_tell_namesakes_apart_stay(name):
    assert without_tags(name) == name
