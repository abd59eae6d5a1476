"""Counter-based random numbers: a draw is a hash of the seed, its purpose, the run, the player and the team.

So a draw never depends on what else is simulated, and two scenarios with one seed have common random numbers.
"""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from simulator.compiled import kernel, step
from simulator.league.arrays import Floats

Keys = NDArray[np.uint64]


def name_keys(names: Iterable[str]) -> Keys:
    """A 64-bit hash of each name."""
    return np.frombuffer(b"".join(map(_hashed, names)), "<u8").copy()


@lru_cache(maxsize=2**15)
def _hashed(name: str) -> bytes:
    return blake2b(name.encode(), digest_size=8).digest()


def run_keys(seed: int, purpose: str, runs: range) -> Keys:
    """(runs,) a key for each run, for one purpose."""
    stream = np.random.PCG64(np.random.SeedSequence([seed, int(name_keys([purpose])[0])]))
    return np.asarray(stream.advance(runs.start).random_raw(len(runs)), dtype=np.uint64)


@step
def mix_keys(first: np.uint64, second: np.uint64) -> np.uint64:
    """64 random bits from two keys, by the SplitMix64 finaliser of Steele, Lea and Flood."""
    bits = first ^ second
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def _mix_all(rows: Keys, columns: Keys, out: Keys) -> None:
    for row in range(len(rows)):
        for column in range(len(columns)):
            out[row, column] = mix_keys(rows[row], columns[column])


def random_bits(rows: Keys, columns: Keys) -> Keys:
    """(rows, columns) 64 random bits for each pair of keys."""
    out = np.empty((len(rows), len(columns)), np.uint64)
    _mix_all(rows, columns, out)
    return out


def uniforms(rows: Keys, columns: Keys) -> Floats:
    """(rows, columns) uniform draws on [0, 1)."""
    return np.asarray((random_bits(rows, columns) >> np.uint64(11)) / 2**53)
