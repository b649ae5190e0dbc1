"""A stage: tasks cut into short jobs, merged in order, and checkpointed as they go."""

import heapq
import math
import sys
import time
from collections import deque
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from concurrent import futures
from dataclasses import dataclass, field
from itertools import repeat

from rollsim.engine.table import Table
from rollsim.engine.totals import Totals, add_totals
from rollsim.errors import PolicyError
from rollsim.plugins.user_code.errors import CodeError
from rollsim.runner.checkpoints import Checkpoints, Sums
from rollsim.runner.groups import Group, Grouping, play_group
from rollsim.runner.luck_pilot import NO_PROFIT, PILOT_GAMES, luck_pilot
from rollsim.runner.outcomes import Outcomes
from rollsim.runner.rows import parted
from rollsim.runner.tasks import BLOCK_GAMES, JobFuture, Task, Workers
from rollsim.simulation.luck import Luck, luck_metric
from rollsim.system.fingerprint import fingerprint
from rollsim.system.threads import WAKE_SECONDS
from rollsim.text.clock import WORK_CLOCK
from rollsim.text.notices import PATIENCE_SECONDS, delay_notice, progress_bar
from rollsim.text.words import listed

CHECKPOINT_SECONDS = 4.0
_MOST_UNSAVED_BYTES = 1 << 20  # of one task's rows
_JOB_GROWTH = 16
_LARGEST_FIRST_JOB = 256
_SET_UP_SHARE = 0.05
_LONGEST_JOB_SECONDS = 2.0


class UnfinishedError(Exception):
    """A runner with no workers was asked for games that no checkpoint holds."""


@dataclass
class _Progress:
    task: Task
    key: str
    weight: int  # games on the progress bar for each of the task's
    sums: Sums
    saved: int
    issued: int
    job_games: int = 0  # until its first job is done
    first_job: int = 1  # a safe start for another task of its kind
    quickest: float = math.inf  # the seconds of any job so far: at least its fixed set-up
    jobs: deque[tuple[int, JobFuture]] = field(default_factory=deque)  # sizes, in game order
    rows: list[Totals] = field(default_factory=list)  # of each job that is not yet saved


class Runner:
    """What a run and its studies play through. With no workers, it only reads checkpoints."""

    def __init__(
        self, checkpoints: Checkpoints, workers: Workers | None, subtracts_luck: bool = False
    ) -> None:
        self._subtracts_luck = subtracts_luck
        # By the hash of some tables: what to subtract there, or the reason for leaving luck in.
        self.lucks: dict[str, Luck | str] = {}
        self._checkpoints = checkpoints
        self._workers = workers
        self._suspects: set[str] = set()
        # A study has thousands of small tasks, which need not each start with a single game.
        self._first_jobs: dict[Hashable, int] = {}  # their sizes, by the kind of task

    def play(
        self,
        title: str,
        tables: Sequence[Table],
        games: int,
        seed: int,
        partners: Mapping[int, Iterable[int]] | None = None,
        detailed: Collection[int] = (),
    ) -> Outcomes:
        """Play tables on the same dice.

        Differences are paired among up to GROUP_ROWS rows, and beyond that between each table
        and its `partners`. The game's own sums are kept for the `detailed` tables.
        """
        has_rivals = any(len(table.players) > 1 for table in tables)
        is_compared = has_rivals or (len(tables) > 1 and luck_metric(tables[0]) == "score")
        luck = self.luck_for(tables, games) if is_compared else None
        grouping = Grouping(tables, partners or {}, detailed, luck=luck)
        return self.play_groups(title, grouping, games, seed)

    def luck_for(self, tables: Sequence[Table], games: int) -> Luck | None:
        """What to subtract at all of these tables, if the run subtracts luck and that pays here."""
        if not (self._subtracts_luck and tables):
            return None
        is_long = games >= 2 * PILOT_GAMES
        # The choice must stand, even if a solution or a model turns up during the run.
        if (key := fingerprint(tables) if is_long else "short") not in self.lucks:
            too_short = f"it needs at least {2 * PILOT_GAMES} games"
            self.lucks[key] = self._luck_that_pays(tables) if is_long else too_short
        return luck if isinstance(luck := self.lucks[key], Luck) else None

    def _luck_that_pays(self, tables: Sequence[Table]) -> Luck | str:
        if isinstance(pilot := luck_pilot(tables), str):
            return pilot
        try:
            [sums] = self.stage("", [pilot.task])
        except (PolicyError, CodeError):  # The run's own games will show it, and can be replayed.
            return "a trial game failed"
        return pilot.luck if pilot.pays(sums.totals) else NO_PROFIT

    def play_groups(
        self,
        title: str,
        grouping: Grouping,
        games: int,
        seed: int,
        partly: bool = False,
        head_starts: Sequence[Sums] = (),
    ) -> Outcomes:
        tasks = [Task(play_group, group, seed, games, _block(group)) for group in grouping.groups]
        weights = [len(group.tables) for group in grouping.groups]
        return Outcomes(grouping, self.stage(title, tasks, weights, partly, head_starts))

    def stage(
        self,
        title: str,
        tasks: Sequence[Task],
        weights: Sequence[int] = (),
        partly: bool = False,
        head_starts: Sequence[Sums] = (),
    ) -> list[Sums]:
        """Each task's sums over all its games or, if `partly` will do, those that there are.

        `head_starts` has, for each task, the sums of first games that were played elsewhere.
        """
        names = [(task.key, task.games) for task in tasks]
        states: dict[tuple[str, int], _Progress] = {}
        for (key, games), task, weight in zip(names, tasks, weights or repeat(1), strict=False):
            if (key, games) not in states:
                sums = self._checkpoints.load(key, games)
                states[key, games] = _Progress(task, key, weight, sums, sums.games, sums.games)
        for name, sums in zip(names, head_starts, strict=False):
            if sums.games > states[name].sums.games:
                states[name].sums, states[name].issued = sums, sums.games
        if self._workers is not None:
            self._save(states.values())
        unfinished = [state for state in states.values() if state.sums.games < state.task.games]
        if unfinished and self._workers is not None:
            total = sum(state.weight * state.task.games for state in states.values())
            done = sum(state.weight * state.sums.games for state in states.values())
            may_stop = any(p.needs_terminal for task in tasks for p in task.plain_players)
            with progress_bar(title, total, done, has_terminal=not may_stop) as advance:
                self._work(unfinished, self._workers, advance)
        elif unfinished and not partly:
            raise UnfinishedError
        for name in states:
            self._checkpoints.hold(*name)
        return [states[name].sums for name in names]

    def rows(self, pieces: Sequence[str], name: object) -> Iterator[bytes]:
        """The rows that a task's kernel gave under this name, in game order."""
        return self._checkpoints.rows(pieces, name)

    def recall(self, key: str) -> Sums:
        """What `remember` has stored, however far it had got."""
        return self._checkpoints.load(key, sys.maxsize)

    def remember(self, key: str, sums: Sums, replacing: int) -> None:
        """Checkpoint something that no task can give again."""
        if self._workers is not None:
            self._checkpoints.save(key, sums, replacing)

    def _work(
        self, states: list[_Progress], workers: Workers, advance: Callable[[float], None]
    ) -> None:
        # The task that is furthest behind goes next, so an unfinished run has some of everything.
        waiting = sorted((state.issued / state.task.games, i) for i, state in enumerate(states))
        running: dict[JobFuture, tuple[_Progress, float]] = {}  # with its start, oldest first
        last_save = time.monotonic()
        try:
            while waiting or running:
                capacity = workers.capacity()
                while waiting and len(running) < 2 * capacity:
                    index = heapq.heappop(waiting)[1]
                    state = states[index]
                    size = state.job_games or self._first_jobs.get(state.task.kind, 1)
                    running[_submit(state, size, workers)] = state, WORK_CLOCK.seconds()
                    if state.issued < state.task.games:
                        heapq.heappush(waiting, (state.issued / state.task.games, index))
                first, (oldest, since) = next(iter(running.items()))
                is_late = WORK_CLOCK.seconds() - since > PATIENCE_SECONDS and not first.done()
                if is_late:
                    self._note_delay(oldest.task, workers)
                for job in futures.wait(running, WAKE_SECONDS, futures.FIRST_COMPLETED).done:
                    state, _ = running.pop(job)
                    advance(state.weight * _merge_ready(state, workers.job_seconds))
                    if state.job_games:
                        self._first_jobs[state.task.kind] = state.first_job
                    unsaved = sum(data.size for rows in state.rows for data in rows.values())
                    if unsaved > _MOST_UNSAVED_BYTES:
                        self._save([state])
                if time.monotonic() - last_save > CHECKPOINT_SECONDS:
                    self._save(states)
                    last_save = time.monotonic()
        finally:
            self._save(states)

    def _note_delay(self, task: Task, workers: Workers) -> None:
        causes = ["compiling on the workers"] if workers.compile_elsewhere else []
        if suspects := task.outside_code:
            causes += "slow code", "an endless loop"
        elif causes:
            suspects, causes = {"rollsim's own policies"}, [*causes, "a busy cluster"]
        if suspects - self._suspects:
            self._suspects |= suspects
            delay_notice(f"games with {listed(sorted(suspects))}", listed(causes, "or"))

    def _save(self, states: Iterable[_Progress]) -> None:
        for state in states:
            if state.sums.games > state.saved:
                sums = self._checkpoints.save(state.key, state.sums, state.saved, state.rows)
                state.sums, state.saved, state.rows = sums, sums.games, []


def _submit(state: _Progress, size: int, workers: Workers) -> JobFuture:
    size = min(size, state.task.games - state.issued)
    job = workers.start_job(state.task, state.issued, state.issued + size)
    state.jobs.append((size, job))
    state.issued += size
    return job


def _merge_ready(state: _Progress, job_seconds: float) -> int:
    """Add the finished jobs that come next in order, so that the first failing game is blamed."""
    before = state.sums.games
    while state.jobs and state.jobs[0][1].done():
        size, job = state.jobs.popleft()
        result, seconds = job.result(timeout=0)
        more, rows = parted(result)
        # Built aside and swapped in, so that Ctrl-C cannot leave half a job in a checkpoint.
        totals = {name: array.copy() for name, array in state.sums.totals.items()}
        add_totals(totals, more)
        sums = Sums(state.sums.games + size, totals)
        state.sums, state.rows = sums, [*state.rows, rows] if rows else state.rows
        state.quickest = min(state.quickest, seconds)
        # A job must be long enough for its set-up not to dominate.
        worthwhile = min(state.quickest / _SET_UP_SHARE, _LONGEST_JOB_SECONDS)
        wanted = max(job_seconds, worthwhile, 2 * state.quickest)
        state.job_games = max(int(size * min(wanted / max(seconds, 1e-9), _JOB_GROWTH)), 1)
        fitting = size * job_seconds / max(seconds, 1e-9)
        state.first_job = max(int(min(fitting / _JOB_GROWTH, _LARGEST_FIRST_JOB)), 1)
    return state.sums.games - before


def _block(group: Group) -> int:
    """Few seats take little memory, and may play so fast that the cost of each call shows."""
    return BLOCK_GAMES * max(1, 8 // sum(len(table.seats) for table in group.tables))
