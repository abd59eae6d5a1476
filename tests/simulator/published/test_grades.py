import pytest

from simulator.published.grades import PublishedGrader, published_grade
from simulator.records.auctions import open_auction
from simulator.records.past import before
from simulator.records.roster import find_player


@pytest.mark.parametrize(
    ("pbt", "pbw", "kind", "grade"),
    [
        (7, 0, "batter", "A"),
        (6.99, 0, "batter", "B"),
        (6, 1.5, "batter", "C"),
        (5, 0, "batter", "D"),
        (0, 7, "bowler", "A"),
        (4, 6, "bowler", "C"),
        (4, 5, "bowler", "D"),
        (7, 6, "all-rounder", "A"),
        (6, 6, "all-rounder", "B"),
        (6, 5, "all-rounder", "C"),
        (8, 2.1, "all-rounder", "D"),
    ],
)
def test_each_edge_of_the_published_table(pbt, pbw, kind, grade):
    assert published_grade(pbt, pbw)[:2] == (kind, grade)


def test_it_misjudges_kohli_and_bumrah_as_it_is_known_to():
    auction = open_auction("2025")
    graded = PublishedGrader().grade(auction, before(auction.date))
    found = [graded.loc[find_player(auction, name), ["grade", "grade_kind"]].tolist() for name in ("Kohli", "Bumrah")]
    assert found == [["C", "all-rounder"], ["B", "bowler"]]
