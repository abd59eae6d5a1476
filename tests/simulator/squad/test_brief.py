from dataclasses import replace

import numpy as np
import pytest

from simulator.league.errors import UserError
from simulator.league.players import Position
from simulator.squad.brief import read_brief
from simulator.squad.optimiser import best_squad, cheapest_squad
from simulator.squad.shapes import DEATH, KEEPER, NEW_BALL, OPENER


@pytest.fixture
def read(made_up, tmp_path):
    def read(text):
        (tmp_path / "brief.toml").write_text(text)
        return read_brief(tmp_path / "brief.toml", made_up(0)[1].auction)

    return read


def test_a_plan_keeps_to_the_whole_brief(made_up, read):
    strength, situation = made_up(0)
    free = best_squad(strength, situation)
    first, second = sorted(free.buys, key=lambda lot: -situation.lakh[lot])[:2]
    duds = np.argsort(strength.impact[:120])[:3].tolist()
    brief = read(f"""
        captain = ["P{duds[0]}", "P{duds[1]}"]
        lock = "P{duds[2]}"
        exclude = ["P{first}"]
        left_handers = 3
        overseas_max = 5
        squad_max = 21
        max_price = "4 cr"
        [squad]
        Keepers = 4
        [home_cover]
        "death pace" = 2
        [price_caps]
        P{second} = "30L"
    """)
    plan = best_squad(strength, situation, brief.constraints(situation.auction, "A", strength))
    squad = np.array(plan.squad)
    position, impact, ranked = strength.positions[squad], strength.impact[squad], np.sort(strength.impact)[::-1]
    assert {duds[0], duds[1]} & set(plan.buys)
    assert duds[2] in plan.buys
    assert not {first, second} & set(plan.buys)
    assert len(squad) <= 21
    assert strength.overseas[squad].sum() <= 5
    assert situation.lakh[list(plan.buys)].max() <= 400
    assert (position == KEEPER).sum() >= 4
    assert ((squad % 3 == 0) & (position < NEW_BALL) & (impact >= ranked[4 * 11])).sum() >= 3
    assert ((position == DEATH) & ~strength.overseas[squad] & (impact >= ranked[4 * 16])).sum() >= 2


def test_a_side_minimum_changes_who_plays(made_up, read):
    strength, _ = made_up(0)
    brief = read("[side]\nopener = 4")
    squad = [*np.flatnonzero(strength.positions == OPENER)[:4], *np.flatnonzero(strength.impact > 45)]
    insisted = replace(strength, side_minimums=tuple(brief.side.items()))
    squad = sorted(set(squad))
    assert (
        insisted.side(squad).positions.count(Position.OPENER)
        == 4
        > strength.side(squad).positions.count(Position.OPENER)
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("captian = 'P1'", "Unknown key 'captian'. Nearest: captain"),
        ("lock = ['Nobody', 'No one']", r"2 problems:\n.*lock: Unknown player 'Nobody'"),
        ("max_price = 18", "max_price: Cannot read '18' as money"),
        ("left_handers = -1", "whole number from 0 to 25"),
        ("side = 2", r"under a line that says \[side\]"),
        ("[side]\nspiner = 2", "Unknown position 'spiner'. Nearest first: spinner"),
        ("[side]\nspinner = 5", r"spinner 5 \(at most 3\)"),
        ("[side]\nspin = 1\nspinners = 2", "given twice"),
        ("[side]\nspinner = 2\nlock = ['P1']", "lock: belongs at the top"),
        ("format = 2", "Upgrade Warroom"),
        ("lock = P1", "not valid TOML"),
    ],
)
def test_a_mistake_is_named(read, text, message):
    with pytest.raises(UserError, match=message):
        read(text)


@pytest.mark.parametrize(("text", "team"), [("lock = 'P121'", "B"), ("exclude = 'P121'", "A")])
def test_a_held_player_cannot_be_bought_or_left_out(made_up, read, text, team):
    strength, situation = made_up(0)
    with pytest.raises(UserError, match=r"P121: A (already )?hold him"):
        read(text).constraints(situation.auction, team, strength)


@pytest.mark.parametrize("text", ['squad_min = "21"', "format\xa0= 1\rsquad_min =\xa021\r"])
def test_quoted_numbers_and_pasted_spaces_read_as_plain_ones(read, text):
    assert read(text).squad_min == 21


def test_one_whom_the_coach_always_plays_is_in_the_side_and_earns_only_his_own_runs(made_up):
    free, situation = made_up(0)
    keeper = situation.held[0]
    free = replace(free, impact=np.where(np.arange(len(free.impact)) == keeper, 1.0, free.impact))
    insisted = replace(free, regulars=(keeper,))
    assert keeper not in free.side(best_squad(free, situation).squad).players
    plan = best_squad(insisted, situation)
    assert keeper in insisted.side(plan.squad).players
    # Alone in a squad he is picked either way, so insisting on him adds nothing.
    assert insisted.runs(np.array([[keeper]])) == pytest.approx(free.runs(np.array([[keeper]])))
    assert plan.runs < free.runs(np.array([plan.squad]))[0]
    cheapest = cheapest_squad(insisted, situation, plan.runs - 40)
    assert plan.runs - 40 <= cheapest.runs < plan.runs - 25


def test_only_held_players_who_fit_in_one_side_can_be_made_to_play(made_up, read):
    strength, situation = made_up(0)
    with pytest.raises(UserError, match="whom A hold, not for P5"):
        read('plays = "P5"').constraints(situation.auction, "A", strength)
    brief = read('plays = ["P120", "P121", "P122"]')
    rules = replace(strength.rules, side_overseas_max=2)
    abroad = replace(strength, overseas=np.ones_like(strength.overseas), rules=rules, regulars=brief.plays)
    with pytest.raises(UserError, match="No legal side"):
        brief.constraints(situation.auction, "A", abroad)


@pytest.mark.parametrize(
    ("typed", "lists"), [('["P1", "P2"]', ((1, 2),)), ('[["P1", "P2"], ["P2", "P3"]]', ((1, 2), (2, 3))), ("[]", ())]
)
def test_at_most_one_takes_one_list_or_several(read, typed, lists):
    assert read(f"at_most_one = {typed}").at_most_one == lists


@pytest.mark.parametrize(
    ("line", "message"), [('at_most_one = ["P1"]', "two or more"), ('win_price = "0 cr"', "above 0")]
)
def test_a_list_of_one_and_a_free_win_are_refused(read, line, message):
    with pytest.raises(UserError, match=message):
        read(line)
