"""Whether a match file has the deliveries that its result implies."""

from simulator.records.matches.cricsheet import Innings, Match

# Cricsheet's own files differ from their stated margins by up to five runs, and the winning hit can add six.
_TOLERANCE_RUNS = 12


def check_complete(match: Match) -> None:
    """Raises a `ValueError` if deliveries are missing. An abandoned or awarded match may have any number."""
    outcome, margin = match.info.outcome, match.info.outcome.by
    tied = outcome.result == "tie"
    if not (outcome.winner or tied) or (outcome.method or "").lower() == "awarded":
        return
    result = "it was a tie" if tied else f"{outcome.winner} won"
    if margin.runs or margin.wickets:
        result += f" by {margin.runs} runs" if margin.runs else f" by {margin.wickets} wickets"
    totals = [_total(innings) for innings in match.played if any(over.deliveries for over in innings.overs)]
    if not totals:
        raise ValueError(f"{result}, but the file has no deliveries")
    if not (tied or margin.runs or margin.wickets):
        return
    if len(totals) == 1:
        raise ValueError(f"{result}, but the file has deliveries for only one innings")
    # Under a rain rule the margin is counted from a revised target, not from the first innings.
    if not outcome.method and abs(totals[0] - totals[1] - margin.runs) > _TOLERANCE_RUNS:
        raise ValueError(f"{result}, but the innings add up to {totals[0]} and {totals[1]}, so deliveries are missing")


def _total(innings: Innings) -> int:
    scored = sum(ball.runs.total for over in innings.overs for ball in over.deliveries)
    return scored + innings.penalty_runs.pre + innings.penalty_runs.post
