"""A run's log as a commentary, lot by lot."""

from collections.abc import Iterator

import pandas as pd

from scenarios.reports.wording import printable
from simulator.league.money import crore


def commentary(log: pd.DataFrame) -> Iterator[str]:
    """Lines for a terminal, from the `log` table of a study."""
    rows = log[["round", "set", "list_no", "name", "event", "team", "price_lakh", "why"]].itertuples(index=False)
    for round_, set_code, list_no, name, event, team, price, why in rows:
        amount = "" if pd.isna(price) else f" {crore(price)}"
        if event == "called":
            yield ""
            line = f"{name} (lot {list_no}, set {set_code}, {round_}), base{amount}"
        elif event == "sold":
            line = f"  SOLD: {name} to {team} for{amount}"
        else:
            line = (
                f"  {team} {event}{' at' * (event in ('stops', 'claims'))}{amount}" if event != "unsold" else "  UNSOLD"
            )
        yield printable(f"{line}: {why}" if why else line)
