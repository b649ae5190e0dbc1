"""The commands that take a position or a game's record."""

import contextlib
import json
import sys
from pathlib import Path
from typing import Any

import click

from rollsim.cli.options import threads_option
from rollsim.system.files import unused_path
from rollsim.text.suggesting import command_for


@click.command()
@click.argument("position")
@click.option("--json", "as_json", is_flag=True, help="Print the ranking as JSON.")
@threads_option
def advise(position: str, as_json: bool, threads: int | None) -> None:
    """Rank the moves in a position.

    POSITION is a YAML or JSON file; 'rollsim init position' writes one to fill in.
    """
    from rollsim.coach import advice_text, advising
    from rollsim.coach.lookup import read_history
    from rollsim.coach.records import read_game_file
    from rollsim.coach.threads import using_threads

    with using_threads(threads):
        advice = advising.advise(read_history(read_game_file(Path(position))))
    if as_json:
        click.echo(json.dumps(advice_text.advice_data(advice), indent=2))
    else:
        advice_text.print_advice(advice)


@click.command()
@click.argument("records", metavar="RECORD...", nargs=-1, required=True)
@click.option("--out", metavar="DIR", help="Also write a report with pictures into this folder.")
@click.option("--json", "as_json", is_flag=True, help="Print the review as JSON.")
@threads_option
def review(records: tuple[str, ...], out: str | None, as_json: bool, threads: int | None) -> None:
    """Grade finished games, turn by turn.

    RECORD is a YAML or JSON file; 'rollsim init record' writes one to fill in.
    Several, oldest first, give a trend and the kinds of mistake that recur.
    """
    from rollsim.coach.review_command import review_records
    from rollsim.coach.threads import using_threads

    with using_threads(threads):
        review_records(records, None if out is None else Path(out), as_json)


@click.command()
@click.argument("record", required=False)
@click.option("--game", metavar="NAME_OR_FILE", help="The game, for a new record.")
@click.option("--players", type=int, metavar="N", help="How many play, you included.")
@click.option(
    "--against",
    metavar="POLICY",
    help="Who has the other seats: a policy, or 'person'. By default, the strongest policy.",
)
@click.option("--seed", type=click.IntRange(0, 2**63 - 1), metavar="N", help="Fix the dice.")
@click.option("--typed-dice", is_flag=True, help="Type in the dice from a real table.")
def play(record: str | None, seed: int | None, typed_dice: bool, **wanted: Any) -> None:
    """Play a game in the terminal, with hints.

    The game is saved in RECORD after every move, and goes on from there if the file exists.
    Without RECORD, it is saved as my-game.yaml, or under the next free name.
    Without --game, a new game is the first in 'rollsim list'.
    """
    if typed_dice and seed is not None:
        raise click.UsageError("--seed fixes rolled dice, so it cannot go with --typed-dice.")
    from rollsim.coach.prompt import Prompt
    from rollsim.coach.starting import game_at_prompt
    from rollsim.coach.terminal import say

    prompt = Prompt(game_at_prompt(Path(record) if record else None, **wanted))
    game = prompt.game
    if game.due == "over" and game.history.steps:
        pass  # A finished record is only reviewed, so it is left as it is.
    elif typed_dice or (game.history.is_typed and seed is None):
        game.type_from_now()
    else:
        game.roll_from_now(seed)
    if sys.stdin and sys.stdin.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401 - gives the prompt its line editing
    try:
        finished = prompt.run(_ask)
    except KeyboardInterrupt:
        if prompt.game.file.is_saved:
            say("\n" + _how_to_resume(prompt.game.file.path))
        raise
    if finished:
        review = command_for("review", prompt.game.file.path, "--out", unused_path(Path("review")))
        say(f"\nFor a report with pictures: {review}")
    else:
        say(_how_to_resume(prompt.game.file.path))


@click.command()
@click.argument("folder", default=".")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8765,
    show_default=True,
    metavar="N",
    help="0 picks a free port.",
)
@click.option(
    "--host",
    metavar="H",
    help="Listen on this address; 0.0.0.0 lets a phone on your network in.",
)
@click.option("--game", "games", metavar="FILE", multiple=True, help="Also offer this game file.")
def serve(folder: str, port: int, host: str | None, games: tuple[str, ...]) -> None:
    """Play and be coached in a browser.

    Games are saved in FOLDER, by default the current one, as ordinary records.
    The first line printed is the page's address.
    """
    from rollsim.web import server

    server.serve(Path(folder), port, host, games)


def _how_to_resume(path: Path) -> str:
    return f"The game is saved. To go on: {command_for('play', path)}"


def _ask(prompt: str) -> str | None:
    try:
        return input(prompt) if sys.stdin else None
    except EOFError:
        click.echo()
        return None
    except UnicodeDecodeError:
        return "help"
