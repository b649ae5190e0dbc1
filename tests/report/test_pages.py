import base64
import json
import math
import re
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from rollsim.report.content import Chapter, Code, Figure, Finding, Listing
from rollsim.report.markdown import escape
from rollsim.report.outline import figure_columns
from rollsim.report.render import render_report
from rollsim.stats.intervals import Estimate
from tests.report.samples import (
    AWKWARD,
    NO_SUMMARY,
    charts,
    full_report,
    report_of,
    report_saying,
)

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Page(HTMLParser):
    """The tags and the text that a browser would find."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(re.sub(r"(?s)<style>.*?</style>", "", html, count=1))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def all(self, wanted):
        return [attributes for tag, attributes in self.tags if tag == wanted]

    @property
    def structure(self):
        return [tag for tag, _ in self.tags if tag != "code"]


def pages(files):
    return Page(files["report.html"].decode()), Page(MARKDOWN.render(files["report.md"].decode()))


@pytest.fixture(scope="module")
def files():
    return render_report(full_report())


def test_the_files_of_a_report(files):
    plots = {f"plots/{name}.png" for name in charts()}
    assert set(files) == {"report.html", "report.md", "findings.json"} | plots


def test_the_answers_come_first_and_the_appendix_last(files):
    in_order = [
        *("Rolling America, 1,000 games", "The map is an approximation", "Use a guard when"),
        *("A dupe is best", "7.8 fewer Xs", "16.27 ± 0.12", "Grey boxes", "How the games ended"),
        *("Intervals are 95%", "rollsim run sample.yaml"),
    ]
    for page in pages(files):
        assert sorted(in_order, key=page.text.index) == in_order


def test_both_pages_show_the_same_pictures_and_describe_them(files):
    html, markdown = pages(files)
    assert len(html.all("img")) == len(charts())
    for embedded, linked in zip(html.all("img"), markdown.all("img"), strict=True):
        assert base64.b64decode(embedded["src"].partition(",")[2]) == files[linked["src"]]
        assert embedded["alt"] == linked["alt"] != ""
    assert "Histogram: Share of games, by Xs, for random, greedy and heuristic." in str(html.tags)


def test_the_html_needs_no_other_file_and_its_links_lead_somewhere(files):
    html, _ = pages(files)
    targets = [attributes.get("src") or attributes.get("href") for _, attributes in html.tags]
    assert all(target.startswith(("data:", "#")) for target in targets if target)
    assert not re.search(r"url\(|@import|<script", files["report.html"].decode())
    anchors = ["#" + section["id"] for section in html.all("section")]
    assert [link["href"] for link in html.all("a")] == anchors
    assert len(set(anchors)) == len(anchors)


def test_verdicts_get_badges(files):
    tones = [span["class"].split()[1] for span in pages(files)[0].all("span")]
    assert tones == ["yes", "no", "open", "open", "open"]


def test_a_verdict_has_the_color_that_its_chapter_gives_it():
    words = ["fair", "fair in name only", "no good rule"]
    listing = Listing(["Verdict"], [[word] for word in words])
    chapter = Chapter("c", "C", [Finding("text", None, word) for word in words], [], [listing])
    chapter = replace(chapter, tones={"fair": "yes", "no good rule": "no"})
    page = pages(render_report(replace(report_of(), chapters=[chapter])))[0]
    assert [span["class"].split()[1] for span in page.all("span")] == ["yes", "open", "no"] * 2


def test_an_empty_summary_is_left_out():
    for page in pages(render_report(replace(report_of(), summary=Listing(["Policy"], [])))):
        assert "Summary" not in page.text
        assert not page.all("table")


def test_figures_never_share_a_file_or_leave_the_folder():
    names = ["a", "a", "A", "a-2", "../b", ""]
    files = render_report(report_of(*(Figure(name, "", []) for name in names)))
    assert [image["src"] for image in pages(files)[1].all("img")] == [
        f"plots/{name}.png" for name in ("a", "a-2", "a-3", "a-2-2", "b", "figure")
    ]


def assert_shows_as_typed(text):
    html, markdown = pages(render_report(report_saying(text)))
    plain_html, plain_markdown = pages(render_report(report_saying("WORD")))
    for page, plain in ((html, plain_html), (markdown, plain_markdown)):
        assert page.structure == plain.structure
        assert page.text == plain.text.replace("WORD", text)


@pytest.mark.parametrize(
    "text", [*AWKWARD, "</title>", "{{ 1 }}", "---", "a #", "~~x~~", "x\\", "[a]: b", "![a](b)"]
)
def test_text_shows_as_typed_everywhere(text):
    assert_shows_as_typed(text)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.text("ab1 \\`*_[]()<>&;#|~$:!-+=./@\"'", min_size=1, max_size=10).map(str.strip).filter(bool)
)
def test_any_symbols_show_as_typed_everywhere(text):
    assert_shows_as_typed(text)


@pytest.mark.parametrize(
    "text", ["$x^2$", ":smile:", "https://a.org/b", "www.a.org", "@name", "#12"]
)
def test_what_a_git_host_would_transform_is_set_as_code(text):
    assert escape(f"see {text}, then") == f"see `{text}`, then"


@pytest.mark.parametrize(
    "text",
    ["guard_when: round >= 5 and fits < 2 (or <= 1)", "-0.25 ± 0.01, 95% & more!", "[a = 0] a/b"],
)
def test_ordinary_text_is_not_escaped(text):
    assert f"\n{text}\n" in render_report(report_saying(text))["report.md"].decode()


def test_brackets_in_a_label_do_not_break_its_picture():
    report = report_of(Figure("f", "", [charts(["a]", "[b](c)"])["curves"]]))
    for page in pages(render_report(report)):
        assert len(page.all("img")) == 1
        assert "](" not in page.text


def test_code_keeps_its_lines_and_fences():
    code = "a:\n  - <b>\n```\nend"
    for page in pages(render_report(report_of(Code(code)))):
        assert code in page.text
        assert len(page.all("pre")) == 1


def test_control_characters_become_visible():
    for page in pages(render_report(report_saying("a\x1b[31m\ud800"))):
        assert "a\\x1b[31m\\ud800" in page.text


def test_ragged_rows_lose_nothing():
    for page in pages(render_report(report_of(Listing(["a", "b"], [["c"], ["d", "e", "last"]])))):
        assert len(page.all("td")) == 6
        assert "last" in page.text


def test_only_columns_of_figures_are_flush_right():
    rows = [
        ["1", "8.44 ± 0.02", "+3.0% ± 0.1%", "-1 to 2", "2 guards", ""],
        ["1,000", "n/a", "", "0.5 [0.4, 0.6]", "3", ""],
    ]
    assert figure_columns(Listing(list("abcdef"), rows)) == [True, True, True, True, False, False]


def test_findings_are_data_under_each_chapters_name(files):
    found = json.loads(files["findings.json"])
    assert list(found) == ["powers", "comparison"]
    assert found["powers"]["guard"]["rule"] == "round >= 3 and stuck"
    assert found["powers"]["findings"][0] == {
        "claim": "A dupe is best on the wild die.",
        "estimate": {"mean": 0.3, "ci_low": 0.2, "ci_high": 0.4},
        "verdict": "supported",
    }
    assert found["powers"]["findings"][2]["estimate"]["mean"] is None


def test_findings_are_strict_json():
    data = {"a": [math.nan, np.float32("inf"), np.int64(3)], 4: Estimate(1, -math.inf, math.nan)}
    report = replace(report_of(), summary=NO_SUMMARY, chapters=[Chapter("c", "", [], [], [], data)])
    found = json.loads(render_report(report)["findings.json"], parse_constant=pytest.fail)
    estimate = {"mean": 1, "ci_low": None, "ci_high": None}
    assert found == {"c": {"a": [None, None, 3], "4": estimate, "findings": []}}
