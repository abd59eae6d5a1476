"""A coming auction written as a folder to edit."""

from pathlib import Path

from simulator.records.files.spreadsheets import write_table
from simulator.records.folders import columns
from simulator.records.folders.layout import FILE
from simulator.records.folders.settings import settings_text
from simulator.records.folders.writing import coming_lot_cells, held_cells
from simulator.records.next_auction.draft import Draft

_REMARKS = {
    "increments_lakh": "[from this price, this step]",
    "right_to_match": 'one of "none", "match", "final-raise"',
    "called_in_full": 'the last list number before the accelerated round, "inferred" or "all"',
}


def write_draft(path: Path, draft: Draft) -> None:
    """Writes the folder's files. Cards, slab charges and purses are left to be worked out, so they follow edits."""
    rules = draft.settings.rules
    (path / FILE).write_text(settings_text(draft.settings, _REMARKS | draft.guesses), encoding="utf-8")
    write_table(path / "lots.csv", [coming_lot_cells(lot) for lot in draft.lots])

    squads = []
    inferred = "base_price_lakh how price_lakh" if draft.retentions_guessed else "base_price_lakh"
    for held in draft.held:
        cells = held_cells(held) | {"base_price_lakh": draft.base_prices.of(held.player, held.charge_lakh)}
        if rules.mega or held.charge_lakh == held.fee_lakh:
            cells["charge_lakh"] = None
        cells["inferred"] = inferred
        if draft.release_chances:
            cells["release_chance"] = round(draft.release_chances[held.player.key], 3)
        if held.player.key in draft.released:
            cells |= {"how": columns.RELEASED, "inferred": f"{inferred} how"}
        squads.append(cells)
    first = ["team", "name", "how", *(["release_chance"] if draft.release_chances else [])]
    header = dict.fromkeys([*first, *(squads[0] if squads else ["role", "price_lakh"])])
    write_table(path / "squads.csv", squads, list(header))

    teams = [
        {
            "team": code,
            "purse_lakh": draft.purse(code),
            "worked_out_lakh": draft.purse(code),
            "other_charges_lakh": draft.other_charges.get(code, 0),
        }
        for code in draft.codes
    ]
    write_table(path / "teams.csv", teams, [column.name for column in columns.TEAMS])
