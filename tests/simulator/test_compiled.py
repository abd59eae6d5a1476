import os
import subprocess
import sys
from types import FunctionType
from unittest.mock import Mock

import numba
import numpy as np
import pytest

from simulator.compiled import bound, kernel
from simulator.engine.random_keys import _mix_all


def test_a_cached_kernel_follows_a_step_in_another_file(tmp_path):
    kernel = "from simulator.compiled import kernel\nfrom part import size\n@kernel\ndef whole():\n    return size()\n"
    (tmp_path / "whole.py").write_text(kernel)
    printed = []
    for size in (1, 22):
        (tmp_path / "part.py").write_text(
            f"from simulator.compiled import step\n@step\ndef size():\n    return {size}\n"
        )
        command = [sys.executable, "-c", "from whole import whole; print(whole())"]
        printed.append(subprocess.check_output(command, cwd=tmp_path, text=True))
    assert printed == ["1\n", "22\n"]


def test_a_bound_call_follows_its_arrays():
    rows, columns, out = np.zeros(1, np.uint64), np.arange(2, dtype=np.uint64), np.zeros((1, 2), np.uint64)
    call = bound(_mix_all, rows, columns, out)
    rows[0] = 0x9E3779B97F4A7C15
    call()
    assert out[0, 0] == 0xE220A8397B1DCDAF  # SplitMix64's first number from a seed of 0


PAIR = "from typing import NamedTuple\nclass Pair(NamedTuple):\n    {}: int\n    {}: int\n"
FIRST = """
from typing import NamedTuple
from simulator.compiled import kernel
import pair
class Outer(NamedTuple):
    pairs: tuple[pair.Pair, ...]
@kernel
def first(outer: Outer):
    return outer.pairs[0].a
print(first(Outer((pair.Pair(a=1, b=2),))), sum(first.stats.cache_hits.values()))
"""


def run(folder, source, **environment):
    """What a module prints, which must be all that it says."""
    (folder / "module.py").write_text(source)
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    command = [sys.executable, "-B", "-c", "import module"]
    done = subprocess.run(command, cwd=folder, env=inherited | environment, text=True, capture_output=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def test_a_cached_kernel_follows_the_order_of_a_named_tuples_fields(tmp_path):
    printed = []
    for fields in ("ab", "ba", "ab"):
        (tmp_path / "pair.py").write_text(PAIR.format(*fields))
        printed.append(run(tmp_path, FIRST))
    assert printed == ["1 0", "1 0", "1 1"]


def double(number):
    return 2 * number


def from_disk(monkeypatch, folder):
    """A new kernel that is cached in `folder`."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(folder))
    return kernel(FunctionType(double.__code__, {"__name__": "builtins"}))


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[:300] + bytes(200) + data[500:]],
    ids=["emptied", "cut short", "partly zeroed"],
)
def test_a_damaged_cache_is_written_again(monkeypatch, tmp_path, ending, damage):
    from_disk(monkeypatch, tmp_path)(1)
    (file,) = tmp_path.rglob(f"*.{ending}")
    file.write_bytes(damage(file.read_bytes()))
    for hits in (0, 1):
        compiled = from_disk(monkeypatch, tmp_path)
        assert (compiled(21), sum(compiled.stats.cache_hits.values())) == (42, hits)


@pytest.mark.parametrize("failing", ["tempfile.TemporaryFile", "os.replace"], ids=["no folder", "full disk"])
def test_a_cache_that_cannot_be_written_is_done_without(monkeypatch, tmp_path, failing):
    monkeypatch.setattr(failing, Mock(side_effect=OSError))
    assert from_disk(monkeypatch, tmp_path)(21) == 42
    assert not list(tmp_path.rglob("*.nb?"))


def test_the_bounds_check_fires_in_a_step_of_a_kernel_that_was_cached_without_it(tmp_path):
    source = """
import numpy as np
from simulator.compiled import at, bound, kernel, step
@step
def item(row, place):
    return row[at(place)]
@kernel
def third(row):
    return item(row, 2)
try:
    print(bound(third, np.arange(3)[:2])())
except IndexError as error:
    print(error)
"""
    assert run(tmp_path, source) == "2"
    assert run(tmp_path, source, NUMBA_BOUNDSCHECK="1") == "index is out of bounds"
