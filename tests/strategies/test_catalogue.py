import pytest

from simulator.league.errors import UserError
from strategies.balanced import Balanced
from strategies.catalogue import built_in, label, strategy_from

HEAD = """from dataclasses import dataclass
from strategies.simple import SimpleStrategy
from strategies.strategy import setting
"""
LIMIT = "    def limit(self, seat): return 100\n"


def test_built_ins_are_found_without_a_list():
    argued_about = {"stars-first", "balanced", "bargain-hunter", "late-sets", "buy-back", "bid-up"}
    assert set(built_in()) == argued_about | {"market", "mixed", "mvp", "optimizer", "proportional"}


@pytest.mark.parametrize(("typed", "name"), [(" Stars_First ", "stars-first"), ("optimiser", "optimizer")])
def test_a_name_is_read_as_people_type_it(typed, name):
    assert strategy_from(typed).name == name


def test_settings_are_typed_and_those_of_a_file_override_them():
    assert strategy_from("balanced: Premium = 1.5, most=3,", {"most": 4}) == Balanced(premium=1.5, most=4.0)
    assert strategy_from("mvp:lift=Off").lift is False


@pytest.mark.parametrize("typed", ["mvp", "mvp:lift=off,boldness=1.123456", "balanced:most=3"])
def test_a_label_can_be_typed_again(typed):
    assert label(strategy_from(typed)) == typed


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("balnced", "Nearest first: balanced"),
        ("mvp:lift", "Write NAME:SETTING=VALUE"),
        ("mvp:boldness=1,1", "a point for decimals"),
        ("mvp:lift=on,lift=off", "two values"),
        ("mvp:lft=off", "Nearest first: lift"),
        ("mvp:lift=maybe", "on or off, not 'maybe'"),
        ("mvp:boldness=nan", "is a number, not 'nan'"),
        ("balanced:most=50", "from 1 to 5, not 50"),
        ("market:greed=2", "has no settings"),
        ("nowhere.py", "no such file"),
    ],
)
def test_a_slip_in_typing_is_explained(typed, words):
    with pytest.raises(UserError, match=words):
        strategy_from(typed)


def test_a_file_may_build_on_a_class_of_its_own_and_takes_settings(tmp_path):
    base = f"@dataclass(frozen=True)\nclass Base(SimpleStrategy):\n    maxBid: int = setting(5, 1, 9)\n{LIMIT}"
    (tmp_path / "mine.py").write_text(f"{HEAD}{base}class Mine(Base): pass\n")
    strategy = strategy_from("mine.py:maxbid=7", folder=tmp_path)
    assert (strategy.name, strategy.maxBid, label(strategy, "mine.py")) == ("Mine", 7, "mine.py:maxBid=7")
    with pytest.raises(UserError, match="whole number"):
        strategy_from("mine.py:maxbid=7.5", folder=tmp_path)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("class A(SimpleStrategy)\n", r"mine\.py, line 4\.\nSyntaxError"),
        ("import nothing_of_the_kind\n", r"line 4\.\nModuleNotFoundError"),
        ("raise SystemExit\n", r"line 4\.\nSystemExit"),
        ("def limit(seat): return 1\n", "it has none"),
        (f"class A(SimpleStrategy):\n{LIMIT}class B(SimpleStrategy):\n{LIMIT}", "it has A, B"),
        ("class A(SimpleStrategy):\n    def limits(self, seat): return 1\n", "A needs a method called `limit`"),
        (f"class A(SimpleStrategy):\n    x: float = setting(1, 0, 2)\n{LIMIT}", "needs @dataclass"),
        (f"@dataclass\nclass A(SimpleStrategy):\n    x: float\n{LIMIT}", "from its default settings"),
    ],
)
def test_a_slip_in_a_file_is_explained(tmp_path, body, words):
    (tmp_path / "mine.py").write_text(HEAD + body)
    with pytest.raises(UserError, match=words):
        strategy_from("mine.py", folder=tmp_path)
