"""Teams and their squads from the rows of a folder, with any purse, charge or card that is left to be worked out."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from simulator.league.auction import Held, Team
from simulator.league.players import Player
from simulator.league.rules import Rules
from simulator.league.teams import franchise
from simulator.records.files.problems import Problems
from simulator.records.files.tables import Row
from simulator.records.folders.charges import infer_charges
from simulator.records.folders.settings import Settings


def _typed_purse(row: Row) -> int | None:
    """A purse that `new` worked out, and that the user has left alone, follows the squad as a blank one does."""
    return None if row["purse_lakh"] == row["worked_out_lakh"] else row["purse_lakh"]


def own_limit(settings: Settings, teams: list[Row], squads: list[Row]) -> Rules:
    """A purse limit taken from `like` gives way if the folder's own purses and fees show another."""
    rules, totals = settings.rules, {row["team"]: purse for row in teams if (purse := _typed_purse(row)) is not None}
    if "purse_limit_lakh" in settings.stated or rules.purse_limit_lakh is None or len(totals) < len(teams):
        return rules
    for row in squads:
        totals[row["team"]] += row["charge_lakh"] or row["price_lakh"] or 0
    if rules.purse_limit_lakh in totals.values():
        return rules
    commonest, teams_at_it = Counter(totals.values()).most_common(1)[0]
    return replace(rules, purse_limit_lakh=commonest if teams_at_it > max(1, len(teams) / 3) and commonest else None)


def teams_and_held(
    rules: Rules, teams: list[Row], squads: list[tuple[Row, Player]], earlier: Sequence[Held], problems: Problems
) -> tuple[tuple[Team, ...], tuple[Held, ...]]:
    held = [Held(row["team"], p, row["price_lakh"] or 0, 0, row["how"] or "retained") for row, p in squads]
    places = defaultdict(list)
    for place, entry in enumerate(held):
        places[entry.team].append(place)
    before, made = {entry.player.key: entry for entry in earlier}, []
    some_given = any(row["purse_lakh"] is not None for row in teams)
    for row in teams:
        purse, own = _typed_purse(row), places[row["team"]]
        for place, charge in zip(own, infer_charges(rules, [held[i] for i in own], purse, before), strict=True):
            given = squads[place][0]["charge_lakh"]
            held[place] = replace(
                held[place], charge_lakh=charge if given is None else max(given, held[place].fee_lakh)
            )
        if row["purse_lakh"] is None and not own and some_given and not franchise(row["team"]):
            # More likely a stray line than a team.
            problems.add(row.where, f"{row['team']!r} has neither a purse nor a squad.")
        elif purse is None and rules.purse_limit_lakh is not None:
            purse = rules.purse_limit_lakh - sum(held[i].charge_lakh for i in own) - (row["other_charges_lakh"] or 0)
        elif purse is None:
            problems.add(row.where, f"{row['team']} needs a purse, or purse_limit_lakh under [rules] to work it out.")
        cards = row["rtm_cards"]
        if cards is None and rules.right_to_match != "none":
            room = dict(rules.keep_max).get("total", len(own)) - len(own)
            cards = max(0, room if rules.cards_max is None else min(room, rules.cards_max))
        made.append(Team(row["team"], purse or 0, cards or 0))
    return tuple(made), tuple(held)
