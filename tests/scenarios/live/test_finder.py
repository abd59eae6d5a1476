import pytest

from scenarios.live.finder import find


@pytest.mark.parametrize(
    ("typed", "first"),
    [("sa yadav", ["Suryakumar Yadav"]), ("jos buttler (wk)", ["Jos Buttler"]), ("fa allen", [])],
)
def test_a_scorecards_spelling_or_a_tagged_name_offers_its_own_man_first(day, typed, first):
    assert [day.auction.players[place].name for place in find(day, typed)[:1]] == first
