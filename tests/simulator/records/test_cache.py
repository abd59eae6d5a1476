import os

import pytest

from simulator.records import cache
from simulator.records.cache import cached, code_version


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("WARROOM_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def entries(home):
    return [path for path in home.rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda old: old[:-5], lambda _: b"\xff" * 99, lambda old: old.replace(b"first", b"wrong")]
)
@pytest.mark.filterwarnings("error")
def test_a_damaged_entry_is_quietly_computed_and_kept_again(home, damage, caplog):
    cached("key", lambda: "first")
    for path in entries(home):
        path.write_bytes(damage(path.read_bytes()))
    assert [cached("key", lambda: "second"), cached("key", lambda: "third")] == ["second", "second"]
    assert not caplog.text


def test_a_cache_that_cannot_be_written_gives_the_answer_and_a_note(home):
    home.write_text("a file where the folder should be")
    with pytest.warns(UserWarning, match="Set WARROOM_HOME"):
        assert cached("key", lambda: 7) == 7


def test_an_error_in_the_work_is_not_taken_for_a_fault_of_the_cache(home):
    with pytest.raises(FileNotFoundError):
        cached("key", (home / "missing").read_text)


def test_the_least_recently_used_entry_goes_when_the_cache_is_full(home, monkeypatch):
    monkeypatch.setattr(cache, "_CACHE_BYTES", 2500)
    for key in "ab":
        cached(key, lambda: bytes(1000))
    for path in entries(home):
        os.utime(path, (0, 0))
    for key in "ac":
        cached(key, lambda: bytes(1000))
    assert [cached(key, lambda: None) is not None for key in "abc"] == [True, False, True]


def test_the_code_digest_is_the_same_for_a_checkout_on_another_platform(tmp_path, monkeypatch):
    def digest(name, files):
        (folder := tmp_path / name / "code").mkdir(parents=True)
        for file, content in files.items():
            (folder / file).write_bytes(content)
        monkeypatch.setattr(cache, "_ROOT", folder.parent)
        return code_version.__wrapped__(("code",))

    linux = digest("linux", {"Z.py": b"z = 1\n", "a.py": b"a = 2\n"})
    assert digest("edited", {"Z.py": b"z = 1\n", "a.py": b"a = 3\n"}) != linux
    assert digest("mac", {"Z.py": b"z = 1\n", "a.py": b"a = 2\n", ".DS_Store": b"icons"}) == linux
    monkeypatch.setattr(type(tmp_path), "__lt__", lambda one, other: str(one).lower() < str(other).lower())
    assert digest("windows", {"Z.py": b"z = 1\r\n", "a.py": b"a = 2\r\n", "Thumbs.db": b"icons"}) == linux
