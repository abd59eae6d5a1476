import numba
import pytest
from numba.core import caching

from simulator.kernel_cache import kept_on_disk


def double(number):
    return 2 * number


def afresh():
    """The kernel as a new process would have it."""
    return kept_on_disk(numba.njit(double))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_damaged_kernel_is_compiled_and_kept_again(folder, pattern):
    afresh()(1)
    (file,) = folder.rglob(pattern)
    file.write_bytes(file.read_bytes()[:20])
    recompiled, loaded = afresh(), afresh()
    assert (recompiled(2), loaded(3)) == (4, 6)
    assert (len(recompiled.stats.cache_hits), len(loaded.stats.cache_hits)) == (0, 1)


@pytest.mark.parametrize(
    ("owner", "method"), [(caching._CacheLocator, "ensure_cache_path"), (caching.IndexDataCacheFile, "_open_for_write")]
)
def test_a_kernel_runs_with_no_writable_folder_or_a_full_disk(monkeypatch, owner, method):
    def refuse(*_):
        raise OSError("Cannot write.")

    monkeypatch.setattr(owner, method, refuse)
    assert afresh()(2) == 4
