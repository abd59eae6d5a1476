"""Auction day and practice by mouse or touch alone, mounted under a path and behind a token, over loopback."""

import threading
from dataclasses import replace

import pytest
import uvicorn
from fastapi import FastAPI
from playwright.sync_api import expect

from scenarios.history.entries import Passed, Sold
from scenarios.live.guard import Guard
from scenarios.live.serving import listen
from scenarios.live.web import day_routes
from simulator.records.auctions import open_auction

LAPTOP = {"viewport": {"width": 1366, "height": 700}}
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
# Each element with text that is under 12 pixels, cut short or off the screen.
UNREADABLE = """() => [...document.querySelectorAll("body *")].filter((one) =>
    one.checkVisibility() && [...one.childNodes].some((node) => node.nodeType === 3 && node.data.trim())
    && (parseFloat(getComputedStyle(one).fontSize) < 12 || one.getBoundingClientRect().right > 390
        || one.scrollWidth > one.clientWidth + 1)).map((one) => one.outerHTML)"""


@pytest.fixture
def screens(chromium):
    """Serves a day at /day/ as if to a network, and gives a function that opens it on a new device."""
    servers, errors = [], []

    def serve(day):
        app, listener = FastAPI(), listen("127.0.0.1", 0)
        app.mount("/day", day_routes(day))
        server = uvicorn.Server(uvicorn.Config(Guard(app, "0.0.0.0", "secret"), log_level="error", ws="none"))
        servers.append((server, thread := threading.Thread(target=server.run, args=([listener],))))
        thread.start()
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"

        def screen(device):
            page = chromium.new_context(**device).new_page()
            page.on("pageerror", errors.append)
            assert page.goto(f"{address}/day/").status == 401
            page.goto(f"{address}/?token=secret")
            page.goto(f"{address}/day/")
            return page

        return screen

    yield serve
    for context in chromium.contexts:
        context.close()
    for server, thread in servers:
        server.should_exit = True
        thread.join()
    assert errors == []


def presser(page, device):
    """Presses buttons by name, and then waits for the page to say what it did."""

    def press(*names, within="body", said=None):
        for name in names:
            button = page.locator(within).get_by_role("button", name=name, exact=within == "#keypad").first
            button.tap() if device is PHONE else button.click()
        if said:
            expect(page.locator("#said")).to_contain_text(said)
            page.wait_for_function("() => waiting === 0")
        if device is PHONE:
            assert page.evaluate(UNREADABLE) == []

    return press


@pytest.mark.parametrize("device", [LAPTOP, PHONE], ids=["mouse", "touch"])
def test_a_day_is_recorded_and_corrected_without_a_keyboard_while_a_second_screen_follows(day, screens, device):
    screen = screens(day)
    page, wall = screen(device), screen(LAPTOP)
    press = presser(page, device)
    press("Call Jos Buttler", said="Jos Buttler is on the block")
    press("Raise the ask", "Raise the ask", said="The ask is 2.20 cr")
    press("GT", within=".actions", said="to GT at 2.20 cr")
    press("LSG", within=".actions", said="over LSG")
    press("Fix Jos Buttler")
    press(*"15.8", "Enter", within="#keypad", said="off the bid ladder")
    press("Keypad")
    page.select_option("#players", label="Vaibhav Suryavanshi")
    press("Enter", within="#keypad", said="Vaibhav Suryavanshi is on the block")
    press("Lock", said="locked")
    expect(wall.locator("#instructions")).to_contain_text("Vaibhav Suryavanshi locked")
    press("Take back", said="neither locked")
    press("Unsold", said="unsold")
    press("Undo", said="Undone: Vaibhav")
    assert day.now.journal.effective.hammers == [Sold("jos-buttler", "GT", 1580, underbidder="LSG")]
    expect(wall.locator("#ledger")).to_contain_text("off the ladder")
    page.locator("#room tr", has_text="GT").click()
    expect(page.locator("#told")).to_contain_text("Jos Buttler")


def test_control_z_clears_a_typo_and_every_entry_can_be_seen(day, screens):
    day.record(*(Passed(lot.player.key) for lot in day.auction.lots[:30]))
    page = screens(day)(LAPTOP)
    page.keyboard.type("gt 1x")
    page.keyboard.press("Control+z")
    expect(page.locator("#line")).to_have_value("")
    page.locator("#ledger tr").last.scroll_into_view_if_needed()
    page.keyboard.type("warner\n")
    expect(page.locator("#name")).to_have_text("David Warner")
    expect(page.locator("#ledger tr", has_text="Jos Buttler")).to_be_in_viewport()
    assert len(day.now.journal.effective.hammers) == 30
    page.keyboard.type("help\n")
    expect(page.locator("#help")).to_be_visible()


def test_a_practice_by_touch_ends_in_a_debrief_and_control_p_still_prints_a_plan(quick_only, begin, screens):
    auction = open_auction("2025")
    short = replace(auction, lots=auction.lots[:24], rules=replace(auction.rules, called_in_full=None))
    page = screens(begin(practice="market", auction=short))(PHONE)
    press, name = presser(page, PHONE), page.inner_text("#name")
    press("Bid 2.00", said=f"hold the bid for {name}")
    press("Pass", said="Pass")
    expect(page.locator("#news")).to_contain_text(f"We lost {name}")
    press("Finish")
    press("Enter", within="#keypad", said="The plan finished")
    expect(page.locator("#ours")).to_contain_text("cannot field a side")
    with page.expect_popup(timeout=120_000) as opened:
        page.keyboard.press("Control+p")
    expect(opened.value.locator("h1")).to_contain_text("The plan for CSK")
