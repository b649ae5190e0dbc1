"""The `rollsim` command. Subcommands import their work late, so that `--help` is quick."""

import atexit
import gc
import os
import sys
import threading
from typing import Any

import click

from rollsim.cli.coaching import advise, play, review, serve
from rollsim.cli.experiments import replay, report, run, train
from rollsim.cli.starting import init, list_games
from rollsim.errors import RollsimError
from rollsim.system.places import cache_folder
from rollsim.text.notices import notice
from rollsim.version import __version__

_COMMANDS = [run, report, replay, init, list_games, train, advise, review, play, serve]
_SETTINGS = {"help_option_names": ["-h", "--help"]}
_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # not sorted

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RollsimError as error:
            notice(f"Error: {error}")
            ctx.exit(error.exit_status)
        except (KeyboardInterrupt, click.Abort):
            resumes = ctx.invoked_subcommand in ("run", "train")
            notice("Interrupted." + " The same command goes on from its last checkpoint." * resumes)
            ctx.exit(_INTERRUPTED)
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f" ({error.filename})" if error.filename else ""
            notice(f"Error: {error.strerror or error}{place}. Mend that, and run the same command.")
            ctx.exit(1)


@click.group(cls=_Commands, commands=_COMMANDS, context_settings=_SETTINGS)
@click.version_option(__version__, prog_name="rollsim")
def commands() -> None:
    """A strategy lab for Rolling America, Rolling Japan and Rolling Bears.

    Start with 'rollsim init', then 'rollsim run experiment.yaml'.
    """


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    # The libraries load many objects that live to the end. Searching those for garbage, as they
    # load and again at exit, would take a fifth of a short run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # rollsim runs its own threads, and idle BLAS threads only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # With no writable home, matplotlib would complain and list all fonts anew on every run.
    os.environ.setdefault("MPLCONFIGDIR", str(cache_folder() / "matplotlib"))
    try:
        commands(prog_name="rollsim")
    except SystemExit as ending:
        if isinstance(ending.code, int) and ending.code and threading.active_count() > 1:
            # Unloading compiled code under a thread that is still in it would crash.
            sys.stdout.flush()
            os._exit(ending.code)
        raise
