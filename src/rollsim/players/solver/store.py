"""Solutions are made on first use, and kept in the cache folder until their game changes."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from rollsim.compiled.keys import code_key
from rollsim.engine.game import Game
from rollsim.engine.protocol import OVER
from rollsim.engine.table import Rules
from rollsim.inputs.options import as_data
from rollsim.players.lookahead import lookahead_bot
from rollsim.players.solver.expansion import expansion_kernel
from rollsim.players.solver.problem import Problem
from rollsim.players.solver.solution import Solution
from rollsim.players.solver.solving import MAX_POSITIONS, TooLargeError, solve_into
from rollsim.players.solver.table import ENTRY, ValueTable
from rollsim.system import checksums, files, places
from rollsim.system.fingerprint import fingerprint, module_fingerprint
from rollsim.text.notices import running_count

MAX_SEATS = 2
_MOST_OPEN = 80
_lock = threading.RLock()
_solutions: dict[Path, Solution] = {}


def solution_of(
    game: Game, rules: Rules, seats: int, limit: int = MAX_POSITIONS, threads: int | None = None
) -> Solution:
    """Give a stored solution whatever its size, or else solve. A refusal is stored too."""
    if seats > MAX_SEATS:
        raise TooLargeError(f"it has more than {MAX_SEATS} players")
    path = _path(game, rules, seats)
    with _lock, game.blaming():
        if path not in _solutions:
            problem = Problem(game, rules, seats)
            # A copy of the game, as in an output folder, has the same second part to its name.
            stored = path.parent.glob(f"*-{path.name.partition('-')[2]}")
            found = next(filter(None, (_read(problem, each) for each in stored)), None)
            _solutions[path] = found or _solve(problem, path, limit, threads)
        # Each holds a file open, so only those that were used last are kept.
        solution = _solutions[path] = _solutions.pop(path)
        if len(_solutions) > _MOST_OPEN:
            del _solutions[next(iter(_solutions))]
        return solution


def solutions_folder() -> Path:
    return places.cache_folder() / "solutions"


def _path(game: Game, rules: Rules, seats: int) -> Path:
    """The name's first part says which game it is, and the second which version of its code."""
    code = game.code
    home = code and (code.installed or str(Path(code.folder, code.file).resolve()))
    setting = as_data(rules), game.rulebook.hashes(rules), seats
    which = fingerprint([home or game.name, setting])
    versions = code_key(expansion_kernel(game.mechanics)), module_fingerprint(Solution.__module__)
    version = fingerprint([versions, setting, game.mechanics.TALLIES, game.lower_is_better])
    return solutions_folder() / f"{which[:20]}-{version[:20]}.values"


def _read(problem: Problem, path: Path) -> Solution | None:
    """The file is mapped, so that many solutions can be open at no cost in memory."""
    with suppress(OSError, ValueError):
        data = checksums.verified(np.memmap(path, np.uint8, "r").data, path.name)
        return Solution(problem, ValueTable(np.frombuffer(data, ENTRY.dtype)))
    return None


def _solve(problem: Problem, path: Path, limit: int, threads: int | None) -> Solution:
    refusal = path.with_suffix(f".over-{limit}")
    with suppress(OSError):
        raise TooLargeError(refusal.read_text("utf-8"))
    table, opening = ValueTable(), problem.opening
    try:
        with running_count(f"Solving {problem.game.title}", "positions") as report:
            if opening.to_move != OVER:
                solve_into(table, problem, opening.position, limit, threads, report)
    except TooLargeError as error:
        _store(refusal, str(error).encode())
        raise
    table.resize(table.count)
    solution = Solution(problem, table)
    # Best play reaches positions that random play, which checked the tallies first, seldom does.
    best = lookahead_bot(solution.evaluator(), problem.game.lower_is_better)
    problem.check_tallies(lambda state: state.ask(best))
    data: Any = table.entries.view(np.uint8).data  # A copy might not fit in memory.
    _store(path, [data, checksums.checksum(data, path.name)])
    return _read(problem, path) or solution


def _store(path: Path, content: files.Content) -> None:
    """A full disk only costs the next run some time."""
    with suppress(OSError):
        for older in path.parent.glob(f"{path.name.partition('-')[0]}-*"):
            if older.stem != path.stem:
                older.unlink()
        files.write_atomically(path, content)
