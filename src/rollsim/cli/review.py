"""`rollsim review`."""

import json
from pathlib import Path

import click

from rollsim.text.notices import notice


@click.command()
@click.argument("record")
@click.option("--out", metavar="DIR", help="Also write a report with pictures into this folder.")
@click.option("--json", "as_json", is_flag=True, help="Print the review as JSON.")
def command(record: str, out: str | None, as_json: bool) -> None:
    """Grade a finished game of Rolling America or Japan.

    RECORD is a YAML or JSON file; 'rollsim init record' writes one to fill in.
    """
    from rollsim.games.america.coach.commands import review_file
    from rollsim.games.america.coach.review_report import review_report
    from rollsim.games.america.coach.review_text import print_review, review_data
    from rollsim.games.america.coach.saving import check_review_folder, write_review_folder

    if out is not None:
        check_review_folder(Path(out))
    review = review_file(Path(record))
    if as_json:
        click.echo(json.dumps(review_data(review), indent=2))
    else:
        print_review(review)
    if out is not None:
        from rollsim.report.render import render_report

        write_review_folder(Path(out), render_report(review_report(review, Path(record).name)))
        (notice if as_json else click.echo)(f"Report: {Path(out) / 'report.html'}")
