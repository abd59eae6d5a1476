import subprocess
import sys

import numpy as np

from simulator.compiled import bound
from simulator.engine.chance import _mix_all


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
