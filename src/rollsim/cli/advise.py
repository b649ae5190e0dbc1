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
    from rollsim.coach.terminal import print_advice
    from rollsim.engine.registry import game_names
    from rollsim.games.america.notation.records import read_game_file

    document = read_game_file(Path(position))
    game = document.get("game")
    if game is not None and game.choice(game_names()) == "rolling-bears":
        from rollsim.games.bears.coach.advising import advise_on
    else:
        from rollsim.games.america.coach.commands import advise_on
    advice = advise_on(document)
    if as_json:
        click.echo(json.dumps(advice.as_data(), indent=2))
    else:
        print_advice(advice)
