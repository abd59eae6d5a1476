"""Applies a what-if's changes to a scenario, and describes each in a sentence."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

from scenarios.compare.scenario import Scenario
from scenarios.studies.whatifs.listing import reordered
from scenarios.studies.whatifs.migration import stored_strategy
from scenarios.studies.whatifs.moves import MOVES, move_players
from scenarios.studies.whatifs.schema import EVERY_TEAM, Change
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.league.results import Progress, Sale
from simulator.league.retention import newly_broken, with_adjusted_teams, with_new_rtm_rights
from simulator.league.teams import find_team
from simulator.records.files.problems import Problems
from simulator.records.folders.settings_schema import change_rules
from simulator.records.roster import Roster
from simulator.valuation.scouting import Report, apply_scouting
from strategies.catalogue import label

# Ratings and wins are measured in terms of these rules, so scenarios that differ in them cannot be compared.
_SCALE_RULES = ("gender", "money", "season_matches")


def changed(base: Scenario, changes: Sequence[Change], where: str) -> Scenario:
    """`base` with the changes applied. One `UserError` lists those that cannot be.

    The order in which changes are written does not matter: rules come first, then players, then the rest.
    """
    scenario, problems = replace(base, descriptions=(), reports=()), Problems()

    def apply(*kinds: str) -> None:
        nonlocal scenario
        for change in (change for kind in kinds for change in changes if change.kind == kind):
            with problems.at("" if change.kind == "rules" else change.where):
                scenario, descriptions = _APPLY[change.kind](scenario, change)
                scenario = replace(scenario, descriptions=(*scenario.descriptions, *descriptions))

    apply("rules")
    scenario = move_players(scenario, [change for change in changes if change.kind in MOVES], problems)
    apply("sets", "purse", "cards", "strategy", "rating")
    breaches = newly_broken(base.auction, scenario.auction)
    for breach in breaches:
        problems.add(where, breach)
    if not breaches:
        with problems.at(where):
            scenario.briefing.start.check()  # a sale already made may no longer be possible
            apply("sale", "fixation")
    problems.stop_if_any()
    return replace(scenario, descriptions=(*scenario.descriptions, *_purse_changes(base, scenario)))


def _purse_changes(base: Scenario, scenario: Scenario) -> list[str]:
    """A sentence on the fees, charges and purse of each team whose fees or charges changed."""

    def fees_and_charges(version: Scenario, code: str) -> tuple[int, int]:
        squad = [held for held in version.auction.held if held.team == code]
        return sum(held.fee_lakh for held in squad), sum(held.charge_lakh for held in squad)

    lines = []
    for was, now in zip(base.auction.teams, scenario.auction.teams, strict=True):
        if (totals := fees_and_charges(scenario, now.code)) != fees_and_charges(base, now.code):
            cards = f", and the cards from {was.rtm_cards} to {now.rtm_cards}" if was.rtm_cards != now.rtm_cards else ""
            lines.append(
                f"{now.code} pay {crore(totals[0])} in fees and are charged {crore(totals[1])}. "
                f"The purse goes from {crore(was.purse_lakh)} to {crore(now.purse_lakh)}{cards}."
            )
    return lines


# The scenario after one change, and the sentences that describe the change.
Applied = tuple[Scenario, list[str]]


def _teams(scenario: Scenario, change: Change) -> tuple[tuple[str, ...], str]:
    """The codes of the teams that a change names, and what to call them in a sentence."""
    if change["team"].lower() == EVERY_TEAM:
        return scenario.auction.codes, "All teams"
    code = find_team(scenario.auction, change["team"])
    return (code,), code


def _rules(scenario: Scenario, change: Change) -> Applied:
    old = scenario.auction
    rules = change_rules(old.rules, change.values, change.where)
    moved = {name: (was, now) for name, was in asdict(old.rules).items() if was != (now := getattr(rules, name))}
    if name := next((name for name in _SCALE_RULES if name in moved), None):
        raise UserError(f"{change.where}: {name} sets the scale of ratings and wins. Change it in auction.toml.")
    if "purse_limit_lakh" in moved and None in moved["purse_limit_lakh"]:
        raise UserError(f"{change.where}: purses follow purse_limit_lakh only from one figure to another. Use [purse].")
    new = with_adjusted_teams(old, replace(old, rules=rules))
    descriptions = [
        f"The rule {name} is {str(now).lower()}, not {str(was).lower()}." for name, (was, now) in moved.items()
    ]
    if "right_to_match" in moved and old.rules.right_to_match == "none":
        cards = ", ".join(f"{team.code} {team.rtm_cards}" for team in new.teams if team.rtm_cards)
        descriptions.append(f"Cards: {cards}." if cards else "The rules leave no team a card; [cards] gives them some.")
    return scenario.with_auction(new), descriptions


def _sets(scenario: Scenario, change: Change) -> Applied:
    first, last = change["first"] or [], change["last"] or []
    ends = (("first", first), ("last before the accelerated round", last))
    descriptions = [f"Called {when}: {', '.join(names)}." for when, names in ends if names]
    return (scenario.with_auction(reordered(scenario.auction, first, last)) if descriptions else scenario), descriptions


def _purse(scenario: Scenario, change: Change) -> Applied:
    codes, who = _teams(scenario, change)
    lakh, signed = change["value"]
    teams = []
    for team in scenario.auction.teams:
        # Once the auction is under way, the amount is what the team has left.
        spent = sum(sale.price_lakh for sale in scenario.briefing.progress.sales if sale.team == team.code)
        purse = lakh + (team.purse_lakh if signed else spent)
        teams.append(replace(team, purse_lakh=purse) if team.code in codes else team)
    more = f"{crore(abs(lakh))} {'less' if lakh < 0 else 'more'}" if signed else crore(lakh)
    return scenario.with_auction(replace(scenario.auction, teams=tuple(teams))), [f"{who} have {more} to spend."]


def _cards(scenario: Scenario, change: Change) -> Applied:
    codes, who = _teams(scenario, change)
    old, cards = scenario.auction, change["value"]
    if cards and old.rules.right_to_match == "none":
        raise UserError('this auction has no right to match. Set right_to_match = "match" under [rules].')
    if cards > (most := old.rules.squad_max if old.rules.cards_max is None else old.rules.cards_max):
        raise UserError(f"{cards} cards are more than the {most} that cards_max or squad_max allows.")
    teams = tuple(replace(team, rtm_cards=cards) if team.code in codes else team for team in old.teams)
    descriptions = [f"{who} start with {cards} right-to-match {'card' if cards == 1 else 'cards'}."]
    total = dict(old.rules.keep_max).get("total")
    if total is not None and (full := [code for code in codes if len(old.squad(code)) + cards > total]):
        descriptions.append(f"{', '.join(full)} cannot use them all, since keep_max allows {total} kept and matched.")
    return scenario.with_auction(with_new_rtm_rights(old, replace(old, teams=teams))), descriptions


def _strategy(scenario: Scenario, change: Change) -> Applied:
    codes, who = _teams(scenario, change)
    name, settings = change["value"]
    strategy = stored_strategy(name, settings, change.folder)
    strategies = {**scenario.strategies, **dict.fromkeys(codes, strategy)}
    return replace(scenario, strategies=strategies), [f"{who} bid as {label(strategy, name)}."]


def _rating(scenario: Scenario, change: Change) -> Applied:
    auction, find = scenario.auction, Roster(scenario.auction).find
    index, like, grade = find(change["player"]), change["plays_like"], change["grade"]
    report = Report(
        auction.players[index].key,
        impact=change["impact"],
        plays_like=like and auction.players[find(like)].key,
        grade=grade and grade.upper(),
        matches_missed=change["matches_missed"] or 0,
        price_lakh=change["price"],
    )
    if all(value is None for key, value in change.values.items() if key != "player"):
        raise UserError("needs one of impact, grade, plays_like, matches_missed and price.")
    if sum(view is not None for view in (report.impact, like, grade)) > 1:
        raise UserError("impact, grade and plays_like each set his rating. Give one of them.")
    board = apply_scouting(scenario.board, [report])
    was, now = (version.column("impact")[index] for version in (scenario.board, board))
    descriptions = f"{auction.players[index].name} is worth {now:z.0f} runs a season"
    if now != was:
        descriptions += f", not {was:z.0f}"
    if report.matches_missed:
        descriptions += f", missing {report.matches_missed} of {auction.rules.season_matches} matches"
    if report.price_lakh is not None:
        descriptions += (
            f"; the room would pay {f'about {crore(report.price_lakh)}' if report.price_lakh else 'nothing'}"
        )
    elif index < len(auction.lots):
        descriptions += "; the room's idea of his price is unchanged"
    return replace(scenario.on(board), reports=(*scenario.reports, replace(report, price_lakh=None))), [
        f"{descriptions}."
    ]


def _sale(scenario: Scenario, change: Change) -> Applied:
    auction, progress = scenario.auction, scenario.briefing.progress
    player, team = auction.players[Roster(auction).find(change["player"])], find_team(auction, change["team"])
    sales = (*progress.sales, Sale(player.key, team, change["price"], bool(change["rtm"])))
    passed = tuple(key for key in progress.passed if key != player.key)
    on_block = None if progress.on_block == player.key else progress.on_block
    briefing = replace(scenario.briefing, progress=Progress(sales, passed, on_block))
    briefing.start.check()
    how = " with a card" if change["rtm"] else ""
    return replace(scenario, briefing=briefing), [f"{team} buy {player.name}{how} for {crore(change['price'])}."]


def _fixation(scenario: Scenario, change: Change) -> Applied:
    auction, limit = scenario.auction, change["up_to"]
    player, team = auction.players[Roster(auction).find(change["player"])], find_team(auction, change["team"])
    # It must be a bid that the team could make as things stand.
    _sale(scenario, replace(change, values={**change.values, "price": limit, "rtm": None}))
    fixations = {**scenario.fixations, team: {**scenario.fixations.get(team, {}), player.key: limit}}
    return replace(scenario, fixations=fixations), [f"{team} go to {crore(limit)} for {player.name}."]


_APPLY: dict[str, Callable[[Scenario, Change], Applied]] = {
    "rules": _rules,
    "sets": _sets,
    "purse": _purse,
    "cards": _cards,
    "strategy": _strategy,
    "rating": _rating,
    "sale": _sale,
    "fixation": _fixation,
}
