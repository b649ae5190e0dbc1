"""One walk's memory, which grows as the walk needs it."""

import numpy as np

from rollsim.compiled.calls import entry_address
from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import address, new_struct
from rollsim.players.solver import walk
from rollsim.players.solver.cycles import NODE
from rollsim.players.solver.expansion import EDGE, EXPANSION, MERGE_SLOTS, SLOT, expansion_kernel
from rollsim.players.solver.problem import Problem
from rollsim.players.solver.status import NO_ROOM, OUT_OF_MEMORY, PAUSED
from rollsim.players.solver.table import ENTRY, ValueTable
from rollsim.players.solver.twins import SHIFTS

_LARGE_BYTES, _MOST_BYTES = 20_000_000, 600_000_000
_FIRST_ROOM = 1024
_POSITIONS_PER_BATCH, _STEPS_PER_BATCH = 60_000, 4_000_000
_FIRST_SLOTS = 2048


class Walker:
    def __init__(self, problem: Problem, position: Struct, goes_backward: bool = False) -> None:
        game = problem.opening.mechanics
        self._frames = np.zeros(_FIRST_ROOM, walk.FRAME.dtype)
        self._nodes = np.zeros(_FIRST_ROOM, NODE.dtype)
        self._edges, self._links = (np.zeros(_FIRST_ROOM, EDGE.dtype) for _ in range(2))
        self._positions = np.zeros((_FIRST_ROOM, game.POSITION.size // 8), np.int64)
        self._slots = np.zeros(MERGE_SLOTS, SLOT.dtype)
        self._openings = problem.shifted_openings((0, *SHIFTS))
        self._waiting = np.zeros(0, ENTRY.dtype)
        self.found = self._waiting  # the positions that the latest batch solved
        self._positions[0] = np.frombuffer(position.data, np.int64)
        self._edges[0]["target"], self._frames[0]["edge_count"] = problem.key_of(position), 1
        state = self._state = new_struct(walk.WALK)
        state["depth"] = state["node_count"] = state["edge_count"] = 1
        kinds = game.SETUP, game.POSITION, EXPANSION
        expand = entry_address(expansion_kernel(game), *kinds)
        state["twins"] = self._openings.ctypes.data, expand, address(problem.opening.setup)
        state["goes_backward"] = goes_backward
        out = state["expansion"]
        out["identity"], out["seats"] = problem.identity, problem.seats
        out["slots_at"], out["slot_mask"] = self._slots.ctypes.data, _FIRST_SLOTS - 1

    @property
    def steps(self) -> int:
        return int(self._state["expansion"]["steps"])

    @property
    def is_large(self) -> bool:
        return self._positions.nbytes > _LARGE_BYTES

    @property
    def waiting_count(self) -> int:
        return len(self._waiting)

    def walk_a_batch(self, solved: ValueTable) -> int:
        """Batches are counted in steps, so the values do not depend on any clock."""
        state, recent = self._state, ValueTable()
        # Waiting positions are carried from batch to batch, so many of them make batches longer.
        state["recent_room"] = max(_POSITIONS_PER_BATCH, len(self._waiting))
        state["step_limit"] = self.steps + max(_STEPS_PER_BATCH, 20 * len(self._waiting))
        recent.resize(int(state["recent_room"]) + len(self._waiting) + _POSITIONS_PER_BATCH)
        recent.add(self._waiting)
        state["solved"], state["recent"] = solved.struct, recent.struct
        while True:
            state["positions_at"] = self._positions.ctypes.data
            result = walk.walk_on(state, self._frames, self._nodes, self._edges, self._links)
            if result != NO_ROOM:
                break
            was_large = self.is_large
            if not self._grow():
                return OUT_OF_MEMORY
            if self.is_large and not was_large:
                result = PAUSED
                break
        entries = recent.entries[recent.entries["key"] != 0]
        is_waiting = entries["value"] >= walk.WAITING
        self._waiting, self.found = entries[is_waiting], entries[~is_waiting]
        return int(result)

    def _grow(self) -> bool:
        """Double whatever is full. False if that would take too much memory."""
        state = self._state
        pending = self._frames[state["depth"] - 1]["edge_count"]
        if state["depth"] == len(self._frames):
            names = ["_frames"]
        elif state["node_count"] == len(self._nodes):
            names = ["_nodes"]
        elif state["link_count"] + pending > len(self._links):
            names = ["_links"]
        else:
            names = ["_edges", "_positions"]
        arrays = self._frames, self._nodes, self._edges, self._links, self._positions
        more = sum(getattr(self, name).nbytes for name in names)
        if sum(each.nbytes for each in arrays) + more > _MOST_BYTES:
            return False
        for name in names:
            old = getattr(self, name)
            setattr(self, name, np.concatenate([old, np.zeros_like(old)]))
        return True
