"""The tables of a retention ranking."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from scenarios.studies.retention.problem import BIDDERS, KeepList, RetentionChoice, RetentionProblem
from scenarios.studies.retention.search import OVERPAID, RetentionSearch, Trials
from scenarios.studies.whatifs.contracts import last_contracts

KEEP, RELEASE, BUY_BACK, CARD = "keep", "release", "buy back", "card"
CLOSE, DEPENDS, NOBODY = "toss-up", "depends", "nobody"

# For each player, the choice that each option stands for.
Options = dict[str, dict[str, RetentionChoice]]


def names(problem: RetentionProblem, keys: Iterable[str]) -> list[str]:
    """The players' names, the dearest first."""
    return [held.player.name for held in problem.squad(frozenset(keys))]


def options_of(problem: RetentionProblem, found: RetentionSearch, chased: Iterable[str]) -> Options:
    """Keeping and releasing for all who have the choice; buying back, and a card if there is one, for the `chased`."""
    options: Options = {}
    for key in problem.contracts:
        lists = [kept for kept in (found.advised, found.neighbours.get(key)) if kept is not None]
        options[key] = {KEEP if key in kept else RELEASE: RetentionChoice(kept) for kept in lists}
    for key in chased:
        without = options[key][RELEASE].kept
        options[key][BUY_BACK] = RetentionChoice(without, key)
        if problem.may_match(without, key):
            options[key][CARD] = RetentionChoice(without, key, card=True)
    return options


def _gain(trials: Trials, choice: RetentionChoice, over: RetentionChoice, stem: str) -> dict[str, float]:
    figures = trials.gain(choice, over).interval(stem)
    return figures if trials.fields_a_side(choice, over) else dict.fromkeys(figures, np.nan)


def list_table(
    trials: Trials, lists: list[KeepList], current: KeepList, labels: Mapping[KeepList, str]
) -> pd.DataFrame:
    """A row for each of `lists`, of which the first is the one advised. Gains are over the `current` list."""
    problem, rows, (wins_now, left_now) = trials.problem, [], trials.wins_and_money(current)
    for kept in lists:
        wins, left = trials.wins_and_money(kept)
        squad, team = problem.squad(kept), problem.team_after(kept)
        by_bidder = dict(zip(BIDDERS, trials.gains_by_bidder(kept, current), strict=True))
        behind = trials.clearly_beats(RetentionChoice(lists[0]), RetentionChoice(kept))
        verdict = "worse" if behind else "risky" if trials.risky(kept, current) else "as good"
        fielded = trials.fields_a_side(RetentionChoice(kept))
        compared = fielded and trials.fields_a_side(RetentionChoice(current))
        rows.append(
            {
                "keep": names(problem, kept) or [NOBODY],
                "take_back": names(problem, kept - current),
                "release": names(problem, current - kept),
                **_gain(trials, RetentionChoice(kept), RetentionChoice(current), "wins_gain"),
                **{f"{bidder}_gain": float(gain.change) if compared else np.nan for bidder, gain in by_bidder.items()},
                "verdict": "advised" if kept == lists[0] else verdict if fielded else "no side",
                "note": labels.get(kept, ""),
                "wins": wins if fielded else np.nan,
                "on_field_gain": wins - wins_now if compared else np.nan,
                "saved_lakh": round(left - left_now),
                "players": len(kept),
                "fees_lakh": sum(held.fee_lakh for held in squad),
                "charged_lakh": sum(held.charge_lakh for held in squad),
                "purse_lakh": team.purse_lakh,
                "cards": team.rtm_cards,
            }
        )
    return pd.DataFrame(rows)


def option_table(trials: Trials, options: Options) -> pd.DataFrame:
    """A row for each option of each player, against releasing him. `cost_lakh` is what leaves the purse for him."""
    problem, rows = trials.problem, []
    for key, choices in options.items():
        ranked = sorted(choices, key=lambda option: -trials.net_wins(choices[option]))
        released = choices.get(RELEASE, choices[ranked[0]])
        for option, choice in ((option, choices[option]) for option in ranked):
            (chance, cost), best = trials.purchase(choice, key), choices[ranked[0]]
            verdict = "worse" if trials.clearly_beats(best, choice) else "as good"
            if option == KEEP:
                chance, cost = 1.0, problem.cost_of_keeping(choice.kept, key)
            rows.append(
                {
                    "key": key,
                    "name": problem.contracts[key].player.name,
                    "option": option,
                    **_gain(trials, choice, released, "wins_gain"),
                    "verdict": "best" if choice == best else verdict,
                    "p_ours": chance,
                    "cost_lakh": cost,
                    "in_place_of": names(problem, released.kept - choice.kept),
                }
            )
    return pd.DataFrame(rows)


def player_table(
    problem: RetentionProblem, options: pd.DataFrame, advised: KeepList, fixed: Mapping[str, str]
) -> pd.DataFrame:
    """A row for each player, those held first. `fixed` has the advice for those whom the user has decided on."""
    pool, held, rows = problem.pool, {entry.player.key for entry in problem.held}, []
    for key, own in options.groupby("key", sort=False):
        contract, index = problem.contracts[str(key)], pool.auction.index_of[str(key)]
        keep = own.set_index("option").reindex([KEEP]).loc[KEEP]
        weighed = len(own) > 1 and KEEP in set(own["option"])
        advice, price = _advice(own), pool.prices.at(0.5)[index]
        back = own[(own["option"] == BUY_BACK) & (own["verdict"] != "worse")]
        if key in held and key not in advised and (OVERPAID * back["cost_lakh"] <= keep["cost_lakh"]).any():
            advice = BUY_BACK
        elif advice == CLOSE and key not in advised and keep["cost_lakh"] > OVERPAID * price:
            advice = RELEASE
        elif advice == (RELEASE if key in advised else KEEP):  # a gain on average, but not for both kinds of bidder
            advice = DEPENDS
        rows.append(
            {
                "name": contract.player.name,
                "advice": fixed.get(str(key), advice),
                **{f"keep_gain{end}": keep[f"wins_gain{end}"] if weighed else np.nan for end in ("", "_low", "_high")},
                "cost_lakh": keep["cost_lakh"],
                "fee_lakh": contract.fee_lakh,
                "auction_price_lakh": price,
                "impact": pool.players["impact"].iloc[index],
                "needs_scouting": "needs_scouting" in pool.players and bool(pool.needs_scouting[index]),
                "set": pool.auction.lots[index].set_code,
                "held": key in held,
                "in_place_of": keep["in_place_of"] if weighed else [],
            }
        )
    return pd.DataFrame(rows).sort_values(["held", "keep_gain"], ascending=False, kind="stable", ignore_index=True)


def ways_back(options: pd.DataFrame) -> pd.DataFrame:
    """The options side by side, for those who were chased. `p_ours_anyway` is for one who is simply released."""
    chased = options[options["key"].isin(options.loc[options["option"] == BUY_BACK, "key"])]
    rows = []
    for _, own in chased.groupby("key", sort=False):
        ways = own.set_index("option").reindex([KEEP, CARD, BUY_BACK, RELEASE])
        row = {"name": own["name"].iloc[0]}
        for way in (KEEP, CARD, BUY_BACK):
            stem = way.replace(" ", "_")
            row |= {f"{stem}_gain": ways.loc[way, "wins_gain"], f"{stem}_lakh": ways.loc[way, "cost_lakh"]}
        rows.append(row | {"p_ours_anyway": ways.loc[RELEASE, "p_ours"]})
    return pd.DataFrame(rows)


def _advice(options: pd.DataFrame) -> str:
    """One player's advice. A team still bids for a player whom it releases, so a chase must clearly beat that."""
    good = options.loc[options["verdict"] != "worse", "option"].tolist()
    if KEEP not in set(options["option"]):
        return "cannot be kept"
    others = [option for option in good if option != KEEP]
    if KEEP in good:
        return KEEP if not others else CLOSE if RELEASE in others else f"{KEEP} or {others[0]}"
    return RELEASE if RELEASE in good else str(good[0])


def contract_table(problem: RetentionProblem) -> pd.DataFrame:
    """The contracts that the team holds and, before a mini auction, the contracts of last season that have ended."""
    auction = problem.board.auction
    held = {entry.player.key for entry in problem.held}
    rows = [(entry, "held") for entry in problem.held]
    for key, old in ({} if auction.rules.mega else last_contracts(auction)).items():
        if old.team == problem.team and key not in held:
            index = auction.index_of.get(key)
            rows.append((old, "gone" if index is None else "listed" if index < len(auction.lots) else "traded"))
    table = [(entry.player.name, status, entry.fee_lakh, entry.charge_lakh) for entry, status in rows]
    return pd.DataFrame(table, columns=["name", "status", "fee_lakh", "charge_lakh"])
