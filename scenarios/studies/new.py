"""`warroom new`: makes a folder for a coming auction from the one before it."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from scenarios.reports.files import check_destination, save
from scenarios.reports.findings import Findings
from scenarios.studies.auctions import check_folder, collecting_warnings
from scenarios.studies.new_folder import refuse_to_overwrite, undone_on_failure
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.records.auctions import open_auction, open_folder, open_results, shipped_auctions
from simulator.records.files.overwriting import declared_outputs
from simulator.records.files.problems import writing_to
from simulator.records.folders.settings import Settings, locate, read_settings, season_of
from simulator.records.next_auction.draft import MEGA_CYCLE, Draft, carry_over, mega_is_due, next_settings, same_league
from simulator.records.next_auction.official_list import gives_squads, read_list, with_list
from simulator.records.next_auction.pooling import everyone_listed, guess_list, guess_retentions
from simulator.records.next_auction.writing import write_draft
from simulator.records.shipped import SHIPPED
from simulator.valuation.releases import likely_releases, release_chances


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


def _season(folder: Path, old: Auction, is_draft: bool, mega: bool, league: Sequence[Auction]) -> int:
    """The season in the folder's name, if it could be meant, or else the next.

    An auction that `is_draft` is still being prepared, so its own season is meant, unless `mega` fits only the next.
    """
    years = [int(year) for year in re.findall(r"(?<!\d)20\d\d(?!\d)", folder.name)]
    if named := [year for year in years if old.season < year <= old.season + MEGA_CYCLE]:
        return named[-1]
    goes_on = mega and not old.rules.mega and mega_is_due(old.season + 1, league)
    return old.season + (goes_on or not is_draft)


def _assumptions(old: Auction, has_results: bool, settings: Settings, source: str | Path) -> list[str]:
    """What was assumed in place of results and matches that are missing."""
    lines = []
    if settings.season > old.season and not has_results:
        lines.append(
            f"{old.name} has no results, so the squads are those of its eve, and all on its list are taken to have no "
            f"team. To add them first: warroom results {shlex.quote(str(source))} FILE"
        )
    if settings.season > old.season + 1:
        lines.append(f"No release, trade or sale is assumed between {old.season} and {settings.season}.")
    return lines


def _next_steps(draft: Draft, held_before: int, listed: Auction | None, folder: Path) -> list[str]:
    lines = [f"{key} in auction.toml is {why}." for key, why in draft.guesses.items()]
    if draft.retentions_guessed:
        guessed = "Retentions" if listed else "Retentions, sets and base prices"
        lines.append(f"{guessed} are guesses, marked in the `inferred` columns.")
    elif listed:
        if gives_squads(listed, draft.codes):
            lines.append(f"The squads are the {len(draft.held)} players whom the list shows as retained.")
        else:
            lines.append(f"Listed players who left their squads: {max(0, held_before - len(draft.held))}.")
            lines.append(
                "Delete from squads.csv those who have left the league, and change the team of any who were traded."
            )
        if any(lot.set_code.rstrip("0123456789") == "M" for lot in draft.lots) and not draft.settings.rules.mega:
            lines.append("The list has marquee sets. For a mega auction's retentions and cards, run again with --mega.")
    elif draft.released:
        lines.append(
            f"{len(draft.released)} releases are guesses. Simulations draw them run by run, from "
            "`release_chance` in squads.csv. To settle one, change `how` or clear the chance."
        )
    else:
        lines.append(
            "Nobody has been released yet, so little or nothing would sell. Change a player's `how` to released in "
            "squads.csv, and the purse follows; or make a folder with --releases, which guesses them for every side."
        )
    where = shlex.quote(str(folder))
    if draft.retentions_guessed:
        lines.append(f"Next, for whom to keep: warroom retain {where} --team TEAM")
    return [*lines, f"After editing, check it with: warroom auctions {where}"]


def new(
    folder: str | Path,
    source: str | Path,
    *,
    mega: bool = False,
    releases: bool = False,
    official_list: str | Path | None = None,
    held_on: date | None = None,
    purse_lakh: int | None = None,
    out: Path | None = None,
) -> Findings:
    """Writes `folder` for the auction after `source`, or for the season in the folder's name or in `held_on`.

    Before the league's list is out, `mega` guesses who is kept for a mega auction, and `releases` for a mini one. A
    season that is not shipped is taken for a mega auction if one is due, unless `releases` says otherwise.

    The findings are also saved as `out`. If that fails, the folder is not kept, so the call can be repeated.
    """
    if releases and (mega or official_list):
        raise UserError("--releases guesses the list of a mini auction, so it cannot go with --mega or --list.")
    folder = Path(folder)
    refuse_to_overwrite(folder)
    old, results = open_auction(source), open_results(source)
    league = same_league(old, shipped := shipped_auctions(old.league))
    is_draft = results is None and (bool(official_list) or locate(source).parent != SHIPPED)
    is_draft |= results is None and str(old.season) in folder.name
    season = season_of(held_on) if held_on else _season(folder, old, is_draft, mega, league)
    if is_due := not (mega or releases) and season > max(old.season, shipped[-1].season):
        mega = is_due = mega_is_due(season, [*league, old] if league else [])
    is_later = results is not None or season != old.season
    settings, guesses = next_settings(old, season, is_later, league, mega, held_on, purse_lakh)
    settings = replace(settings, home_country=read_settings(locate(source)).home_country)
    with collecting_warnings() as warned:
        listed = read_list(Path(official_list), settings, old.codes, [*shipped, old]) if official_list else None
        draft = carried = replace(carry_over(old, results, settings, league), guesses=guesses)
        if listed:
            draft = with_list(draft, listed)
        if mega and not (listed and gives_squads(listed, draft.codes)):
            draft = _with_mega_guesses(draft, listed)
        if releases:
            if not is_later:
                raise UserError(f"{old.name} has no results, so --releases has no squads of last season to guess from.")
            chances = release_chances(old, draft.held, settings.date)
            draft = replace(draft, released=likely_releases(draft.held, chances), release_chances=chances)
        with undone_on_failure(folder):
            _write(folder, draft)
            # An --out that was free when the command began may now clash with the folder.
            for output in declared_outputs():
                check_destination(output)
            checked = check_folder(open_folder(folder), warned)
            assumed = _assumptions(old, results is not None, settings, source)
            if is_due:
                assumed.append("A mega auction is due, so this is one. For a mini auction, add --releases.")
            answer = [*checked.answer, *assumed, *_next_steps(draft, len(carried.held), listed, folder)]
            findings = replace(checked, title=f"Wrote {folder}, for the {settings.season} season", answer=answer)
            if out:
                save(findings, out)
    return findings
