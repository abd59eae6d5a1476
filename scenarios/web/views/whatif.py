"""What-ifs. Each change is an option of `warroom whatif`, filled in by pointing."""

from dataclasses import replace

from scenarios.reports.findings import Findings
from scenarios.reports.glossary import STRATEGIES
from scenarios.studies.whatifs.options import as_keys
from scenarios.web.controls import Addition, Choices, Select, largest_purse, player_select, price_select
from scenarios.web.views.view import Asked, Decision, View, command
from scenarios.web.worker import Question
from scenarios.web.workspace import TeamFiles
from simulator.league.money import crore
from strategies.catalogue import built_in

# Enough runs to give a what-if's direction at once, while the full number are played.
_QUICK_RUNS = 400
# The changes of purse on offer, as shares of the largest purse, before rounding.
_PURSE_STEPS = (0.012, 0.025, 0.05, 0.1, 0.15, 0.2, 0.3)
_ROUND_SUMS = tuple(digit * 10**power for power in range(7) for digit in (1, 2, 3, 5))
# The changes that an auction folder can hold.
_IN_A_FOLDER = {"purse", "withdraw", "retain", "release", "trade", "rule", "cards"}


def _purse_changes(files: TeamFiles) -> dict[str, str]:
    purse = largest_purse(files.auction)
    sums = sorted({min(_ROUND_SUMS, key=lambda lakh: abs(lakh - share * purse)) for share in _PURSE_STEPS})
    more = {f"+{crore(lakh)}": f"{crore(lakh)} more" for lakh in sums}
    return more | {f"-{crore(lakh)}": f"{crore(lakh)} less" for lakh in sums}


def _rule_changes(files: TeamFiles) -> dict[str, str]:
    rules = files.auction.rules
    counts = {
        "overseas_max": "a squad may have {} overseas players",
        "side_overseas_max": "a side may have {} overseas players",
        "squad_max": "a squad may have {} players",
        "squad_min": "a squad must have {} players",
    }
    changes = {
        f"{rule}={getattr(rules, rule) + step}": words.format(getattr(rules, rule) + step)
        for rule, words in counts.items()
        for step in (-2, -1, 1, 2)
        if getattr(rules, rule) + step >= 0
    }
    had = rules.impact_player
    changes[f"impact_player={str(not had).lower()}"] = f"there is {'no' if had else 'an'} impact player"
    return changes


def _changes_offered(files: TeamFiles) -> list[Addition]:
    auction, lots = files.auction, len(files.auction.lots)

    def among(label: str, options: dict[str, str] | range | list[str]) -> Select:
        return Select.of("part", label, options, "Choose…")

    codes = [files.team, *(code for code in auction.codes if code != files.team)]
    team, price = among("Team", codes), price_select(auction)
    anyone, listed = player_select(files), player_select(files, range(lots))
    held = player_select(files, range(lots, len(auction.players)))
    former = player_select(files, [at for at, lot in enumerate(auction.lots) if lot.previous_team])
    purses = among("Team", {**{code: code for code in codes}, "all": "Every team"})
    styles = among("Style", {name: does for name, does in STRATEGIES.items() if name in built_in()})
    matches = among("Matches", range(1, auction.rules.season_matches + 1))
    changes = [
        Addition("purse", "A purse changes", "{} has {}", [purses, among("Change", _purse_changes(files))]),
        Addition("sale", "A team buys a player", "{} buys {} for {}", [team, listed, price]),
        Addition("fixation", "A team chases a player", "{} chases {} up to {}", [team, listed, price]),
        Addition("withdraw", "A player withdraws", "{} withdraws", [anyone]),
        Addition("misses", "A player misses matches", "{} misses {} matches", [anyone, matches]),
        Addition(
            "impact", "A player is rated anew", "{} has an impact of {}", [anyone, among("Impact", range(0, 160, 10))]
        ),
        Addition("retain", "A player is retained", "{} is retained", [former]),
        Addition("release", "A player is released", "{} is released", [held]),
        Addition("trade", "A player is traded", "{} is traded to {}", [held, team]),
        Addition("strategy", "A team bids otherwise", "{} {}", [team, styles]),
        Addition("rule", "A rule changes", "New rule: {}", [among("Rule", _rule_changes(files))]),
    ]
    if auction.rules.right_to_match != "none":
        cards = among("Cards", range((auction.rules.cards_max or 6) + 1))
        changes.append(Addition("cards", "Right-to-match cards change", "{} has {} cards", [team, cards]))
    return [change for change in changes if all(part.groups for part in change.parts)]


def _questions(files: TeamFiles, changes: dict[str, list[str]]) -> list[Question]:
    """The quick one goes to the worker that never has long work, so that it does not wait for a plan."""
    brief = {"brief": files.brief} if files.brief_if_any else {}
    keys = {"auction": files.opened.source, "team": files.team, **brief, **as_keys(changes)}
    full = Question("whatif", {"what": keys, "models": files.models}, files.inputs, is_slow=True)
    return [replace(full, is_slow=False, runs=_QUICK_RUNS), full]


def _what_if(files: TeamFiles, choices: Choices) -> Asked | None:
    if not (changes := choices.as_options()):
        return None
    options = {"team": files.team, **changes, "brief": files.brief_if_any}
    return Asked(_questions(files, changes), command(files, "whatif", files.opened.source, options=options))


def _keep_changes(_files: TeamFiles, choices: Choices, _: Findings) -> list[Decision]:
    changes = choices.as_options()
    is_savable = changes.keys() <= _IN_A_FOLDER
    return [Decision("Plan with these changes", "changed", as_keys(changes))] if is_savable else []


WHAT_IF = View(
    "What if",
    _what_if,
    additions=_changes_offered,
    doing="Playing the auction with and without the change",
    prompt="Add a change, or several, to see what it does to every team's wins and every player's price.",
    warm_up=lambda files: _questions(files, {"purse": [f"{files.team}=+{crore(1)}"]})[:1],
    decisions=_keep_changes,
)
