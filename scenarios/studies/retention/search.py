"""Searches for the best keep-list, since there are far too many to simulate them all.

A list is judged by its net wins: expected wins a season, plus the money left unspent at the price of a win.

A short first round fits an additive model: the wins that each player adds, and that money adds. A beam search on that
model proposes lists. They are simulated in full on a new seed, and hill climbing then changes one player at a time.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from scenarios.compare.digest import Purchases
from scenarios.compare.harness import Case, Deferred, compare
from scenarios.compare.paired import Difference, paired
from scenarios.studies.retention.problem import KeepList, RetentionChoice, RetentionProblem
from simulator.engine.batches import Effort
from simulator.engine.workers import Pickled
from simulator.league.arrays import Floats
from simulator.squad.season import fields_a_side

# Wins a season. A smaller edge is no reason to change a squad: it is three cricket runs, far inside rating error.
SLIGHT = 0.02
# The first round's share of the runs, and the number of purses at which it measures what money adds.
_FIRST_ROUND_SHARE, _PURSES = 1 / 3, 5
# The width of the beam, the number of lists that it proposes, and the most steps of hill climbing.
_BEAM, _PROPOSED, _CLIMBS = 200, 8, 3
# Wins a season. The additive model's error is about this, so a list that it puts further behind is unpromising.
_PROMISING = 0.05
# A player is overpaid if keeping him costs this many times what buying him back does, with at least this chance.
OVERPAID, _SURE_TO_RETURN = 1.25, 0.9

Score = Callable[[KeepList], float]


class _Kept(NamedTuple):
    """The little that is kept of each digest, since a search plays hundreds."""

    wins: Floats  # (runs,) the team's mean over the seasons
    left_lakh: Floats  # (runs,) its purse at the end
    net_wins: Floats  # (runs,)
    fields_a_side: bool
    purchases: Purchases  # of `problem.contracts`


@dataclass
class Trials:
    """The choices simulated so far, on common random numbers. `tick` is called after each, for the progress bar."""

    problem: RetentionProblem
    effort: Effort
    tick: Callable[[], None]
    cases_in_study: int = 0
    results: dict[RetentionChoice, list[_Kept]] = field(default_factory=dict)

    def play(self, choices: Iterable[RetentionChoice]) -> None:
        """Simulate those of the choices that are new."""
        new = [choice for choice in dict.fromkeys(choices) if choice not in self.results]
        auction, pickled = self.problem.board.auction, self.problem.pickled
        cases = [Deferred(auction, partial(_prepare, pickled, choice)) for choice in new]
        owners = [choice for choice in new for _ in choice.bidders]
        for digest, choice in zip(compare(cases, self.effort, self.cases_in_study), owners, strict=True):
            wins, left = digest.wins[:, 0], digest.purse[:, 0].astype(float)
            net_wins = wins + left / self.problem.lakh_per_win
            kept = _Kept(wins, left, net_wins, fields_a_side(digest.size)[0], digest.part(Purchases))
            self.results.setdefault(choice, []).append(kept)
            if len(self.results[choice]) == len(choice.bidders):
                self.tick()

    def net_wins(self, choice: RetentionChoice) -> float:
        return float(self._net_wins(choice).mean())

    def wins_and_money(self, kept: KeepList) -> tuple[float, float]:
        """A list's mean wins on the field, and the mean lakh left unspent after the auction."""
        results = self.results[RetentionChoice(kept)]
        return float(np.mean([each.wins for each in results])), float(np.mean([each.left_lakh for each in results]))

    def purchase(self, choice: RetentionChoice, key: str) -> tuple[float, float]:
        """The chance that the optimizer buys one of last season's squad, and the mean lakh that it then pays."""
        index = list(self.problem.contracts).index(key)
        times, paid = (amounts[index, self.problem.seat] for amounts in self.results[choice][0].purchases)
        return times / self.effort.runs, paid / times if times else np.nan

    def fields_a_side(self, *choices: RetentionChoice) -> bool:
        """Whether the team ends with eleven players after each of these choices, so that its wins may be shown."""
        return all(result.fields_a_side for choice in choices for result in self.results[choice])

    def gain(self, choice: RetentionChoice, over: RetentionChoice) -> Difference:
        return paired(self._net_wins(over), self._net_wins(choice))

    def gains_by_bidder(self, kept: KeepList, over: KeepList) -> list[Difference]:
        pairs = zip(self.results[RetentionChoice(over)], self.results[RetentionChoice(kept)], strict=True)
        return [paired(before.net_wins, after.net_wins) for before, after in pairs]

    def _net_wins(self, choice: RetentionChoice) -> Floats:
        """(runs,) net wins, averaged over the bidders. A chase adds to its list what it adds for the optimizer."""
        by_bidder = self.results[replace(choice, chase=None, card=False)]
        chased = self.results[choice][0].net_wins - by_bidder[0].net_wins
        return np.asarray(np.mean([bidder.net_wins for bidder in by_bidder], axis=0) + chased)

    def clearly_beats(self, choice: RetentionChoice, other: RetentionChoice) -> bool:
        gain = self.gain(choice, other)
        return bool(gain.low > 0 and gain.change >= SLIGHT)

    def risky(self, kept: KeepList, over: KeepList) -> bool:
        """Whether it loses on average for either kind of bidder. A franchise cannot be sure which it is."""
        return any(gain.change < 0 for gain in self.gains_by_bidder(kept, over))


def _prepare(pickled: Pickled[RetentionProblem], choice: RetentionChoice) -> list[Case]:
    return pickled.open().cases(choice)


@dataclass(frozen=True)
class RetentionSearch:
    """The lists that were simulated, the one advised, and its `neighbours`: by player, as `_neighbour` gives them."""

    lists: list[KeepList]
    advised: KeepList
    neighbours: dict[str, KeepList | None]


def search(
    trials: Trials, current: KeepList, required: KeepList, free: Sequence[str], own: Sequence[KeepList]
) -> RetentionSearch:
    """Every list has the `required` and any of the `free`. The `current` list and the user's `own` are played too."""
    problem = trials.problem
    score = _rough_score(trials, current, required, free)
    proposed = _best_lists(problem, score, required, free)
    lists = [current, *own, *proposed]
    trials.play(map(RetentionChoice, lists))
    advised = _advised_list(trials, lists, current, required)
    for climb in range(_CLIMBS):
        neighbours = {key: _neighbour(problem, score, advised, key, required) for key in free}
        near = [kept for kept in neighbours.values() if kept is not None]
        # The unpromising lists are left until the others give no reason to move on, since a move makes them useless.
        for tried in ([kept for kept in near if score(kept) > score(advised) - _PROMISING], near):
            trials.play(map(RetentionChoice, tried))
            lists += tried
            best = advised if climb == _CLIMBS - 1 else _climb(trials, lists, tried, advised, current, required)
            if best != advised:
                break
        if best == advised:
            break
        advised = best
    return RetentionSearch(list(dict.fromkeys(lists)), advised, neighbours)


def _climb(
    trials: Trials,
    lists: list[KeepList],
    near: list[KeepList],
    advised: KeepList,
    current: KeepList,
    required: KeepList,
) -> KeepList:
    """The list to advise, once all the clear gains among `near` have also been tried together. It adds to `lists`."""
    better = [kept for kept in near if trials.clearly_beats(RetentionChoice(kept), RetentionChoice(advised))]
    together = advised
    for kept in sorted(better, key=lambda kept: -trials.net_wins(RetentionChoice(kept))):
        if not trials.problem.breaks(trial := (together | kept - advised) - (advised - kept)):
            together = trial
    trials.play([RetentionChoice(together)])
    lists.append(together)
    return _advised_list(trials, lists, current, required)


def _advised_list(trials: Trials, lists: list[KeepList], current: KeepList, required: KeepList) -> KeepList:
    """`_best_safe_list`, less anyone overpaid, the dearest first. A list that this makes is added to `lists`."""
    advised = _best_safe_list(trials, lists, current, required)
    for held in trials.problem.squad(advised):
        if (key := held.player.key) not in required and _is_overpaid(trials, advised, key):
            lists.append(advised := advised - {key})
    return advised


def _is_overpaid(trials: Trials, kept: KeepList, key: str) -> bool:
    """Whether the team can all but surely buy him back for far less than he costs to keep, and lose nothing by it.

    A plain release does not show this, since the usual bidder seldom goes after him again.
    """
    problem, without = trials.problem, kept - {key}
    cost = problem.cost_of_keeping(kept, key)
    is_dear = cost * (1 - 1 / OVERPAID) >= SLIGHT * problem.lakh_per_win
    is_over_forecast = cost >= OVERPAID * problem.pool.prices.at(0.5)[problem.pool.auction.index_of[key]]
    if not (is_dear or is_over_forecast) or problem.breaks(without):
        return False
    trials.play([RetentionChoice(without), buy_back := RetentionChoice(without, key)])
    chance, price = trials.purchase(buy_back, key)
    worthwhile = (cost - price) / problem.lakh_per_win >= SLIGHT
    is_cheaper = chance >= _SURE_TO_RETURN and cost >= OVERPAID * price and worthwhile
    return is_cheaper and not trials.clearly_beats(RetentionChoice(kept), buy_back)


def _best_safe_list(trials: Trials, lists: Sequence[KeepList], current: KeepList, required: KeepList) -> KeepList:
    """Of the lists not clearly worse than the best, the one that changes the squad least."""
    legal = sorted(
        (kept for kept in lists if required <= kept), key=lambda kept: -trials.net_wins(RetentionChoice(kept))
    )
    legal = [kept for kept in legal if trials.fields_a_side(RetentionChoice(kept))] or legal
    safe = [kept for kept in legal if not trials.risky(kept, current)] or legal
    good = [kept for kept in safe if not trials.clearly_beats(RetentionChoice(safe[0]), RetentionChoice(kept))]
    now = RetentionChoice(current)
    worthwhile = [kept for kept in good if kept == current or trials.clearly_beats(RetentionChoice(kept), now)]
    return min(worthwhile or good, key=lambda kept: len(kept ^ current))


def _rough_score(full: Trials, current: KeepList, required: KeepList, free: Sequence[str]) -> Score:
    """The additive model of a list's wins, fitted on fewer runs and another seed."""
    problem, effort = full.problem, full.effort
    runs = max(1, round(effort.runs * _FIRST_ROUND_SHARE))
    trials = replace(full, effort=replace(effort, runs=runs, seed=effort.seed + 1), results={})
    start, team = _with_room(problem, current), problem.team_after(current)
    least = max(problem.board.auction.rules.squad_min - len(start), 0) * problem.lowest_base
    richest = problem.team_after(frozenset()).purse_lakh
    purses = np.unique(np.linspace(min(least, richest), richest, _PURSES).astype(int))
    money = [RetentionChoice(start, as_if=replace(team, purse_lakh=int(purse))) for purse in purses]
    pairs = {
        key: (RetentionChoice(start | {key}, as_if=team), RetentionChoice(start - {key}, as_if=team)) for key in free
    }
    trials.play([*money, *(choice for pair in pairs.values() for choice in pair)])

    worth = {key: trials.net_wins(kept) - trials.net_wins(gone) for key, (kept, gone) in pairs.items()}
    bought = np.maximum.accumulate([trials.net_wins(choice) for choice in money])

    def score(kept: KeepList) -> float:
        players = sum(worth[key] + SLIGHT / 2 * (1 if key in current else -1) for key in sorted(kept - required))
        return players + float(np.interp(problem.team_after(kept).purse_lakh, purses, bought))

    return score


def _with_room(problem: RetentionProblem, kept: KeepList) -> KeepList:
    """The list without its weakest players, until it has a slot for one more from home or overseas."""
    auction, impact = problem.pool.auction, problem.values.mean(axis=0)
    order = sorted(kept, key=lambda key: (-impact[auction.index_of[key]], key))
    abroad = [key for key in order if problem.contracts[key].player.overseas][max(auction.rules.overseas_max - 1, 0) :]
    return frozenset([key for key in order if key not in abroad][: auction.rules.squad_max - 1])


def _best_lists(problem: RetentionProblem, score: Score, required: KeepList, free: Sequence[str]) -> list[KeepList]:
    """A beam search, which adds the players in turn, the most valuable first."""
    scores = {required: score(required)}
    for key in sorted(free, key=lambda key: -score(required | {key})):
        scores |= {kept: score(kept) for kept in [kept | {key} for kept in scores] if not problem.breaks(kept)}
        scores = {kept: scores[kept] for kept in nlargest(_BEAM, scores, key=scores.__getitem__)}
    return list(scores)[:_PROPOSED]


def _neighbour(
    problem: RetentionProblem, score: Score, advised: KeepList, key: str, required: KeepList
) -> KeepList | None:
    """The list with one player's decision reversed, dropping others if it must. None if the rules forbid it."""
    kept = advised ^ {key}
    while key in kept and problem.breaks(kept):
        fewer = [kept - {other} for other in sorted(kept - required - {key})]
        if not fewer:
            return None
        kept = max(fewer, key=lambda kept: (-len(problem.breaks(kept)), score(kept)))
    return None if problem.breaks(kept) else kept
