"""Rebuilding the shipped match totals from Cricsheet's zips."""

import json
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from simulator.records.matches.cricsheet import LONG_FORM, TWENTY20, Match, decode
from simulator.records.matches.scorecard import PlayerTotals, score
from simulator.records.matches.store import SHIPPED_LONG_FORM, SHIPPED_MATCHES, tabulate, write_whole
from simulator.records.matches.win_chance import FITTED_BEFORE, WEIGHTS_FILE, Play, fit_weights

_SMALLEST = 19  # zstd's level: slow to write, and as quick to read


def _matches(folders: Sequence[Path]) -> Iterator[tuple[str, Match]]:
    for path in (path for folder in folders for path in sorted(folder.glob("*.zip"))):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                if name.endswith(".json"):
                    yield Path(name).stem, decode(archive.read(name))


def _early_innings(folders: Sequence[Path]) -> Iterator[tuple[Play, bool]]:
    """The innings of men's T20s won without the help of a rain rule, and whether the batting side won."""
    for _, match in _matches(folders):
        info = match.info
        if (
            max(info.dates) < FITTED_BEFORE
            and info.match_type in TWENTY20
            and info.gender == "male"
            and info.outcome.winner
            and not info.outcome.method
        ):
            totals = PlayerTotals(match)
            yield from (
                (play, side == info.outcome.winner) for play, side in zip(totals.plays, totals.sides, strict=False)
            )


def rebuild_matches(folders: Sequence[Path]) -> int:
    """Refits the win logit and rewrites the shipped totals from the zips in these folders. Returns how many matches."""
    weights = fit_weights(_early_innings(folders))
    cards = [score(match_id, match, weights) for match_id, match in _matches(folders)]
    # Of two copies of a match, the higher revision is kept, and else the one read first.
    cards.sort(key=lambda card: -card.facts["revision"])
    latest = {card.facts["match_id"]: card for card in reversed(cards)}
    matches = tabulate(list(latest.values()))
    matches = matches.sort_by([("gender", "ascending"), ("date", "ascending"), ("match_id", "ascending")])
    is_long_form = pc.is_in(matches["competition"], pa.array(LONG_FORM.values()))
    WEIGHTS_FILE.write_text(json.dumps(weights.tolist()) + "\n", encoding="utf-8")
    write_whole(matches.filter(pc.invert(is_long_form)), SHIPPED_MATCHES, _SMALLEST)
    write_whole(matches.filter(is_long_form), SHIPPED_LONG_FORM, _SMALLEST)
    return len(matches)
