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
from rollsim.system.checksums import checksummed_json
from rollsim.system.fingerprint import fingerprint
from rollsim.workflows.output.stored_report import dump_report, load_report
from tests.report.samples import full_report, report_of, report_saying

RELEASED = sorted((Path(__file__).parents[1] / "fixtures/format-1").rglob("report.json"))


def changed(change):
    """A stored report with a change made to it, under a checksum that fits."""
    stored = json.loads(dump_report(full_report()))
    change(stored["report"])
    return checksummed_json({key: stored[key] for key in ("format_version", "report")})


def test_a_report_comes_back_whole():
    data = dump_report(full_report())
    assert json.loads(data, parse_constant=pytest.fail)["format_version"] == 1
    # NaN equals nothing, so the two are compared as text, whichever kind of sequence they hold.
    loaded, made = (re.sub(r",?[][()]", "", repr(x)) for x in (load_report(data), full_report()))
    assert loaded == made


def assert_within(old, new):
    """Only fields may have been added."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_within(value, new[key])
    elif isinstance(old, list):
        for pair in zip(old, new, strict=True):
            assert_within(*pair)
    else:
        assert old == new


@pytest.mark.parametrize("file", RELEASED, ids=lambda file: file.parents[1].name)
def test_a_released_report_loses_nothing_when_it_is_stored_again(file):
    again = dump_report(load_report(file.read_bytes()))
    assert_within(json.loads(file.read_bytes())["report"], json.loads(again)["report"])


def test_a_released_study_keeps_the_colors_of_its_verdicts():
    stored = json.loads(RELEASED[0].read_bytes())
    rows = [["a", "fair in both"], ["b", "unfair in all"], ["c", "unresolved"]]
    chapter = stored["report"]["chapters"][0]
    chapter["lead"] = [{"type": "Listing", "columns": ["Question", "Verdict"], "rows": rows}]
    chapter["findings"] = [{"claim": "", "estimate": None, "verdict": "contradicted"}]
    report = load_report(json.dumps(stored | {"sha256": fingerprint(stored["report"])}).encode())
    tones = {"fair in both": "yes", "unfair in all": "no", "contradicted": "no"}
    assert report.chapters[0].tones == tones


def test_a_file_name_that_is_not_unicode_is_stored():
    assert load_report(dump_report(report_saying("a\udc80"))).title == "a\udc80"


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
    "a changed letter": GOOD.replace(b'"title": "text"', b'"title": "test"'),
    "a changed letter in a released one": RELEASED[0].read_bytes().replace(b"greedy", b"greedi"),
    "no checksum": GOOD.replace(b'"checksum"', b'"check"'),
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
