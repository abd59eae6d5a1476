"""Differential evolution over a strategy's settings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats
from simulator.league.errors import UserError
from strategies.catalogue import find_setting, is_whole, settings_of, split_settings, strategy_from, with_settings
from strategies.strategy import Strategy

# SciPy needs a population of five. Its usual fifteen for each setting would leave no trials for later generations.
_LEAST_POPULATION, _POPULATION_A_SETTING = 5, 3
_GENERATIONS = 7
MOST_TRIALS = 100_000


@dataclass(frozen=True)
class DifferentialEvolution:
    """A search from the strategy `start`, within the `ranges` of those settings that are free to move."""

    start: Strategy
    ranges: dict[str, tuple[float, float]]
    population: int
    trials: int

    @classmethod
    def of(cls, given: str | Strategy, trials: int | None) -> DifferentialEvolution:
        start = strategy_from(given)
        typed = [find_setting(start, key) for key in split_settings(given)[1]] if isinstance(given, str) else []
        ranged = {
            key: field.metadata["between"] for key, field in settings_of(start).items() if "between" in field.metadata
        }
        if not ranged:
            raise UserError(
                f"Strategy {start.name} has nothing to tune. A setting needs a range, as in "
                "`premium: float = setting(1.2, 0.8, 2.0)`."
            )
        if not (free := {key: between for key, between in ranged.items() if key not in typed}):
            raise UserError(f"A setting typed after the name is held fixed, which leaves {start.name} none to tune.")
        for key, (low, high) in free.items():
            if not (np.isfinite([low, high]).all() and low <= getattr(start, key) <= high):
                raise UserError(f"Setting {key} of {start.name} needs a finite range that holds its default.")
        population = max(_LEAST_POPULATION, _POPULATION_A_SETTING * len(free))
        trials = population * _GENERATIONS if trials is None else trials
        if not _LEAST_POPULATION <= trials <= MOST_TRIALS:
            raise UserError(
                f"The number of trials must be from {_LEAST_POPULATION} to {MOST_TRIALS:,}, not {trials:,}."
            )
        population = max(_LEAST_POPULATION, min(population, trials // 3))
        return cls(start, free, population, trials - trials % population)

    def run(self, gains: Callable[[Sequence[Strategy], int], list[float]], seed: int) -> tuple[Strategy, pd.DataFrame]:
        """The best strategy, and a table of every trial. `gains(candidates, trials so far)` scores a generation."""
        from scipy.optimize import Bounds, differential_evolution
        from scipy.stats import qmc

        low, high = np.array(list(self.ranges.values()), float).T
        present = tuple(getattr(self.start, key) for key in self.ranges)
        tried: dict[tuple[float, ...], float] = {}

        def loss(point: tuple[float, ...]) -> float:
            """Settings that leave a seat without a side have no gain, and rank below all that have one."""
            return np.inf if np.isnan(tried[point]) else -tried[point]

        def losses(generation: Floats) -> Floats:
            points = [self._as_typed(point) for point in generation.T]
            # The present settings come first, so that they stay unless they are beaten.
            if new := [point for point in dict.fromkeys([present, *points]) if point not in tried]:
                tried.update(zip(new, gains([self._at(point) for point in new], len(tried)), strict=True))
            return np.array([loss(point) for point in points])

        first = low + (high - low) * qmc.LatinHypercube(len(low), rng=seed).random(self.population)
        first[0] = present
        differential_evolution(
            losses,  # type: ignore[arg-type]
            Bounds(low, high),
            init=first,
            maxiter=self.trials // self.population - 1,
            tol=0,
            polish=False,
            rng=seed,
            updating="deferred",
            vectorized=True,
        )
        table = pd.DataFrame(list(tried), columns=list(self.ranges)).assign(wins_gain=list(tried.values()))
        return self._at(min(tried, key=loss)), table

    def table(self, best: Strategy) -> pd.DataFrame:
        rows = [(key, getattr(self.start, key), getattr(best, key), *ends) for key, ends in self.ranges.items()]
        return pd.DataFrame(rows, columns=["setting", "default", "tuned", "least", "most"])

    def _as_typed(self, point: Floats) -> tuple[float, ...]:
        """Rounded to a few digits, so that the settings which are printed are exactly those that were played."""
        fields, values = settings_of(self.start), []
        for (key, (low, high)), value in zip(self.ranges.items(), point.tolist(), strict=True):
            if np.isclose(value, present := getattr(self.start, key)):
                values.append(present)
            elif is_whole(fields[key]):
                values.append(round(value))
            else:
                values.append(min(max(round(value, 2 - round(np.log10(high - low))), low), high))
        return tuple(values)

    def _at(self, point: tuple[float, ...]) -> Strategy:
        return with_settings(self.start, dict(zip(self.ranges, point, strict=True)))
