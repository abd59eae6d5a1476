import subprocess
import sys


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
