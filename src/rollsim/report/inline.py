"""A run's findings as a piece of HTML for a notebook, in the notebook's own style."""

from collections.abc import Iterator
from html import escape

from rollsim.report.content import Paragraph, Report
from rollsim.text.words import printable

# Without these classes, a notebook would set a name such as $x^2$ as a formula.
_FRAME = '<div class="tex2jax_ignore mathjax_ignore">\n{}\n</div>'


def render_inline(report: Report, summary_html: str) -> str:
    return _FRAME.format("\n".join([*_findings(report), summary_html]))


def _findings(report: Report) -> Iterator[str]:
    yield f"<h3>{_text(report.title)}</h3>\n<p>{_text(report.subtitle)}</p>"
    yield from (f"<p><strong>Note:</strong> {_text(each)}</p>" for each in report.warnings)
    for chapter in report.chapters:
        answers = [b.text for b in chapter.lead if isinstance(b, Paragraph) and b.style == "answer"]
        if not (answers or chapter.findings):
            continue
        yield f"<h4>{_text(chapter.title)}</h4>"
        yield from (f"<p>{_text(answer)}</p>" for answer in answers)
        yield "<ul>"
        for each in chapter.findings:
            verdict = f"<strong>{_text(each.verdict)}:</strong> " if each.verdict else ""
            yield f"<li>{verdict}{_text(each.claim)}</li>"
        yield "</ul>"


def _text(text: str) -> str:
    return escape(printable(text), quote=False)
