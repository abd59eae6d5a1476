"""Small matches in Cricsheet's format, between sides of made-up players."""

import json

HOME, AWAY = "Delhi Daredevils", "Kings XI Punjab"
SIDES = {HOME: ["h1", "h2", "h3", "h4", "h5"], AWAY: ["a1", "a2", "a3", "a4", "a5"]}


def ball(batter, bowler, runs=0, *, partner=None, out=None, who=None, by=(), non_boundary=False, **extras):
    total = runs + sum(extras.values())
    delivery = {
        "batter": batter,
        "bowler": bowler,
        "non_striker": partner or f"{batter[0]}2",
        "runs": {"batter": runs, "extras": total - runs, "total": total, "non_boundary": non_boundary},
    }
    if extras:
        delivery["extras"] = extras
    if out:
        fielders = [{"name": name} if name else {"substitute": True} for name in by]
        delivery["wickets"] = [{"kind": out, "player_out": who or batter, "fielders": fielders}]
    return delivery


def innings(team, overs, **more):
    """`overs` maps an over's number, from 0, to its deliveries."""
    return {"team": team, "overs": [{"over": n, "deliveries": balls} for n, balls in overs.items()], **more}


def match(day="2030-04-01", *, runs=4, played=None, revision=1, **info):
    """By default h1 hits his one ball for `runs`, and a1 is bowled by h5."""
    if played is None:
        played = [innings(HOME, {0: [ball("h1", "a5", runs)]}), innings(AWAY, {0: [ball("a1", "h5", out="bowled")]})]
    facts = {
        "balls_per_over": 6,
        "dates": [day],
        "event": {"name": "Indian Premier League", "match_number": 1},
        "gender": "male",
        "match_type": "T20",
        "outcome": {"winner": HOME},
        "players": SIDES,
        "registry": {"people": {name: f"id-{name}" for side in SIDES.values() for name in side}},
        "season": day[:4],
        "team_type": "club",
        "teams": [AWAY, HOME],
        "venue": "Feroz Shah Kotla",
    }
    return json.dumps({"meta": {"revision": revision}, "info": facts | info, "innings": played}).encode()


def saved(path, *arguments, **keywords):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(match(*arguments, **keywords))
    return path
