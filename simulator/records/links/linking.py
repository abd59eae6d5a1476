"""Linking listed players to Cricsheet's people. A wrong link is worse than none.

A player takes the id that he had in an earlier auction. Failing that, a conditional logit scores each person whose name
could be his. Those who had played by the auction are scored first, on those matches alone, so that no later match
can change whose record a forecast uses. A name of one word, as people type for a well-known player, is outside that
model, and goes by recent matches in the league.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats
from simulator.league.auction import Auction
from simulator.league.players import Player
from simulator.records.links.link_file import DoubtfulLink, Links
from simulator.records.links.people import People, Person
from simulator.records.matches.record import whole_record
from simulator.records.names.aliases import early_names
from simulator.records.names.identity import assign_keys
from simulator.records.names.spelling import words
from simulator.records.shipped import SHIPPED

WEIGHTS_FILE = SHIPPED / "link_logit.json"
# Later lists are held out, to measure accuracy.
LAST_FITTED_SEASON = 2022
# Between the two the user is asked. At 0.8, over one link in 200 was wrong; at 0.9, too few sold players were linked.
_SURE, _POSSIBLE = 0.85, 0.15
_CANDIDATES_SHOWN = 3
_ROUNDS = 5
_RIDGE = 0.1
# How many times a T20's 24 balls a front-line bowler has in a match: about 33 overs in a Test, and 10 in an ODI.
_T20S_LONG = {"test": 8.0, "odi": 2.5}
# Judgement: with this many recent league matches, a player is as likely as not to be the one whom his name alone means.
# A sure link then takes about a full season.
_EVEN_ODDS_MATCHES = 2


@dataclass(frozen=True)
class _Search:
    """The players to be linked.

    `inherited` are ids from earlier auctions, by key. `sought` are the other players, each with his last team.
    `aliases` are earlier entries with ids, which give more spellings of the names.
    """

    inherited: dict[str, str]
    sought: list[tuple[Player, str | None]]
    aliases: list[Player]


def _search(auction: Auction, wanted: set[str], known: Sequence[Auction]) -> _Search:
    earlier = [old for old in known if old.date < auction.date and old.rules.gender == auction.rules.gender]
    aliases = [player for old in earlier for player in old.players if player.cricsheet_id]
    id_of = {player.key: player.cricsheet_id for player in aliases}
    # Keys are found afresh, since a shipped season's own keys were settled with the help of its ids.
    unkeyed = [replace(player, key="") for player in auction.players]
    roleless = {index for index, lot in enumerate(auction.lots) if "role" in lot.inferred}
    keys = assign_keys(unkeyed, auction.season, earlier, roleless=roleless)
    teams = [lot.previous_team for lot in auction.lots] + [held.team for held in auction.held]
    search = _Search({}, [], [*early_names(auction.season), *aliases])
    for player, key, team in zip(auction.players, keys, teams, strict=True):
        if player.key in wanted and (found := id_of.get(key)):
            search.inherited[player.key] = found
        elif player.key in wanted:
            search.sought.append((player, team))
    return search


def _candidate_pools(auction: Auction, aliases: Sequence[Player]) -> Iterator[People]:
    """Those who had played before the auction, then those who first played after it."""
    columns = ["player", "name", "date", "competition", "team", "international", "bowl_balls", "stumpings"]
    record = whole_record(auction.rules.gender)
    t20s, long_form = record.appearances[columns], record.long_form.appearances[columns]
    # Roles are told by balls bowled in a T20, so Tests and ODIs are scaled to that length.
    long_form = long_form.assign(bowl_balls=long_form["bowl_balls"] / long_form["competition"].map(_T20S_LONG))
    rows = pd.concat([t20s, long_form]).sort_values("date", kind="stable", ignore_index=True)
    past = rows[rows["date"] < pd.Timestamp(auction.date)]
    for part in (past, rows[~rows["player"].isin(past["player"].unique())]):
        if len(part):
            yield People(part, aliases, auction.date)


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS_FILE.read_text(encoding="utf-8")))


def _odds(
    people: People, player: Player, team: str | None, taken: set[str | None], role_known: bool
) -> dict[str, float]:
    """The odds that he is each person, against his being nobody on record."""
    weights, odds = _weights(), dict[str, float]()
    for person, evidence in people.evidence(player, team):
        if person.id not in taken:
            evidence["role misfit"] *= role_known
            logit = weights["intercept"] + sum(weights[name] * value for name, value in evidence.items())
            odds[person.id] = odds.get(person.id, 0.0) + math.exp(logit)
    for found, value in _one_word_odds(people, player, taken).items():
        odds[found] = max(value, odds.get(found, 0.0))
    return odds


def _one_word_odds(people: People, player: Player, taken: set[str | None]) -> dict[str, float]:
    """The odds for a name such as Bumrah. A nickname's odds add up to 1 at most, so the user is always asked."""
    name = words(player.name)
    # A list with birth dates is an official one, on which one word is the player's whole name.
    if len(name) != 1 or player.born:
        return {}
    found = [entry for entry in people.called(player, name[0]) if entry[0].id not in taken]
    if named := {person.id: matches / _EVEN_ODDS_MATCHES for person, matches, is_name in found if is_name}:
        return named
    total = sum(matches for _, matches, _ in found) + _EVEN_ODDS_MATCHES
    return {person.id: matches / total for person, matches, _ in found}


def _chances(odds: dict[str, dict[str, float]], outside_odds: dict[str, float]) -> dict[str, dict[str, float]]:
    """Chances by player and person, given that nobody is two players (belief propagation over the matching)."""
    free = {key: dict.fromkeys(row, 1.0) for key, row in odds.items()}
    for _ in range(_ROUNDS):
        messages, received = {}, defaultdict[str, float](float)
        for key, row in odds.items():
            total = sum(row[found] * free[key][found] for found in row)
            for found, value in row.items():
                messages[key, found] = value / (outside_odds[key] + max(0.0, total - value * free[key][found]))
                received[found] += messages[key, found]
        for (key, found), message in messages.items():
            free[key][found] = 1 / (1 + received[found] - message)
    return {key: {found: messages[key, found] / (1 + received[found]) for found in row} for key, row in odds.items()}


def link(auction: Auction, wanted: set[str], known: Sequence[Auction]) -> Links:
    """Ids for the players whose keys are `wanted`. Only the `known` auctions before this one are used."""
    search = _search(auction, wanted, known)
    taken = {player.cricsheet_id for player in auction.players}
    ids = {key: found for key, found in search.inherited.items() if found not in taken}
    if not search.sought:
        return Links(ids)
    # The odds of being outside the current pool: nobody on record, or someone in the pool before.
    outside_odds = {player.key: 1.0 for player, _ in search.sought}
    doubts: list[DoubtfulLink] = []
    roleless = {lot.player.key for lot in auction.lots if "role" in lot.inferred}
    for people in _candidate_pools(auction, search.aliases):
        taken |= set(ids.values())
        odds = {
            p.key: _odds(people, p, team, taken, p.key not in roleless) for p, team in search.sought if p.key not in ids
        }
        for key, chances in _chances(odds, outside_odds).items():
            best = sorted(chances.items(), key=lambda entry: -entry[1])[:_CANDIDATES_SHOWN]
            if (
                best
                and best[0][1] >= _SURE
                and not people.may_be_namesake(auction.player(key), people.by_id[best[0][0]])
            ):
                ids[key] = best[0][0]
            doubts += [_doubt(key, chance, people.by_id[found]) for found, chance in best if chance >= _POSSIBLE]
            outside_odds[key] /= max(1e-9, 1 - sum(chances.values()))
    taken |= set(ids.values())
    return Links(ids, tuple(doubt for doubt in doubts if doubt.key not in ids and doubt.cricsheet_id not in taken))


def _doubt(key: str, chance: float, person: Person) -> DoubtfulLink:
    teams = ", ".join(list(dict.fromkeys(team for _, team in person.sides))[:3])
    overs = person.balls_bowled / person.matches / 6
    career = f"{person.matches} matches, {person.first.year}-{person.last.year}, {overs:.1f} overs in twenty; {teams}"
    return DoubtfulLink(key, person.id, person.name, career, round(chance, 2))


def _examples(auction: Auction, known: Sequence[Auction]) -> Iterator[list[tuple[bool, dict[str, float]]]]:
    """Training data: for each player new to the lists, whether each candidate is the match, and its features."""
    search = _search(auction, set(auction.index_of), known)
    taken = set(search.inherited.values())
    for people in _candidate_pools(auction, search.aliases):
        for player, team in (entry for entry in search.sought if entry[0].cricsheet_id not in taken):
            # Each is also seen as in a bare list of names.
            bare = replace(player, country=None, overseas=False, capped=False, born=None)
            for found in (people.evidence(player, team), people.evidence(bare, None)):
                yield [(one.id == player.cricsheet_id, evidence) for one, evidence in found if one.id not in taken]
        taken |= people.by_id.keys()


def fit_weights(auctions: Sequence[Auction]) -> dict[str, float]:
    """Fits the conditional logit to the shipped ids, with a ridge penalty and "nobody on record" as a choice."""
    from scipy.optimize import minimize

    fitted = [auction for auction in auctions if auction.season <= LAST_FITTED_SEASON]
    choices = [choice for auction in fitted for choice in _examples(auction, auctions) if choice]
    table = pd.DataFrame([{"intercept": 1, **evidence} for choice in choices for _, evidence in choice], dtype=float)
    right = np.array([is_match for choice in choices for is_match, _ in choice])
    group, features = np.repeat(np.arange(len(choices)), [len(choice) for choice in choices]), table.to_numpy()
    nobody = np.bincount(group, right) == 0

    def loss(weights: Floats) -> float:
        odds = np.exp(np.minimum(features @ weights, 50))
        likelihood = (np.bincount(group, odds * right) + nobody) / (np.bincount(group, odds) + 1)
        return float(_RIDGE * weights[1:] @ weights[1:] - np.log(likelihood).sum())

    best = minimize(loss, np.zeros(features.shape[1]), method="L-BFGS-B").x
    return {name: round(float(weight), 2) for name, weight in zip(table.columns, best, strict=True)}
