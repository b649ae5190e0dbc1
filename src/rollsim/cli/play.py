"""`rollsim play`."""

import contextlib
import shlex
import sys
from pathlib import Path

import click


@click.command()
@click.argument("record", required=False)
@click.option("--game", metavar="NAME", help="rolling-america (the default) or rolling-japan.")
@click.option("--seed", type=click.IntRange(0, 2**63 - 1), metavar="N", help="Fix the dice.")
@click.option("--typed-dice", is_flag=True, help="Type in the dice from a real table.")
def command(record: str | None, game: str | None, seed: int | None, typed_dice: bool) -> None:
    """Play Rolling America or Japan in the terminal, with hints.

    The game is saved in RECORD after every move, and goes on from there if the file exists.
    Without RECORD, it is saved as my-game.yaml, or under the next free name.
    """
    if typed_dice and seed is not None:
        raise click.UsageError("--seed fixes rolled dice, so it cannot go with --typed-dice.")
    from rollsim.coach.terminal import say
    from rollsim.games.america.coach.commands import open_session
    from rollsim.games.america.coach.review_text import print_review
    from rollsim.games.america.coach.reviewing import review

    session = open_session(Path(record) if record else None, game, seed, typed_dice, say)
    if sys.stdin and sys.stdin.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401 - gives the prompt its line editing
    try:
        finished = session.run(_ask)
    except KeyboardInterrupt:
        if session.file.path.exists():
            say("\n" + _how_to_resume(session.file.path))
        raise
    if finished is None:
        say(_how_to_resume(session.file.path))
        return
    print_review(review(finished, session.judge))
    saved = shlex.quote(str(session.file.path))
    say(f"\nFor a report with pictures: rollsim review {saved} --out review")


def _how_to_resume(path: Path) -> str:
    return f"The game is saved. To go on: rollsim play {shlex.quote(str(path))}"


def _ask(prompt: str) -> str | None:
    try:
        return input(prompt) if sys.stdin else None
    except EOFError:
        click.echo()
        return None
    except UnicodeDecodeError:
        return "help"
