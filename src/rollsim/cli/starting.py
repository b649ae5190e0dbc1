"""The commands that show what there is, and write a first file."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rollsim.errors import InputError
from rollsim.system.files import naming
from rollsim.text.words import listed, match, printable, quote, suggest

if TYPE_CHECKING:
    from rollsim.engine.game import Game
    from rollsim.inputs.options import Option


@click.command()
@click.argument("template", default="experiment")
def init(template: str) -> None:
    """Write a commented starter file into this folder.

    'rollsim list' shows the templates. No file is ever overwritten.
    """
    from rollsim.plugins.registry import all_templates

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
        content = source.read_bytes()
        with naming(file), Path(file).open("xb") as target:
            target.write(content)
    click.echo(f"Wrote {listed(files)}: {templates[name].about}.")
    if "experiment.yaml" in files:
        click.echo("Next: rollsim run experiment.yaml")


@click.command("list")
@click.argument("game", required=False)
def list_games(game: str | None) -> None:
    """Show the games, rule options, policies, facts and templates.

    Given a GAME, by name or as a .py file, show that one alone.
    """
    from rollsim.analyses.studies.analysis import studies_of
    from rollsim.inputs.documents import from_python
    from rollsim.plugins.registry import all_templates, game_names, own_games, read_game

    games = own_games() if game is None else [read_game(from_python(game, "GAME"))]
    rows = [[g.name, "{} to {}".format(*g.player_range), ", ".join(studies_of(g))] for g in games]
    if game is None:
        installed = game_names()[len(games) :]
        rows += [[name, "", f"(installed: see 'rollsim list {name}')"] for name in installed]
    _show("Games", ["game", "players", "studies"], rows)
    for each in games:
        standings = each.rulebook.standings(each.player_range[0])
        rows = [[*_described(o), standings[o.name], o.about] for o in each.rulebook.options]
        _show(f"Rule options of {each.name}", ["option", "default", "standing", "meaning"], rows)
        sharing = [other.name for other in games if other.policies is each.policies]
        if each.name == sharing[-1]:
            _show_play(each, " and ".join(sharing))
    if game is None:
        rows = [[name, ", ".join(it.files), it.about] for name, it in all_templates().items()]
        _show("Templates for 'rollsim init'", ["template", "writes", "for"], rows)


def _show_play(game: "Game", names: str) -> None:
    rows = [[name, policy.about] for name, policy in game.policies.items()]
    _show(f"Policies of {names}", ["policy", "how it plays"], rows)
    for name in game.policies:
        rows = [[*_described(option), option.about] for option in game.params_of(name)]
        _show(f"Parameters of {name}", ["parameter", "default", "meaning"], rows)
    rows = [[f.name, "move" if f.of_move else "position", f.about] for f in game.facts.values()]
    _show(f"Facts of {names}", ["fact", "of a", "meaning"], rows)


def _described(option: "Option") -> tuple[str, str]:
    from rollsim.inputs.options import shown

    return option.name, "" if option.default is None else shown(option.default)


def _show(heading: str, columns: list[str], rows: list[list[str]]) -> None:
    from rollsim.report.content import Listing
    from rollsim.report.terminal import print_listing

    if rows:
        click.secho(f"\n{printable(heading)}", bold=True)
        print_listing(Listing(columns, rows))
