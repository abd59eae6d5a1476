import re
import shlex

import pytest

FEW = "--runs 4 --jobs 1"
MASCULINE = re.compile(r"\b(?:he|his|him|himself|man)\b", re.IGNORECASE)


@pytest.mark.parametrize(
    "command",
    [
        "players wpl-2026",
        "compare Mandhana 'Deepti Sharma' --auction wpl-2026",
        "squad wpl-2026 --team MI",
        f"simulate wpl-2026 --log {FEW}",
        f"rivals wpl-2026 --team MI {FEW}",
        f"plan wpl-2026 --team MI --play 0 {FEW}",
        f"whatif wpl-2026 --release Mandhana {FEW}",
        f"trades wpl-2026 --team MI {FEW}",
        f"retain wpl-2026 --team MI {FEW}",
        "replace Mandhana --auction wpl-2026",
        f"replay wpl-2026 --without 'Deepti Sharma' {FEW}",
        f"tournament wpl-2026 --team MI --strategy bargain-hunter {FEW}",
        f"backtest market wpl-2026 {FEW}",
    ],
    ids=lambda command: command.split()[0],
)
def test_a_report_on_women_has_no_masculine_pronoun(warroom, tmp_path, command):
    outcome = warroom(*shlex.split(command), "--out", tmp_path / "page.html")
    assert outcome.code == 0, outcome.err
    page = re.sub(r"<(script|style)\b.*?</\1>", "", (tmp_path / "page.html").read_text("utf-8"), flags=re.DOTALL)
    assert [line[-300:] for line in (outcome.out + page).splitlines() if MASCULINE.search(line)][:5] == []
