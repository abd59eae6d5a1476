"""The graders that can be chosen by name."""

from simulator.league.errors import unknown
from simulator.valuation.classifiers.catalogue import CLASSIFIERS
from simulator.valuation.interfaces import Grader

GRADERS = ("c5.0-blend", *CLASSIFIERS, "performer", "published", "last-season")


def grader(name: str) -> Grader:
    from simulator.valuation.grades.published import PublishedGrader
    from simulator.valuation.grades.season import LastSeasonGrader

    name = name.strip().lower()
    if name not in GRADERS:
        raise unknown("grader", name, GRADERS)
    if name in ("published", "last-season"):
        return PublishedGrader() if name == "published" else LastSeasonGrader()
    from simulator.valuation.grades.learned import BlendedGrader, ClassifierGrader, PerformerGrader

    return {"c5.0-blend": BlendedGrader(), "performer": PerformerGrader()}.get(name, ClassifierGrader(name))
