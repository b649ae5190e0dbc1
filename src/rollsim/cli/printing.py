"""What `run` and `report` show on the terminal."""

from pathlib import Path

import click

from rollsim.report.content import Paragraph, Report
from rollsim.report.terminal import print_listing
from rollsim.text.words import printable


def print_outcome(report: Report, page: Path) -> None:
    print_listing(report.summary)
    leads = [block for chapter in report.chapters for block in chapter.lead]
    answers = [b.text for b in leads if isinstance(b, Paragraph) and b.style == "answer"]
    for line in [*answers, *(f"Note: {warning}" for warning in report.warnings), f"Report: {page}"]:
        click.echo(printable(line))
