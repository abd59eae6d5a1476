import pytest

from scenarios.studies.whatifs.options import as_keys
from scenarios.studies.whatifs.reading import Source, read_whatif
from simulator.league.errors import UserError


def read(**keys):
    return read_whatif([Source(keys, "x.toml")])


@pytest.mark.parametrize(
    ("sweep", "amounts"),
    [
        ({"from": "-5 cr", "to": "5 cr", "step": "5 cr"}, [(-500, True), (0, True), (500, True)]),
        ({"from": "60 cr", "to": "49 cr", "step": "5 cr"}, [(6000, False), (5500, False), (5000, False)]),
        ({"values": ["0 cr", "+75L"]}, [(0, True), (75, True)]),
    ],
)
def test_a_sweep_of_money_keeps_its_sign(sweep, amounts):
    variants = read(purse={"CSK": "?"}, sweep=sweep).variants
    assert [variant.changes[0]["value"] for variant in variants] == amounts


def test_a_sweep_of_fractions_reaches_its_end_in_every_variant():
    variants = [{"name": team, "strategy": {team: "optimizer:boldness=?"}} for team in ("CSK", "MI")]
    found = read(variant=variants, sweep={"from": 0.8, "to": 1.1, "step": 0.1}).variants
    assert [variant.name for variant in found[2:5]] == ["CSK, 1.0", "CSK, 1.1", "MI, 0.8"]
    assert found[3].changes[0]["value"] == ("optimizer:boldness=1.1", {})


def test_top_level_changes_go_to_every_variant_and_not_to_the_baseline():
    question = read(withdraw="A", baseline={"withdraw": "B"}, variant=[{"withdraw": "C"}, {}])
    assert [[change["player"] for change in v.changes] for v in question.variants] == [["A", "C"], ["A"]]
    assert [change["player"] for change in question.baseline] == ["B"]


def test_options_are_the_same_as_keys():
    typed = {"sale": ["CSK=@kl-rahul@18cr"], "rule": ["overseas_max=7"], "retain": ["Pant=20cr", "Warner"]}
    assert as_keys(typed | {"baseline-strategy": ["CSK=mvp:lift=off"], "trade": None}) == {
        "sale": [{"team": "CSK", "player": "@kl-rahul", "price": "18cr"}],
        "rules": {"overseas_max": 7},
        "retain": [{"player": "Pant", "fee": "20cr"}, "Warner"],
        "baseline": {"strategy": {"CSK": "mvp:lift=off"}},
    }


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"format": 2}, "format 2"),
        ({"withdrawn": []}, "Unknown key 'withdrawn'. Nearest: withdraw"),
        ({"purse": {"CSK": 1000}}, "in quotes with its unit"),
        ({"purse": {"CSK": "+10"}}, "could be lakh or crore"),
        ({"purse": {"withdraw": ["A"]}}, "does not belong under this heading"),
        ({"purse": "+10 cr"}, "under a line that says [purse]"),
        ({"sale": {"player": "A", "team": "B", "prize": "1 cr"}}, "Nearest first: price"),
        ({"sale": ["A"]}, "needs team and price"),
        ({"variant": [{"name": "A"}, {"name": "A"}]}, "another variant is named 'A'"),
        ({"sweep": {"values": [1]}}, "nothing to sweep"),
        ({"sweep": {"from": 0, "to": 10**9, "step": 1}}, "no more than 100"),
        ({"sweep": {"from": 0, "to": 1, "step": 0}}, "above 0"),
    ],
)
def test_a_mistake_in_the_file_is_named(keys, words):
    with pytest.raises(UserError) as refused:
        read(**keys)
    assert words in str(refused.value)
