"""Players who move before the bidding: withdrawn, retained, released, traded or added."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from scenarios.compare.scenario import Scenario
from scenarios.studies.whatifs.contracts import retention_contract
from scenarios.studies.whatifs.listing import Entrant, known_entrant, set_named, with_entrants
from scenarios.studies.whatifs.schema import Change
from simulator.league.auction import Auction, Held
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.league.names import normalised
from simulator.league.players import Player
from simulator.league.retention import last_team, with_adjusted_teams
from simulator.league.teams import find_team
from simulator.records.files.problems import Problems
from simulator.records.names.identity import assign_keys
from simulator.records.roster import Roster
from simulator.valuation.appraisal import reappraise

_FROM_SQUADS = ("release", "trade")
MOVES = ("withdraw", "retain", "add", *_FROM_SQUADS)


class _Moves:
    """Collects the moves and applies them together, so that a swap is checked only once both players have moved."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.auction, self.roster = scenario, scenario.auction, Roster(scenario.auction)
        self.moved: dict[str, str] = {}
        self.gone: set[str] = set()
        self.contracts: dict[str, Held] = {}
        self.entrants: list[Entrant] = []
        self.descriptions: list[str] = []

    def add(self, change: Change) -> None:
        progress = self.scenario.briefing.progress
        if change.kind == "add":
            self._add_to_list(self._newcomer(change), change)
            return
        if change.kind != "withdraw" and (progress.sales or progress.passed):
            raise UserError("squads are closed once the auction is under way. Start from its eve.")
        # Only a held player can be released or traded, so his namesakes on the list do not make the name ambiguous.
        in_squads = range(len(self.auction.lots), len(self.auction.players))
        index = self.roster.find(change["player"], in_squads if change.kind in _FROM_SQUADS else ())
        player = self.auction.players[index]
        self._mark_moved(player, change)
        held = self.auction.held_at(index)
        if change.kind == "withdraw":
            if sale := next((sale for sale in progress.sales if sale.player == player.key), None):
                raise UserError(f"{player.name} is already sold to {sale.team}. Start before his lot.")
            self.gone.add(player.key)
            self.descriptions.append(
                f"{player.name} {f'leaves {held.team} and is not listed' if held else 'withdraws'}."
            )
        elif change.kind == "retain":
            self._retain(index, held, change)
        elif held is None:
            raise UserError(f"{player.name} is on the list, and no team holds him. Use retain or sale.")
        elif change.kind == "release":
            self._add_to_list(Entrant.released(held), change)
        else:
            self._trade(held, find_team(self.auction, change["to"]), change["fee"])

    def _mark_moved(self, player: Player, change: Change) -> None:
        if self.moved.setdefault(player.key, change.kind) != change.kind or player.key in self.contracts:
            raise UserError(f"{player.name} is also under {self.moved[player.key]}. Move a player once.")
        if any(entrant.player.key == player.key for entrant in self.entrants):
            raise UserError(f"{player.name} is named twice.")

    def _retain(self, index: int, held: Held | None, change: Change) -> None:
        name = self.auction.players[index].name
        own = held.team if held else last_team(self.auction.lots[index])
        team = find_team(self.auction, change["team"]) if change["team"] else own
        if held and change["fee"] is None:
            raise UserError(f"{held.team} already hold {name}. Give a fee to change his terms, or use trade.")
        if team is None or team not in self.auction.codes:
            raise UserError(f"the list gives {name} no team of last season. Give the team that keeps him.")
        if own in self.auction.codes and team != own:
            raise UserError(f"a side may retain only its own players, and {name} was with {own}. Use sale or trade.")
        contract = retention_contract(self.scenario.board, index, team, change["fee"])
        self.contracts[contract.player.key] = contract
        self.descriptions.append(f"{team} retain {name} for a fee of {crore(contract.fee_lakh)}.")

    def _trade(self, held: Held, team: str, fee: int | None) -> None:
        if team == held.team:
            raise UserError(f"{team} already hold {held.player.name}.")
        self.contracts[held.player.key] = contract = traded(held, team, fee)
        self.descriptions.append(
            f"{held.player.name} is traded from {held.team} to {team}, on a fee of {crore(contract.fee_lakh)}."
        )

    def _newcomer(self, change: Change) -> Entrant:
        name, known = change["player"], known_entrant(self.auction, change["player"])
        if not known and change["role"] is None:
            raise UserError(f"{name} is on no earlier list, so he needs a role: batter, keeper, allrounder or bowler.")
        entrant = known or Entrant(Player("", name, change["role"]))
        facts = {key: change[key] for key in ("role", "overseas", "capped", "cricsheet_id")} | {"born": change["dob"]}
        facts["bowling"], facts["left_arm"] = change["bowling_style"] or (None, None)
        player = replace(entrant.player, **{key: value for key, value in facts.items() if value is not None})
        for other in self.auction.players:
            if normalised(other.name) == normalised(name) or other.key == player.key:
                raise UserError(f"{other.name} is already in this auction.")
            if player.cricsheet_id and other.cricsheet_id == player.cricsheet_id:
                raise UserError(f"{name} is already in this auction, as {other.name}.")
        player = replace(player, key=assign_keys([*self.auction.players, player], self.auction.season, ())[-1])
        self._mark_moved(player, change)
        return replace(entrant, player=player)

    def _add_to_list(self, entrant: Entrant, change: Change) -> None:
        if change["set"]:
            set_named(self.auction, change["set"])
        price, base = change["price"], change["base_price"]
        self.entrants.append(replace(entrant, price_lakh=price, base_price_lakh=base, set_name=change["set"]))

    def apply(self) -> Scenario:
        board = with_entrants(self.scenario.board, self.entrants)
        for entrant in self.entrants:
            index = board.auction.index_of[entrant.player.key]
            lot = board.auction.lots[index]
            how = f"is released by {entrant.team}" if self.moved[lot.player.key] == "release" else "joins the list"
            self.descriptions.append(
                f"{lot.player.name} {how}: set {lot.set_code}, base price {crore(lot.base_price_lakh)}, "
                f"forecast price {crore(board.prices.forecast_lakh[index])}."
            )
        board = reappraise(board, with_contracts(board.auction, list(self.contracts.values()), self.gone))
        return replace(self.scenario.on(board), descriptions=(*self.scenario.descriptions, *self.descriptions))


def traded(held: Held, team: str, fee: int | None = None) -> Held:
    """A contract after a trade to `team`. Its purse is charged a new `fee`; without one, the old charge moves too."""
    if fee is None:
        return replace(held, team=team, how="traded")
    return Held(team, held.player, fee, fee, "traded")


def with_contracts(auction: Auction, contracts: Sequence[Held], gone: Collection[str] = ()) -> Auction:
    """The auction with these contracts in force, and without the players whose keys are in `gone`."""
    terms = {held.player.key: held for held in contracts}
    lots = tuple(lot for lot in auction.lots if lot.player.key not in gone and lot.player.key not in terms)
    if not lots:
        raise UserError("nobody would be left on the list.")
    held = {held.player.key: held for held in auction.held if held.player.key not in gone} | terms
    return with_adjusted_teams(auction, replace(auction, lots=lots, held=tuple(held.values())))


def move_players(scenario: Scenario, changes: Sequence[Change], problems: Problems) -> Scenario:
    """The scenario after these changes, whose kinds are `MOVES`. Raises a `UserError` if there are any `problems`."""
    if not changes:
        return scenario
    moves = _Moves(scenario)
    for change in changes:
        with problems.at(change.where):
            moves.add(change)
    problems.stop_if_any()
    with problems.at(changes[0].where):
        scenario = moves.apply()
    problems.stop_if_any()
    return scenario
