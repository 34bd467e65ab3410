from datetime import date

import pytest

from hitherto import Fact, Hitherto, Money


@pytest.mark.parametrize(
    "target", ["Brio", 7, False, date(2026, 3, 1), Money(amount=5, currency="EUR")]
)
def test_a_fact_made_without_validation_is_the_one_that_validation_makes(tmp_path, target):
    claim = {"subject": "Ana", "predicate": "has", "object": target, "metadata": {"n": [1]}}
    with Hitherto(tmp_path, extractor="none") as db:
        (fact,) = db.space().add_facts([claim]).added
    checked = Fact.model_validate_json(fact.model_dump_json())
    assert fact == checked
    assert fact.model_dump_json() == checked.model_dump_json()
    assert fact.value == (None if target == "Brio" else target)
