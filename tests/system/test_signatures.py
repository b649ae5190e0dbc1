import pytest

from rollsim.engine.facts import FactList

HEAD = "from __future__ import annotations\nFlag = bool\n"


@pytest.mark.parametrize(
    ("annotation", "is_flag"),
    [
        ("-> bool", True),
        ("-> 'bool'", True),
        ("-> Flag", True),
        ("-> int", False),
        ("-> NeverImported", None),
        ("-> [bool]", None),
        ("", None),
    ],
)
def test_a_fact_is_a_flag_by_its_annotation_as_text(annotation, is_flag):
    scope, facts = {}, FactList()
    exec(f"{HEAD}def ahead(rules: NeverImported, position) {annotation}: return True", scope)
    facts.add(scope["ahead"])
    assert (facts[0].is_flag, facts[0].of_move) == (is_flag, False)
