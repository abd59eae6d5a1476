import subprocess
import sys

from simulator.records.cache import MODEL_CODE
from simulator.valuation.registry import CLASSIFIERS, GRADERS, PRICE_MODELS, RATINGS


def test_every_registered_model_has_the_method_of_its_kind_and_is_covered_by_the_cache_digest():
    for registry, method in ((RATINGS, "rate"), (GRADERS, "grade"), (PRICE_MODELS, "forecast"), (CLASSIFIERS, "fit")):
        for model in map(registry.create, registry.entries):
            assert callable(getattr(model, method))
            assert type(model).__module__.replace(".", "/").startswith(MODEL_CODE)


def test_the_default_models_import_no_published_method():
    code = """
import sys
from simulator.valuation import registry
assert "numpy" not in sys.modules
registry.RATINGS.create(registry.RATING), registry.PRICE_MODELS.create(registry.PRICES)
blend = registry.GRADERS.create(registry.GRADER)
[registry.CLASSIFIERS.create(name) for name in (blend.estimator, *blend.others)]
assert "simulator.published" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
