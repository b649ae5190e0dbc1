"""A report as the files of an output folder."""

import json
from dataclasses import replace

from rollsim.report.content import Report
from rollsim.report.html import render_html
from rollsim.report.markdown import render_markdown
from rollsim.report.outline import Outline, picture_path
from rollsim.report.stored import findings_data
from rollsim.text.notices import notice
from rollsim.text.words import cut_short


def render_report(report: Report) -> dict[str, bytes]:
    """report.html, report.md, findings.json, plots/<name>.png and any handout, by relative path."""
    # matplotlib is slow to load, and a run that fails or is stopped never needs it.
    from rollsim.report.plotting.figures import draw_figure
    from rollsim.report.plotting.styles import palette_for
    from rollsim.report.plotting.text import fonts_for

    outline = Outline(report)
    palette = palette_for(outline.figures)
    pictures = {picture_path(figure): draw_figure(figure, palette) for figure in outline.figures}
    _, lacking = fonts_for(repr([figure.panels for figure in outline.figures]))
    if lacking:
        note = (
            f"No installed font has {' '.join(cut_short(lacking, 10))}, so the pictures show boxes "
            "instead. Install a font that does (the Noto fonts cover every script), and draw the "
            "report again with 'rollsim report'."
        )
        notice(f"Note: {note}")
        report = replace(report, warnings=[*report.warnings, note])
    findings = json.dumps(findings_data(report), indent=2, ensure_ascii=False, allow_nan=False)
    texts = {
        **render_html(report, outline, pictures),
        "report.md": render_markdown(report, outline),
        "findings.json": findings + "\n",
    }
    return {path: text.encode(errors="backslashreplace") for path, text in texts.items()} | pictures
