"""`rollsim review`."""

from pathlib import Path

import click


@click.command()
@click.argument("record")
@click.option("--out", metavar="DIR", help="Also write a report with pictures into this folder.")
@click.option("--json", "as_json", is_flag=True, help="Print the review as JSON.")
def command(record: str, out: str | None, as_json: bool) -> None:
    """Grade a finished game, turn by turn.

    RECORD is a YAML or JSON file; 'rollsim init record' writes one to fill in.
    """
    from rollsim.coach.lookup import coach_for
    from rollsim.coach.records import read_game_file

    document = read_game_file(Path(record))
    coach_for(document, "review").review(document, None if out is None else Path(out), as_json)
