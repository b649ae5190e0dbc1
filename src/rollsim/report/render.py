"""A report as the files of an output folder."""

import json

from rollsim.report.content import Report
from rollsim.report.figures import draw_figure
from rollsim.report.html import render_html
from rollsim.report.markdown import render_markdown
from rollsim.report.outline import outline_of, picture_path, unique
from rollsim.report.plotting.styles import palette_for
from rollsim.report.stored import strict_data


def render_report(report: Report) -> dict[str, bytes]:
    """report.html, report.md, findings.json and plots/<name>.png, by relative path."""
    outline = outline_of(report)
    palette = palette_for(outline.figures)
    pictures = {picture_path(figure): draw_figure(figure, palette) for figure in outline.figures}
    texts = {
        "report.html": render_html(report, outline, pictures),
        "report.md": render_markdown(report, outline),
        "findings.json": _findings(report),
    }
    return {path: text.encode(errors="backslashreplace") for path, text in texts.items()} | pictures


def _findings(report: Report) -> str:
    names: set[str] = set()
    data = {
        unique(chapter.name, names): {
            **chapter.data,
            "findings": [
                {"claim": each.claim, "estimate": each.estimate, "verdict": each.verdict or None}
                for each in chapter.findings
            ],
        }
        for chapter in report.chapters
    }
    return json.dumps(strict_data(data), indent=2, ensure_ascii=False, allow_nan=False) + "\n"
