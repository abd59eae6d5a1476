"""`warroom results`: a copy of an auction, with the results from a table of sales."""

import shlex
import warnings
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pandas as pd

from scenarios.reports.findings import Findings, TableView
from scenarios.studies.auctions import check_folder, collecting_warnings
from scenarios.studies.new_folder import refuse_to_overwrite, undone_on_failure
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.records.auctions import open_auction, open_folder, open_results
from simulator.records.files.problems import Problems, ReadingNote, some_of, writing_to
from simulator.records.folders.settings import locate
from simulator.records.next_auction.sales import write_with_sales
from simulator.records.next_auction.sales_table import read_sales
from simulator.records.shipped import SHIPPED


def results(auction: str | Path, sales: str | Path, *, folder: str | Path | None = None) -> Findings:
    """Writes `folder`: the auction, with the file of `sales` as its results. Unlisted players join its list.

    By default a shipped auction's folder takes its name, and so its place. A user's own gets `-results` added.
    """
    opened, source = open_auction(auction), locate(auction)
    if source.parent == SHIPPED and open_results(auction):
        raise UserError(f"{opened.name} already has its results.")
    default = Path(opened.name) if source.parent == SHIPPED else source.resolve().with_name(f"{opened.name}-results")
    path, problems = Path(folder or default), Problems()
    refuse_to_overwrite(path)
    with collecting_warnings() as warned:
        rows = read_sales(Path(sales), opened.codes, problems)
        problems.stop_if_any()
        if not any(row["team"] for row in rows):
            raise UserError(f"{sales}: has no sale. Each needs a row with the player, the team and the price.")
        # The user is told how his table was read, and not again for the copy that is written from it.
        with undone_on_failure(path), warnings.catch_warnings(action="ignore", category=ReadingNote):
            with writing_to(path):
                added = write_with_sales(path, opened, rows, problems)
            checked = check_folder(written := open_folder(path), warned)
            recorded = open_results(path)
    made = recorded.sales if recorded else ()
    table = pd.DataFrame(
        {"name": written.auction.player(sale.player).name, "team": sale.team, "price_lakh": sale.price_lakh}
        for sale in sorted(made, key=lambda sale: -sale.price_lakh)
    )
    size, where = opened.held_by + Counter(sale.team for sale in made), shlex.quote(str(path))
    spent = crore(sum(sale.price_lakh for sale in made))
    answer = [f"{len(made):,} {'sale is' if len(made) == 1 else 'sales are'} recorded, for {spent}."]
    if added:
        answer.append(f"Not on the list, and so added to it: {some_of(added, 10)}.")
    if short := [code for code in opened.codes if size[code] < opened.rules.squad_min]:
        answer.append(f"Warning: {', '.join(short)} end under the minimum squad, so some sales may be missing.")
    answer.append(f"For the next auction: warroom new {opened.season + 1} --from {where}")
    return replace(
        checked,
        title=f"Wrote {path}, with the results of {opened.name}",
        answer=answer,
        tables={"sales": table, **checked.tables},
        views={"sales": TableView("The dearest sales", ("name", "team", "price_lakh"), 10)},
    )
