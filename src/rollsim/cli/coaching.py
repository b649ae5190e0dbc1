"""The commands that take a position or a game's record."""

import contextlib
import json
import os
import sys
from pathlib import Path

import click

from rollsim.cli.options import threads_option
from rollsim.errors import InputError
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
    from rollsim.coach.lookup import coach_for
    from rollsim.coach.records import read_game_file
    from rollsim.coach.threads import using_threads

    document = read_game_file(Path(position))
    with using_threads(threads):
        advice = coach_for(document, "advise").advise(document)
    if as_json:
        click.echo(json.dumps(advice.as_data(), indent=2))
    else:
        advice.print()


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
@click.option("--game", metavar="NAME", help="The game, for a new record.")
@click.option("--seed", type=click.IntRange(0, 2**63 - 1), metavar="N", help="Fix the dice.")
@click.option("--typed-dice", is_flag=True, help="Type in the dice from a real table.")
def play(record: str | None, game: str | None, seed: int | None, typed_dice: bool) -> None:
    """Play a game in the terminal, with hints.

    The game is saved in RECORD after every move, and goes on from there if the file exists.
    Without RECORD, it is saved as my-game.yaml, or under the next free name.
    Without --game, a new game is the first in 'rollsim list' that can be played here.
    """
    if typed_dice and seed is not None:
        raise click.UsageError("--seed fixes rolled dice, so it cannot go with --typed-dice.")
    from rollsim.coach.advice import say
    from rollsim.coach.lookup import coach_for, game_of, games_with
    from rollsim.coach.records import read_game_file
    from rollsim.coach.saving import RecordFile
    from rollsim.inputs.documents import from_python

    path = Path(record) if record else None
    new = from_python({"game": game or next(games_with("play")).name}, "--game")
    is_new = not (path and os.path.lexists(path))
    file = RecordFile(path or Path("my-game.yaml"), is_new)
    start = new if is_new else read_game_file(file.path)
    start_session = coach_for(start, "play").play
    assert start_session
    if game and (saved := game_of(start)) and saved is not game_of(new):
        raise InputError(f"{path} is a game of {saved.name}. Leave out --game, or name a new file.")
    session = start_session(start, file, seed, typed_dice)
    if sys.stdin and sys.stdin.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401 - gives the prompt its line editing
    try:
        finished = session.run(_ask)
    except KeyboardInterrupt:
        if session.file.is_saved:
            say("\n" + _how_to_resume(session.file.path))
        raise
    if finished:
        review = command_for("review", session.file.path, "--out", unused_path(Path("review")))
        say(f"\nFor a report with pictures: {review}")
    else:
        say(_how_to_resume(session.file.path))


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
def serve(folder: str, port: int, host: str | None) -> None:
    """Play and be coached in a browser.

    Games are saved in FOLDER, by default the current one, as ordinary records.
    The first line printed is the page's address.
    """
    from rollsim.web import server

    server.serve(Path(folder), port, host)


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
