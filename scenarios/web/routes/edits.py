"""The routes of the two panels that edit: one player's, and the brief's."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, Response

from scenarios.live.web import player_groups
from scenarios.web.controls import prices
from scenarios.web.editing.edits import Edit, Outdated, apply_edit
from scenarios.web.editing.scouting import note_on
from scenarios.web.opinions import read_opinions
from scenarios.web.rendering import html
from scenarios.web.session import CurrentSession, Files, Form
from scenarios.web.views.players import card_question
from scenarios.web.workspace import TeamFiles
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.squad.brief import Brief
from simulator.valuation.scouting import Report

router = APIRouter()

# The prices for a win on offer, as multiples of the default.
_WIN_PRICES = (0.25, 0.5, 0.75, 1.25, 1.5, 2, 3, 5, 10)


def _player_panel(files: TeamFiles, key: str, typed_note: str | None = None) -> dict[str, Any]:
    revision, opinions, index = files.revision, read_opinions(files), files.index_of(key)
    auction, held = files.auction, files.auction.held_at(index)
    note = note_on(files, index) if key in opinions.reports else ""
    return {
        "revision": revision,
        "opinions": opinions,
        "index": index,
        "player": auction.players[index],
        "held": held,
        "report": opinions.reports.get(key, Report(key)),
        "note": note if typed_note is None else typed_note,
        "prices": [] if held else prices(auction, auction.lots[index].base_price_lakh),
        "groups": player_groups(auction),
    }


def _brief_panel(files: TeamFiles) -> dict[str, Any]:
    usual = Brief().lakh_per_win(files.auction)
    return {
        "revision": files.revision,
        "opinions": read_opinions(files),
        "usual_win_price": usual,
        "win_prices": [crore(float(f"{usual * times:.2g}")) for times in _WIN_PRICES],
        "prices": prices(files.auction),
    }


def _edit_of(form: Mapping[str, str]) -> Edit:
    return Edit(*(form.get(name, "") for name in ("revision", "what", "value", "player")))


@router.get("/{auction}/{team}/drawer")
def drawer(player: str, files: Files, session: CurrentSession) -> Response:
    """A player's panel, above a place for his card, on which work begins at once."""
    session.ask(card_question(files, files.written_name(files.index_of(player))))
    return html("drawer.html", files=files, refusal="", **_player_panel(files, player))


@router.get("/{auction}/{team}/panel")
def panel(files: Files, player: str = "") -> Response:
    values = _player_panel(files, player) if player else _brief_panel(files)
    return html("player_panel.html" if player else "brief_panel.html", files=files, refusal="", **values)


@router.put("/{auction}/{team}/edit")
def edit(files: Files, session: CurrentSession, form: Form) -> Response:
    """Makes the edit, and answers with the panel that it came from. A note that was refused stays in its box."""
    wanted, refusal, status = _edit_of(form), "", 200
    try:
        apply_edit(files, wanted)
        session.look_ahead(files)
    except UserError as mistake:
        refusal, status = str(mistake), 409 if isinstance(mistake, Outdated) else 422
    headers = {} if refusal else {"HX-Trigger": "edited"}
    if form.get("panel") == "brief":
        return html(
            "brief_panel.html", status=status, headers=headers, files=files, refusal=refusal, **_brief_panel(files)
        )
    values = _player_panel(files, wanted.player, wanted.value if refusal and wanted.what == "notes" else None)
    return html("player_panel.html", status=status, headers=headers, files=files, refusal=refusal, **values)
