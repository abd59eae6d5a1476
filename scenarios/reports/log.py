"""The bid log of one run as a commentary, lot by lot."""

from collections.abc import Iterator

import pandas as pd

from scenarios.reports.wording import printable
from simulator.league.money import crore

_PREPOSITIONS = {"stops": " at", "claims": " him at", "raises": " to"}


def commentary(log: pd.DataFrame) -> Iterator[str]:
    """Lines for a terminal, from the `log` table of a study. Teams that stay out for one reason share a line."""
    rows = log[["round", "set", "list_no", "name", "event", "team", "price_lakh", "why"]].itertuples(index=False)
    out: dict[str, list[str]] = {}
    for round_, set_code, list_no, name, event, team, price, why in rows:
        if event == "stays out":
            out.setdefault(why, []).append(team)
            continue
        for reason, teams in out.items():
            yield _line(f"  {', '.join(teams)} {'stay' if len(teams) > 1 else 'stays'} out", reason)
        out = {}
        amount = "" if pd.isna(price) else f" {crore(price)}"
        if event == "called":
            yield ""
            yield _line(f"{name} (lot {list_no}, set {set_code}, {round_}), base{amount}", why)
        elif event == "sold":
            yield _line(f"  SOLD: {name} to {team} for{amount}", why)
        elif event == "unsold":
            yield "  UNSOLD"
        else:
            yield _line(f"  {team} {event}{_PREPOSITIONS.get(event, '')}{amount}", why)


def _line(what: str, why: str) -> str:
    return printable(f"{what}: {why}" if why else what)
