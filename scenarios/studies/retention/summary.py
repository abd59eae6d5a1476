"""A retention ranking's answer in words, and how its tables are shown."""

import shlex
from collections.abc import Sequence

import pandas as pd

from scenarios.compare.paired import CONFIDENCE, interval_columns
from scenarios.reports.findings import Chart, Findings, TableView
from scenarios.studies.lineups import lineup_report
from scenarios.studies.opening import board_notes, board_provenance
from scenarios.studies.retention.problem import BIDDERS, KeepList, RetentionChoice, RetentionProblem, rivals_are_full
from scenarios.studies.retention.search import SLIGHT
from scenarios.studies.retention.tables import BUY_BACK, CLOSE, DEPENDS, NOBODY
from scenarios.studies.whatifs.summary import wins_range
from simulator.engine.batches import Effort
from simulator.league.money import crore, in_points
from simulator.squad.lineup import pick_lineup
from simulator.squad.season import no_side_notes
from simulator.valuation.appraisal import reappraise
from strategies.catalogue import label

_NAMED, _ALTERNATIVES = 6, 2
# One who would fetch this many times his fee may well refuse it.
_UNDERPAID = 2
_DOUBTS = {CLOSE: "Too close to call", DEPENDS: "It depends on how well you would spend the money"}
CURRENT = "as it stands"
_RIVALS_FULL = (
    "Warning: the other teams have released almost nobody, so there is little to buy and few to bid. Mark the "
    "releases that you expect as `released` in squads.csv."
)
_GAIN, _KEEP_GAIN = interval_columns("wins_gain"), interval_columns("keep_gain")


def retention_findings(
    problem: RetentionProblem,
    tables: dict[str, pd.DataFrame],
    current: KeepList,
    advised: KeepList,
    effort: Effort,
    typed: str,
) -> Findings:
    """The report of a ranking. `typed` names the auction as a command takes it."""
    auction, lists, players = problem.board.auction, tables["lists"], tables["players"]
    cards = ["cards"] if auction.rules.right_to_match != "none" else []
    who = ("keep",) if auction.rules.mega else ("take_back", "release")
    yours = lists[lists["note"].str.contains("your list")]
    tables |= {"your_lists": yours} if len(yours) else {}
    list_columns = ("verdict", *who, *_GAIN, *(f"{bidder}_gain" for bidder in BIDDERS), "purse_lakh", *cards, "note")
    swaps = ["in_place_of"] if any(players["in_place_of"]) else []
    player_columns = ("name", "advice", *_KEEP_GAIN, "cost_lakh", "auction_price_lakh", "impact", *swaps)
    warnings = [_RIVALS_FULL] if rivals_are_full(auction, problem.team) else []
    unseen = players.loc[players["needs_scouting"], "name"].tolist()
    after = reappraise(problem.pool, problem.auction(RetentionChoice(advised)))
    lineup = lineup_report(after, pick_lineup(after, after.auction.squad(problem.team)), "The line-up of those kept")
    return Findings(
        title=f"Whom {problem.team} should keep for the {auction.name} auction",
        answer=[
            *_answer(problem, tables, current),
            *lineup.sentences,
            *warnings,
            *_next_step(problem, lists.iloc[0], typed, _lost(problem, current)),
        ],
        tables=tables | {"lineup": lineup.table},
        views={
            "lists": TableView("The best keep-lists: wins a season over the squad as it stands", list_columns, 5),
            **({"your_lists": TableView("Your own lists", list_columns)} if len(yours) else {}),
            "players": TableView("Player by player: wins a season from keeping him, not releasing him", player_columns),
            "ways_back": TableView("Ways to get him back: wins a season over releasing him, and the price paid"),
            "lineup": lineup.view,
        },
        charts=[Chart("ranges", "Wins a season from keeping him", "players", "name", *_KEEP_GAIN)],
        wins_of=f"the squad that {problem.team} end with after keeping that list and bidding in the simulated "
        "auction, against the squads that their rivals end with there",
        notes=[
            f"Gains are in wins a season, with money left unspent counted at {crore(round(problem.lakh_per_win))} a "
            "win. --win-price changes that.",
            "Gains are the mean of two ways to spend freed money. The best bidder is the optimizer, whose edge on its "
            "rivals flatters a release. The usual bidder does as real franchises have. A list that loses for either is "
            "risky, and is advised only to buy back a player for far less.",
            "A released player is still bid for, up to what he is worth. To buy back, or rely on a card, is to go on "
            "until he is yours. Cost is what leaves the purse for him beside the rest of the advised list.",
            f"Ranges are {CONFIDENCE:.0%} intervals for the simulation's luck. Options within that, or within "
            f"{SLIGHT} wins, are as good as each other. Captaincy, crowds and injuries are not counted: use --keep and "
            "--scouting.",
            *([f"Too little is on record to judge {', '.join(unseen)}: scout them first."] if unseen else []),
            *board_notes(problem.board),
        ],
        provenance={
            **board_provenance(problem.board),
            "field": label(problem.rivals),
            "horizon": problem.horizon,
            "win_price_lakh": round(problem.lakh_per_win),
            "runs": effort.runs,
            "seed": effort.seed,
        },
    )


def _lost(problem: RetentionProblem, current: KeepList) -> list[str]:
    """The held players who refuse to stay, or ask more than the purse holds."""
    return [held.player.name for held in problem.held if held.player.key not in current]


def _next_step(problem: RetentionProblem, best: pd.Series, typed: str, lost: Sequence[str] = ()) -> list[str]:
    """The commands that save the advised list as an auction folder and plan for it."""
    unit = "pts" if in_points() else "L"
    fees = {problem.contracts[key].player.name: f"={lakh}{unit}" for key, lakh in problem.asks.items()}
    signed = [name for name in best["keep"] if name in fees or name in best["take_back"]]
    released = [*best["release"], *(name for name in lost if name not in best["keep"])]
    moves = [word for name in released for word in ("--release", name)]
    moves += [word for name in signed for word in ("--retain", name + fees.get(name, ""))]
    steps = ["whatif", typed, *moves, "--folder", "decided"], ["plan", "decided", "--team", problem.team]
    heading = "To plan for this list (the what-if prints one season's gain, for the usual bidder):"
    return [heading, *(f"  warroom {shlex.join(step)}" for step in steps)] if moves else []


def _answer(problem: RetentionProblem, tables: dict[str, pd.DataFrame], current: KeepList) -> list[str]:
    lists, players, contracts = tables["lists"], tables["players"], tables["contracts"]
    rules, best, now = problem.board.auction.rules, lists.iloc[0], lists[lists["note"].str.startswith(CURRENT)].iloc[0]

    def finances(row: pd.Series) -> str:
        words = f"{crore(row['fees_lakh'])} in fees"
        if row["charged_lakh"] != row["fees_lakh"]:
            words += f", charged as {crore(row['charged_lakh'])}"
        words += f", which leaves {crore(row['purse_lakh'])}"
        if rules.right_to_match != "none":
            words += f" and {row['cards']} {'card' if row['cards'] == 1 else 'cards'}"
        return words

    back, out = best["take_back"], best["release"]
    first = ("Keep", best["keep"]) if rules.mega else ("Take back", back)
    advice = " ".join(f"{verb} {', '.join(some)}." for verb, some in (first, ("Release", out)) if some)
    lines = [f"{advice} That is {finances(best)}." if back or out else "No list clearly beats the squad as it stands."]
    if rules.mega and not (back or out):
        lines[0] += f" {advice}"
    if pd.isna(best["wins_gain"]):
        lines += no_side_notes([problem.team if pd.isna(best["wins"]) else f"{problem.team}, {CURRENT},"])
    elif back or out:
        seasons = f"in each of {problem.horizon} seasons" if problem.horizon > 1 else "next season"
        well, usual = (best[f"{bidder}_gain"] for bidder in BIDDERS)
        lines.append(
            f"It is worth {wins_range(*best[list(_GAIN)])} {seasons}: {well:+z.2f} if they then bid as well as the "
            f"optimizer, and {usual:+z.2f} if as franchises usually have. That is {best['on_field_gain']:+z.2f} on the "
            f"field, and {crore(abs(best['saved_lakh']))} {'less' if best['saved_lakh'] >= 0 else 'more'} spent."
        )
        advice_on = players.set_index("name")["advice"]
        if advice_on[[*back, *out]].isin([CLOSE, DEPENDS]).all():
            lines[-1] += " The gain is small, and no one of these moves is clear by itself."
    for kept in lists.loc[lists["verdict"] == "as good", "keep"].head(_ALTERNATIVES):
        joins, leaves = ([name for name in a if name not in b] for a, b in ((kept, best["keep"]), (best["keep"], kept)))
        if joins and leaves and NOBODY not in joins + leaves:
            lines.append(f"As good: {', '.join(joins)} in place of {', '.join(leaves)}.")
    for name in players.loc[players["advice"] == BUY_BACK, "name"]:
        ways = tables["ways_back"].set_index("name").loc[name]
        saving = f", against {crore(ways['keep_lakh'])} to keep him" if pd.notna(ways["keep_lakh"]) else ""
        lines.append(f"Buy {name} back at the auction: about {crore(ways['buy_back_lakh'])}{saving}.")
    asked = {problem.contracts[key].player.name for key in problem.asks}
    staying = players[players["name"].isin(set(best["keep"]) - asked)]
    if rules.mega and len(cheap := staying[staying["auction_price_lakh"] > _UNDERPAID * staying["fee_lakh"]]):
        each = (
            f"{row['name']} for {crore(row['fee_lakh'])} (he would fetch {crore(row['auction_price_lakh'])})"
            for _, row in cheap.iterrows()
        )
        lines.append(f"This keeps {', '.join(each)}. If a player wants more, give it with --ask.")
    lines.append(f"As it stands, {problem.team} keep {len(current)}: {finances(now)}.")
    if lost := _lost(problem, current):
        lines[-1] += f" That is without {', '.join(lost)}: refused, or asking more than the purse holds."
    if len(ended := contracts[contracts["status"] != "held"].sort_values("charge_lakh", ascending=False)):
        dearest = ", ".join(f"{row['name']} ({crore(row['charge_lakh'])})" for _, row in ended.head(2).iterrows())
        lines[-1] += f" Players already let go freed {crore(ended['charge_lakh'].sum())}, most of all {dearest}."
    for doubt, lead in _DOUBTS.items():
        if some := players[players["advice"] == doubt].sort_values("cost_lakh", ascending=False)["name"].tolist():
            more = f", and {len(some) - _NAMED} more" if len(some) > _NAMED else ""
            lines.append(f"{lead}: {', '.join(some[:_NAMED])}{more}.")
    return lines
