"""Retention and trades, which come before the auction."""

from typing import Any

from scenarios.reports.findings import Findings
from scenarios.web.controls import Addition, Choices, Select, player_select, price_select
from scenarios.web.opinions import read_opinions
from scenarios.web.views.view import Asked, Decision, View, command, horizon_select, question
from scenarios.web.workspace import TeamFiles
from simulator.league.money import crore

_WHOLE_CONTRACT = "The contract"


def _horizon(choices: Choices) -> int | None:
    return int(choices.selected["horizon"]) if "horizon" in choices.selected else None


def _retention_terms(files: TeamFiles) -> list[Addition]:
    auction = files.auction
    former = [at for at, lot in enumerate(auction.lots) if lot.previous_team == files.team]
    ours = player_select(files, [*auction.squad(files.team), *former])
    return [
        Addition("keep", "A player must stay", "{} stays", [ours]),
        Addition("refuses", "A player will not stay", "{} will not stay", [ours]),
        Addition("ask", "A player asks a fee", "{} asks {}", [ours, price_select(auction, "Fee")]),
        Addition("expect", "A player would fetch a price", "{} would fetch {}", [ours, price_select(auction)]),
    ]


def _retention(files: TeamFiles, choices: Choices) -> Asked:
    lakh = read_opinions(files).brief.win_price
    same: dict[str, Any] = {"team": files.team, "horizon": _horizon(choices), "win_price": lakh and crore(lakh)}
    asks, expected = ({parts[0]: parts[1] for parts in choices.parts_of(name)} for name in ("ask", "expect"))
    terms: dict[str, Any] = {"keep": choices.firsts_of("keep"), "refusals": choices.firsts_of("refuses")}
    return Asked(
        [question(files, "retain", is_slow=True, asks=asks, expected=expected, **terms, **same)],
        command(files, "retain", files.opened.source, options=same | choices.as_options()),
    )


def _trade_selects(files: TeamFiles) -> list[Select]:
    others = [code for code in files.auction.codes if code != files.team]
    return [Select.of("with", "With", others, "Any team"), horizon_select(_WHOLE_CONTRACT)]


def _trade_terms(files: TeamFiles) -> list[Addition]:
    auction = files.auction
    held, own = range(len(auction.lots), len(auction.players)), auction.squad(files.team)
    ours, theirs = player_select(files, own), player_select(files, set(held) - set(own))
    return [
        Addition("player", "Find deals for a player", "Deals that move {}", [player_select(files, held)]),
        Addition("keep", "A player must stay", "{} stays", [ours]),
        Addition("give", "We give a player", "We give {}", [ours]),
        Addition("get", "We get a player", "We get {}", [theirs]),
        Addition("pay", "We pay cash", "We pay {}", [price_select(auction, "Cash")]),
        Addition("receive", "They pay cash", "They pay {}", [price_select(auction, "Cash")]),
    ]


def _deal(choices: Choices) -> str:
    """The user's own deal as `--deal` takes it, or nothing if no player is named for one."""
    gives, gets = choices.firsts_of("give"), choices.firsts_of("get")
    if not (gives or gets):
        return ""
    if not gets and (buyer := choices.selected.get("with")):
        gives[-1] += f" to {buyer}"
    paid, received = ([f"{amount} cash" for amount in choices.firsts_of(name)] for name in ("pay", "receive"))
    return " for ".join(filter(None, map(" + ".join, ([*gives, *paid], [*gets, *received]))))


def _trades(files: TeamFiles, choices: Choices) -> Asked:
    same: dict[str, Any] = {"team": files.team, "brief": files.brief_if_any, "horizon": _horizon(choices)}
    if deal := _deal(choices):
        arguments = options = same | {"deal": deal}
    else:
        partner, players, keep = choices.selected.get("with"), choices.firsts_of("player"), choices.firsts_of("keep")
        arguments = same | {"partners": partner or (), "players": players, "keep": keep}
        options = same | {"with": partner, "player": players, "keep": keep}
    typed = command(files, "trades", files.opened.source, options=options)
    return Asked([question(files, "trades", is_slow=True, **arguments)], typed)


def _keep_list(files: TeamFiles, choices: Choices, findings: Findings) -> list[Decision]:
    """The advised list, unless it is the squad as it stands."""
    advised, asked = findings["lists"].iloc[0], {parts[0]: parts[1] for parts in choices.parts_of("ask")}
    held = [one.player.name for one in files.auction.held if one.team == files.team]
    released = [name for name in held if name not in advised["keep"]]  # the list's `release` omits those who refuse
    signed = [name for name in advised["keep"] if name in asked or name in advised["take_back"]]
    retained = [{"player": name, "fee": asked[name]} if name in asked else name for name in signed]
    keys = {key: some for key, some in (("release", released), ("retain", retained)) if some}
    return [Decision("Plan with this list", "kept", keys)] if keys else []


def _deals(_files: TeamFiles, _: Choices, findings: Findings) -> list[Decision]:
    deals: dict[int, list[dict[str, str]]] = {}
    for move in findings["moves"].to_dict("records"):
        fee = {} if move["fee_lakh"] == move["old_fee_lakh"] else {"fee": crore(move["fee_lakh"])}
        deals.setdefault(move["deal_no"], []).append({"player": move["name"], "to": move["to"], **fee})
    return [Decision(f"Plan after deal {number}", "traded", {"trade": moves}) for number, moves in deals.items()]


RETENTION = View(
    "Retention",
    _retention,
    lambda _: [horizon_select(_WHOLE_CONTRACT)],
    _retention_terms,
    "Playing out the lists of players to keep",
    decisions=_keep_list,
)
TRADES = View("Trades", _trades, _trade_selects, _trade_terms, "Valuing deals", decisions=_deals)
