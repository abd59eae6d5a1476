"""The analytic hierarchy process (Saaty): weights for criteria, from pairwise comparisons."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

from simulator.league.arrays import Floats
from simulator.league.errors import UserError
from simulator.records.files import cells
from simulator.records.files.header import Column
from simulator.records.files.problems import Problems, errors_from
from simulator.records.files.tables import read_table

# (a, b): how many times more a matters than b, on Saaty's scale of 1/9 to 9.
Judgements = Mapping[tuple[str, str], float]

# Saaty's mean consistency index of random judgements, by the number of criteria, and the share of it that he accepts.
_RANDOM_INDEX = {3: 0.58, 4: 0.90, 5: 1.12, 6: 1.24, 7: 1.32, 8: 1.41, 9: 1.45, 10: 1.49}
CONSISTENT = 0.1


def comparison_matrix(criteria: Sequence[str], judgements: Judgements) -> Floats:
    """(criteria, criteria). Every pair must be judged, one way round or the other."""
    matrix = np.ones((len(criteria), len(criteria)))
    for (row, first), (column, second) in combinations(enumerate(criteria), 2):
        if (first, second) not in judgements and (second, first) not in judgements:
            raise UserError(f"There is no judgement of {first} against {second}. Every pair needs one.")
        matrix[row, column] = judgements.get((first, second)) or 1 / judgements[second, first]
        matrix[column, row] = 1 / matrix[row, column]
    return matrix


def priorities(matrix: Floats) -> tuple[Floats, float]:
    """The weights, which are the principal eigenvector scaled to add to 1, and the consistency ratio."""
    values, vectors = np.linalg.eig(matrix)
    principal, size = np.argmax(values.real), len(matrix)
    weights = vectors[:, principal].real
    ratio = (values[principal].real - size) / (size - 1) / _RANDOM_INDEX[size] if size > 2 else 0.0
    return weights / weights.sum(), float(ratio)


def ahp_weights(criteria: Sequence[str], judgements: Judgements) -> Floats:
    """(criteria,) adding to 1. Judgements that contradict one another are refused, naming the one most at odds."""
    matrix = comparison_matrix(criteria, judgements)
    weights, ratio = priorities(matrix)
    if ratio > CONSISTENT:
        # Each pair as judged by way of every third criterion.
        logs = np.log(matrix)
        totals = logs.sum(axis=1)
        implied = (totals[:, None] - totals - 2 * logs) / (len(criteria) - 2)
        row, column = divmod(int(np.argmax(logs - implied)), len(criteria))
        raise UserError(
            f"The judgements are inconsistent: their consistency ratio is {ratio:.2f}, and {CONSISTENT} is the most "
            f"that AHP accepts. Most at odds: {criteria[row]} matters {matrix[row, column]:.2g} times as much as "
            f"{criteria[column]}, where the others imply {np.exp(implied[row, column]):.2g}."
        )
    return weights


def _times(cell: str, context: cells.Context) -> float:
    top, _, bottom = cell.partition("/")
    over = cells.number(bottom.strip(), context) if bottom else 1
    times = cells.number(top.strip(), context) / over if over else 0
    if not 0.11 <= times <= 9:  # a ninth, as people round it
        raise UserError("is not from 1/9 to 9")
    return times


def read_weights(path: Path, criteria: Sequence[str]) -> Floats:
    """(criteria,) from a user's table with a row a pair: `criterion` matters `times` as much as `against`."""
    named = cells.choice({name: name for name in criteria})
    columns = [
        Column("criterion", named, ("criteria", "first", "this"), required=True),
        Column("against", named, ("than", "versus", "vs", "second"), required=True),
        Column("times", _times, ("judgement", "judgment", "importance", "ratio"), required=True),
    ]
    judgements: dict[tuple[str, str], float] = {}
    problems = Problems()
    for row in read_table(path, columns):
        first, second = row["criterion"], row["against"]
        if first == second:
            problems.add(row.where, f"{first} is judged against itself.")
        elif (first, second) in judgements or (second, first) in judgements:
            problems.add(row.where, f"{first} and {second} are judged a second time. Keep one row a pair.")
        judgements[first, second] = row["times"]
    problems.stop_if_any()
    with errors_from(path):
        return ahp_weights(criteria, judgements)
