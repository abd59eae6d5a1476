import re
import shutil

import pytest

from simulator.league.errors import UserError
from simulator.league.players import Role
from simulator.league.results import Sale
from simulator.records.auctions import open_auction, open_folder, open_results
from simulator.records.shipped import SHIPPED

FRIENDS = {
    "auction.toml": "date = 2026-07-01\n[rules]\nsquad_min = 1\nsquad_max = 2\n",
    "lots.csv": "Name,Role,Base price\nAnil Cee,bowler,20L\nBo Dee,WK,2 Cr\nCy Eff,BATSMAN,1cr\n",
    "teams.csv": "Team,Purse\nAsha,5 cr\nKings XI Punjab,5 cr\n",
}


@pytest.fixture
def folder(tmp_path):
    def write(name="game", **changes):
        (tmp_path / name).mkdir()
        for file, content in (FRIENDS | {key.replace("_", "."): text for key, text in changes.items()}).items():
            (tmp_path / name / file).write_text(content, encoding="utf-8")
        return tmp_path / name

    return write


def test_name_role_and_base_price_are_enough(folder):
    auction = open_folder(folder()).auction
    assert [(lot.list_no, lot.player.role, lot.base_price_lakh) for lot in auction.lots] == [
        (1, Role.BATTER, 100),
        (2, Role.KEEPER, 200),
        (3, Role.BOWLER, 20),
    ]
    assert (auction.codes, auction.season, auction.lots_called_in_full) == (("Asha", "PBKS"), 2027, 3)


def test_every_problem_is_listed_with_its_file_and_row(folder):
    path = folder(
        auction_toml="date = 2026-07-01\nsquad_min = 1\n[rules]\nsquad_mxa = 2\noverseas_max = -1\n",
        lots_csv="no,name,role,price\n1,Anil Cee,bolwer,20L\n1,Bo Dee,wk,2\n",
        squads_csv="team,name,role\nAhsa,Di Gee,bowler\n",
    )
    with pytest.raises(UserError) as error:
        open_folder(path)
    for expected in (
        "auction.toml: squad_min belongs under",
        "Unknown rule 'squad_mxa'. Nearest: squad_m",
        "overseas_max: -1 is not between",
        "lots.csv, row 2: 'bolwer'",
        "lots.csv, row 3: '2' under 'price' could be lakh or crore",
        "lots.csv, row 3: Bo Dee has the same list number",
        "squads.csv, row 2: Unknown team 'Ahsa'. Nearest first: Asha",
    ):
        assert expected in str(error.value)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"auction_toml": "format = 2\ndate = 2026-07-01"}, "in format 2"),
        ({"auction_toml": 'date = 2026-07-01\nlike = "."'}, "leads back"),
        ({"auction_toml": 'date = 2026-07-01\nlike = "2020"'}, "Unknown auction '2020'"),
        ({"auction_toml": "date = 2026-07-01\n[rules]\nincrements_lakh = [[5, 5]]"}, "start at 0"),
        ({"auction_toml": "like = 2026"}, "needs a line such as date"),
        ({"lots_tsv": FRIENDS["lots.csv"]}, "has both lots.csv and lots.tsv"),
        ({"lots_csv": "name,role,price\n" + "A,wk,1cr\n" * 20_001}, "limit of 20,000 rows"),
        ({"teams_csv": "team,purse\n" + "A,1cr\n" * 101}, "limit of 100 rows"),
        ({"teams_csv": "team,purse\nPBKS,5cr\nPunjab Kings,5cr\n"}, "row 3: PBKS has the same name"),
        ({"teams_csv": "team,purse\nAsha,5cr\nas of today,\n"}, "neither a purse nor a squad"),
        ({"squads_csv": "team,name,role\nAsha,A,wk\nAsha,B,wk\nAsha,C,wk\n"}, "holds 3 players, and squad_max is 2"),
    ],
)
def test_a_folder_that_cannot_be_right_is_refused(folder, changes, cause):
    with pytest.raises(UserError, match=re.escape(cause)):
        open_folder(folder(**changes))


def test_like_takes_the_rules_of_a_year_or_a_folder_but_not_a_limit_that_the_purses_contradict(folder):
    folder("first", auction_toml='date = 2026-07-01\nlike = "2025"\n[rules]\nsquad_min = 1\ngender = "Female"\n')
    second = folder("second", auction_toml='date = 2026-07-02\nlike = "../first"\n[rules]\nuncapped_slab_lakh = "1 cr"')
    rules = open_folder(second).auction.rules
    assert (rules.right_to_match, rules.squad_min, rules.gender) == ("final-raise", 1, "female")
    assert (rules.uncapped_slab_lakh, rules.purse_limit_lakh) == (100, 500)


RESULTS = "name,role,base_lakh,set_no,team,price_lakh\nAnil Cee,wk,20,1,Asha,400\nBo Dee,wk,20,2,Punjab,{}\n"


def test_result_columns_give_results_in_an_order_that_the_bids_allow(folder):
    path = folder(lots_csv=RESULTS.format(320), bids_csv="name,team,last_bid_lakh\nBo Dee,Asha,300\n")
    results = open_results(path)
    assert results.sales == (Sale("anil-cee", "Asha", 400), Sale("bo-dee", "PBKS", 320))
    assert (results.order, results.order_inferred) == (("bo-dee", "anil-cee"), True)


def test_impossible_results_are_refused_but_the_list_still_opens(folder):
    path = folder(lots_csv=RESULTS.format(520))
    assert len(open_folder(path).auction.lots) == 2
    with pytest.raises(UserError, match="row 3: Bo Dee takes PBKS past its purse"):
        open_results(path)


def test_the_names_of_a_folders_files_may_be_in_capitals(tmp_path):
    for path in (SHIPPED / "2024").iterdir():
        shutil.copy(path, tmp_path / path.name.upper())
    assert open_auction(tmp_path / "AUCTION.TOML").lots == open_auction("2024").lots
