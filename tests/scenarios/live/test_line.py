import pytest

from scenarios.history.entries import Passed, Sold
from scenarios.live.line import enter, interpretations, read_result
from scenarios.live.panels import panels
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
        ("not sold", Passed(PANT)),
        ("sold to GT 15.75", Sold(PANT, "GT", 1575)),
        ("Sold for 15.75 to GT over LSG", Sold(PANT, "GT", 1575, underbidder="LSG")),
        ("matched by dc at 27", Sold(PANT, "DC", 2700, True)),
        ("gujarat titans", Sold(PANT, "GT", 900)),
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
        ("help", "shows the keys"),
        ("buttler gt 15", "Unknown team"),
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
        if key in ("shreyas-iyer", "harry-brook", "david-warner"):
            day.record(Passed(key))
    assert interpretations(day, "iye")[0].label == "Call Venkatesh Iyer"
    assert interpretations(day, "butler")[0].label == "Call Jos Buttler"


@pytest.mark.parametrize("text", ["lsg", "Lucknow", "sold to LSG", "markram sold to lsg for 2", "markram lsg 2"])
def test_a_team_with_no_ask_yet_buys_at_the_base_price(day, text):
    day.call("Aiden Markram")
    assert interpretations(day, text)[0].label == "Aiden Markram to LSG at 2.00 cr"


def test_a_code_is_a_sale_first_and_a_name_only_if_one_starts_so(day):
    with pytest.raises(UserError, match="Nobody is on the block"):
        enter(day, "lsg")
    assert interpretations(day, "mi")[0].label == "Call Mitchell Starc"
    for line in ("buttler", "+", "+", "+", "-"):
        enter(day, line)
    labels = [choice.label for choice in interpretations(day, "mi")]
    assert labels[:2] == ["Jos Buttler to MI at 2.20 cr", "Call Mitchell Starc"]


def test_one_wrong_name_from_a_later_set_does_not_change_who_is_next(day):
    for line in ("starc", "dc 11.75", "tymal mills"):
        enter(day, line)
    assert interpretations(day, "chahal")[0].label == "Call Yuzvendra Chahal"
    enter(day, "u")
    assert interpretations(day, "chahal")[0].label == "Call Yuzvendra Chahal"
    assert interpretations(day, "")[0].label == "Call Jos Buttler"


def test_instructions_stay_in_view_until_they_are_taken_back(day):
    for line in ("lock ashwin", "exclude warner", "rate conway 80", "rate conway A"):
        enter(day, line)
    shown = panels(day)["instructions"]
    assert [(row["name"], row["outcome"]) for row in shown] == [
        ("Ravichandaran Ashwin", "locked"),
        ("David Warner", "excluded"),
        ("Devon Conway", "rated A"),
    ]
    for line in ("unlock ashwin", *(row["take_back"] for row in shown[1:])):
        enter(day, line)
    assert panels(day)["instructions"] == []


def test_an_underbidder_is_named_with_the_next_call_and_can_be_taken_back(day):
    for line in ("buttler", "gt 15.75"):
        enter(day, line)
    assert enter(day, "5pant") == "Jos Buttler to GT at 15.75 cr, over LSG. Rishabh Pant is on the block"
    assert enter(day, "undo") == "Undone: the underbidder"
    assert (day.now.journal.effective.hammers, day.now.block) == ([Sold("jos-buttler", "GT", 1575)], None)
    assert enter(day, "1").endswith("over CSK")
    enter(day, "under none")
    assert day.now.journal.effective.hammers == [Sold("jos-buttler", "GT", 1575)]


@pytest.mark.parametrize(
    ("text", "team", "lakh", "card_used"),
    [
        ("pbks 18", "PBKS", 1800, True),
        ("18", "PBKS", 1800, True),
        ("no rtm", "PBKS", 1575, False),
        ("srh 18", "SRH", 1800, False),
    ],
)
def test_correcting_a_matched_sale_keeps_the_card_or_says_that_it_is_returned(day, text, team, lakh, card_used):
    day.record(Sold("arshdeep-singh", "PBKS", 1575, rtm=True))
    said = enter(day, f"fix arshdeep {text}")
    assert day.now.journal.effective.hammers == [Sold("arshdeep-singh", team, lakh, card_used)]
    assert ("PBKS get their card back" in said) != card_used


def test_a_price_off_the_ladder_is_recorded_with_a_remark(day):
    remark = "15.80 cr is off the bid ladder, which goes from 15.75 cr to 16.00 cr"
    day.call("Jos Buttler")
    assert enter(day, "15.8").endswith(remark)
    assert enter(day, "gt").endswith(remark)
    assert panels(day)["entries"][0]["remark"] == remark
    assert "ladder" not in enter(day, "fix buttler 15.75")


def test_a_sale_put_down_to_the_wrong_man_is_moved(day):
    for line in ("kl rah", "dc 14 csk", "fix kl rahul is shami", "fix shami srh"):
        enter(day, line)
    assert day.now.journal.effective.hammers == [Sold("mohammed-shami", "SRH", 1400, underbidder="CSK")]


def test_a_line_that_has_been_carried_out_is_not_said_as_an_offer(day):
    assert [enter(day, text) for text in ("", "gt 15.75", "fix buttler 16", "strike buttler")] == [
        "Jos Buttler is on the block",
        "Jos Buttler to GT at 15.75 cr",
        "Corrected to Jos Buttler to GT at 16.00 cr",
        "Struck out: Jos Buttler to GT at 16.00 cr",
    ]
