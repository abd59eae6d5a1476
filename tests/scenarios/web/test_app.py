"""The app over HTTP and in Chromium. They are in one file so that they share two worker processes."""

import html
import io
import re
import shlex
import subprocess
import sys
import threading
import time
from pathlib import Path

import pandas as pd
import pypdf
import pytest
import uvicorn
from fastapi.testclient import TestClient
from playwright.sync_api import expect
from starlette.datastructures import QueryParams

from scenarios.history.journal import read_journal
from scenarios.live.serving import listen
from scenarios.reports.findings import Findings
from scenarios.web.app import build_app
from scenarios.web.controls import Choices
from scenarios.web.days import Days
from scenarios.web.jobs import JobQueue
from scenarios.web.plan_changes import ShownPlan, changes_between
from scenarios.web.session import Session
from scenarios.web.views import VIEWS
from scenarios.web.worker import Question
from scenarios.web.workspace import Workspace
from simulator.engine.batches import Effort

pytestmark = pytest.mark.filterwarnings("ignore::simulator.records.files.problems.InputWarning")

LAPTOP = {"viewport": {"width": 1366, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
# Each element with text that is under 12 pixels or off the side of the screen.
UNREADABLE = """() => [...document.querySelectorAll("body *:not(option, svg *)")].filter((one) =>
    [...one.childNodes].some((node) => node.nodeType === 3 && node.data.trim()) && one.checkVisibility()
    && (parseFloat(getComputedStyle(one).fontSize) < 12 || one.getBoundingClientRect().right > 391)
    ).map((one) => one.outerHTML)"""
FEW_RUNS = 20


class FewRuns(JobQueue):
    """Plays each study on few runs, to keep the tests quick."""

    def ask(self, question):
        return super().ask(Question(**{**vars(question), "runs": question.runs or FEW_RUNS}))


@pytest.fixture(scope="module")
def queues():
    both = FewRuns(1), FewRuns(1)
    yield both
    for queue in both:
        queue.close()


@pytest.fixture
def session(queues, tmp_path, monkeypatch):
    """In an empty folder. It works on a plan only when one is asked for."""
    monkeypatch.setattr(Session, "look_ahead", lambda *_: None)
    opened = Session(Workspace(tmp_path), Days(Effort(FEW_RUNS, jobs=1)), *queues)
    yield opened
    opened.days.close()


@pytest.fixture
def client(session):
    return TestClient(build_app(session), "http://127.0.0.1")


@pytest.fixture
def serve(session):
    """Serves the app on loopback, and gives its address. With a token it behaves as if it were open to a network."""
    servers = []

    def started(token=None, port=0):
        listener, app = listen("127.0.0.1", port), build_app(session, "0.0.0.0" if token else "127.0.0.1", token)
        server = uvicorn.Server(uvicorn.Config(app, log_level="error", ws="none", timeout_graceful_shutdown=1))
        servers.append((server, thread := threading.Thread(target=server.run, args=([listener],))))
        thread.start()
        return f"http://127.0.0.1:{listener.getsockname()[1]}"

    yield started
    for server, thread in servers:
        server.should_exit = True
        thread.join()


@pytest.fixture
def screen(chromium, serve):
    contexts, errors = [], []

    def opened(address, device=LAPTOP):
        contexts.append(chromium.new_context(**device))
        page = contexts[-1].new_page()
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        page.goto(address)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert errors == []


def link(page, name):
    return page.get_by_role("link", name=name, exact=True).first


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).first


def choose(page, label, value):
    """Waits for the page's scripts, which a person cannot outrun but a test can."""
    page.wait_for_load_state()
    page.get_by_label(label, exact=True).select_option(value)


def settle(page):
    for _ in range(2):  # the first wait may be answered by the page that is being left
        page.wait_for_load_state()
        expect(page.locator("progress:visible")).to_have_count(0, timeout=300_000)


def test_a_coach_goes_from_an_empty_folder_to_a_printed_plan_and_a_practice_debrief_by_mouse(serve, screen, tmp_path):
    page = screen(serve())
    link(page, "IPL 2026").click()
    page.get_by_role("link", name="Chennai Super Kings").click()
    link(page, "Plan").click()
    settle(page)
    targets = page.locator("#result section", has_text="Targets, in order")
    name = targets.locator("a").first.inner_text()
    targets.locator("a").first.click()
    button(page, "Exclude").click()
    expect(button(page, "Exclude")).to_have_attribute("aria-pressed", "true")
    button(page, "Close").click()
    expect(page.locator(".changes div", has_text="No longer targets")).to_contain_text(name)
    expect(page.locator(".changes .chip")).to_have_text(f"{name}: Excluded")
    settle(page)
    assert f'exclude = ["{name}"]' in (tmp_path / "csk-2026-brief.toml").read_text()

    page.evaluate("() => { window.print = () => { window.printed = true } }")
    button(page, "Print").click()
    assert page.evaluate("window.printed")
    printed = " ".join(sheet.extract_text() for sheet in pypdf.PdfReader(io.BytesIO(page.pdf())).pages)
    assert all(words in printed for words in ("The plan for CSK", "Walk-away", targets.locator("a").first.inner_text()))
    assert not any(words in printed for words in ("Retention", "Save as page", "quick answer"))

    link(page, "Auction day").click()
    settle(page)
    button(page, "Practise against simulated rivals").click()
    first = page.inner_text("#name")
    button(page, "Pass").click()
    expect(page.locator("#name")).not_to_have_text(first)
    setup = read_journal(tmp_path / "csk-2026-practice-1.db").setup
    assert [setup.auction.players[index].name for index in setup.brief.exclude] == [name]
    button(page, "Finish…").click()
    button(page, "Enter").click()
    expect(page.locator("#ours")).to_contain_text("wins, ranked", timeout=300_000)
    expect(page.locator("#ours")).to_contain_text("Bought by the plan")
    expect(page.locator("#planned")).to_contain_text("wins, ranked")
    assert name not in page.inner_text("#ours") + page.inner_text("#planned")
    link(page, "Back").click()
    expect(link(page, "Practice 1")).to_be_visible()


def test_a_phone_with_the_token_can_read_and_tap_every_view(serve, screen, tmp_path):
    address = serve("secret")
    page = screen(f"{address}/2026/CSK/players", PHONE)
    expect(page.locator("body")).to_contain_text("needs its token")
    page.goto(f"{address}/?token=secret")

    def tap(target):
        target.tap()
        settle(page)
        assert page.evaluate(UNREADABLE) == []

    tap(link(page, "IPL 2026"))
    tap(page.get_by_role("link", name="Chennai Super Kings"))
    tap(link(page, "Cameron Green"))
    tap(button(page, "B"))
    expect(page.locator("#card")).to_contain_text("Grade B")
    assert page.evaluate(UNREADABLE) == []
    tap(link(page, "Compare with others"))
    page.wait_for_load_state()
    page.get_by_label("Add a player").select_option("Venkatesh Iyer")
    expect(page.locator("h1")).to_have_text("Cameron Green v Venkatesh Iyer")
    expect(page.locator(".table").first).not_to_have_class(re.compile("stacked"))  # they stay side by side
    for name in ("Plan", "Rivals", "Auction day", "Files", "What if", "A purse changes"):
        tap(link(page, name))
    page.get_by_label("Team").select_option("CSK")
    page.get_by_label("Change").select_option(label="10.00 cr more")
    tap(button(page, "Add"))
    expect(page.locator("h1")).to_contain_text("CSK have 10.00 cr more")
    tap(link(page, "Replay"))
    page.get_by_label("Lot", exact=True).select_option(
        page.locator("option", has_text="Cameron Green").get_attribute("value")
    )
    expect(page.locator(".outcome")).to_have_text("Sold to KKR for 25.20 cr")
    tap(button(page, "Next lot →"))
    expect(page.locator(".purses li", has_text="KKR")).to_contain_text("39.10 cr")  # 64.30 less his price


def test_two_tabs_do_not_overwrite_each_other_and_each_follows_the_other(serve, screen, tmp_path):
    address = f"{serve()}/2026/CSK/players"
    one, other = screen(address), screen(address)
    other.get_by_label("Find in For sale").fill("green")
    link(one, "Venkatesh Iyer").click()
    link(other, "Cameron Green").click()
    other.get_by_label("Note", exact=True).fill("<b>Bats at three</b>")
    button(one, "Lock").click()
    expect(button(one, "Lock")).to_have_attribute("aria-pressed", "true")
    button(other, "Save note").click()
    expect(other.locator(".refusal")).to_contain_text("changed elsewhere")
    assert not (tmp_path / "csk-2026-scouting.csv").exists()
    button(other, "Save note").click()  # what was typed is still there
    expect(one.locator("#result tr", has_text="Cameron Green").locator(".mark")).to_have_text("Note")
    expect(other.locator("#result tr", has_text="Cameron Green").locator(".mark")).to_have_text("Note")
    expect(other.locator("#result tr", has_text="Venkatesh Iyer")).to_be_hidden()  # Find still holds
    assert "<b>Bats at three</b>" in (tmp_path / "csk-2026-scouting.csv").read_text()
    assert "Venkatesh Iyer" in (tmp_path / "csk-2026-brief.toml").read_text()


# The command itself, which dies when the new brief is written but has not yet taken the place of the old.
DIES_IN_AN_EDIT = """
import os, signal
from scenarios.cli.app import main
from scenarios.web.editing import edits
from contextlib import contextmanager

@contextmanager
def dying(*paths, real=edits.atomic_write):
    with real(*paths) as file:
        yield file
        file.flush()
        os.kill(os.getpid(), signal.SIGKILL)

edits.atomic_write = dying
main("open 2026 --team CSK --port 0 --no-browser --jobs 1".split())
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_kill_during_an_edit_loses_nothing_and_the_page_carries_on(serve, screen, tmp_path, monkeypatch):
    (brief := tmp_path / "csk-2026-brief.toml").write_text(before := '# Ours\nlock = ["Cameron Green"]\n')
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))
    with subprocess.Popen([sys.executable, "-c", DIES_IN_AN_EDIT], cwd=tmp_path, stdout=subprocess.PIPE) as server:
        try:
            address = next(found[0] for line in server.stdout if (found := re.search(r"http://\S+/", line.decode())))
            page = screen(f"{address}2026/CSK/player?name=Venkatesh+Iyer")
            button(page, "Exclude").click()
            expect(page.locator("#trouble")).to_contain_text("No answer")
        finally:
            server.kill()
    assert brief.read_text() == before
    serve(port=int(address.rstrip("/").rpartition(":")[2]))
    expect(page.locator("#trouble")).to_be_hidden()
    button(page, "Exclude").click()
    expect(button(page, "Exclude")).to_have_attribute("aria-pressed", "true")
    assert brief.read_text() == f'{before}exclude = ["Venkatesh Iyer"]\n'
    assert [path.name for path in tmp_path.iterdir()] == [brief.name]


def test_an_upload_is_corrected_by_pointing_and_the_table_that_it_replaces_is_kept(serve, screen, tmp_path):
    (tmp_path / "csk-2026-scouting.csv").write_text(old := "Player,Grade\nVenkatesh Iyer,D\n")
    page = screen(f"{serve()}/2026/CSK/files")
    table = {"name": "views.csv", "mimeType": "text/csv", "buffer": b"Who,Worth\nCameron Green,120\n"}
    page.get_by_label("Choose a scouting table").set_input_files(table)
    expect(page.locator(".refusal")).to_contain_text("no column for name")
    choose(page, "Who", "name")
    expect(page.locator(".notice")).to_contain_text(["not understood, and so not used: 'Worth'"])
    assert "columns.toml" not in "".join(page.locator(".notice:not(.refusal)").all_inner_texts())
    choose(page, "Worth", "impact")
    expect(page.locator("main")).to_contain_text("'Worth' as impact")
    page.wait_for_load_state()
    expect(page.locator(".own-edits li")).to_have_text("Venkatesh Iyer · Grade: D")
    button(page, "Use it, and keep these edits").click()
    expect(page.locator("#result tr", has_text="Venkatesh Iyer").locator(".mark").first).to_have_text("Grade D")
    expect(page.locator("#result tr", has_text="Cameron Green").locator(".mark").first).to_have_text("Impact 120")
    assert (tmp_path / "csk-2026-scouting.columns.toml").read_text() == 'Who = "name"\nWorth = "impact"\n'
    assert (tmp_path / "uploads/csk-2026-scouting-replaced.csv").read_text() == old


def test_an_uploaded_list_becomes_an_auction_on_offer(client, tmp_path):
    rows = b"Player,Role,Country,Base price (cr)\nCameron Green,All-rounder,Australia,2\nNew Boy,Bowler,India,0.3\n"
    reading = client.put("/2025/CSK/uploads/list?name=../../pool.csv", content=rows).headers["hx-redirect"]
    assert "2 players are listed" in client.get(reading).text
    chosen = client.put("/2025/CSK/uploads/list/used?name=pool.csv").headers["hx-redirect"]
    assert 'href="/pool-auction/CSK/players"' in client.get(chosen).text
    assert sorted(path.name for path in tmp_path.iterdir()) == ["pool-auction", "uploads"]


def test_what_changed_gives_no_walk_away_price_for_a_player_who_has_been_locked():
    def shown(basis, limits):
        targets = {"list_no": [1, 2], "name": ["Ann", "Bea"], "basis": [basis, "quick"], "walk_away_lakh": limits}
        tables = {"targets": targets, "lineup": {"name": ["Ann"]}, "outlook": {"wins": [7], "spent_lakh": [900]}}
        return ShownPlan(basis, [], Findings("", [], {name: pd.DataFrame(t) for name, t in tables.items()}), True)

    assert changes_between(shown("quick", [500, 400]), shown("locked", [6000, 300])).prices == {"Bea": (400, 300)}


def decide(client, session, address, button):
    """Presses a decision's button, on the page at this address."""
    path, _, query = address.partition("?")
    revision = session.workspace.team_files(*path.split("/")[1:3]).revision
    return client.put(f"{path}/decided?{query}", data={"button": button, "revision": revision})


def test_a_trade_and_a_keep_list_lead_to_a_plan_for_the_next_season(client, session, tmp_path):
    def fees(auction):
        opened = session.workspace.open(auction).auction
        return {held.player.name: held.fee_lakh for held in opened.held if held.team == "RR"}

    (tmp_path / "rr-2027-brief.toml").write_text(brief := '# Ours\nmax_price = "16 cr"\n')
    (tmp_path / "rr-2027-scouting.csv").write_text(scouting := "Player,Grade\nPrince Yadav,A\n")
    deal = "/2027/RR/trades?add=give&part=Sandeep+Sharma&add=get&part=Prince+Yadav"
    assert decide(client, session, deal, "Plan after deal 1").headers["hx-redirect"] == "/2027-traded/RR/plan"
    assert fees("2027-traded").keys() ^ fees("2027").keys() == {"Sandeep Sharma", "Prince Yadav"}
    assert (tmp_path / "rr-2027-traded-brief.toml").read_text() == brief
    assert (tmp_path / "rr-2027-traded-scouting.csv").read_text() == scouting

    assert client.put("/2027-traded/RR/next").headers["hx-redirect"] == "/2028-forecast/RR/retention"
    assert session.workspace.open("2028-forecast").auction.rules.mega
    terms = "add=refuses&part=Riyan+Parag&add=keep&part=Prince+Yadav&add=ask&part=Prince+Yadav&part=12.00+cr"
    kept = decide(client, session, f"/2028-forecast/RR/retention?{terms}", "Plan with this list")
    assert kept.headers["hx-redirect"] == "/2028-forecast-kept/RR/plan"
    assert ("Riyan Parag" in fees("2028-forecast-kept"), fees("2028-forecast-kept")["Prince Yadav"]) == (False, 1200)


def test_a_decision_that_clashes_with_the_scouting_is_refused_and_leaves_nothing(client, session, tmp_path):
    (tmp_path / "csk-2026-scouting.csv").write_text("Player,Expected price\nMatheesha Pathirana,9 cr\n")
    refused = decide(
        client, session, "/2026/CSK/whatif?add=withdraw&part=Matheesha+Pathirana", "Plan with these changes"
    )
    assert refused.status_code == 422
    assert "row 2: Unknown player 'Matheesha Pathirana'" in html.unescape(refused.text)
    assert [path.name for path in tmp_path.iterdir()] == ["csk-2026-scouting.csv"]


def test_auction_day_takes_a_later_edit_and_is_resumed_after_a_restart(client, session, tmp_path):
    page = client.put("/2026/CSK/day/real").headers["hx-redirect"]
    for revision, text in enumerate(["cameron green", "kkr 25.2"]):
        assert client.post(f"{page}api/line", json={"revision": revision, "text": text}).status_code == 200
    (tmp_path / "csk-2026-brief.toml").write_text('exclude = ["Ravi Bishnoi"]\n')
    client.put("/2026/CSK/day/real")
    session.days.close()
    session.days = Days(Effort(FEW_RUNS, jobs=1))
    state = client.get(f"{page}api/state").json()
    assert (state["sold"], "Ravi Bishnoi" in str(state["instructions"])) == (1, True)


def test_an_export_is_the_file_that_the_command_on_the_screen_writes(client, warroom, tmp_path):
    (tmp_path / "csk-2026-scouting.csv").write_text("Player,Impact\nRavi Bishnoi,120\n")
    query = "?bowls=spin&origin=home&max_price=8.00+cr&sort=price"
    exported = client.get(f"/2026/CSK/players/page.html{query}")
    shown = re.search(r"<code>warroom (players .*?)</code>", client.get(f"/2026/CSK/players{query}").text)[1]
    assert warroom(*shlex.split(html.unescape(shown)), "--out", tmp_path / "board.html").code == 0
    assert exported.content == (tmp_path / "board.html").read_bytes()


def test_every_choice_on_offer_makes_a_command_that_parses(session):
    from typer.main import get_command

    from scenarios.cli.app import build

    files, commands = session.workspace.team_files("2025", "CSK"), get_command(build()).commands
    for view in VIEWS.values():
        selects, additions = view.selects(files), view.additions(files)

        def option(select, at):
            return [value for group in select.groups.values() for value in group][at]

        pairs = [(select.name, option(select, 0)) for select in selects]
        for kind in additions:
            for at in (0, -1):
                pairs += [("add", kind.name), *(("part", option(part, at)) for part in kind.parts)]
        word, *rest = view.ask(files, Choices.read(QueryParams(pairs), selects, additions)).command
        assert "2025" in commands[word].make_context(word, rest).params.values()


@pytest.mark.parametrize(
    ("method", "address"),
    [
        ("GET", "/2026/CSK/whatif?add=strategy&part=CSK&part=evil.py"),
        ("GET", "/2026/CSK/whatif?add=journal&part=day.db"),
        ("GET", "/choose?auction=.."),
        ("GET", "/2026/CSK/uploads/scouting?name=../evil.py"),
        ("GET", "/2026/CSK/live/evil/"),
        ("PUT", "/2026/CSK/uploads/scouting?name=evil.py"),
    ],
)
def test_no_path_or_strategy_comes_from_the_browser(client, tmp_path, method, address):
    (tmp_path / "evil.py").write_text(code := f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert client.request(method, address, content=code if method == "PUT" else None).status_code == 422
    assert [path.name for path in tmp_path.iterdir()] == ["evil.py"]


def test_the_browser_keeps_styles_and_scripts_but_no_page(client):
    page = client.get("/choose")
    files = re.findall(r'(?:href|src)="(/(?:static|report)/[^"]+)"', page.text)
    assert [client.get(file).headers["cache-control"] for file in files] == ["private, max-age=86400"] * 5
    assert page.headers["cache-control"] == "no-store"


def test_another_site_cannot_edit(client, session, tmp_path):
    form = {"revision": session.workspace.team_files("2026", "CSK").revision, "what": "win_price", "value": "80 cr"}
    assert client.put("/2026/CSK/edit", data=form, headers={"origin": "http://localhost:1"}).status_code == 403
    assert list(tmp_path.iterdir()) == []
    assert client.put("/2026/CSK/edit", data=form | {"panel": "brief"}).status_code == 200


def test_long_work_reports_progress_gives_way_and_is_cancelled(client, session):
    long = session.slow.ask(Question("simulate", {"auction": "2026"}, runs=1_000_000))
    while not long.share_done:
        time.sleep(0.05)
    assert session.slow.ask(Question("auctions", {"auction": "2026"})).result().value.title == "Auction 2026"
    assert "<progress" in client.get(f"/jobs/{long.id}").text
    assert "Cancelled" in client.put(f"/jobs/{long.id}/cancelled").text
    assert (long.ended.is_set(), long.answer) == (True, None)
    assert session.slow.ask(Question("auctions", {"auction": "2025"})).result().value.title == "Auction 2025"


def test_a_worker_that_dies_is_replaced(session):
    assert "stopped unexpectedly" in session.slow.ask(Question("os:_exit", {"status": 1})).result().mistake
    assert session.slow.ask(Question("textwrap:dedent", {"text": " back"})).result().value == "back"


def test_json_needs_a_team(warroom):
    outcome = warroom("open", "2026", "--json")
    assert (outcome.code, "need an auction and --team" in outcome.err) == (2, True)
