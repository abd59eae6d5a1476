"""A past auction as it happened, or with Warroom bidding in our seat."""

from scenarios.web.controls import Choices, player_select
from scenarios.web.views.view import Asked, View, command, question
from scenarios.web.workspace import TeamFiles

_NO_RESULTS = "This auction has no results yet, so there is nothing to replay. Choose a past one."


def _replay(files: TeamFiles, _: Choices) -> Asked | None:
    typed = command(files, "replay", files.opened.source, options={"log": True})
    return Asked([question(files, "replay", log=True)], typed) if files.opened.results else None


def _takeover(files: TeamFiles, choices: Choices) -> Asked | None:
    seat, start = [f"{files.team}=optimizer"], choices.selected.get("from")
    typed = command(files, "replay", files.opened.source, options={"strategy": seat, "from": start})
    takeover = question(files, "takeover", is_slow=True, strategies=seat, start_at=start)
    return Asked([takeover], typed) if files.opened.results else None


REPLAY = View("Replay", _replay, doing="Replaying the auction", prompt=_NO_RESULTS)
TAKEOVER = View(
    "Take over",
    _takeover,
    lambda files: [player_select(files, range(len(files.auction.lots)), "From the lot of", "from", "The first")],
    doing="Bidding against the real bids",
    prompt=_NO_RESULTS,
)
