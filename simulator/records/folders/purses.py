"""Teams and their squads from the rows of a folder, with any purse, charge or card that is left to be worked out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from simulator.league.auction import Held, Team
from simulator.league.players import Player
from simulator.league.retention import cards_left, infer_charges
from simulator.league.rules import Rules
from simulator.league.teams import franchise
from simulator.records.files.problems import Problems
from simulator.records.files.tables import Row
from simulator.records.folders.settings import Settings


def _typed_purse(row: Row) -> int | None:
    """The purse that the user gave. One that `warroom new` worked out, and that is unedited, counts as blank."""
    return None if row["purse_lakh"] == row["worked_out_lakh"] else row["purse_lakh"]


def rules_with_implied_limit(settings: Settings, teams: list[Row], squads: list[Row]) -> Rules:
    """The folder's rules. A purse limit inherited through `like` is replaced if the purses and fees imply another."""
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
    """The teams, and the contracts in the order of `squads`. `earlier` are the contracts before the last auction."""
    held = [Held(row["team"], player, row["price_lakh"] or 0, 0, row["how"] or "retained") for row, player in squads]
    indices: dict[str, list[int]] = {}
    for index, contract in enumerate(held):
        indices.setdefault(contract.team, []).append(index)
    before, built = {contract.player.key: contract for contract in earlier}, []
    some_purse_given = any(row["purse_lakh"] is not None for row in teams)
    # A refused cell reads as blank, so a purse is called missing only if the teams' file has no other problem.
    file = teams[0].where.removesuffix(str(teams[0].number))
    well_read = not any(problem.startswith(file) for problem in problems.found)
    for row in teams:
        code, purse, own = row["team"], _typed_purse(row), indices.get(row["team"], [])
        for i, inferred in zip(own, infer_charges(rules, [held[i] for i in own], purse, before), strict=True):
            given = squads[i][0]["charge_lakh"]
            held[i] = replace(held[i], charge_lakh=inferred if given is None else max(given, held[i].fee_lakh))
        if well_read and row["purse_lakh"] is None and not own and some_purse_given and not franchise(code):
            # More likely a stray line than a team.
            problems.add(row.where, f"{code!r} has neither a purse nor a squad.")
        elif purse is None and rules.purse_limit_lakh is not None:
            purse = rules.purse_limit_lakh - sum(held[i].charge_lakh for i in own) - (row["other_charges_lakh"] or 0)
        elif purse is None and well_read:
            what = f"{code} needs a purse, or purse_limit_lakh under [rules] to work it out."
            problems.add(row.where, what, cause="no purse", value=code)
        cards = row["rtm_cards"]
        if cards is None and "total" in dict(rules.keep_max):
            cards = cards_left(rules, len(own))
        built.append(Team(code, purse or 0, cards or 0))
    return tuple(built), tuple(held)
