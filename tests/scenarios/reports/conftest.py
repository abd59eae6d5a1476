from datetime import date

import numpy as np
import pandas as pd
import pytest

from scenarios.reports.findings import Chart, Findings, TableView


@pytest.fixture
def findings():
    """Made-up findings, with names that a page, a terminal or a spreadsheet might read as markup or formulas."""
    players = pd.DataFrame(
        {
            "list_no": [1, 2, np.nan],
            "name": ["=1+1", "<b>Bold</b> [red]Singh", "Zoë\x1b[2J"],
            "p_sold": [0.999, 0.5, 0.001],
            "price_p50_lakh": [1575.4, 30, np.nan],
            "price_p10_lakh": [1000, 30, np.nan],
            "price_p90_lakh": [2000, 50, np.nan],
            "overseas": [True, False, False],
            "fallbacks": [["A", "B"], [], None],
        }
    )
    teams = pd.DataFrame(
        {
            "team": ["CSK", "MI"],
            "wins_change": [0.5, -0.25],
            "wins_change_low": [0.25, -0.5],
            "wins_change_high": [1.0, np.inf],
            "day": [date(2024, 11, 24), None],
        }
    )
    return Findings(
        "A <i>made-up</i> auction",
        ["CSK gain half a win."],
        {"players": players, "teams": teams},
        {"players": TableView("Dearest", ("name", "p_sold", "price_p50_lakh")), "teams": TableView("Teams")},
        [Chart("ranges", "Prices", "players", "name", "price_p50_lakh", "price_p10_lakh", "price_p90_lakh")],
        ["Prices are given a sale."],
        {"auction": "2025", "seed": 7},
    )
