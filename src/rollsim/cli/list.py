"""`rollsim list`."""

import click


@click.command()
def command() -> None:
    """Show the games, rule options, policies and templates."""
    from rollsim.engine.registry import all_templates, find_game, game_names
    from rollsim.inputs.options import Option, shown
    from rollsim.report.content import Listing
    from rollsim.report.terminal import print_listing

    def show(heading: str, columns: list[str], rows: list[list[str]]) -> None:
        click.secho(f"\n{heading}", bold=True)
        print_listing(Listing(columns, rows))

    def described(option: Option) -> list[str]:
        return [option.name, "" if option.default is None else shown(option.default), option.about]

    games = [find_game(name) for name in game_names()]
    rows = [[g.name, "{} to {}".format(*g.player_range), ", ".join(g.studies)] for g in games]
    show("Games", ["game", "players", "studies"], rows)
    for game in games:
        rows = [described(option) for option in game.options]
        show(f"Rule options of {game.name}", ["option", "default", "meaning"], rows)
        sharing = [other.name for other in games if other.policies is game.policies]
        if game.name != sharing[-1]:
            continue
        rows = [[name, policy.about] for name, policy in game.policies.items()]
        show(f"Policies of {' and '.join(sharing)}", ["policy", "how it plays"], rows)
        for name, policy in game.policies.items():
            if rows := [described(option) for option in policy.params]:
                show(f"Parameters of {name}", ["parameter", "default", "meaning"], rows)
    rows = [[name, ", ".join(each.files), each.about] for name, each in all_templates().items()]
    show("Templates for 'rollsim init'", ["template", "writes", "for"], rows)
