"""The plan, the best squad at forecast prices, and the rivals."""

from typing import Any

from scenarios.web.controls import Addition, Choices, Select, player_select
from scenarios.web.views.view import Asked, View, command, horizon_select, question
from scenarios.web.workspace import TeamFiles


def _with_brief(files: TeamFiles, choices: Choices) -> dict[str, Any]:
    """What `plan` and `squad` both take, under the same names as a study and as a command."""
    horizon = {"horizon": int(choices.selected["horizon"])} if "horizon" in choices.selected else {}
    return {"team": files.team, "brief": files.brief_if_any, **horizon}


def _plan(files: TeamFiles, choices: Choices) -> Asked:
    given, targets = _with_brief(files, choices), choices.firsts_of("target")
    quick = question(files, "plan", is_slow=True, targets=targets, play=0, **given)
    settled = question(files, "plan", is_slow=True, targets=targets, **given)
    return Asked([quick, settled], command(files, "plan", files.opened.source, options={**given, "target": targets}))


def _squad(files: TeamFiles, choices: Choices) -> Asked:
    given = _with_brief(files, choices)
    typed = command(files, "squad", files.opened.source, options=given)
    return Asked([question(files, "squad", is_slow=True, **given)], typed)


def _rivals(files: TeamFiles, _: Choices) -> Asked:
    given: dict[str, Any] = {"team": files.team, "brief": files.brief_if_any}
    typed = command(files, "rivals", files.opened.source, options=given)
    return Asked([question(files, "rivals", is_slow=True, **given)], typed)


def _horizon(_: TeamFiles) -> list[Select]:
    return [horizon_select("This season", least=2)]


def _more_targets(files: TeamFiles) -> list[Addition]:
    listed = player_select(files, range(len(files.auction.lots)))
    return [Addition("target", "Price another player", "Also price {}", [listed])]


PLAN = View(
    "Plan", _plan, _horizon, _more_targets, "Pricing the targets", leading=("targets", "locks", "reasons", "lineup")
)
SQUAD = View("Best squad", _squad, _horizon, doing="Choosing the squad")
RIVALS = View("Rivals", _rivals, doing="Simulating the room")
