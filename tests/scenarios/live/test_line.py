import pytest

from scenarios.history.entries import Passed, Sold
from scenarios.live.line import enter, interpretations, read_result
from simulator.league.errors import UserError
from simulator.records.auctions import open_auction

PANT = "rishabh-pant"


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("lsg 27", Sold(PANT, "LSG", 2700)),
        ("LSG 2700", Sold(PANT, "LSG", 2700)),
        ("l 20.75 s", Sold(PANT, "LSG", 2075, underbidder="SRH")),
        ("Chennai Super Kings ₹2.4 crore mumbai", Sold(PANT, "CSK", 240, underbidder="MI")),
        ("gt 240 L", Sold(PANT, "GT", 240)),
        ("12cr gt mi", Sold(PANT, "GT", 1200, underbidder="MI")),
        ("rtm 27 lsg", Sold(PANT, "DC", 2700, True, "LSG")),
        ("dc 27 RTM", Sold(PANT, "DC", 2700, True)),
        ("gt mi", Sold(PANT, "GT", 900, underbidder="MI")),
        ("U", Passed(PANT)),
    ],
)
def test_results_as_they_are_typed(text, result):
    assert read_result(open_auction("2025"), PANT, text, 900) == result


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("r 12", "RCB or RR"),
        ("gt 12.345", "whole number of lakh"),
        ("zz 12", "Unknown team"),
        ("qqqq", "No player"),
        ("rate conway good", "grade from A to D"),
        ("fix conway", "who has an entry"),
        ("1.5", "base price"),
        ("500 cr", "no team has more"),
        ("x" * 201, "at most 200"),
    ],
)
def test_a_line_that_cannot_be_done_says_why(day, text, cause):
    day.call("Rishabh Pant")
    with pytest.raises(UserError, match=cause):
        enter(day, text)


def test_three_letters_of_the_surname_list_each_man_of_the_real_full_round(day):
    for key, name in ((lot.player.key, lot.player.name) for lot in day.auction.lots[:116]):
        assert f"Call {name}" in [choice.label for choice in interpretations(day, name.split()[-1][:3])]
        if key in ("shreyas-iyer", "david-warner"):
            day.record(Passed(key))
    assert interpretations(day, "iye")[0].label == "Call Venkatesh Iyer"
    assert interpretations(day, "butler")[0].label == "Call Jos Buttler"


def test_a_bare_code_is_a_name_until_bidding_opens(day):
    day.call("Jos Buttler")
    assert interpretations(day, "mi")[0].label == "Call Mitchell Starc"
    for line in ("+", "+", "+", "-"):
        enter(day, line)
    assert enter(day, "mi") == "Jos Buttler to MI at 2.20 cr"
    assert enter(day, "3") == "Jos Buttler to MI at 2.20 cr, over GT"
    assert enter(day, "") == "Call Shreyas Iyer"


def test_a_sale_put_down_to_the_wrong_man_is_moved(day):
    for line in ("kl rah", "dc 14 csk", "fix kl rahul is shami", "fix shami srh"):
        enter(day, line)
    assert day.now.journal.effective.hammers == [Sold("mohammed-shami", "SRH", 1400, underbidder="CSK")]
