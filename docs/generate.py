"""Write the manual's reference tables from what the program knows. `make docs` runs this.

A page asks for a table with `<!-- table: KIND ARGUMENTS -->`, and the table follows that line.
Each kind is a function in KINDS, which gives the column names and then the rows.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import click

from rollsim.cli import commands
from rollsim.inputs.options import shown
from rollsim.plugins.registry import find_game

PAGES = sorted(Path(__file__).parent.glob("*.md"))
_REQUEST = re.compile(r"^(<!-- table: (.+) -->\n)(?:\|.*\n)*", re.MULTILINE)

Rows = Iterator[list[str]]


def facts(game: str, subject: str) -> Rows:
    """`subject` is position or move."""
    yield [f"fact of a {subject}", "meaning"]
    for fact in find_game(game).facts.values():
        if fact.of_move == (subject == "move"):
            yield [f"`{fact.name}`", fact.about]


def rule_options(game: str) -> Rows:
    found = find_game(game)
    standings = found.rulebook.standings(found.player_range[0])
    yield ["option", "default", "allowed", "standing", "meaning"]
    for option in found.rulebook.options:
        default = "" if option.default is None else f"`{shown(option.default)}`"
        yield [f"`{option.name}`", default, option.allowed, standings[option.name], option.about]


def command_list() -> Rows:
    yield ["command", "what it does"]
    for name, command in commands.commands.items():
        _options, *arguments = command.collect_usage_pieces(click.Context(command))
        yield [f"`{' '.join([name, *arguments])}`", command.get_short_help_str(limit=200)]


def command_options() -> Rows:
    """An option that means the same for several commands has one row."""
    users: dict[tuple[str, str], list[str]] = {}
    for name, command in commands.commands.items():
        for option in command.params:
            if isinstance(option, click.Option) and not option.hidden:
                typed = f"{option.opts[0]} {option.metavar or ''}".strip()
                default = f" Default: {option.default}." if option.show_default else ""
                users.setdefault((typed, f"{option.help}{default}"), []).append(f"`{name}`")
    yield ["option", "of", "meaning"]
    for (typed, meaning), names in users.items():
        yield [f"`{typed}`", ", ".join(names), meaning]


KINDS = {each.__name__: each for each in (facts, rule_options, command_list, command_options)}


def _with_table(request: re.Match[str]) -> str:
    kind, *arguments = request[2].split()
    columns, *rows = KINDS[kind](*arguments)
    # Markdown would take `reports/<name>` for a tag.
    head, *body = (f"| {' | '.join(row)} |\n".replace("<", "&lt;") for row in (columns, *rows))
    return "".join([request[1], head, "|---" * len(columns) + "|\n", *body])


def up_to_date(text: str) -> str:
    return _REQUEST.sub(_with_table, text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(up_to_date(page.read_text("utf-8")), "utf-8", newline="\n")
