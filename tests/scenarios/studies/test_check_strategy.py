def test_a_failing_strategy_is_told_why_and_sets_the_exit_status(warroom, tmp_path):
    (tmp_path / "crore.py").write_text(
        "from strategies.simple import SimpleStrategy\n"
        "class InCrore(SimpleStrategy):\n"
        "    def limit(self, seat): return 2.5\n"
    )
    failed = warroom("check-strategy", tmp_path / "crore.py", "--auction", "2024")
    assert (failed.code, "Limits are in lakh" in " ".join(failed.out.split())) == (1, True)
    rows = warroom("check-strategy", "proportional", "--auction", "2024", "--team", "MI", "--json").json["checks"]
    assert [row["passed"] for row in rows] == [True] * 7
