"""Every view of a study's findings, by the name in its address."""

from scenarios.web.views import planning, players, replay, trading, whatif

VIEWS = {
    "players": players.BOARD,
    "player": players.CARD,
    "compare": players.COMPARE,
    "replace": players.REPLACE,
    "plan": planning.PLAN,
    "squad": planning.SQUAD,
    "rivals": planning.RIVALS,
    "retention": trading.RETENTION,
    "trades": trading.TRADES,
    "whatif": whatif.WHAT_IF,
    "replay": replay.REPLAY,
    "takeover": replay.TAKEOVER,
}
