"""`warroom new`: makes a folder for a coming auction from the one before it."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from scenarios.reports.files import check_destination
from scenarios.reports.findings import Findings
from scenarios.studies.auctions import check_folder, counting_warnings
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.records.auctions import open_auction, open_folder, open_results, shipped_auctions
from simulator.records.files.overwriting import declared_outputs
from simulator.records.files.problems import writing_to
from simulator.records.folders.layout import TABLES, is_settings
from simulator.records.folders.settings import locate, read_settings
from simulator.records.next_auction.draft import Draft, carry_over, next_settings, same_league
from simulator.records.next_auction.official_list import gives_squads, read_list, with_list
from simulator.records.next_auction.pooling import everyone_listed, guess_list, guess_retentions
from simulator.records.next_auction.writing import write_draft
from simulator.valuation.releases import likely_releases


def _worth(pool: Auction) -> dict[str, float]:
    """Each player's worth, in lakh by key: the mean of his forecast price and the price at his rank by impact.

    Of the blends tried on 2022 this found the most real retentions; his present salary did not help.
    """
    from simulator.records.past import before
    from simulator.valuation.impact.rating import ImpactRating
    from simulator.valuation.prices.market import MarketPrices

    past = before(pool.date, pool.rules.gender)
    forecast, impact = MarketPrices().forecast(pool, past), ImpactRating().rate(pool, past)["impact"]
    price = forecast.p_sold * forecast.mean
    by_impact = np.sort(price)[np.argsort(np.argsort(impact, kind="stable"))]
    return dict(zip(pool.index_of, ((price + by_impact) / 2).tolist(), strict=True))


def _with_mega_guesses(draft: Draft, listed: Auction | None) -> Draft:
    """Guesses a mega auction's retentions and, unless it is already `listed`, its list."""
    pool = everyone_listed(draft)
    worth = _worth(pool)
    # Those whom the list shows as retained are kept first.
    worth |= {held.player.key: np.inf for held in (listed.held if listed else ())}
    draft = guess_retentions(draft, worth, listed is not None)
    return draft if listed else guess_list(draft, pool, worth)


def _write(folder: Path, draft: Draft) -> None:
    if not draft.lots:
        raise UserError("That auction left nobody unsold, so there is no list. Give one with --list, or use --mega.")
    if over := [code for code in draft.codes if draft.purse(code) < 0]:
        limit = crore(draft.settings.rules.purse_limit_lakh or 0)
        raise UserError(f"The squads of {', '.join(over)} cost more than the limit of {limit}. Raise it with --purse.")
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as scratch:
            write_draft(Path(scratch), draft)
            for path in Path(scratch).iterdir():
                path.rename(folder / path.name)


@contextmanager
def _undone_on_failure(folder: Path) -> Iterator[None]:
    """If the block fails, removes the auction's files, which were not there before, and any folders that it made."""
    with writing_to(folder):
        made = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        yield
    except BaseException as error:
        with suppress(OSError):
            for path in _auction_files(folder):
                path.unlink()
            for path in made:
                path.rmdir()
        if isinstance(error, UserError):
            raise UserError(f"{error}\nNothing was kept in {folder}.") from None
        raise


def _auction_files(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("*.*")) if is_settings(path) or path.stem.lower() in TABLES]


def _refuse_to_overwrite(folder: Path) -> None:
    if found := [path.name for path in _auction_files(folder)]:
        raise UserError(f"{folder} already holds {', '.join(found)}. Choose another folder; nothing was changed.")


def _next_steps(draft: Draft, held_before: int, listed: Auction | None, folder: Path) -> list[str]:
    lines = [f"{key} in auction.toml is {why}." for key, why in draft.guesses.items()]
    if draft.retentions_guessed:
        guessed = "Retentions" if listed else "Retentions, sets and base prices"
        lines.append(f"{guessed} are guesses, marked in the `inferred` columns.")
    elif listed:
        if gives_squads(listed, draft.codes):
            lines.append(f"The squads are the {len(draft.held)} players whom the list shows as retained.")
        else:
            lines.append(f"{max(0, held_before - len(draft.held))} listed players left their squads.")
            lines.append(
                "Delete from squads.csv those who have left the league, and change the team of any who were traded."
            )
        if any(lot.set_code.rstrip("0123456789") == "M" for lot in draft.lots) and not draft.settings.rules.mega:
            lines.append("The list has marquee sets. For a mega auction's retentions and cards, run again with --mega.")
    elif draft.released:
        lines.append(f"{len(draft.released)} releases are guesses. Correct them under `how` in squads.csv.")
    else:
        lines.append(
            "Nobody has been released yet, so little or nothing would sell. Change a player's `how` to released in "
            "squads.csv, and the purse follows; or make a folder with --releases, which guesses them for every side."
        )
    return [*lines, f"After editing, check it with: warroom auctions {shlex.quote(str(folder))}"]


def new(
    folder: str | Path,
    source: str | Path,
    *,
    mega: bool = False,
    releases: bool = False,
    official_list: str | Path | None = None,
    held_on: date | None = None,
    purse_lakh: int | None = None,
) -> Findings:
    """Writes `folder` for the auction after `source`. A source with no results is taken as that auction's draft.

    Before the league's list is out, `mega` guesses who is kept for a mega auction, and `releases` for a mini one.
    """
    if releases and (mega or official_list):
        raise UserError("--releases guesses the list of a mini auction, so it cannot go with --mega or --list.")
    folder, shipped = Path(folder), shipped_auctions()
    _refuse_to_overwrite(folder)
    old, results = open_auction(source), open_results(source)
    settings, guesses = next_settings(old, results is not None, same_league(old, shipped), mega, held_on, purse_lakh)
    settings = replace(settings, home_country=read_settings(locate(source)).home_country)
    with counting_warnings() as warned:
        listed = read_list(Path(official_list), settings, old.codes, [*shipped, old]) if official_list else None
        draft = carried = replace(carry_over(old, results, settings, shipped), guesses=guesses)
        if listed:
            draft = with_list(draft, listed)
        if mega and not (listed and gives_squads(listed, draft.codes)):
            draft = _with_mega_guesses(draft, listed)
        if releases:
            if results is None:
                raise UserError(f"{old.name} has no results, so --releases has no squads of last season to guess from.")
            draft = replace(draft, released=likely_releases(old, draft.held, settings.date))
        with _undone_on_failure(folder):
            _write(folder, draft)
            # An --out that was free when the command began may now clash with the folder.
            for output in declared_outputs():
                check_destination(output)
            checked = check_folder(open_folder(folder), warned)
    answer = [*checked.answer, *_next_steps(draft, len(carried.held), listed, folder)]
    return replace(checked, title=f"Wrote {folder}, for the {settings.season} season", answer=answer)
