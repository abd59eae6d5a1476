import json
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from simulator.league.errors import UserError
from simulator.records.files.overwriting import check_overwrite
from simulator.records.matches import importing, match_files
from simulator.records.matches.importing import import_files
from simulator.records.matches.record import whole_record
from simulator.records.matches.store import SHIPPED_MATCHES, StoredMatches, imported_path
from simulator.records.past import before
from simulator.valuation.long_form import long_form_as_of
from tests.made_up_matches import AWAY, HOME, ball, innings, match, saved

FIRST_IPL_MATCH = "335982"
THIRTY, SIX = innings(HOME, {0: [ball("h1", "a5", 6)] * 5}), innings(AWAY, {0: [ball("a1", "h5", 6)]})
BY_FIVE_RUNS = {"winner": HOME, "by": {"runs": 5}}


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("WARROOM_HOME", str(tmp_path / "home"))


def outcomes(*paths, **keywords):
    return import_files(paths, **keywords).matches["outcome"].tolist()


def stored_runs():
    """h1's runs in each imported match."""
    matches = StoredMatches(imported_path()).read().to_pylist()
    return {match["match_id"]: match["players"][0]["bat_runs_pp"] for match in matches}


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_zips_folders_and_files_are_all_read_and_their_clutter_is_not(tmp_path):
    clutter = {"README.txt": "hello", "__MACOSX/._9000001.json": b"\0\5"}
    zipped(tmp_path / "a.zip", {"inner/9000001.json": match(runs=1)} | clutter)
    saved(tmp_path / "folder/deep/9000002.JSON", "2030-04-02", runs=2)
    zipped(tmp_path / "folder/b.ZIP", {"9000003.json": match("2030-04-03", runs=3)})
    import_files([tmp_path / "a.zip", tmp_path / "folder", saved(tmp_path / "9000004.txt", "2030-04-04")])
    assert stored_runs() == {"9000001": 1, "9000002": 2, "9000003": 3, "9000004": 4}


@pytest.mark.parametrize("name", ["9000001.json", "9000001 (1).json", "last night.json", "20300401.json"])
def test_a_match_imported_again_changes_nothing_however_it_was_named_or_saved(tmp_path, name):
    assert outcomes(saved(tmp_path / "9000001.json")) == ["added"]
    store = imported_path().read_bytes()
    (tmp_path / name).write_text(json.dumps(json.loads(match()), indent=4), encoding="utf-8-sig", newline="\r\n")
    assert outcomes(tmp_path / name) == ["unchanged"]
    assert imported_path().read_bytes() == store


def test_a_correction_replaces_a_match_and_an_older_revision_does_not_undo_it(tmp_path):
    old, new = saved(tmp_path / "old/9000001.json"), saved(tmp_path / "fixed.json", runs=6, revision=2)
    assert [*outcomes(old), *outcomes(new), *outcomes(old)] == ["added", "corrected", "outdated"]
    assert stored_runs() == {"9000001": 6}


def test_two_versions_in_one_import_settle_the_same_way_every_time(tmp_path):
    copies = [saved(tmp_path / f"{runs}/9000001.json", runs=runs) for runs in (1, 2)]
    assert [outcomes(*copies), outcomes(*copies)] == [["outdated", "added"], ["outdated", "unchanged"]]


def test_two_matches_of_the_same_sides_on_one_day_are_both_kept(tmp_path):
    import_files([saved(tmp_path / f"900000{runs}.json", runs=runs) for runs in (1, 2)])
    assert stored_runs() == {"9000001": 1, "9000002": 2}


def test_a_correction_replaces_a_shipped_match(tmp_path):
    assert outcomes(saved(tmp_path / f"{FIRST_IPL_MATCH}.json", "2008-04-18", revision=9)) == ["corrected"]
    rows = whole_record().appearances
    assert rows[rows["match_id"] == FIRST_IPL_MATCH]["bat_runs"].tolist() == [4] + [0] * 9


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (match()[:-40], "truncated"),
        (b"", "truncated"),
        (b'{"name": "something else"}', "info"),
        (match().replace(b"bowled", b"bewled"), "bewled"),
        (match(runs=-4), "runs"),
        (match(registry={"people": {}}), "no id"),
        (match(outcome={"winner": "Rain"}), "neither of the teams"),
        (match(played=[innings(AWAY, {0: [ball("h1", "a5")]})]), "not in his side"),
        (match(played=[innings(HOME, {}), innings(HOME, {})]), "bats twice"),
        (match(played=[], outcome=BY_FIVE_RUNS), "won by 5 runs, but the file has no deliveries"),
        (match(played=[innings(HOME, {}), innings(AWAY, {0: []})]), "no deliveries"),
        (match(played=[THIRTY], outcome=BY_FIVE_RUNS), "only one innings"),
        (match(played=[THIRTY, SIX], outcome=BY_FIVE_RUNS), "add up to 30 and 6"),
        (match(played=[THIRTY, SIX], outcome={"winner": AWAY, "by": {"wickets": 3}}), "3 wickets.*30 and 6"),
        (match(played=[THIRTY, SIX], outcome={"result": "tie"}), "a tie.*30 and 6"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_named_and_nothing_is_stored(tmp_path, content, fault):
    archive = zipped(tmp_path / "new.zip", {"9000001.json": match(), "9000002.json": content})
    with pytest.raises(UserError, match=rf"9000002\.json in .*new\.zip: .*{fault}"):
        import_files([archive])
    assert not imported_path().exists()


@pytest.mark.parametrize(
    ("played", "outcome"),
    [
        ([], {"result": "no result"}),
        ([THIRTY], {"result": "no result"}),
        ([], {"winner": HOME, "method": "Awarded"}),
        ([THIRTY, SIX], BY_FIVE_RUNS | {"method": "D/L"}),
        ([THIRTY, SIX], {"winner": HOME, "by": {"runs": 23}}),
        ([THIRTY, SIX | {"penalty_runs": {"pre": 10, "post": 10}}], {"winner": HOME, "by": {"runs": 4}}),
    ],
)
def test_rain_a_forfeit_penalty_runs_or_a_scorers_error_is_not_damage(tmp_path, played, outcome):
    assert outcomes(saved(tmp_path / "9000001.json", played=played, outcome=outcome)) == ["added"]


def test_a_match_without_deliveries_does_not_move_the_date_of_the_data(tmp_path):
    empty = saved(tmp_path / "9000002.json", "2030-05-01", played=[], outcome=BY_FIVE_RUNS)
    import_files([saved(tmp_path / "9000001.json", "2030-04-01"), empty], skip_damaged=True)
    assert whole_record().latest(date.max) == date(2030, 4, 1)


def test_a_super_over_stored_as_a_tie_is_corrected_by_importing_it_again(tmp_path):
    """Earlier versions ignored `eliminator`, so they stored what the file without that key gives."""
    won = []
    for tie in ({"result": "tie"}, {"result": "tie", "eliminator": AWAY}):
        (outcome,) = outcomes(saved(tmp_path / "9000001.json", runs=0, outcome=tie))
        won.append((outcome, whole_record().appearances["won"].iloc[[-10, -1]].tolist()))
    assert won == [("added", [0.5, 0.5]), ("corrected", [0, 1])]


def test_the_sound_files_can_be_taken_without_the_damaged(tmp_path):
    cut = zipped(tmp_path / "cut.zip", {"9000002.json": match()})
    cut.write_bytes(cut.read_bytes()[:200])
    imported = import_files([cut, saved(tmp_path / "9000001.json")], skip_damaged=True)
    assert ([file for file, _ in imported.damaged], stored_runs()) == ([str(cut)], {"9000001": 4})


@pytest.mark.parametrize(
    ("name", "cause"),
    [("335982.yaml", "YAML"), ("335982_info.csv", "csv2"), ("deliveries.csv", "Kaggle"), ("all.tar.gz", "unpacked")],
)
def test_another_layout_is_named_as_the_cause(tmp_path, name, cause):
    (tmp_path / name).write_text("x")
    for path in (tmp_path / name, zipped(tmp_path / "other.zip", {name: "x"})):
        with pytest.raises(UserError, match=f"no JSON match.*{cause}"):
            import_files([path])


def test_other_forms_of_cricket_are_passed_over(tmp_path):
    county = saved(tmp_path / "9000002.json", match_type="MDM")
    with pytest.raises(UserError, match=r"T20s, Tests and ODIs only.*1 MDM"):
        import_files([county])
    assert import_files([county, saved(tmp_path / "9000001.json")]).other_formats == {"MDM": 1}


def test_an_imported_test_counts_both_innings_and_changes_no_t20_total(tmp_path):
    shipped = before(date(2031, 1, 1))
    won = {"winner": HOME, "by": {"runs": 48}}
    file = saved(tmp_path / "9000001.json", played=[SIX, THIRTY, SIX, THIRTY], match_type="Test", outcome=won)
    assert [*outcomes(file), *outcomes(file)] == ["added", "unchanged"]
    past = before(date(2031, 1, 1))
    assert (past.matches_key, past.matches_to) == (shipped.matches_key, shipped.matches_to)
    assert past.key != shipped.key
    form = long_form_as_of(past.long_form, ["id-h1", None], past.date)
    assert form["test_runs"].tolist() == [60, 0]
    assert (past.long_form["player"] == "id-h1").sum() == 1
    assert form["test_form"].tolist() == pytest.approx([0.6**0.5, 0])
    assert "id-h1" not in set(past.before(date(2030, 4, 1)).long_form["player"])


def test_too_much_is_refused_before_any_is_read(tmp_path, monkeypatch):
    with pytest.raises(UserError, match=r"big\.json in .* is 21 MB"):
        import_files([zipped(tmp_path / "big.zip", {"big.json": bytes(21 * 10**6)})])
    monkeypatch.setattr(match_files, "TOTAL_LIMIT", 1000)
    with pytest.raises(UserError, match="unzipped"):
        import_files([zipped(tmp_path / "many.zip", {f"{n}.json": bytes(400) for n in range(3)})])


def test_an_import_killed_while_writing_leaves_the_store_whole_and_unlocked(tmp_path):
    import_files([saved(tmp_path / "9000001.json")])
    second = saved(tmp_path / "9000002.json", "2030-04-02")
    dying = (
        "import os, pathlib, sys, pyarrow.parquet as pq\n"
        "from simulator.records.matches.importing import import_files\n"
        "pq.write_table = lambda table, file, **_: (file.write(b'PAR1'), file.flush(), os.kill(os.getpid(), 9))\n"
        "import_files([pathlib.Path(sys.argv[1])])"
    )
    killed = subprocess.run([sys.executable, "-c", dying, second], cwd=Path(__file__).parents[4], check=False)
    assert (abs(killed.returncode), stored_runs()) == (9, {"9000001": 4})
    assert outcomes(second) == ["added"]


def test_imports_at_the_same_time_lose_nothing(tmp_path):
    files = [saved(tmp_path / f"900000{n}.json", f"2030-04-0{n}") for n in range(1, 5)]
    with ThreadPoolExecutor(len(files)) as pool:
        list(pool.map(outcomes, files))
    assert sorted(stored_runs()) == [file.stem for file in files]


def test_workers_store_the_same_as_one_process_and_progress_reaches_the_end(tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "_FILES_A_WORKER", 1)
    zips = [zipped(tmp_path / f"{n}.zip", {f"900000{n}.json": match(runs=n)}) for n in (1, 2, 3)]
    steps = []
    import_files(zips, jobs=2, progress=lambda *step: steps.append(step))
    assert (outcomes(*zips, jobs=1), steps) == (["unchanged"] * 3, [(1, 3), (2, 3), (3, 3)])


def test_a_store_of_the_first_format_is_still_read_and_added_to(tmp_path):
    imported_path().parent.mkdir(parents=True)
    shutil.copy(Path(__file__).parent / "samples" / "imported-format-1.parquet", imported_path())
    opener = whole_record().appearances.iloc[-10]
    assert opener[["player", "team", "won", "bat_runs", "fours"]].tolist() == ["id-h1", "DC", 1, 4, 1]
    assert before(date.max).duels.iloc[-1][["bowler", "outs"]].tolist() == ["id-h5", 1]
    import_files([saved(tmp_path / "9000009.json", "2031-04-01")])
    assert before(date.max).duels["bowler"].tail(4).tolist() == ["id-a5", "id-h5"] * 2


def test_a_store_from_a_newer_version_or_a_damaged_one_is_refused_and_left_alone(tmp_path):
    file = saved(tmp_path / "9000001.json")
    import_files([file])
    pq.write_table(pq.read_table(imported_path()).replace_schema_metadata({"warroom.matches": "3"}), imported_path())
    with pytest.raises(UserError, match="is in format 3"):
        import_files([file])
    imported_path().write_bytes(b"scribble")
    with pytest.raises(UserError, match=r"imported\.parquet is damaged"):
        whole_record().latest(date.max)
    assert imported_path().read_bytes() == b"scribble"


def test_the_shipped_totals_are_what_the_importer_computes(shared_data):
    found = outcomes(*(shared_data / "cricsheet" / f"{name}_json.zip" for name in ("hnd_male", "wpl", "it20s_male")))
    assert found == ["unchanged"] * (167 + 88 + 240)
    assert pq.read_metadata(SHIPPED_MATCHES).num_rows == 12_608 + 646 + (519 - 84) + (155 - 67)


def test_an_imported_file_is_protected_from_being_saved_over(tmp_path):
    inside, loose = saved(tmp_path / "folder/9000001.json"), saved(tmp_path / "9000002.json", "2030-04-02")
    import_files([tmp_path / "folder", loose])
    for file in (inside, loose):
        with pytest.raises(UserError, match="has read that file"):
            check_overwrite(file)
