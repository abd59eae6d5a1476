import mimetypes
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from scenarios.history.entries import Sold
from scenarios.live import day as day_module
from scenarios.live.serving import token_for
from scenarios.live.web import build_app
from simulator.engine.batches import Effort
from simulator.records.auctions import open_results

HERE = "http://127.0.0.1:8120"
SALE = {"revision": 0, "entry": {"kind": "sold", "player": "jos-buttler", "team": "GT", "price_lakh": 1575}}


@pytest.fixture
def page(day):
    return TestClient(build_app(day), base_url=HERE)


def test_an_entry_sent_many_times_at_once_is_recorded_once(day, page):
    passed = {"revision": 0, "entry": {"kind": "passed", "player": "david-warner"}}
    with ThreadPoolExecutor(4) as tabs:
        answers = list(tabs.map(lambda _: page.post("/api/entries", json=passed).status_code, range(4)))
    assert sorted(answers) == [200, 409, 409, 409]
    assert len(page.get("/api/state").json()["entries"]) == 1


def test_the_script_and_style_keep_their_types_when_the_windows_registry_calls_them_text(day):
    for suffix in (".js", ".css"):
        mimetypes.add_type("text/plain", suffix)
    page = TestClient(build_app(day), base_url=HERE)
    types = [page.get(f"/static/live.{suffix}").headers["content-type"].split(";")[0] for suffix in ("js", "css")]
    assert types == ["text/javascript", "text/css"]


def test_a_token_that_cannot_be_kept_still_guards_the_page(day, tmp_path, monkeypatch):
    (tmp_path / "not a folder").touch()
    monkeypatch.setenv("WARROOM_HOME", str(tmp_path / "not a folder"))
    with pytest.warns(UserWarning, match="will change at a restart"):
        assert len({token_for(day.path), token_for(day.path), ""}) == 3


def test_panels_are_sent_only_when_they_have_changed(page):
    seen = {"seen": re.findall(r'data-version="(.*?)"', page.get("/").text)[0]}
    assert page.get("/panels", params=seen).status_code == 204
    page.post("/api/entries", json=SALE)
    assert "to GT at 15.75 cr" in page.get("/panels", params=seen).text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "rival.example:8120"}, 400),
        ({"host": "127.0.0.1.rival.example"}, 400),
        ({"origin": "http://rival.example"}, 403),
        ({"origin": "http://127.0.0.1:9999"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
    ],
)
def test_other_hosts_and_origins_can_neither_read_nor_write(day, page, headers, status):
    assert page.get("/api/state", headers=headers).status_code == status
    assert page.post("/api/entries", json=SALE, headers=headers).status_code == status
    assert day.revision == 0


@pytest.mark.parametrize(
    ("body", "kind", "status"),
    [(b"{}", "text/plain", 415), (b" " * 5000, "application/json", 413), (b'{"text": 1', "application/json", 422)],
)
def test_a_bad_request_is_told_why(page, body, kind, status):
    answer = page.post("/api/line", content=body, headers={"content-type": kind})
    assert (answer.status_code, list(answer.json())) == (status, ["refused"])


def test_on_a_network_everything_needs_the_token(day):
    app = build_app(day, "0.0.0.0", "secret")
    page = TestClient(app, base_url=HERE)
    for path in ("/", "/panels", "/plan", "/api/state", "/static/live.js", "/?token=wrong", "/?token=é"):
        assert page.get(path).status_code == 401
    assert page.post("/api/entries", json=SALE).status_code == 401
    assert page.get("/api/state", headers={"authorization": "Bearer secret"}).status_code == 200
    assert page.get("/?token=secret", headers={"host": "rival.example"}).status_code == 400
    assert page.get("/?token=secret").url == f"{HERE}/"
    assert page.post("/api/entries", json=SALE).status_code == 200
    assert TestClient(build_app(day, "0.0.0.0"), base_url=HERE).get("/?token=").status_code == 401


def test_names_stay_text_and_nothing_comes_from_elsewhere(day, page):
    name = "<img src=x onerror=alert(1)> {{ 7 * 7 }}"
    object.__setattr__(day.auction.lots[0].player, "name", name)  # the day's own copy, read from its journal
    for text in ("#1", "gt 15.75"):
        page.post("/api/line", json={"revision": day.revision, "text": text})
        answer = page.get("/")
        assert "&lt;img src=x onerror=alert(1)&gt; {{ 7 * 7 }}" in answer.text
        assert "<img" not in answer.text
    assert "default-src 'self'" in answer.headers["content-security-policy"]
    assert not any("://" in page.get(path).text for path in ("/", "/static/live.js", "/static/live.css"))
    assert page.get("/docs").status_code == 404


def test_the_printed_plan_is_of_the_day_as_it_stands(day, page, monkeypatch):
    monkeypatch.setattr(day_module, "PLAN_EFFORT", Effort(runs=20, jobs=1))
    sold = open_results("2025").sales[:150]
    day.record(*(Sold(s.player, s.team, s.price_lakh, s.rtm) for s in sold))
    text = page.get("/plan").text
    assert "Noor Ahmad" in text
    assert "Jos Buttler" not in text
