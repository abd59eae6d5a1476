"""The app's views. Each turns a user's choices into the study that answers them, and the command that does the same."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from scenarios.studies.whatifs.options import as_keys
from scenarios.web import whatifs
from scenarios.web.controls import Addition, Choices, Select, player_select, price_select, prices
from scenarios.web.opinions import read_opinions
from scenarios.web.worker import Question
from scenarios.web.workspace import TeamFiles
from simulator.league.money import crore, parse_money

# Enough runs to give a what-if's direction at once, while the full number are played.
_QUICK_RUNS = 400
_SORTS = {
    "price": "Forecast price",
    "quality": "Quality",
    "mvp": "Fit with our needs",
    "pace": "Batting against pace",
    "spin": "Batting against spin",
    "strike_rate_death": "Batting at the death",
    "economy_powerplay": "Economy in the powerplay",
    "economy_death": "Economy at the death",
    "list_no": "Order of the list",
}
_BOWLING = ("pace", "left-arm-pace", "spin", "left-arm-spin", "off-spin", "leg-spin", "finger-spin", "wrist-spin")
_SEASONS = {"1": "This season", "2": "Two seasons", "3": "Three seasons"}


@dataclass(frozen=True)
class Asked:
    """The `questions` that answer a view, and the words after `warroom` that give the same answer.

    Where there are two questions, the first is a quicker one, whose answer is shown until the second has its own.
    """

    questions: Sequence[Question]
    command: Sequence[str]


def _none(_: TeamFiles) -> list[Any]:
    return []


@dataclass(frozen=True)
class View:
    """`ask` returns None until enough is chosen, and `prompt` then says what to do.

    A view that `is_slow` has a worker apart from the rest, and says what it is `doing`.
    """

    title: str
    ask: Callable[[TeamFiles, Choices], Asked | None]
    selects: Callable[[TeamFiles], list[Select]] = _none
    additions: Callable[[TeamFiles], list[Addition]] = _none
    doing: str = "Rating the players"
    is_slow: bool = False
    prompt: str = ""


def _question(files: TeamFiles, study: str, *, reads_brief: bool = False, **arguments: Any) -> Question:
    inputs = files.inputs if reads_brief else files.board_inputs
    return Question(study, {"auction": files.opened.source, "models": files.models, **arguments}, inputs)


def _command(files: TeamFiles, *words: object, options: Mapping[str, object]) -> list[str]:
    """The words, then each option that has a value or a list of them, then the scouting table."""
    models, typed = files.models, [str(word) for word in words]
    weight = models.scouting and models.scouting_weight != type(models).scouting_weight and str(models.scouting_weight)
    for name, given in {**options, "scouting": models.scouting, "scouting-weight": weight}.items():
        for value in filter(None, given if isinstance(given, list) else [given]):
            typed += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return typed


def _board_filters(files: TeamFiles) -> list[Select]:
    return [
        Select.of("position", "Position", ("opener", "middle", "keeper", "all-rounder", "new-ball", "death", "spin")),
        Select.of("origin", "From", {"home": "Home", "overseas": "Overseas"}, "Anywhere"),
        Select.of("bats", "Bats", {"left": "Left-handed", "right": "Right-handed"}),
        Select.of("bowls", "Bowls", _BOWLING),
        Select.of("phase", "Used in", {"powerplay": "Powerplay", "middle": "Middle overs", "death": "Death overs"}),
        Select.of("max_age", "Age up to", (21, 23, 25, 27, 30, 33)),
        Select.of("max_price", "Price up to", prices(files.auction)),
        Select.of("sort", "Sort by", _SORTS, "Impact"),
    ]


def _players(files: TeamFiles, choices: Choices) -> Asked:
    chosen = dict(choices.selected)
    origin, age, price = (chosen.pop(name, None) for name in ("origin", "max_age", "max_price"))
    question = _question(
        files,
        "players",
        team=files.team,
        overseas=origin and origin == "overseas",
        max_age=age and int(age),
        max_price_lakh=price and parse_money(price),
        reads_brief=False,
        **chosen,
    )
    options = {"team": files.team, **chosen, "max_age": age, "max_price": price, **({origin: True} if origin else {})}
    return Asked([question], _command(files, "players", files.opened.source, options=options))


def _card(files: TeamFiles, choices: Choices) -> Asked | None:
    if (name := choices.selected.get("name")) is None:
        return None
    command = _command(files, "player", name, options={"auction": files.opened.source})
    return Asked([_question(files, "player", name=name)], command)


def _compare(files: TeamFiles, choices: Choices) -> Asked | None:
    if len(names := choices.firsts_of("player")) < 2:
        return None
    command = _command(files, "compare", *names, options={"auction": files.opened.source, "team": files.team})
    return Asked([_question(files, "compare", names=names, team=files.team)], command)


def _plan(files: TeamFiles, choices: Choices) -> Asked:
    given: dict[str, Any] = {"team": files.team, "brief": files.brief_if_any}
    targets, horizon = choices.firsts_of("target"), choices.selected.get("horizon")
    arguments = {**given, "targets": targets, "horizon": int(horizon or 1), "reads_brief": True}
    return Asked(
        [_question(files, "plan", **arguments, play=0), _question(files, "plan", **arguments)],
        _command(files, "plan", files.opened.source, options={**given, "target": targets, "horizon": horizon}),
    )


def _plan_additions(files: TeamFiles) -> list[Addition]:
    listed = player_select(files, range(len(files.auction.lots)))
    return [Addition("target", "Price another player", "Also price {}", [listed])]


def _retention_additions(files: TeamFiles) -> list[Addition]:
    auction = files.auction
    former = [at for at, lot in enumerate(auction.lots) if lot.previous_team == files.team]
    ours = player_select(files, [*auction.squad(files.team), *former])
    return [
        Addition("keep", "A player must stay", "{} stays", [ours]),
        Addition("refuses", "A player will not stay", "{} will not stay", [ours]),
        Addition("ask", "A player asks a fee", "{} asks {}", [ours, price_select(auction, "Fee")]),
        Addition("expect", "A player would fetch a price", "{} would fetch {}", [ours, price_select(auction)]),
    ]


def _retention(files: TeamFiles, choices: Choices) -> Asked:
    horizon, win_price = choices.selected.get("horizon"), read_opinions(files).brief.win_price
    asks, expected = ({parts[0]: parts[1] for parts in choices.parts_of(name)} for name in ("ask", "expect"))
    question = _question(
        files,
        "retain",
        team=files.team,
        keep=choices.firsts_of("keep"),
        refusals=choices.firsts_of("refuses"),
        asks=asks,
        expected=expected,
        horizon=horizon and int(horizon),
        win_price=win_price,
    )
    options = {"team": files.team, **whatifs.as_options(choices), "horizon": horizon}
    return Asked(
        [question],
        _command(files, "retain", files.opened.source, options=options | {"win_price": win_price and crore(win_price)}),
    )


def _whatif(files: TeamFiles, choices: Choices) -> Asked | None:
    if not (changes := whatifs.as_options(choices)):
        return None
    keys = {"auction": files.opened.source, "team": files.team, **as_keys(changes)}
    arguments = {"what": keys | ({"brief": files.brief} if files.brief_if_any else {}), "models": files.models}
    options = {"team": files.team, **changes, "brief": files.brief_if_any}
    return Asked(
        [Question("whatif", arguments, files.inputs, runs) for runs in (_QUICK_RUNS, None)],
        _command(files, "whatif", files.opened.source, options=options),
    )


def _replay(files: TeamFiles, _: Choices) -> Asked | None:
    if not files.opened.has_results:
        return None
    command = _command(files, "replay", files.opened.source, options={"log": True})
    return Asked([_question(files, "replay", log=True)], command)


def _takeover(files: TeamFiles, choices: Choices) -> Asked | None:
    if not files.opened.has_results:
        return None
    seat, start = [f"{files.team}=optimizer"], choices.selected.get("from")
    command = _command(files, "replay", files.opened.source, options={"strategy": seat, "from": start})
    return Asked([_question(files, "takeover", strategies=seat, start_at=start)], command)


def _named(select: Select, name: str, blank: str) -> list[Select]:
    return [Select(name, select.label, select.groups, blank)]


_NO_RESULTS = "This auction has not been held yet, so there is nothing to replay. Choose a past one."
VIEWS = {
    "players": View("Players", _players, _board_filters),
    "player": View(
        "Card", _card, lambda files: _named(player_select(files), "name", "Choose…"), prompt="Choose a player."
    ),
    "compare": View(
        "Compare",
        _compare,
        additions=lambda files: [Addition("player", "Add a player", "{}", [player_select(files)])],
        prompt="Add two or more players to see them side by side.",
    ),
    "plan": View(
        "Plan",
        _plan,
        lambda _: [Select.of("horizon", "Value players over", dict(list(_SEASONS.items())[1:]), _SEASONS["1"])],
        _plan_additions,
        "Pricing the targets",
        is_slow=True,
    ),
    "retention": View(
        "Retention",
        _retention,
        lambda _: [Select.of("horizon", "Value players over", _SEASONS, "Until the next mega auction")],
        _retention_additions,
        "Playing out the lists of players to keep",
        is_slow=True,
    ),
    "whatif": View(
        "What if",
        _whatif,
        additions=whatifs.changes_offered,
        doing="Playing the auction with and without the change",
        is_slow=True,
        prompt="Add a change, or several, to see what it does to every team's wins and every player's price.",
    ),
    "replay": View("Replay", _replay, doing="Replaying the auction", prompt=_NO_RESULTS),
    "takeover": View(
        "Take over",
        _takeover,
        lambda files: _named(
            player_select(files, range(len(files.auction.lots)), "From the lot of"), "from", "The start"
        ),
        doing="Bidding against the real bids",
        is_slow=True,
        prompt=_NO_RESULTS,
    ),
}
