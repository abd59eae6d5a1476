from dataclasses import replace

import numpy as np
import pytest

from simulator.league.rules import Rules
from simulator.squad.season import RATING_ERROR, odds, runs_per_win, wins


@pytest.fixture
def auction(made_up):
    return made_up(0)[1].auction


@pytest.mark.parametrize("teams", [1, 2, 10, 100])
@pytest.mark.parametrize("spread", [0, 100, 1e6])
def test_a_leagues_wins_and_odds_add_up(auction, teams, spread):
    won = wins(np.random.default_rng(teams).normal(700, spread, (50, teams)), auction)
    chances = odds(won, auction.rules)
    assert won.sum(axis=1) == pytest.approx(7 * teams)
    assert ((won >= 0) & (won <= 14 + 1e-9)).all()
    assert chances.playoffs.sum(axis=1) == pytest.approx(min(4, teams))
    assert chances.title.sum(axis=1) == pytest.approx(1)
    assert (chances.title <= chances.playoffs + 1e-6).all()


def test_the_fitted_runs_buy_one_more_win(auction):
    runs = np.full((1, 10), 700.0)
    runs[0, 0] += runs_per_win(auction)
    assert wins(runs, auction)[0, 0] == pytest.approx(8, abs=0.01)


def test_a_coming_season_takes_the_latest_fit(auction):
    assert runs_per_win(replace(auction, season=2040)) == runs_per_win(replace(auction, season=2027))


def test_a_run_is_the_same_alone_as_among_others(auction):
    runs = np.random.default_rng(0).normal(700, 100, (300, 10))
    together, alone = wins(runs, auction), wins(runs[17:18], auction)
    assert (together[17] == alone[0]).all()
    assert (odds(together, auction.rules).title[17] == odds(alone, auction.rules).title[0]).all()


def test_odds_agree_with_seasons_played_out_match_by_match():
    rng, seasons = np.random.default_rng(0), 20_000
    expected = np.linspace(5.2, 8.8, 10)
    form = (expected + rng.normal(0, RATING_ERROR, (seasons, 10))) * 0.9 * 4 / 14
    rows = np.arange(seasons)

    def play(a, b):
        first = rng.random(seasons) < 1 / (1 + np.exp(form[rows, b] - form[rows, a]))
        return np.where(first, a, b), np.where(first, b, a)

    points = rng.random((seasons, 10)) / 2
    for team in range(10):
        for apart in (1, 2, 3, 4, 5, 1, 3):
            points[rows, play(team, (team + apart) % 10)[0]] += 1
    table = np.argsort(-points, axis=1)[:, :4]
    finalist, second_chance = play(table[:, 0], table[:, 1])
    champion = play(finalist, play(second_chance, play(table[:, 2], table[:, 3])[0])[0])[0]

    chances = odds(points.mean(axis=0)[None] - 0.25, Rules())
    assert chances.playoffs[0] == pytest.approx(np.bincount(table.ravel()) / seasons, abs=0.02)
    assert chances.title[0] == pytest.approx(np.bincount(champion) / seasons, abs=0.02)
