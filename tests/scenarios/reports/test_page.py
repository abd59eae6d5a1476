import re
from dataclasses import replace
from html.parser import HTMLParser

import pandas as pd
import pytest

from scenarios.reports.charts import axis_for, lay_out
from scenarios.reports.columns import DisplayColumn
from scenarios.reports.findings import Chart
from scenarios.reports.glossary import is_specialist
from scenarios.reports.page import as_html
from scenarios.reports.wording import version

KINDS = ("ranges", "bars", "lines", "scatter", "side")


class Page(HTMLParser):
    def __init__(self, findings):
        super().__init__()
        self.tags, self.words, self.links = [], [], []
        self.feed(as_html(findings).decode())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.words.append(data.strip())


def test_the_answer_comes_before_charts_tables_and_provenance(findings):
    words = Page(findings).words
    indices = [words.index(text) for text in ("CSK gain half a win.", "Prices", "Dearest", "Seed", version())]
    assert indices == sorted(indices)


def test_the_page_needs_no_other_file(findings):
    assert Page(findings).links == ["data:,"]
    assert not re.search(rb"https?:|url\(|@import", as_html(findings))


@pytest.mark.parametrize("kind", KINDS)
def test_names_stay_text_in_every_chart_and_table(findings, kind):
    name = '"></title><blink>Singh</blink>'
    findings["players"]["name"] = [name, "Rahul", "Pant"]
    chart = Chart(kind, name, "players", "name", "price_p50_lakh", "price_p10_lakh", "price_p90_lakh", series="name")
    page = Page(replace(findings, title=name, answer=[name], notes=[name], charts=[chart], provenance={"team": name}))
    assert "figure" in page.tags
    assert "blink" not in page.tags
    assert name in page.words


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("wins", [[], [0.0], [3.0, 3.0], [None, 2.0], [-1.0, -1.0]])
def test_a_chart_of_little_or_nothing_still_gives_a_page(findings, kind, wins):
    table = pd.DataFrame({"lot": range(len(wins)), "wins": wins})
    page = Page(replace(findings, tables={"t": table}, views={}, charts=[Chart(kind, "Wins", "t", "lot", "wins")]))
    assert ("figure" in page.tags) == bool(wins)


def test_a_range_is_drawn_in_proportion_with_the_real_price_in_view():
    prices = {"price_p50_lakh": 1000, "price_p10_lakh": 500, "price_p90_lakh": 2000, "price_lakh": 2700}
    table = pd.DataFrame({"name": ["Pant"], **prices})
    (row,) = lay_out(Chart("ranges", "", "t", "name", *prices), table)["rows"]
    assert [percent / row["dot"] for percent in (*row["ends"], row["cross"])] == pytest.approx([0.5, 2, 2.7], abs=0.01)
    assert 90 < row["cross"] <= 100


def test_ticks_are_round_numbers_in_the_unit_that_people_read():
    axis = axis_for(DisplayColumn.of(pd.DataFrame({"price_lakh": [30, 2700]}), "price_lakh"))
    assert [words for _, words in axis.ticks] == ["0", "5", "10", "15", "20", "25"]


def test_the_axis_of_one_season_stays_near_it():
    axis = axis_for(DisplayColumn.of(pd.DataFrame({"season": [2021]}), "season"))
    assert [words for _, words in axis.ticks] == ["2020", "2021", "2022"]


def test_the_page_opens_on_words_and_keeps_commands_for_the_analyst(findings):
    answer = ["Keep five. Use --keep to insist.", "To plan the auction:", "  warroom plan 2025 --team CSK"]
    told = replace(
        findings,
        title="Against stars-first",
        answer=answer,
        provenance={"field": "stars-first"},
        wins_of="the real squads",
    )
    header, _, rest = as_html(told).decode().partition("<body>")[2].partition("</header>")
    assert all(words in header for words in ("Keep five.", "the real squads", "pays extra for the dearest names"))
    for command in ("Use --keep to insist.", *answer[1:]):
        assert command not in header
        assert command in rest.partition("For the analyst")[2]


def test_a_specialist_column_that_the_title_names_is_on_view():
    assert is_specialist("mvp", "By impact")
    assert not is_specialist("mvp", "By mvp")
