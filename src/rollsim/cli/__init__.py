"""The `rollsim` command. Subcommands import their work late, so that `--help` is quick."""

import atexit
import gc
import os
import re
import sys
import threading
from typing import Any

import click

from rollsim.cli.best_play import solve, train
from rollsim.cli.coaching import advise, play, review, serve
from rollsim.cli.experiments import replay, report, run
from rollsim.cli.starting import init, list_games
from rollsim.errors import RollsimError
from rollsim.system.files import naming
from rollsim.system.places import cache_folder
from rollsim.text.notices import notice
from rollsim.version import __version__

_COMMANDS = [run, report, replay, init, list_games, solve, train, advise, review, play, serve]
_SETTINGS = {"help_option_names": ["-h", "--help"]}
_INTERRUPTED = 130
_NO_MEMORY = (
    "Error: the computer ran out of memory. Close other programs, or ask for less at once, "
    "such as fewer threads, cells or seats."
)
_NO_MEMORY_SIGNS = re.compile(
    "(?i)allocate memory|out of memory|bad_alloc|start new thread|map segment|paging file"
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # not sorted

    def invoke(self, ctx: click.Context) -> Any:
        resumes = " The same command goes on from its last checkpoint."
        try:
            result = super().invoke(ctx)
            _flush_output()
            return result
        except (KeyboardInterrupt, click.Abort):
            message, status = "Interrupted.", _INTERRUPTED
        except (BrokenPipeError, click.ClickException, click.exceptions.Exit):
            raise
        except RollsimError as error:
            message, status, resumes = f"Error: {error}", error.exit_status, ""
        except Exception as error:
            if _is_out_of_memory(error):
                message, status = " ".join([_NO_MEMORY, *getattr(error, "__notes__", ())]), 1
            elif isinstance(error, OSError):
                message, status, resumes = _refusal(error), 1, ""
            else:
                raise
        # Out here, the error has let go of all that its frames held.
        notice(message + resumes if ctx.invoked_subcommand in ("run", "train") else message)
        ctx.exit(status)


def _is_out_of_memory(error: BaseException | None) -> bool:
    """Threads and libraries that find no memory say so in words of their own."""
    if error is None:
        return False
    is_worded = isinstance(error, OSError | ImportError | RuntimeError)
    return (
        isinstance(error, MemoryError)
        or (is_worded and bool(_NO_MEMORY_SIGNS.search(str(error))))
        or _is_out_of_memory(error.__context__)
    )


def _refusal(error: OSError) -> str:
    """What the system refused. If no file is named, standard output may be what is full."""
    try:
        _flush_output()
    except OSError as in_output:
        error = error if error.filename else in_output
    place = f" ({error.filename})" if error.filename else ""
    return f"Error: {error.strerror or error}{place}. Mend that, and run the same command."


def _flush_output() -> None:
    with naming("standard output"):
        print(end="", flush=True)


@click.group(cls=_Commands, commands=_COMMANDS, context_settings=_SETTINGS)
@click.version_option(__version__, prog_name="rollsim")
def commands() -> None:
    """A strategy lab for dice games.

    'rollsim list' shows the games. Start with 'rollsim init', then 'rollsim run experiment.yaml'.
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
        if isinstance(ending.code, int) and ending.code:
            try:
                _flush_output()
            except OSError:
                os._exit(ending.code)  # Python would try again, and complain
            if threading.active_count() > 1:
                # Unloading compiled code under a thread that is still in it would crash.
                os._exit(ending.code)
        raise
