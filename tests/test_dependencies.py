import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

ROOT = Path(__file__).parents[1]


def versions(lines, operator):
    return {
        each.name: [Version(clause.version) for clause in each.specifier if clause.operator == operator]
        for each in map(Requirement, lines)
    }


def test_each_lower_bound_is_the_oldest_version_that_has_been_tried():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    tried = [line for line in (ROOT / ".ci" / "lowest.txt").read_text().splitlines() if not line.startswith("#")]
    assert versions(declared, ">=") == versions(tried, "==")
