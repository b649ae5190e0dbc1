"""The options that several commands share."""

import click

from rollsim.system.threads import MAX_THREADS

threads_option = click.option(
    "--threads",
    metavar="N",
    type=click.IntRange(1, MAX_THREADS),
    help="Threads to use. Default: one for each usable core.",
)
