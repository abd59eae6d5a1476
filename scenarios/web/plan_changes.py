"""What has changed between the plan on the screen and the one before the last edit."""

from dataclasses import dataclass

import pandas as pd

from scenarios.reports.findings import Findings


@dataclass(frozen=True)
class ShownPlan:
    """A plan that was on the screen, with the revision and the `opinions`, in words, that it came from."""

    revision: str
    opinions: list[str]
    findings: Findings
    is_quick: bool


@dataclass(frozen=True)
class PlanChanges:
    """Each pair is before and after. `prices` has the walk-away prices of unlocked targets of both plans."""

    is_quick: bool
    added: list[str]
    removed: list[str]
    wins: tuple[float, float]
    spent_lakh: tuple[float, float]
    new_targets: list[str]
    dropped_targets: list[str]
    prices: dict[str, tuple[int, int]]
    into_lineup: list[str]
    out_of_lineup: list[str]


class PlanHistory:
    """The last two plans shown in each view. A quick plan is never set against a settled one."""

    def __init__(self) -> None:
        self._shown: dict[object, list[ShownPlan]] = {}

    def changes(self, view: object, plan: ShownPlan) -> PlanChanges | None:
        """Record that the plan is being shown, and compare it with the one before."""
        kind = (view, plan.is_quick)
        earlier = [old for old in self._shown.get(kind, []) if old.revision != plan.revision][-1:]
        self._shown[kind] = [*earlier, plan]
        return changes_between(earlier[0], plan) if earlier else None


def _only_in(these: list[str], others: list[str]) -> list[str]:
    return [item for item in these if item not in others]


def changes_between(before: ShownPlan, after: ShownPlan) -> PlanChanges:
    def both(table: str, column: str) -> tuple[list[str], list[str]]:
        return before.findings[table][column].tolist(), after.findings[table][column].tolist()

    def outlook(column: str) -> tuple[float, float]:
        return float(before.findings["outlook"][column][0]), float(after.findings["outlook"][column][0])

    targets, lineups = both("targets", "name"), both("lineup", "name")
    pairs = pd.merge(before.findings["targets"], after.findings["targets"], on=["list_no", "name"])
    pairs = pairs[(pairs["basis_x"] != "locked") & (pairs["basis_y"] != "locked")]  # a lock's limit is the whole purse
    limits = pairs[["walk_away_lakh_x", "walk_away_lakh_y"]].fillna(0).astype(int).to_numpy().tolist()
    moved = [(name, (old, new)) for name, (old, new) in zip(pairs["name"], limits, strict=True) if old != new]
    return PlanChanges(
        is_quick=after.is_quick,
        added=_only_in(after.opinions, before.opinions),
        removed=_only_in(before.opinions, after.opinions),
        wins=outlook("wins"),
        spent_lakh=outlook("spent_lakh"),
        new_targets=_only_in(*reversed(targets)),
        dropped_targets=_only_in(*targets),
        prices=dict(sorted(moved, key=lambda entry: -abs(entry[1][1] - entry[1][0]))),
        into_lineup=_only_in(*reversed(lineups)),
        out_of_lineup=_only_in(*lineups),
    )
