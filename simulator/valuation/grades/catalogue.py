"""The graders that can be chosen by name."""

from pkgutil import resolve_name

from simulator.league.errors import unknown_name_error
from simulator.valuation.classifiers.catalogue import CLASSIFIERS
from simulator.valuation.interfaces import Grader
from simulator.valuation.models import GRADER

_OTHERS = {
    "c5.0-blend": "learned:BlendedGrader",
    "performer": "learned:PerformerGrader",
    "published": "published:PublishedGrader",
    "last-season": "season:LastSeasonGrader",
}
# The default comes first.
GRADERS = tuple(dict.fromkeys((GRADER, *CLASSIFIERS, *_OTHERS)))


def grader(name: str) -> Grader:
    name = name.strip().lower()
    if name in CLASSIFIERS:
        from simulator.valuation.grades.learned import ClassifierGrader  # loads scikit-learn

        return ClassifierGrader(name)
    if name not in _OTHERS:
        raise unknown_name_error("grader", name, GRADERS)
    chosen: Grader = resolve_name(f"{__package__}.{_OTHERS[name]}")()
    return chosen
