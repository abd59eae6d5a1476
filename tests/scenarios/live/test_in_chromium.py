import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from simulator.records.auctions import open_auction, open_results


@pytest.fixture
def start(tmp_path):
    """Runs the command, and gives its process and the page's address."""
    servers = []

    def started(port):
        command = [sys.executable, "-c", "from scenarios.cli.app import main; main()", "live", "2025", "--team", "CSK"]
        command += ["--journal", str(tmp_path / "csk.db"), "--port", port, "--no-browser"]
        servers.append(server := subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return server, next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))

    yield started
    for server in servers:
        server.kill()
        server.communicate()


def test_a_real_stretch_by_keyboard_undo_across_sets_kill_and_resume(start, chromium):
    browser = chromium.new_context(viewport={"width": 1366, "height": 700})
    auction, sales = open_auction("2025"), open_results("2025").sales[:8]
    server, address = start("0")
    page, wall, elsewhere, errors = browser.new_page(), browser.new_page(), [], []
    page.on("request", lambda request: request.url.startswith(address) or elsewhere.append(request.url))
    page.on("pageerror", errors.append)
    wall.goto(address)
    page.goto(address)
    keys = page.keyboard

    def record(sale):
        name = auction.players[auction.index_of[sale.player]].name
        keys.type(f"{name.split()[-1][:3] if name != 'Arshdeep Singh' else 'ars'}\n")
        expect(page.locator("#name")).to_have_text(name)
        keys.type(f"{'rtm' if sale.rtm else sale.team.lower()} {sale.price_lakh / 100}\n\n")  # a double press
        expect(page.locator("#ledger tr").first).to_contain_text(name)

    record(sales[0])
    keys.press("5")
    expect(page.locator("#choices")).to_contain_text("over LSG")
    expect(page.locator("#ledger")).not_to_contain_text("LSG")
    keys.press("Enter")
    expect(page.locator("#ledger tr").first).to_contain_text("to GT at 15.75 cr, over LSG")
    for sale in sales[1:]:
        record(sale)
    expect(wall.locator("#sold")).to_have_text("8")
    expect(wall.locator("#room tr", has_text="PBKS")).to_contain_text("47.75")  # 110.50 - 26.75 - 18 - 18

    # Livingstone and Chahal were of the second set, Starc and Arshdeep of the first.
    for _ in range(4):
        keys.press("Control+z")
    expect(page.locator("#name")).to_have_text("Arshdeep Singh")
    expect(wall.locator("#room tr", has_text="PBKS")).to_contain_text(re.compile(r"83\.75[^●]*●●●●\s*$"))

    keys.type("rr 45\n")
    expect(page.locator("#said")).to_contain_text("it has only 41.00 cr left")
    keys.press("Escape")
    expect(page.locator("#basis")).not_to_contain_text("playing it out")
    keys.press("ArrowUp")
    keys.press("ArrowUp")
    expect(page.locator("#ask")).to_have_text("at 2.20 cr")
    expect(page.locator("#basis")).to_contain_text("frozen")
    page.wait_for_selector("main:not([data-working])")
    before = page.inner_text("main")

    server.kill()
    expect(page.locator("#lost")).to_be_visible()
    start(address.rsplit(":")[-1].strip("/"))
    expect(page.locator("#lost")).to_be_hidden()
    page.reload()
    page.wait_for_selector("main:not([data-working])")
    assert page.inner_text("main") == before
    assert page.inner_text("#room") in before

    # A line begun in one tab is not applied to whoever another tab has since called.
    wall.keyboard.type("pbks 18")
    keys.type("rtm 18\nsta\n")
    expect(wall.locator("#name")).to_have_text("Mitchell Starc")
    wall.keyboard.press("Enter")
    expect(wall.locator("#said")).to_contain_text("Not recorded")
    expect(page.locator("#sold")).to_have_text("5")
    assert (elsewhere, errors) == ([], [])
