"""Draws the app's pages, with the report's own templates for findings."""

import operator
import os
import re
import shlex
import subprocess
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from secrets import token_hex
from typing import Any
from urllib.parse import quote

import pandas as pd
from fastapi.responses import HTMLResponse, Response
from markupsafe import Markup

from scenarios.reports.findings import Findings
from scenarios.reports.page import page_parts, templates_of
from scenarios.web.opinions import Opinions
from scenarios.web.workspace import TeamFiles
from simulator.league.money import crore
from simulator.league.teams import FRANCHISES

# The query in the address of each style and script.
LAUNCH = f"launch={token_hex(4)}"
_MARK = Markup(' <span class="mark {}">{}</span>')
# The end of a note that tells how to write a columns file. In the app, a list beside each column does that.
_COLUMNS_FILE_ADVICE = re.compile(r" (Columns that could be given:|If it runs the other way,) .*\.columns\.toml.*")


def _typed(words: Sequence[object]) -> str:
    """A command as this machine's shell takes it."""
    line = ["warroom", *map(str, words)]
    return subprocess.list2cmdline(line) if os.name == "nt" else shlex.join(line)


TEMPLATES = templates_of(__package__, "scenarios.reports", lstrip_blocks=True, auto_reload=False)
TEMPLATES.filters |= {
    "money": crore,
    "typed": _typed,
    "without_file_advice": lambda note: _COLUMNS_FILE_ADVICE.sub("", note),
    "team_name": lambda code: FRANCHISES.get(code, [code])[0],
    "at": lambda items, indexes: [items[index] for index in indexes],
}
TEMPLATES.globals["launch"] = LAUNCH
TEMPLATES.tests["has"] = operator.contains


def html(template: str, *, status: int = 200, headers: dict[str, str] | None = None, **values: Any) -> HTMLResponse:
    return HTMLResponse(TEMPLATES.get_template(template).render(values), status, headers)


def go_to(address: str) -> Response:
    """Has htmx open another page."""
    return Response(status_code=204, headers={"HX-Redirect": quote(address, safe="/?=&%+")})


def linked_parts(findings: Findings, files: TeamFiles, opinions: Opinions, leading: Sequence[str]) -> dict[str, Any]:
    """The parts of a page of findings, in which each player's name opens his card and has our marks beside it.

    The `leading` tables come first.
    """
    auction = files.auction
    bearers = Counter(player.name for player in auction.players)
    by_name = {player.name: at for at, player in enumerate(auction.players) if bearers[player.name] == 1}
    by_number = {(lot.player.name, lot.list_no): at for at, lot in enumerate(auction.lots)}

    player_link = vars(TEMPLATES.get_template("widgets.html").module)["player_link"]

    def link(name: str, number: Any, text: str) -> str:
        if (at := by_name.get(name, by_number.get((name, number)))) is None:
            return text
        marks = Markup().join(_MARK.format(mark.what, mark.words) for mark in opinions.marks.get(at, ()))
        return Markup(player_link(files, at)) + marks

    def names(table: pd.DataFrame, texts: list[str]) -> list[str]:
        numbers = table["list_no"].fillna(0).tolist() if "list_no" in table else [0] * len(table)
        return list(map(link, table["name"], numbers, texts))

    views = {name: findings.views[name] for name in (*leading, *findings.views) if name in findings.views}
    return page_parts(replace(findings, views=views), names)
