"""`rollsim init`."""

import os
from pathlib import Path

import click

from rollsim.errors import InputError
from rollsim.text.words import listed, match, quote, suggest


@click.command()
@click.argument("template", default="experiment")
def command(template: str) -> None:
    """Write a commented starter file into this folder.

    'rollsim list' shows the templates. No file is ever overwritten.
    """
    from rollsim.engine.registry import all_templates

    templates = all_templates()
    name = match(template, templates)
    if name is None:
        raise InputError(f"unknown template {quote(template)}. {suggest(template, templates)}")
    files = templates[name].files
    if taken := [file for file in files if os.path.lexists(file)]:
        raise InputError(
            f"{listed(taken)} already {'exists' if len(taken) == 1 else 'exist'} here, so nothing "
            "was written. Rename what you have, or use another folder."
        )
    for file, source in files.items():
        with Path(file).open("xb") as target:
            target.write(source.read_bytes())
    click.echo(f"Wrote {listed(files)}: {templates[name].about}.")
    if "experiment.yaml" in files:
        click.echo("Next: rollsim run experiment.yaml")
