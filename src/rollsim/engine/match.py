"""A table's policies at work: whole games, rollouts from a position, or one game step by step."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from typing import Any

import numpy as np

from rollsim.compiled.dice import seed_for
from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import Brain, address, new_struct, new_structs
from rollsim.engine import loop, protocol, registry
from rollsim.engine.conditions import StepTable
from rollsim.engine.game import Played
from rollsim.engine.habits.lines import lines_of, mistakes_of
from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Player, Table
from rollsim.engine.tallies import Tallies, add_tallies, prefixed


def make_brain(player: Player, table: Table) -> Brain:
    """An equipped player's compiled policy, for one thread."""
    game = registry.game_of(table)
    own = game.own_brain(player, table)
    if own and not (lines_of(player) or mistakes_of(player)):
        return own
    from rollsim.engine.habits.obeying import obeying

    return obeying(game, player, table, own, StepTable(game.facts, table.rules))


class Match:
    """For one thread. Game `i` depends only on the table, the two seeds and `i`."""

    def __init__(self, table: Table, dice_seed: int, policy_seed: int) -> None:
        self.table, self.game = table, registry.game_of(table)
        self.dice_seed, self.policy_seed = dice_seed, policy_seed
        self.brains = [make_brain(player, table) for player in table.players]
        self.struct = new_struct(loop.MATCH)
        self.struct["thinking"] = loop.NOBODY
        for brain in (each for each in self.brains if each.follows_match):
            brain.memory["match_at"] = address(self.struct)
        self.minds = {n: brain.mind for n, brain in enumerate(self.brains) if brain.mind}
        # Plays a range of games in another match as they were played in this one.
        self.play_again: Callable[[Match, int, int], object] = Match.play
        mechanics = self.game.mechanics
        setup = self.game.make_setup(table.rules, len(table.seats))
        # Where the latest game stands.
        self.latest = Stepper(mechanics, setup, new_struct(mechanics.POSITION))
        with self.blaming():
            self._opening = self.latest.start().position.copy()

    def play(self, start: int, stop: int, origin: Struct = None, notes: Any = None) -> Played:
        """Play the games with these indices, or as many rollouts from the position `origin`."""
        if self.game.in_step and self.brains[0].is_pure and notes is None:
            # After a failure the games are played one by one, to blame the first that is bad.
            with suppress(Exception):
                return self._play(start, stop, origin, None, loop.ABREAST)
        with self.blaming():
            return self._play(start, stop, origin, notes, 1)

    def _play(self, start: int, stop: int, origin: Struct, notes: Any, abreast: int) -> Played:
        game, setup = self.game, self.latest.setup
        for player, brain in enumerate(self.brains):
            self.struct["entries"][player] = brain.entry
            self.struct["memories"][player] = brain.memory_address
        results = np.empty((2, len(self.table.seats), stop - start), np.int64)
        notes = game.watcher.new_notes() if notes is None else notes
        origin = self._opening if origin is None else origin
        policies = {brain.alone for brain in self.brains}
        only = policies - {None} if len(policies) == 1 else ()
        games = self.dice_seed, self.policy_seed, start, results, notes
        self._sit_down()
        with self._thinking():
            if game.in_step:
                only = only if abreast > 1 else ()  # not worth compiling for the rarer uses
                lanes = new_structs(loop.lane_of(game.mechanics.POSITION), abreast)
                self.latest = replace(self.latest, position=lanes[0]["position"])
                loop.play_abreast(game.mechanics, game.watcher, *only)(
                    setup, origin, lanes, self.struct, *games
                )
            else:
                loop.play_games(game.mechanics, game.watcher, *only)(
                    setup, origin, self.latest.position, self.struct, self.table.seatings, *games
                )
        return Played(results[0], results[1], game.watcher.details(self.table, notes))

    def steps(self, index: int) -> Iterator[tuple[Stepper, int]]:
        """The game before each of its steps, with the move; NO_MOVE where chance moves."""
        state = self.latest = replace(self.latest, position=self._opening.copy())
        seating, struct = self.table.seating(index), self.struct
        struct["game"], struct["seating"][: len(seating)] = index, seating
        self._sit_down()
        with self.blaming():
            state.seed_policies(self.policy_seed, index)
            for _ in range(loop.MAX_STEPS):
                if (seat := state.to_move) == protocol.OVER:
                    return
                if seat == protocol.CHANCE:
                    yield state, protocol.NO_MOVE
                    state.roll(self.dice_seed, index)
                    continue
                struct["thinking"] = seating[seat]
                with self._thinking():
                    move = state.ask(self.brains[seating[seat]])
                struct["thinking"], struct["move"] = loop.NOBODY, move
                if not state.is_legal(move):
                    raise loop.IllegalMoveError
                yield state, move
                state.apply(move)
            raise loop.EndlessGameError

    def _sit_down(self) -> None:
        self.struct["sitting"] += 1
        self.struct["branch"] = 0

    def _thinking(self) -> ExitStack:
        stack = ExitStack()
        for mind in self.minds.values():
            stack.enter_context(mind.playing())
        return stack

    @contextmanager
    def blaming(self) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit, KeyboardInterrupt) as error:
            from rollsim.engine.blame import blame

            blame(self, error)
            raise


def matches(table: Table, seed: int) -> Iterator[Match]:
    """A table's one match or, where players never affect one another, one for each seat."""
    dice_seed = seed_for(seed, "dice")
    if registry.game_of(table).seats_matter:
        yield Match(table, dice_seed, seed_for(seed, "policy"))
        return
    for seat, player in enumerate(table.seats):
        seated = replace(player, has_rivals=len(table.seats) > 1)
        alone = replace(table, seats=(seated,), rules=table.rules | player.rules)
        yield Match(alone, dice_seed, seed_for(seed, f"policy/{seat}"))


def play(table: Table, seed: int, start: int, stop: int) -> Played:
    """The games with these indices. Seats that play apart have details by player."""
    if registry.game_of(table).seats_matter:
        return next(matches(table, seed)).play(start, stop)
    parts: list[Played] = []
    repeatable: dict[int, Played] = {}  # by player
    details: Tallies = {}
    for player, match in zip(table.seating(0), matches(table, seed), strict=True):
        parts.append(repeatable.get(player) or match.play(start, stop))
        if not match.brains[0].uses_chance:
            repeatable[player] = parts[-1]
        add_tallies(details, prefixed(str(player), parts[-1].details))
    scores, merits = np.vstack([p.scores for p in parts]), np.vstack([p.merits for p in parts])
    return Played(scores, merits, details)
