from io import BytesIO

import pandas as pd
import pytest
from pypdf import PdfReader

from scenarios.reports.findings import Findings, TableView
from scenarios.reports.page import as_html

SHOWN = ("name", "position", "team", "set", "base_price_lakh", "walk_away_lakh", "pbt")


@pytest.fixture
def opened(chromium):
    """A page of 120 made-up players. One in four plays for MI, and every one has `mi` inside or before some word."""
    table = pd.DataFrame(
        {
            "name": ["Zoë Miller", *(f"Sunil Shami {number}" for number in range(119))],
            "position": "middle-order batter",
            "team": ["CSK", "MI", "RR", "GT"] * 30,
            "set": "BA1",
            "base_price_lakh": 200,
            "walk_away_lakh": range(300, 1500, 10),
            "pbt": 1.5,
            "former_team": "MI",
        }
    )
    findings = Findings("The plan", ["Buy."], {"targets": table}, {"targets": TableView("Targets", SHOWN)})

    def open_page(**device):
        page = chromium.new_page(**device)
        page.set_content(as_html(findings).decode())
        return page

    return open_page


def test_find_takes_whole_words_and_then_their_starts_in_the_columns_on_view(opened):
    page = opened()
    for sought, rows in [("MI", 30), ("mil", 1), ("zoe csk", 1), ("hami", 0), ("3.10", 1)]:
        page.fill("[type=search]", sought)
        assert page.locator("tbody tr:visible").count() == rows, sought
    page.fill("[type=search]", "MI")
    page.check(".all-columns")
    assert page.locator("tbody tr:visible").count() == 120


def test_every_printed_sheet_of_a_table_has_its_headings(opened):
    page = opened()
    page.get_by_role("button", name="Walk-away").press("Enter")
    sheets = [sheet.extract_text() for sheet in PdfReader(BytesIO(page.pdf())).pages]
    with_rows = [text for text in sheets if "Shami" in text]
    assert len(with_rows) >= 2
    assert all("Base price" in text for text in with_rows)
    assert "14.90" in with_rows[0]


def test_on_a_phone_every_figure_is_on_the_screen_under_its_heading(opened):
    page = opened(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True)
    page.get_by_role("button", name="Walk-away").tap()
    cells = page.locator("tbody tr").first.locator("td:visible")
    assert max(box["x"] + box["width"] for box in (cell.bounding_box() for cell in cells.all())) <= 390
    assert (cells.last.inner_text(), cells.last.get_attribute("data-heading")) == ("14.90", "Walk-away (cr)")


def test_a_specialist_column_is_held_back_and_explained_when_shown(opened):
    page = opened()
    assert "PBT" not in page.inner_text("main")
    assert "BA batters" in page.inner_text("main")
    page.check(".all-columns")
    assert "Batting points (PBT)" in page.inner_text("thead")
    assert "points for his batting record" in page.inner_text("main")
