import pytest

from scenarios.studies.tournaments.search import DifferentialEvolution
from scenarios.studies.tournaments.tournament import tournament
from scenarios.studies.tournaments.tune import tune, tuned
from simulator.engine.batches import Effort
from strategies.catalogue import label, strategy_from

MEAN = """from dataclasses import dataclass
from strategies.simple import SimpleStrategy
from strategies.strategy import setting

@dataclass(frozen=True)
class Mean(SimpleStrategy):
    lakh_a_run: int = setting(0, 0, 12)

    def limit(self, seat):
        return self.lakh_a_run * seat["impact"] * (seat["impact"] > 30)
"""


def test_the_search_finds_a_known_peak_within_its_trials():
    def gains(candidates, tried):
        return [-((each.premium - 1.7) ** 2) - ((each.most - 4) / 3) ** 2 for each in candidates]

    best, tried = DifferentialEvolution.of("balanced", 150).run(gains, 0)
    assert (best.premium, best.most) == pytest.approx((1.7, 4), abs=0.1)
    assert len(tried) <= 150
    assert strategy_from(label(best)) == best


def test_typed_settings_stay_and_so_do_defaults_that_nothing_beats():
    best, tried = DifferentialEvolution.of("balanced:Most=3", None).run(
        lambda candidates, tried: [0] * len(candidates), 0
    )
    assert list(tried) == ["premium", "wins_gain"]
    assert label(best) == "balanced:most=3"


def test_a_file_is_tuned_and_judged_on_another_auction_and_seed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mean.py").write_text(MEAN)
    findings = tune("2023", "mean.py", test="2024", teams=["SRH"], trials=5, effort=Effort(8, seed=3, jobs=1))
    typed = findings.answer[-1].removeprefix("--strategy ")
    assert typed == f"mean.py:lakh_a_run={findings['settings']['tuned'][0]}"
    assert label(tuned("mean.py", findings), "mean.py") == typed
    again = tournament("2024", [typed, "mean.py"], teams=["SRH"], effort=Effort(8, seed=4, jobs=1))["head_to_head"]
    unseen = findings["scores"].iloc[0]
    assert (unseen["auction"], unseen["wins_gain"]) == ("2024", pytest.approx(again["wins_gain"][0]))
    assert "The tuning holds up" in findings.answer[1]
    assert not any("hindsight" in column for table in findings.tables.values() for column in table)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("market",), "nothing to tune"),
        (("bid-up:risk=0.1",), "held fixed"),
        (("balanced", "--trials", 2), "from 5 to"),
        (("balanced", "--test", "2024"), "both tuned on and tested on"),
    ],
)
def test_what_cannot_be_tuned_is_refused(warroom, arguments, words):
    ended = warroom("tune", "2024", "--strategy", *arguments)
    assert (ended.code, words in ended.err) == (2, True)


def test_an_object_tuned_to_the_end_of_its_range_is_told_so_and_given_no_option_to_type(tmp_path):
    # It bids for nobody, so nothing beats the default, which is the least.
    (path := tmp_path / "mean.py").write_text(
        MEAN.replace("setting(0, 0, 12)", "setting(0, 0, 1)").replace("> 30", "> 999")
    )
    findings = tune("2023", strategy_from(str(path)), test="2024", teams=["SRH"], trials=5, effort=Effort(4, jobs=1))
    assert findings.answer[-2].endswith("may lie beyond: lakh_a_run.")
    assert findings.answer[-1].startswith("`tuned(")
