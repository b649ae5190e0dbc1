import json
import math
import re
from pathlib import Path

import numpy as np
import pytest

from rollsim.errors import InputError
from rollsim.report.charts import Curves, Series, Shape, Sketch
from rollsim.report.content import Figure
from rollsim.report.render import render_report
from rollsim.report.stored import dump_report, load_report
from rollsim.system.fingerprint import fingerprint
from tests.report.samples import full_report, report_of, report_saying


def changed(change):
    """A stored report with a change made to it, under a checksum that fits."""
    stored = json.loads(dump_report(full_report()))
    change(stored["report"])
    return json.dumps(stored | {"sha256": fingerprint(stored["report"])}).encode()


def test_a_report_comes_back_whole():
    data = dump_report(full_report())
    assert json.loads(data, parse_constant=pytest.fail)["format_version"] == 1
    # NaN equals nothing, so the two are compared as text, whichever kind of sequence they hold.
    loaded, made = (re.sub(r",?[][()]", "", repr(x)) for x in (load_report(data), full_report()))
    assert loaded == made


@pytest.mark.parametrize("game", ["america", "bears"])
def test_a_released_report_is_stored_again_in_the_same_form(game):
    released = Path(__file__).parents[1] / f"fixtures/format-1/{game}/rollsim-state/report.json"
    again = dump_report(load_report(released.read_bytes()))
    flags = (b',"%s":false' % name for name in (b"is_background", b"is_narrow", b"is_handout"))
    for later in *flags, b',"look":""':
        again = again.replace(later, b"")
    assert again.partition(b'"report"')[2] == released.read_bytes().partition(b'"report"')[2]


def test_numpy_values_and_unknowns_are_drawn_the_same_after_loading():
    curves = Curves(
        list(np.arange(3)), [Series("nan", list(np.array([1, np.nan, np.inf])))], "x", "y"
    )
    named = Curves(["nan", "1"], [Series("a", [1, 2])], "x", "y", percent=np.True_, reference=0)
    corners = [[0, 0], [1, 0], [1, 1]]
    sketch = Sketch(1, 1, [Shape(corners, value=math.nan), Shape(corners)], [])
    report = report_of(Figure("f", "", [curves, named, sketch]))
    assert render_report(load_report(dump_report(report))) == render_report(report)


def test_fields_may_be_added_in_either_direction():
    def change(report):
        report["from_a_later_release"] = 1
        del report["summary"]["caption"]

    assert load_report(changed(change)).summary.caption == ""


def test_a_newer_format_is_refused():
    with pytest.raises(InputError, match=r"report\.json: format version 2 is newer.*Upgrade"):
        load_report(b'{"format_version": 2}', "report.json")


GOOD = dump_report(report_saying("text"))
DAMAGED = {
    "empty": b"",
    "cut short": GOOD[:-40],
    "not text": b"\x80\xff\x00",
    "a list": b"[]",
    "nested": b"[" * 100_000,
    "a changed letter": GOOD.replace(b'"title":"text"', b'"title":"test"'),
    "a wrong type": changed(lambda report: report.update(chapters=3)),
    "a missing field": changed(lambda report: report.pop("chapters")),
    "an unknown kind": changed(
        lambda report: report["appendix"][0]["blocks"][0].update(type="Path")
    ),
}


@pytest.mark.parametrize("damage", DAMAGED)
def test_damage_is_named(damage):
    with pytest.raises(InputError, match=r"damaged.*Run the experiment again"):
        load_report(DAMAGED[damage])
