"""Rolling America a second time, plainly and slowly, sharing no code with the compiled rules."""

from itertools import permutations, product

WILD = 6


class PlainSheet:
    """A move is ("skip",), ("x", state), or ("write", (state, guarded), ...)."""

    def __init__(self, rules):
        self.rules = rules
        self.region = rules["map"].region_of
        self.neighbors = rules["map"].neighbors
        self.marks = {}  # by state: "x", or (number, guarded)
        self.left = {power: rules[power] for power in ("guards", "dupes", "color_changes")}

    def blanks(self, color=WILD):
        states = range(len(self.region))
        return [s for s in states if s not in self.marks and color in (WILD, self.region[s])]

    def fits(self, state, number):
        marks = [self.marks.get(other, "x") for other in self.neighbors[state]]
        return all(mark == "x" or mark[1] or abs(mark[0] - number) <= 1 for mark in marks)

    def cost(self, color, copies):
        circles = sum(guarded for _, guarded in copies)
        return {
            "guards": min(circles, 1) if self.rules["guard_covers_dupe"] else circles,
            "dupes": len(copies) - 1,
            "color_changes": int(any(color not in (WILD, self.region[s]) for s, _ in copies)),
        }

    def legal_moves(self, color, number):
        own = self.blanks(color)
        stuck = not any(self.fits(state, number) for state in own)
        stays = stuck and color == WILD and self.rules["unplaceable_wild"] == "skip"
        moves = {("skip",)} if stays or not own else set()
        if (stuck and not stays) or self.rules["voluntary_x"]:
            moves |= {("x", state) for state in own}
        for count in 1, 2:
            for states in permutations(self.blanks(), count):
                if len({self.region[s] for s in states}) > 1 and not self.rules["wild_dupe_splits"]:
                    continue
                for circles in product((False, True), repeat=count):
                    copies = tuple(zip(states, circles, strict=True))
                    placed = all(guarded or self.fits(state, number) for state, guarded in copies)
                    cost = self.cost(color, copies)
                    if placed and all(cost[power] <= self.left[power] for power in cost):
                        moves.add(("write", *copies))
        return moves

    def play(self, color, number, move):
        if move[0] == "x":
            self.marks[move[1]] = "x"
        if move[0] == "write":
            for power, amount in self.cost(color, move[1:]).items():
                self.left[power] -= amount
            self.marks |= {state: (number, guarded) for state, guarded in move[1:]}

    def greedy_move(self, color, number):
        plain = [
            move
            for move in self.legal_moves(color, number)
            if move[0] != "write" or not any(self.cost(color, move[1:]).values())
        ]
        writes, skips = ([move for move in plain if move[0] == kind] for kind in ("write", "skip"))

        def pairs_after(move):
            before = dict(self.marks)
            self.play(color, number, move)
            pairs = sum(self.fits(state, n) for state in self.blanks() for n in range(1, 7))
            self.marks = before
            return pairs

        return max(sorted(writes or skips or plain), key=pairs_after)

    def score(self):
        return len(self.blanks()) + list(self.marks.values()).count("x")
