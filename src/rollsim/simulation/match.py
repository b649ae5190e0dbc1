"""A table's policies at work: whole games, rollouts from a position, or one game step by step."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, Self

import numpy as np

from rollsim.compiled.dice import seed_for
from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import Bot, address, new_struct, new_structs
from rollsim.engine import loop, protocol
from rollsim.engine.conditions import StepTable
from rollsim.engine.game import GameRecord, Played
from rollsim.engine.habits.lines import conditions_of, lines_of, mistakes_of
from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Player, Table
from rollsim.engine.totals import Totals, add_totals, prefixed
from rollsim.luck.meter import Meter, with_meter
from rollsim.players.obeying import obeying
from rollsim.plugins import registry
from rollsim.simulation.blame import blame
from rollsim.simulation.luck import Luck
from rollsim.simulation.rivals import Beforehand, Reacting, Rivals


def make_bot(player: Player, table: Table) -> Bot:
    """An equipped player's compiled policy, for one thread."""
    game = registry.game_of(table)
    own = game.own_bot(player, table)
    if own and not (lines_of(player) or mistakes_of(player)):
        return own
    return obeying(game, player, table, own, StepTable(game.facts, table.rules))


class Match:
    """For one thread. Game `i` depends only on the table, the two seeds and `i`."""

    def __init__(
        self, table: Table, dice_seed: int, policy_seed: int, *, luck: Luck | None = None
    ) -> None:
        self.table, self.game = table, registry.game_of(table)
        self.dice_seed, self.policy_seed = dice_seed, policy_seed
        self.bots = [make_bot(player, table) for player in table.players]
        self.struct = new_struct(loop.MATCH)
        self.struct["thinking"] = loop.NOBODY
        for bot in (each for each in self.bots if each.follows_match):
            bot.memory["match_at"] = address(self.struct)
        self.python_sides = {n: b.python_side for n, b in enumerate(self.bots) if b.python_side}
        # Plays a range of games in another match as they were played in this one.
        self.play_again: Callable[[Match, int, int], object] = Match.play
        self.rivals: Rivals | None = None  # of a seat that plays apart and must know its lead
        # Where the latest game stands.
        self.latest = self.game.unstarted(table.rules, len(table.seats))
        with self.blaming():
            self._opening = self.latest.start().position.copy()
        self.meter = Meter(luck.model(table), self.latest, len(table.seats)) if luck else None

    def at_table(self, table: Table) -> Self:
        """Another match on the same dice."""
        match = type(self)(table, self.dice_seed, self.policy_seed)
        match.rivals = self.rivals
        return match

    def seated(self, bot: Bot) -> Bot:
        """A policy as it must be called in this match."""
        return self.rivals.watched_by(bot) if self.rivals else bot

    def play(self, start: int, stop: int, origin: Struct = None, sums: Any = None) -> Played:
        """Play the games with these indices, or as many rollouts from the position `origin`."""
        is_followed = sums is not None or self.meter or self.rivals
        if self.game.lockstep and self.bots[0].is_pure and not is_followed:
            # After a failure the games are played one by one, to blame the first that is bad.
            with suppress(Exception):
                return self._play(start, stop, origin, None, loop.INTERLEAVED)
        with self.blaming():
            return self._play(start, stop, origin, sums, 1)

    def _play(self, start: int, stop: int, origin: Struct, sums: Any, lane_count: int) -> Played:
        game, setup, bots = self.game, self.latest.setup, self._sit_down(start, stop)
        for player, bot in enumerate(bots):
            self.struct["entries"][player] = bot.entry
            self.struct["memories"][player] = bot.memory_address
        results = np.empty((2, len(self.table.seats), stop - start), np.int64)
        sums = game.observer.new_accumulator() if sums is None else sums
        origin = self._opening if origin is None else origin
        policies = {bot.alone for bot in bots}
        only = policies - {None} if len(policies) == 1 else ()
        observer, observed, luck = game.observer, sums, None
        if self.meter:
            observer, observed, only = with_meter(observer), (sums, self.meter.struct), ()
            luck = self.meter.begin(origin, stop - start)
        games = self.dice_seed, self.policy_seed, start, results, observed
        with self._thinking():
            if game.lockstep:
                only = only if lane_count > 1 else ()  # not worth compiling for the rarer uses
                lanes = new_structs(loop.lane_of(game.mechanics.POSITION), lane_count)
                self.latest = replace(self.latest, position=lanes[0]["position"])
                loop.play_interleaved(game.mechanics, observer, *only)(
                    setup, origin, lanes, self.struct, *games
                )
            else:
                loop.play_games(game.mechanics, observer, *only)(
                    setup, origin, self.latest.position, self.struct, self.table.seatings, *games
                )
        return Played(results[0], results[1], game.observer.details(self.table, sums), luck)

    def steps(self, index: int) -> Iterator[tuple[Stepper, int]]:
        """The game before each of its steps, with the move; NO_MOVE where chance moves."""
        state = self.latest = replace(self.latest, position=self._opening.copy())
        seating, struct = self.table.seating(index), self.struct
        struct["game"], struct["seating"][: len(seating)] = index, seating
        bots = self._sit_down(index, index + 1)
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
                    move = state.ask(bots[seating[seat]])
                struct["thinking"], struct["move"] = loop.NOBODY, move
                if not state.is_legal(move):
                    raise loop.IllegalMoveError
                yield state, move
                state.apply(move)
            raise loop.EndlessGameError

    def _sit_down(self, start: int, stop: int) -> list[Bot]:
        self.struct["sitting"] += 1
        self.struct["branch"] = 0
        if self.rivals:
            self.rivals.prepare(self.struct, start, stop)
        return list(map(self.seated, self.bots))

    def _thinking(self) -> ExitStack:
        stack = ExitStack()
        for side in self.python_sides.values():
            stack.enter_context(side.playing())
        return stack

    @contextmanager
    def blaming(self) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit, KeyboardInterrupt) as error:
            blame(self, error)
            raise


def matches(
    table: Table, seed: int, luck: Luck | None = None, read: Iterable[str] | None = None
) -> Iterator[Match]:
    """A table's one match or, where players never touch one another's sheets, one for each seat.

    Whoever forks the games, or reads facts in them, names the facts that it will `read`.
    """
    game = registry.game_of(table)
    if game.seats_matter:
        yield Match(table, seed_for(seed, "dice"), seed_for(seed, "policy"), luck=luck)
        return
    standing = game.standing if len(table.seats) > 1 else None
    reacts = [bool(standing and standing.fact in _facts_of(player)) for player in table.seats]
    all_watch = bool(standing and read is not None and (standing.fact in read or any(reacts)))
    if not (standing and (all_watch or any(reacts))):
        yield from _apart(table, seed, luck)
        return
    turns = standing.turns(table.rules)
    stand_ins = [
        Reacting(match.bots[0], match.latest, match.policy_seed)
        if it_reacts
        else _beforehand(match, turns)
        for match, it_reacts in zip(_apart(table, seed), reacts, strict=True)
    ]
    for seat, match in enumerate(_apart(table, seed, luck)):
        if all_watch or reacts[seat]:
            others = stand_ins[:seat] + stand_ins[seat + 1 :]
            match.rivals = Rivals(game, turns, match.dice_seed, others)
        yield match


def _apart(table: Table, seed: int, luck: Luck | None = None) -> Iterator[Match]:
    for seat, player in enumerate(table.seats):
        seated = replace(player, has_rivals=len(table.seats) > 1)
        alone = replace(table, seats=(seated,), rules=table.rules | player.rules)
        yield Match(alone, seed_for(seed, "dice"), seed_for(seed, f"policy/{seat}"), luck=luck)


def _facts_of(player: Player) -> set[str]:
    return {fact for condition in conditions_of(player) for fact in condition.facts}


def _beforehand(match: Match, turns: int) -> Beforehand:
    """All the other seats ask for the same games, which are played once."""
    noted = match.rivals = Rivals(match.game, turns, match.dice_seed)

    def play_and_note(start: int, stop: int) -> tuple[np.ndarray, np.ndarray]:
        utilities = match.play(start, stop).utilities[0]
        return noted.scores, utilities

    return lru_cache(1)(play_and_note)


def play(table: Table, seed: int, start: int, stop: int, luck: Luck | None = None) -> Played:
    """The games with these indices. Seats that play apart have details by player."""
    if registry.game_of(table).seats_matter:
        return next(matches(table, seed, luck)).play(start, stop)
    parts: list[Played] = []
    repeatable: dict[int, Played] = {}  # by player
    details: Totals = {}
    for player, match in zip(table.seating(0), matches(table, seed, luck), strict=True):
        parts.append(repeatable.get(player) or match.play(start, stop))
        if not match.bots[0].uses_chance:
            repeatable[player] = parts[-1]
        add_totals(details, prefixed(str(player), parts[-1].details))
    scores = np.vstack([part.scores for part in parts])
    lucks = np.vstack([part.luck for part in parts if part.luck is not None]) if luck else None
    return Played(scores, np.vstack([part.utilities for part in parts]), details, lucks)


def records_of_game(table: Table, seed: int, index: int) -> list[GameRecord]:
    """One record for each seat that plays apart, or else one for the table."""
    return registry.game_of(table).notation.record(table, list(matches(table, seed)), index)
