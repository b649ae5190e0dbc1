"""`rollsim solve`: what a game is worth under best play."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rollsim.engine.game import Game
from rollsim.engine.table import Rules
from rollsim.experiment.loading import naming_train_command
from rollsim.inputs.options import as_data, shown
from rollsim.players.optimal import solved
from rollsim.text.words import counted, listed
from rollsim.workflows.settings import read_game_or_file, read_settings


@dataclass(frozen=True)
class BestPlay:
    game: Game
    rules: Rules
    value: list[float]  # by seat
    positions: int

    def as_data(self) -> dict[str, Any]:
        return {
            "game": self.game.name,
            "rules": as_data(self.rules),
            "metric": "score" if len(self.value) == 1 else "win_rate",
            "value": self.value,
            "positions": self.positions,
        }

    def lines(self) -> list[str]:
        game, notes = self.game, self.game.rulebook.notes(self.rules)
        defaults = {option.name: option.default for option in game.rulebook.options}
        changed = [f"{n} = {shown(v)}" for n, v in self.rules.items() if v != defaults.get(n)]
        title = f"{game.title} ({', '.join(changed)})" if changed else game.title
        if len(self.value) == 1:
            result = f"best play scores {self.value[0]:,.4f} {game.score_unit} on average"
        else:
            first, second = (f"{share:.4%}" for share in self.value)
            result = f"under best play, seat 1 gets {first} of the wins and seat 2 gets {second}"
        assumed = [f"{n.option} = {n.value}" for n in notes if n.standing == "assumed" and n.option]
        return [
            f"{title}: {result}.",
            f"This is exact, over {counted(self.positions, 'position')}.",
            *([f"It rests on assumed rules: {listed(assumed)}."] if assumed else []),
        ]


def solve_file(path: Path, threads: int | None) -> Iterator[BestPlay]:
    """One result for each set of rules in the file."""
    settings = read_settings(read_game_or_file(path), "optimal")
    for rules, seats in settings.played:
        with naming_train_command(str(path)):
            solution = solved(settings.game, rules, seats, threads)
        yield BestPlay(settings.game, rules, solution.value, solution.table.count)
