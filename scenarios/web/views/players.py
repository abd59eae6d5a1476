"""The board, a player's card, a comparison, and who can replace an injured player."""

from typing import Any

from scenarios.studies.cards.search import GROUND_NAMES
from scenarios.web.controls import Addition, Choices, Select, player_select, prices
from scenarios.web.views.view import Asked, View, command, question
from scenarios.web.worker import Question
from scenarios.web.workspace import TeamFiles
from simulator.league.money import parse_money

_SORTS = {
    "price": "Forecast price",
    "quality": "Quality",
    "mvp": "Fit with our needs",
    "pace": "Batting against pace",
    "spin": "Batting against spin",
    "strike_rate_death": "Batting at the death",
    "economy_powerplay": "Powerplay economy",
    "economy_death": "Death economy",
    "list_no": "Order of the list",
}
_BOWLING = ("pace", "left-arm-pace", "spin", "left-arm-spin", "off-spin", "leg-spin", "finger-spin", "wrist-spin")


def _filters(files: TeamFiles) -> list[Select]:
    countries = sorted({player.country for player in files.auction.players if player.country})
    origins = {"": {"home": "Home", "overseas": "Overseas"}, "Country": {name: name for name in countries}}
    return [
        Select.of("position", "Position", ("opener", "middle", "keeper", "all-rounder", "new-ball", "death", "spin")),
        Select("origin", "From", origins),
        Select.of("bats", "Bats", {"left": "Left-handed", "right": "Right-handed"}),
        Select.of("bowls", "Bowls", _BOWLING),
        Select.of("phase", "Used in", {"powerplay": "Powerplay", "middle": "Middle overs", "death": "Death overs"}),
        Select.of("ground", "Has played at", sorted(names[0] for names in GROUND_NAMES.values())),
        Select.of("max_age", "Age up to", (21, 23, 25, 27, 30, 33)),
        Select.of("max_price", "Price up to", prices(files.auction)),
        Select.of("sort", "Sort by", _SORTS, "Impact"),
    ]


def _board(files: TeamFiles, choices: Choices) -> Asked:
    same: dict[str, Any] = {"team": files.team, **choices.selected}  # named alike in the study and the command
    origin, age, price = (same.pop(name, None) for name in ("origin", "max_age", "max_price"))
    if origin not in (None, "home", "overseas"):
        same["country"], origin = origin, None
    limits: dict[str, Any] = {"max_age": age and int(age), "max_price_lakh": price and parse_money(price)}
    options = {**same, "max_age": age, "max_price": price, **({origin: True} if origin else {})}
    return Asked(
        [question(files, "players", overseas=origin and origin == "overseas", **limits, **same)],
        command(files, "players", files.opened.source, options=options),
    )


def card_question(files: TeamFiles, name: str) -> Question:
    return question(files, "player", name=name)


def _card(files: TeamFiles, choices: Choices) -> Asked | None:
    if (name := choices.selected.get("name")) is None:
        return None
    typed = command(files, "player", name, options={"auction": files.opened.source})
    return Asked([card_question(files, name)], typed)


def _compare(files: TeamFiles, choices: Choices) -> Asked | None:
    if len(names := choices.firsts_of("player")) < 2:
        return None
    typed = command(files, "compare", *names, options={"auction": files.opened.source, "team": files.team})
    return Asked([question(files, "compare", names=names, team=files.team)], typed)


def _our_squad(files: TeamFiles) -> list[Select]:
    auction, results = files.auction, files.opened.results
    bought = [auction.index_of[sale.player] for sale in (results.sales if results else ()) if sale.team == files.team]
    return [player_select(files, [*auction.squad(files.team), *bought], "Who is ruled out", "name")]


def _replace(files: TeamFiles, choices: Choices) -> Asked | None:
    if (name := choices.selected.get("name")) is None:
        return None
    typed = command(files, "replace", name, options={"auction": files.opened.source})
    return Asked([question(files, "replace", name=name)], typed)


BOARD = View("Players", _board, _filters, warm_up=lambda files: [card_question(files, files.written_name(0))])
CARD = View("Card", _card, lambda files: [player_select(files, name="name")], prompt="Choose a player.")
COMPARE = View(
    "Compare",
    _compare,
    additions=lambda files: [Addition("player", "Add a player", "{}", [player_select(files)])],
    prompt="Add two or more players to see them side by side.",
)
REPLACE = View(
    "Replacements", _replace, _our_squad, prompt="Choose one of our players to see who can be signed instead."
)
