"""`rollsim advise`."""

import json
from pathlib import Path

import click


@click.command()
@click.argument("position")
@click.option("--json", "as_json", is_flag=True, help="Print the ranking as JSON.")
def command(position: str, as_json: bool) -> None:
    """Rank the moves in a position.

    POSITION is a YAML or JSON file; 'rollsim init position' writes one to fill in.
    """
    from rollsim.coach.lookup import coach_for
    from rollsim.coach.records import read_game_file

    document = read_game_file(Path(position))
    advice = coach_for(document, "advise").advise(document)
    if as_json:
        click.echo(json.dumps(advice.as_data(), indent=2))
    else:
        advice.print()
